//! Data made of parts with different dimensions.
//!
//! Each centre's distance-ratio estimate is averaged with those of the centres around it. If the
//! averages fall into separate modes, the model reads each like a data set of its own, and a split
//! stands only where the dimension on one side lies above the interval on the other.

use conedim_core::Result;
use conedim_core::local::mean_log_ratio;
use conedim_diagnostics::Reference;
use conedim_diagnostics::model::Kind;
use conedim_profile::{Effort, Sample};

/// The centres that each is averaged with, and how many times over.
const SMOOTHING: (usize, usize) = (8, 8);
/// A part holds at least this share of the centres, and this many.
const SMALLEST: (f64, usize) = (0.05, 50);

/// Centres with a dimension in common.
pub struct Part {
    pub reference: Reference,
    /// Its centres, as points of the whole data.
    pub centres: Vec<u32>,
    /// Its share of the points.
    pub share: f64,
}

/// The parts of the data, in order of dimension. Most data is one part, which `whole` describes.
pub fn divide(sample: &Sample<'_>, whole: Reference) -> Result<Vec<Part>> {
    let ranked = by_local_dimension(sample)?;
    let smallest = ((SMALLEST.0 * ranked.len() as f64) as usize).max(SMALLEST.1);
    let mut cuts = valleys(&ranked.iter().map(|it| it.0).collect::<Vec<_>>(), smallest);
    // A quick look dismisses most cuts.
    let mut effort = Effort::Quick;
    while !cuts.is_empty() {
        let ends: Vec<usize> = [&[0], &cuts[..], &[ranked.len()]].concat();
        let part = |ends: &[usize]| {
            let mut centres: Vec<u32> = ranked[ends[0]..ends[1]].iter().map(|it| it.1).collect();
            centres.sort_unstable();
            let reference = Reference::of(
                &sample.analysis.select(&centres).with_sample(None, false),
                effort,
            )?;
            let share = centres.len() as f64 / ranked.len() as f64;
            Ok(reference.map(|reference| Part {
                reference,
                centres,
                share,
            }))
        };
        let parts: Vec<Option<Part>> = ends.windows(2).map(part).collect::<Result<_>>()?;
        let differ = |pair: &[Option<Part>]| match (pair, effort) {
            ([Some(lower), Some(upper)], Effort::Quick) => {
                lower.reference.dimension + 0.5 < upper.reference.dimension
                    && lower.reference.likeliest.kind != Kind::Varying
            }
            ([Some(lower), Some(upper)], Effort::Full) => {
                lower.reference.interval[1] < upper.reference.dimension
                    && lower.reference.likeliest.kind != Kind::Varying
            }
            _ => false,
        };
        let mut pairs = parts.windows(2);
        cuts.retain(|_| pairs.next().is_some_and(differ));
        if cuts.len() + 1 == parts.len() && effort == Effort::Full {
            return Ok(parts.into_iter().flatten().collect());
        }
        effort = Effort::Full;
    }
    Ok(vec![Part {
        reference: whole,
        centres: Vec::new(),
        share: 1.0,
    }])
}

/// The log of the smoothed estimate at each centre, with the centre, in ascending order.
fn by_local_dimension(sample: &Sample<'_>) -> Result<Vec<(f64, u32)>> {
    let (nearest, graph) = (sample.nearest()?, sample.among_themselves()?);
    let centres = 0..nearest.len();
    let inverse =
        |centre| Some(mean_log_ratio(nearest.get(centre).distances)).filter(|it| it.is_normal());
    let mut values: Vec<f64> = centres
        .clone()
        .map(|centre| inverse(centre).map_or(0.0, |it| -it.ln()))
        .collect();
    let lists: Vec<&[u32]> = centres
        .map(|centre| graph.get(centre).prefix(SMOOTHING.0).indices)
        .collect();
    for _ in 0..SMOOTHING.1 {
        let mean = |(list, own): (&&[u32], &f64)| {
            list.iter()
                .fold(*own, |sum, &other| sum + values[other as usize])
                / (list.len() + 1) as f64
        };
        values = lists.iter().zip(&values).map(mean).collect();
    }
    let point = |(position, value)| (value, sample.centres.point(position) as u32);
    let mut ranked: Vec<(f64, u32)> = values.into_iter().enumerate().map(point).collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    Ok(ranked)
}

/// The ranks at which `sorted` is several times sparser than at a mode on either side, with at least
/// `smallest` values between them.
fn valleys(sorted: &[f64], smallest: usize) -> Vec<usize> {
    const DEPTH: f64 = 4.0;
    /// Modes whose log dimensions are closer than this are one.
    const APART: f64 = 0.1;
    let half = smallest / 4;
    let width = |rank: usize| sorted[rank + half] - sorted[rank - half];
    let sparsest =
        (smallest..sorted.len().saturating_sub(smallest)).map(|rank| (width(rank), rank));
    let Some((sparsest, around)) = sparsest.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Vec::new();
    };
    let step = |rank: &usize| sorted[*rank] - sorted[rank - 1];
    let cut = (around - half + 1..=around + half)
        .max_by(|a, b| step(a).total_cmp(&step(b)))
        .unwrap_or(around);
    let mode = |ranks: std::ops::Range<usize>| {
        ranks
            .min_by(|&a, &b| width(a).total_cmp(&width(b)))
            .unwrap_or(cut)
    };
    let [lower, upper] = [
        mode(half..cut - half),
        mode(cut + half..sorted.len() - half),
    ];
    if sparsest <= DEPTH * width(lower).max(width(upper)) || sorted[upper] - sorted[lower] < APART {
        return Vec::new();
    }
    let above = valleys(&sorted[cut..], smallest)
        .into_iter()
        .map(|rank| cut + rank);
    valleys(&sorted[..cut], smallest)
        .into_iter()
        .chain([cut])
        .chain(above)
        .collect()
}
