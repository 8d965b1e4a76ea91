//! The slides' simulation: a noisy cigar and Gaussian noise, in four columns.

use conedim::Analysis;
use conedim::fractal::{CorrelationIntegral, Fit, Model};
use conedim::local::median;
use conedim::synth::shapes::{Cigar, Gaussian};
use conedim::synth::{Recipe, Shape};
use conedim_report::chart::{Axis, Chart, Figure, Mark};

use crate::{Comparison, Data, Experiment, Record, Result, Section, Status};

pub const SECTION: Section = Section {
    name: "simulation",
    title: "The slides: cigar and Gaussian noise",
    recipe: "There are 100 sets of 200 points each, with the settings of `radii=published`: standardised columns, and \
             30 radii from 0.3 (0 for the polynomial) to 0.5. The slides do not define the cigar. Ours is t (1, 1, 1, 1) \
             with t uniform on [0, 1], plus noise of sd 0.005. The table shows how the polynomial's votes depend on that \
             choice. A box plot counts as reproduced if its median is within 10% of the true dimension, and as \
             approximated if it rounds to it. A set with no pair within 0.3 has no slope or intercept.",
    experiments: &[Experiment {
        name: "simulation",
        run: simulation,
    }],
};

const SETS: u64 = 100;
const POLYNOMIAL: Model = Model::Polynomial {
    degree: 4,
    unit: 1.0,
};
const LINES: [(&str, Model); 2] = [
    ("intercept", Model::Intercept { unit: 1.0 }),
    ("slope", Model::Slope),
];

fn simulation(_: &Data) -> Result<Record> {
    let (mut record, mut figure) = (Record::default(), Figure::new(3).panel_size(320, 340));
    for (shape, title, truth) in [
        (Shape::from(Cigar::default()), "Cigar", 1.0),
        (Gaussian::default().into(), "Gaussian noise", 4.0),
    ] {
        let methods = Axis::categories("method", LINES.map(|(name, _)| name));
        let mut chart = Chart::new(title, methods, Axis::linear("estimated dimension"));
        for (position, (name, model)) in LINES.into_iter().enumerate() {
            let values: Vec<f64> = fits(shape, model)?
                .iter()
                .map(|fit| fit.dimension)
                .collect();
            let median = median(values.iter().copied());
            let status = Status::of((median / truth - 1.0).abs() <= 0.1, median.round() == truth);
            let remark = if model == Model::Slope {
                ""
            } else {
                "The intercept depends on the unit of length."
            };
            let ours = format!("median {median:.2} of {} sets", values.len());
            let comparison = Comparison::claim(
                format!("{title}, {name}"),
                &format!("box plot; d = {truth}"),
                ours,
                status,
            );
            record = record
                .value(&format!("{}_{name}", shape.info().name), median)
                .compare(comparison.remark(remark));
            chart = chart.mark(Mark::box_plot(position as f64, &values).label(name));
        }
        figure = figure.panel(chart.mark(Mark::y_rule(truth).label("truth")));
    }

    let gaussian = fits(Gaussian::default().into(), POLYNOMIAL)?;
    let bars = (1..)
        .zip(votes(&gaussian))
        .map(|(power, votes)| [f64::from(power), votes]);
    let chart = Chart::new(
        "Gaussian noise, polynomial",
        Axis::whole("chosen power"),
        Axis::linear("sets"),
    )
    .mark(Mark::bars(bars, 0.7).label("votes"));
    let at_width = |width: f64| {
        Ok([
            &[width],
            &votes(&fits(Cigar::default().width(width).into(), POLYNOMIAL)?)[..],
        ]
        .concat())
    };
    let by_width = [0.001, 0.0025, 0.005, 0.0075, 0.01, 0.02]
        .into_iter()
        .map(at_width)
        .collect::<Result<_>>()?;
    let cigar_votes = votes(&fits(Cigar::default().into(), POLYNOMIAL)?)[0];

    Ok(record
        .value("gaussian_votes", votes(&gaussian).to_vec())
        .compare(
            Comparison::number(
                "Cigar, sets where the polynomial gives 1",
                (100.0, 0),
                cigar_votes,
            )
            .remark("Only while the cigar is thin: see the table."),
        )
        .table(
            [
                ("Cigar's noise sd", 4),
                ("Votes for 1", 0),
                ("for 2", 0),
                ("for 3", 0),
                ("for 4", 0),
            ],
            by_width,
        )
        .picture(
            "simulation",
            "Box plots, and the polynomial's votes",
            &figure.panel(chart),
        ))
}

/// The fit to each set that has one.
fn fits(shape: Shape, model: Model) -> Result<Vec<Fit>> {
    let radii = model.published_radii();
    let mut fits = Vec::new();
    for seed in 0..SETS {
        let points = Recipe::new(shape)?
            .points(200)
            .seed(seed)
            .generate()?
            .points;
        let standardized = Analysis::new(points)?.standardized()?;
        fits.extend(
            model
                .fit(&CorrelationIntegral::count(&standardized, &radii)?)
                .ok(),
        );
    }
    Ok(fits)
}

/// How many fits chose each power.
fn votes(fits: &[Fit]) -> [f64; 4] {
    [1.0, 2.0, 3.0, 4.0]
        .map(|power| fits.iter().filter(|fit| fit.dimension == power).count() as f64)
}
