//! Where cdim stops following the true dimension, which the paper does not examine.

use conedim::conical::Cdim;
use conedim::synth::Recipe;
use conedim::synth::shapes::Sphere;
use conedim::{Analysis, Settings};
use conedim_report::chart::{Axis, Chart, Color, Figure, Mark};

use crate::{Data, Experiment, Record, Result, Section};

pub const SECTION: Section = Section {
    name: "saturation",
    title: "Beyond the paper: where cdim saturates",
    recipe: "Mean cdim at 500 of 2000 points on a sphere. It follows the true dimension only up to a ceiling that grows \
             slowly with K, and then falls, so a low cdim alone does not show that a dimension is low.",
    experiments: &[Experiment {
        name: "spheres",
        run: spheres,
    }],
};

const DIMENSIONS: [u32; 10] = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20];
/// Widest first, so that one search serves them all.
const NEIGHBORS: [usize; 4] = [80, 40, 20, 10];

fn spheres(_: &Data) -> Result<Record> {
    let row = |dimension: u32| {
        let points = Recipe::new(Sphere::default().dimension(dimension as usize))?
            .points(2000)
            .generate()?
            .points;
        let analysis = Analysis::with_settings(
            points,
            Settings {
                sample: Some(500),
                ..Settings::default()
            },
        )?;
        let cdims = NEIGHBORS.map(|k| Ok(analysis.run(&Cdim::default().k(k))?.dimension()));
        [Ok(f64::from(dimension))]
            .into_iter()
            .chain(cdims)
            .collect()
    };
    let rows: Vec<Vec<f64>> = DIMENSIONS.into_iter().map(row).collect::<Result<_>>()?;

    let names = NEIGHBORS.map(|k| format!("K = {k}"));
    let curves = (names.iter().zip(1..)).map(|(name, column)| {
        Mark::line(rows.iter().map(|row| [row[0], row[column]]))
            .label(name)
            .markers()
    });
    let chart = Chart::new(
        "cdim on spheres",
        Axis::whole("true dimension"),
        Axis::linear("mean cdim"),
    )
    .mark(
        Mark::line([[1.0, 1.0], [8.0, 8.0]])
            .label("truth")
            .color(Color::INK)
            .dashed(),
    )
    .marks(curves);
    let columns = [("True dimension".to_owned(), 0)]
        .into_iter()
        .chain(names.map(|name| (name, 2)));
    let figure = Figure::new(1).panel_size(560, 400).panel(chart);
    Ok(Record::default().table(columns, rows).picture(
        "saturation",
        "cdim against true dimension and K",
        &figure,
    ))
}
