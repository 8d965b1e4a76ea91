//! Recording and drawing the points that a detector flags.

use conedim_report::chart::{Cloud, Color, Scene};
use ndarray::Array2;

use crate::{Comparison, Record, Score, Status};

impl Score {
    /// A record that sets the score beside the paper's picture.
    pub(crate) fn record(&self, result: &str, paper: &str, remark: &str) -> Record {
        let (precision, recall) = (self.precision(), self.recall());
        let status = Status::of(precision >= 0.8 && recall >= 0.5, precision >= 0.5);
        let ours = format!(
            "precision {:.0}%, recall {:.0}%",
            100.0 * precision,
            100.0 * recall
        );
        let record = Record::default()
            .value("precision", precision)
            .value("recall", recall);
        record.compare(Comparison::claim(result, paper, ours, status).remark(remark))
    }
}

/// The rows whose flag is `wanted`, with their columns in this order.
pub fn rows<const N: usize>(
    points: &Array2<f64>,
    columns: [usize; N],
    flags: &[bool],
    wanted: bool,
) -> Vec<[f64; N]> {
    let chosen = points
        .rows()
        .into_iter()
        .zip(flags)
        .filter(|(_, flag)| **flag == wanted);
    chosen
        .map(|(row, _)| columns.map(|column| row[column]))
        .collect()
}

/// Adds three-dimensional points to a scene, with the flagged ones standing out.
pub fn draw(scene: Scene, points: &Array2<f64>, flags: &[bool], feature: &str) -> Scene {
    let cloud = |flagged| Cloud::new(rows(points, [0, 1, 2], flags, flagged));
    scene
        .cloud(cloud(false).label("other points").color(Color::BLUE))
        .cloud(
            cloud(true)
                .label(format!("flagged as {feature}"))
                .color(Color::RED)
                .size(7.0),
        )
}

/// Adds three-dimensional points to a scene, coloured by their height.
pub fn surface(scene: Scene, points: &Array2<f64>) -> Scene {
    let dots = points
        .rows()
        .into_iter()
        .map(|row| [row[0], row[1], row[2]]);
    scene.cloud(Cloud::new(dots).shade("z", points.column(2).to_vec()))
}
