//! The slides' opening question: does a spiral have one dimension or two?

use conedim::Analysis;
use conedim::fractal::Slope;
use conedim::synth::Recipe;
use conedim::synth::shapes::Spiral;
use conedim_report::chart::{Axis, Chart, Figure, Mark};

use super::{chart_of, variance_shares};
use crate::{Comparison, Data, Experiment, Record, Result, Section, Status};

pub const SECTION: Section = Section {
    name: "spiral",
    title: "The slides: a spiral",
    recipe: "The slides ask whether a spiral has dimension 1 or 2. On 1000 points of one with three turns, principal \
             components need both axes. The slope of ln C(r) is 1 until the radius reaches the next arm, at r = 1.",
    experiments: &[Experiment {
        name: "spiral",
        run: spiral,
    }],
};

fn spiral(_: &Data) -> Result<Record> {
    let points = Recipe::new(Spiral::default().turns(3.0))?
        .generate()?
        .points;
    let slope = Analysis::new(&points)?.run(&Slope::default())?;
    let first_share = variance_shares(&(&points).into())[0];

    let dots = Mark::scatter(points.rows().into_iter().map(|row| [row[0], row[1]])).label("points");
    let shape = Chart::new("A spiral", Axis::linear("x"), Axis::linear("y"))
        .mark(dots)
        .equal_aspect();
    let figure = chart_of(&slope, "local-slope")
        .into_iter()
        .fold(Figure::new(2).panel(shape), Figure::panel);
    let ours = format!(
        "slope {:.2}; the first component holds {:.0}%",
        slope.dimension(),
        100.0 * first_share
    );
    let status = Status::of(slope.dimension().round() == 1.0 && first_share < 0.9, false);
    Ok(Record::default()
        .value("slope", slope.dimension())
        .value("first_component", first_share)
        .compare(Comparison::claim(
            "Spiral",
            "principal components miss the curve",
            ours,
            status,
        ))
        .picture("spiral", "A spiral and its local slope", &figure))
}
