//! Figures 23 and 24: three estimators on a noisy sharp cone.

use conedim::classical::Mle;
use conedim::conical::Cdim;
use conedim::local::Mean;
use conedim::synth::Recipe;
use conedim::synth::shapes::SharpCone;
use conedim::{Analysis, Request};
use conedim_report::chart::{Axis, Chart, Figure, Mark, Scene};

use super::flags::surface;
use super::{K, mean_over_seeds};
use crate::{Comparison, Data, Experiment, Record, Result, Section, Status};

pub const SECTION: Section = Section {
    name: "noise",
    title: "Figures 23 and 24: noise",
    recipe: "Each value is the mean of 20 draws of 2000 points on the sharp cone, with K = 20. The paper does not say \
             what its noise is a percentage of, nor its epsilon. Here the standard deviation (sd) is that share of the \
             mean distance to the K neighbours without noise, and epsilon is 3 or 6 sd. An error is the distance from \
             2, averaged over the noise levels. A claim counts as reproduced if it holds at every level from 10% up, \
             and as approximated if it holds on average.",
    experiments: &[Experiment {
        name: "sharp_cone",
        run: sharp_cone,
    }],
};

const PERCENTAGES: [f64; 11] = [
    1.0, 5.0, 10.0, 15.0, 20.0, 25.0, 30.0, 35.0, 40.0, 45.0, 50.0,
];
const METHODS: [&str; 4] = ["MLE", "cdim", "denoise cdim, 3 sd", "denoise cdim, 6 sd"];

fn sharp_cone(_: &Data) -> Result<Record> {
    let cone = Recipe::new(SharpCone)?.points(2000);
    let clean = cone.generate()?.points;
    let distances = Analysis::new(&clean)?
        .neighborhoods(&Request::new(K))?
        .map(|around| Mean::of(around.distances).value)?;
    let unit = Mean::of(&distances).value;
    let at_level = |percentage: f64| {
        let deviation = unit * percentage / 100.0;
        mean_over_seeds(20, |seed| {
            let analysis =
                Analysis::new(cone.clone().seed(seed).noise(deviation).generate()?.points)?;
            let cdim = |epsilon| {
                analysis
                    .run(&Cdim::default().k(K).epsilon(epsilon))
                    .map(|found| found.dimension())
            };
            Ok([
                analysis.run(&Mle::table1())?.dimension(),
                cdim(0.0)?,
                cdim(3.0 * deviation)?,
                cdim(6.0 * deviation)?,
            ])
        })
    };
    let levels: Vec<[f64; 4]> = PERCENTAGES
        .into_iter()
        .map(at_level)
        .collect::<Result<_>>()?;
    let by_level = || PERCENTAGES.into_iter().zip(&levels);

    let beats = |result: &str, method: usize, rival: usize| {
        let error = |level: &[f64; 4], method: usize| (level[method] - 2.0).abs();
        let mean_error = |method| {
            levels.iter().map(|level| error(level, method)).sum::<f64>() / levels.len() as f64
        };
        let always = by_level().all(|(percentage, level)| {
            percentage < 10.0 || error(level, method) < error(level, rival)
        });
        let ours = format!(
            "error {:.2} against {:.2}",
            mean_error(method),
            mean_error(rival)
        );
        Comparison::claim(
            result,
            "smaller error",
            ours,
            Status::of(always, mean_error(method) < mean_error(rival)),
        )
    };
    let curves = METHODS.iter().enumerate().map(|(method, name)| {
        Mark::line(by_level().map(|(percentage, level)| [percentage, level[method]]))
            .label(*name)
            .markers()
    });
    let chart = Chart::new(
        "Estimates under noise",
        Axis::linear("noise, %"),
        Axis::linear("estimated dimension"),
    )
    .marks(curves)
    .mark(Mark::y_rule(2.0).label("true dimension"));
    let figure = Figure::new(2)
        .panel(surface(
            Scene::new("The sharp cone", ["x", "y", "z"]),
            &clean,
        ))
        .panel(chart);

    let rows = by_level()
        .map(|(percentage, level)| [&[percentage, unit * percentage / 100.0], &level[..]].concat());
    Ok(Record::default()
        .value("mean_neighbor_distance", unit)
        .compare(
            beats("cdim against MLE", 1, 0)
                .remark("Plain cdim is no more robust than the MLE here."),
        )
        .compare(beats("Denoise cdim (3 sd) against cdim", 2, 1))
        .compare(beats("Denoise cdim (3 sd) against MLE", 2, 0))
        .table(
            [("Noise, %", 0), ("sd", 4)]
                .into_iter()
                .chain(METHODS.map(|name| (name, 2))),
            rows.collect(),
        )
        .picture(
            "noise",
            "The sharp cone, and each estimate against noise",
            &figure,
        ))
}
