//! The dimension at each point: its distance-ratio estimate, on the scale of its part's dimension.

use conedim_core::local::{mean_log_ratio, median};
use conedim_core::neighbors::Row;
use conedim_core::{Analysis, LocalFormula, Request, Result, Verdict};
use conedim_diagnostics::model::Kind;
use conedim_profile::{Effort, Sample};

use crate::parts::Part;

/// The neighbours behind a point's own value.
const NEIGHBORS: usize = 64;

/// What takes the estimates at the points of one part to dimensions.
pub struct Calibration {
    pub dimension: f64,
    /// Whether the part is a manifold, so that a point's departure from its dimension is chance
    /// unless it is large.
    pub is_manifold: bool,
}

impl Calibration {
    pub fn of(part: &Part) -> Self {
        let reference = &part.reference;
        Self {
            dimension: reference.dimension,
            is_manifold: reference.likeliest.kind == Kind::Whole
                && reference.verdict == Verdict::Reliable,
        }
    }
}

/// The formula for points of `analysis` and for queries. Each belongs to the part that its nearest
/// neighbour is in.
pub fn formula(
    analysis: &Analysis<'_>,
    parts: &[Part],
    calibrations: Vec<Calibration>,
) -> Result<LocalFormula> {
    let k = NEIGHBORS.min(analysis.len() / 3);
    let membership = membership(analysis, parts)?;
    let part_of = move |neighbors: &[u32]| {
        let nearest = neighbors
            .first()
            .and_then(|&it| membership.get(it as usize));
        nearest.map_or(0, |&part| usize::from(part))
    };
    let own = |distances: &[f64]| mean_log_ratio(distances).recip();

    let request = Request::new(k).centres(Sample::centres(analysis, Effort::Full));
    let sampled = analysis
        .neighborhoods(&request)?
        .map(|around| (part_of(around.indices), own(around.distances)))?;
    let typical = |part: usize| {
        let in_part = sampled.iter().filter(|it| it.0 == part && it.1.is_finite());
        median(in_part.map(|it| it.1))
    };
    let typical: Vec<f64> = (0..parts.len()).map(typical).collect();
    let columns = analysis.space().columns();
    let most = columns.map_or(f64::MAX, |columns| columns as f64);
    Ok(LocalFormula::of_distances(k, move |row: Row<'_>| {
        let part = part_of(row.indices);
        let Calibration {
            dimension,
            is_manifold,
        } = calibrations[part];
        // Whatever biases the typical point's estimate, noise included, biases this one's alike.
        let relative = own(row.distances) / typical[part];
        let is_unusual = relative.is_finite() && relative.ln().abs() > 4.0 / (k as f64).sqrt();
        if is_manifold && !is_unusual {
            dimension
        } else if relative.is_finite() {
            (dimension * relative).min(most)
        } else {
            f64::NAN
        }
    }))
}

/// The part of each point, or nothing if there is only one.
fn membership(analysis: &Analysis<'_>, parts: &[Part]) -> Result<Vec<u8>> {
    if parts.len() == 1 {
        return Ok(Vec::new());
    }
    let members = (0..)
        .zip(parts)
        .flat_map(|(index, part)| part.centres.iter().map(move |&centre| (centre, index)));
    let (points, labels): (Vec<u32>, Vec<u8>) = members.unzip();
    let nearest = analysis.nearest_among(&points)?;
    Ok(nearest.iter().map(|&it| labels[it as usize]).collect())
}

/// One value per input row, if the settings ask for that.
pub fn pointwise(analysis: &Analysis<'_>, parts: &[Part]) -> Result<Option<Vec<f64>>> {
    if !analysis.settings().pointwise {
        return Ok(None);
    }
    let formula = formula(analysis, parts, parts.iter().map(Calibration::of).collect())?;
    let centres = analysis.centres(None);
    let request = Request::new(formula.neighbors()).centres(centres.clone());
    let values = analysis
        .neighborhoods(&request)?
        .map_with(Vec::new, |scratch, around| formula.at(around, scratch))?;
    Ok(analysis.pointwise(&centres, &values))
}
