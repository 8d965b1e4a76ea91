//! The small generated files in `datasets/`.

use anyhow::Result;
use conedim::synth::shapes::{CrossingPlanes, Lorenz, SwissRoll};
use conedim::synth::{Recipe, Shape};

use super::file::File;

pub(super) fn files() -> Result<Vec<File>> {
    // The stem of each file, its shape and its number of points.
    let examples: [(&str, Shape, usize); 3] = [
        ("swiss-roll", SwissRoll.into(), 1000),
        (
            "crossing-planes",
            CrossingPlanes::default().angle(60.0).into(),
            2000,
        ),
        (
            "lorenz-x",
            Lorenz::default().observed(1).step(0.03).into(),
            8000,
        ),
    ];
    let file = |(stem, shape, points)| {
        let sample = Recipe::new(shape)?.points(points).generate()?;
        let mut content = sample.column_names().join(",") + "\n";
        for row in sample.points.rows() {
            content += &(row
                .iter()
                .map(|value| format!("{value:.6}"))
                .collect::<Vec<_>>()
                .join(",")
                + "\n");
        }
        Ok(File {
            path: format!("datasets/{stem}.csv").into(),
            content,
        })
    };
    examples.into_iter().map(file).collect()
}
