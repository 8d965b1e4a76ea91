//! The correlation integral over every scale that the data has, at a cost that does not grow with it.

use conedim_core::series::Oversampling;
use conedim_core::{Analysis, Centres, Error, Note, NoteCode, Result};

use crate::{CorrelationIntegral, Spacing};

/// No fit uses a radius that holds fewer pairs.
pub(super) const FEWEST_PAIRS: f64 = 10.0;
const RADII: usize = 48;
/// The survey ends at this share of pairs. Beyond it C(r) shows only the data's outline.
const TOP_SHARE: f64 = 0.25;
/// The points whose mutual distances place the first grid of radii.
const PILOT_POINTS: usize = 96;
/// Radii placed on a measured distance are moved by this factor, off the ties of a lattice.
const OFF_TIES: f64 = 1.0137;

/// The part of the data that data-driven radii are counted on, if that is not all of it: an
/// oversampled trajectory is thinned, and a large set gives way to a random sample of its points.
///
/// A sample has the same C(r) as the whole, and all its pairs are worth more than as many pairs
/// around a few centres.
pub(crate) fn reduced(analysis: &Analysis<'_>) -> Result<Option<Analysis<'static>>> {
    let thinned = Oversampling::detect(analysis)?
        .map(|oversampling| oversampling.thin(analysis))
        .transpose()?;
    let whole = thinned.as_ref().unwrap_or(analysis);
    let affordable = affordable_points(whole.space().columns().unwrap_or(1));
    let (Centres::Chosen(sample), None) = (whole.sample(affordable), whole.settings().sample)
    else {
        return Ok(thinned);
    };
    let mut points = sample.to_vec();
    points.sort_unstable();
    let message = format!(
        "Pairs were counted among a random {} of the {} points. The interval includes that sampling error.",
        points.len(),
        whole.len()
    );
    Ok(Some(
        whole
            .subset(&points)?
            .with_note(Note::new(NoteCode::SampledPairs, message)),
    ))
}

/// How many points can have all their pairs counted in about a tenth of a second.
fn affordable_points(columns: usize) -> usize {
    // With few columns a tree settles most pairs in bulk. With many, each pair has a cost.
    if columns <= 8 {
        20_000
    } else {
        (5_000_000_000 / (columns as u64 + 40)).isqrt().max(1000) as usize
    }
}

/// C(r) on a geometric grid from the closest pairs, or from `lowest`, up to [`TOP_SHARE`].
pub(super) fn survey(analysis: &Analysis<'_>, lowest: f64) -> Result<CorrelationIntegral> {
    let (mut low, high) = pilot_range(analysis);
    if lowest > high / 2.0 {
        return Err(Error::Data(
            "there is no scaling region: the values are rounded too coarsely for the data's size"
                .into(),
        ));
    }
    let mut passes_left = 3;
    loop {
        low = low.max(lowest);
        let integral =
            CorrelationIntegral::count(analysis, &Spacing::Geometric.spread(low, high, RADII))?;
        let (pairs, first) = (integral.pairs(), integral.holding(FEWEST_PAIRS).start);
        passes_left -= 1;
        low = match first {
            _ if passes_left == 0 || low == lowest => return Ok(integral),
            // There are closer pairs, unless these are copies, which no radius separates.
            0 if pairs[0] > 30.0 * FEWEST_PAIRS && pairs[0] < pairs[2] => {
                low * (low / high).max(1e-6)
            }
            _ if (2 * RADII / 3..RADII - 1).contains(&first) => integral.radii()[first - 1],
            _ => return Ok(integral),
        };
    }
}

/// A first guess at the radii that hold [`FEWEST_PAIRS`] and [`TOP_SHARE`].
fn pilot_range(analysis: &Analysis<'_>) -> (f64, f64) {
    let (space, sample) = (analysis.space(), analysis.sample(PILOT_POINTS));
    let sample = &sample;
    let mut distances: Vec<f64> = (0..sample.count(analysis.len()))
        .flat_map(|a| (0..a).map(move |b| space.distance(sample.point(a), sample.point(b))))
        .filter(|&distance| distance > 0.0)
        .collect();
    distances.sort_unstable_by(f64::total_cmp);
    let quantile = |share: f64| {
        distances
            .get((share * distances.len() as f64) as usize)
            .map_or(1.0, |&at| at)
    };

    // Extend the slope between two shares. It usually steepens further down, so this overshoots.
    let (high, middle_share) = (OFF_TIES * quantile(TOP_SHARE), 0.01);
    let least_share = 2.0 * FEWEST_PAIRS / (analysis.len() as f64).powi(2);
    let exponent = (least_share / TOP_SHARE).ln() / (middle_share / TOP_SHARE).ln();
    (
        high * (quantile(middle_share) / high)
            .powf(exponent)
            .clamp(1e-12, 0.5),
        high,
    )
}
