//! Writes points with a value each, for a point cloud viewer.

use std::io::{self, Write};

/// Writes a binary PLY file of positions, each with a colour and one value for each of `names`.
///
/// Viewers show the colours at once, and offer the values as scalar fields. Each name is one word.
pub fn write_ply(
    writer: &mut dyn Write,
    names: &[&str],
    vertices: impl ExactSizeIterator<Item = ([f64; 3], [u8; 3], Vec<f32>)>,
) -> io::Result<()> {
    writeln!(
        writer,
        "ply\nformat binary_little_endian 1.0\nelement vertex {}",
        vertices.len()
    )?;
    for (kind, names) in [
        ("double", &["x", "y", "z"][..]),
        ("uchar", &["red", "green", "blue"]),
        ("float", names),
    ] {
        names
            .iter()
            .try_for_each(|name| writeln!(writer, "property {kind} {name}"))?;
    }
    writeln!(writer, "end_header")?;
    for (position, color, values) in vertices {
        writer.write_all(position.map(f64::to_le_bytes).as_flattened())?;
        writer.write_all(&color)?;
        values
            .iter()
            .try_for_each(|value| writer.write_all(&value.to_le_bytes()))?;
    }
    Ok(())
}
