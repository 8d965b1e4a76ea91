use conedim_core::{
    Analysis, Argument, Axis, Estimate, Estimator, Method, MethodInfo, Note, NoteCode, Parameter,
    Parameters, Result, Series, SeriesStyle, Verdict, parameters,
};
use conedim_diagnostics::{Claim, hull};
use rayon::prelude::*;

use super::Study;
use super::verdict::{by_own_limits, stands_alone};
use crate::moments::{Moments, Order};
use crate::{Radii, ScalingRegion, plots};

/// The orders that the spectrum is drawn at, besides the one asked for.
const SPECTRUM: [f64; 7] = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0];
/// The finer and the coarser half of the scales agree if they differ by less than this share.
const SAME_SLOPE: f64 = 0.2;
/// Rows that coincide show the resolution of the data. Scales are used once other pairs outnumber
/// theirs this many times.
const PAIRS_PER_REPEAT: f64 = 5.0;
/// A power law that holds over this ratio of radii is its own evidence.
const LONG_SCALING: f64 = 100.0;

static INFO: MethodInfo = MethodInfo {
    name: "renyi",
    summary: "Generalised dimension of order q, with the whole spectrum as a curve",
    citation: "Hentschel and Procaccia (1983), The infinite number of generalized dimensions of fractals and \
               strange attractors",
    parameters: &[Parameter {
        name: "q",
        help: "the order: 0 is the box-counting, 1 the information and 2 the correlation dimension",
    }],
    pointwise: false,
};

/// The Rényi dimension D(q) in `mean p(r)^(q - 1) ~ r^((q - 1) D(q))`, where p(r) is the share of
/// the rows within r of a row. Rows that repeat are weight.
///
/// Hentschel and Procaccia (1983), *The infinite number of generalized dimensions of fractals and
/// strange attractors*, Physica D 8.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Renyi {
    q: f64,
}

impl Default for Renyi {
    fn default() -> Self {
        Self { q: 1.0 }
    }
}

impl Renyi {
    /// Sets the order.
    pub fn order(self, q: f64) -> Self {
        Self { q }
    }
}

impl Method for Renyi {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "q" => self.q = argument.parse("a finite number", |q: &f64| q.is_finite())?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("q", self.q.into())])
    }
}

impl Estimator for Renyi {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let repeated = analysis.with_repeats();
        let study = match &repeated {
            None => Study::new(analysis, &Radii::Auto)?,
            Some(repeated) => {
                let coincident = repeated.pair_counts(&[0.0])?.integral()[0];
                Study::above_share(repeated, &Radii::Auto, PAIRS_PER_REPEAT * coincident)?
            }
        };
        let region = match study.region() {
            Ok(region) => region,
            Err(reason) => return Ok(Estimate::declined(self, reason.clone())),
        };
        let moments = Moments::new(study.analysis(), region)?;
        let mut orders = [&SPECTRUM[..], &[self.q]].concat();
        orders.sort_by(f64::total_cmp);
        orders.dedup();
        let spectrum: Vec<Order> = orders
            .par_iter()
            .filter_map(|&q| moments.order(q))
            .collect();
        let Some(own) = spectrum.iter().find(|order| order.q == self.q) else {
            let message = "Too few rows carry the moment of this order; choose a q nearer to 2.";
            return Ok(Estimate::declined(
                self,
                Note::new(NoteCode::FewPairs, message),
            ));
        };

        let mut estimate = by_own_limits(claim(own, &moments, region), self);
        let [from, to] = region.ends();
        let needs_check = to < LONG_SCALING * from && !stands_alone(region, analysis);
        // Neighbourhoods measure the information dimension, so that is the order that they can check.
        if let Some(first) = spectrum.iter().find(|order| order.q == 1.0 && needs_check) {
            let data = if repeated.is_some() {
                analysis
            } else {
                study.analysis()
            };
            let checked = claim(first, &moments, region).judge(self, data)?;
            if self.q == 1.0 {
                estimate = checked;
            } else if checked.verdict > estimate.verdict {
                // Higher orders lie below the first, so its lower bound is none for them.
                let verdict = match checked.verdict {
                    Verdict::LowerBound if self.q > 1.0 => Verdict::Unreliable,
                    verdict => verdict,
                };
                let message = format!(
                    "The neighbourhoods do not confirm the dimension of order 1, {:.2}, so no other order is surer.",
                    first.dimension
                );
                estimate.doubt(verdict, Note::new(NoteCode::Scale, message));
                estimate.interval = estimate
                    .interval
                    .zip(checked.interval)
                    .map(|(own, other)| hull(own, other));
            }
        }
        estimate.curves.push(curve_of(&spectrum));
        estimate.curves.extend(plots::of_region(region));
        study.analysis().add_notes(&mut estimate.notes);
        Ok(estimate)
    }
}

/// The value of one order, with what the scaling itself says against it.
fn claim(order: &Order, moments: &Moments, region: &ScalingRegion) -> Claim {
    let (mut claim, [low, high]) = (Claim::new(order.dimension), order.interval());
    // Ripples and other scales that widen the correlation dimension's interval do so here.
    let known = region.interval().unwrap_or([0.0, f64::MAX]);
    let scaled = known.map(|end| order.dimension * end / region.line().slope);
    let columns = region.survey().ceiling();
    let [least, most] = hull([low, high + moments.edge_loss(order.dimension)], scaled);
    claim.interval = Some([least, most.min(columns.max(order.dimension))]);
    // An uneven density is what the spectrum measures, so it lowers no verdict.
    claim.limits.extend(
        region
            .diagnose()
            .filter(|it| it.1.code != NoteCode::UnevenDensity),
    );

    let [finer, coarser] = order.halves;
    if (finer - coarser).abs() > SAME_SLOPE * order.dimension + order.margin {
        let message = format!(
            "The dimension of this order is {finer:.2} over the finer scales and {coarser:.2} over the coarser."
        );
        claim.limit(
            Verdict::ScaleDependent,
            Note::new(NoteCode::ScaleDependent, message),
        );
    }
    if order.q < 0.0 {
        let message =
            "A negative order rests on the emptiest places, which a sample hardly visits.";
        claim.limit(Verdict::Unreliable, Note::new(NoteCode::FewPairs, message));
    } else if low > columns {
        let message = "The value is above the number of columns. A low order does that where the data thins out \
                       with no edge.";
        claim.limit(Verdict::Unreliable, Note::new(NoteCode::Overshoot, message));
    }
    claim
}

fn curve_of(spectrum: &[Order]) -> conedim_core::Curve {
    let values = spectrum.iter().map(|order| (order.q, order.dimension));
    let series = Series {
        band: Some(spectrum.iter().map(Order::interval).collect()),
        ..Series::new("D(q)", SeriesStyle::Line, values)
    };
    let [x, y] = ["order q", "dimension"].map(Axis::linear);
    plots::curve(
        "renyi-spectrum",
        "Dimension against order",
        x,
        y,
        vec![series],
    )
}
