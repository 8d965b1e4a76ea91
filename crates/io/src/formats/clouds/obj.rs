//! Wavefront OBJ, whose vertices are the points.

use std::io::Read;

use super::cloud::Cloud;
use crate::error::{Error, Result};
use crate::{Dataset, ReadOptions, memory};

pub(crate) fn read(reader: &mut dyn Read, options: &ReadOptions) -> Result<Dataset> {
    let mut bytes = Vec::new();
    memory::read_to_end(reader, &mut bytes, 4)?;
    // The library scales a vertex by a fourth value, numbers the vertices as faces use them, and
    // drops the rest. So it gets the positions alone, each in its line, and one face through them all.
    let (mut text, mut face, mut count) = (String::new(), String::from("f"), 0);
    for line in String::from_utf8_lossy(&bytes).lines() {
        if line.split_whitespace().next() == Some("v") {
            text.extend(line.split_whitespace().take(4).flat_map(|word| [word, " "]));
            count += 1;
            face += &format!(" {count}");
        }
        text.push('\n');
    }
    let mut rest = text.as_bytes().chain(face.as_bytes());
    let loaded = tobj::load_obj_buf(&mut rest, &Default::default(), |_| Ok(Default::default()));
    let (mut objects, _) = loaded.map_err(|_| {
        let line = text[..text.len() - rest.get_ref().0.len()].lines().count();
        Error::damaged(
            "OBJ",
            format!("line {line} is not a vertex of three numbers"),
        )
    })?;
    let positions = objects.pop().map_or(Vec::new(), |all| all.mesh.positions);
    let mut cloud = Cloud::new(["x", "y", "z"].map(String::from).into(), count, options)?;
    for position in positions.chunks_exact(3) {
        cloud.push(|axis| position[axis])?;
    }
    Ok(cloud.finish())
}
