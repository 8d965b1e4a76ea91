//! Data made of parts with different dimensions, and the dimension at each point.
//!
//! Centres are sorted by a gap that only some of them have, or else into heaps by their own growth.
//! Each group is read like a data set by itself, and the split stands only if the readings differ.

use conedim_core::local::{Mean, mean_log_ratio, median};
use conedim_core::{Neighborhood, Request, Result};
use rayon::prelude::*;

use crate::evidence::{Dissent, Evidence, Gap, SHEER, Sample, Spectrum, codimension};
use crate::reading::{Basis, Reading, read};

/// The neighbours behind a point's own growth.
const OWN_NEIGHBORS: usize = 64;
/// Where a point that is unlike its part is searched for a gap of its own.
const STRAY: Dissent = Dissent {
    dimension: 4,
    neighbors: 24,
};
/// The fewest centres to hand to a thread, when each costs only a few logarithms.
const BATCH: usize = 512;

/// Centres with a dimension in common.
#[derive(Debug)]
pub struct Part {
    pub evidence: Evidence,
    pub reading: Reading,
    /// Its share of the points.
    pub share: f64,
    /// The median of its centres' own growth.
    typical: f64,
}

/// The data's parts, and how to tell which of them a point is in.
#[derive(Debug)]
pub struct Division {
    /// In order of dimension: one for most data.
    pub parts: Vec<Part>,
    /// The gap by which points are sorted, if it is not by growth alone.
    dissent: Option<Dissent>,
    /// The [`place`] at which each part after the first begins.
    cuts: Vec<f64>,
}

impl Part {
    fn of(sample: &Sample<'_>, members: &[Neighborhood<'_>], share: f64) -> Option<Self> {
        let population = (share * sample.analysis.population() as f64).round() as usize;
        let evidence = Evidence::gather(sample, members, population)?;
        let growths = members.iter().map(|&around| own_growth(sample, around));
        Some(Self {
            reading: read(&evidence, |axes, dimension| {
                codimension(sample, members, &evidence.whole, axes, dimension)
            }),
            evidence,
            share,
            typical: median(growths),
        })
    }
}

impl Division {
    /// `None` if all distances tie.
    pub fn of(sample: &Sample<'_>) -> Option<Self> {
        let centres = sample.shuffled();
        let all = Part::of(sample, &centres, 1.0)?;
        let dissent = all
            .evidence
            .dissent
            .filter(|&dissent| has_thicker_side(sample, &centres, dissent));
        let by_gap = dissent.and_then(|_| Self::split(sample, &centres, dissent));
        let split = by_gap.or_else(|| Self::split(sample, &centres, None));
        Some(split.unwrap_or(Self {
            parts: vec![all],
            dissent: None,
            cuts: Vec::new(),
        }))
    }

    /// Keeps only the cuts between parts that differ, if that leaves any.
    fn split(
        sample: &Sample<'_>,
        centres: &[Neighborhood<'_>],
        dissent: Option<Dissent>,
    ) -> Option<Self> {
        let places: Vec<f64> = centres
            .par_iter()
            .with_min_len(dissent.map_or(BATCH, |dissent| sample.batch(dissent.neighbors)))
            .map(|&around| place(sample, around, dissent))
            .collect();
        let least = smallest_part(centres.len());
        let thickest = dissent.map_or(0, |dissent| dissent.dimension);
        let is_common = |end: &f64| places.iter().filter(|&place| place == end).count() >= least;
        let ends = (1..=thickest).map(|end| end as f64).filter(is_common);
        let heaps = valleys(&places)
            .into_iter()
            .filter(|&cut| dissent.is_none() || cut > thickest as f64 + 1.0);
        let mut cuts: Vec<f64> = ends.map(|end| end + 0.5).chain(heaps).collect();
        while !cuts.is_empty() {
            let mut groups = vec![Vec::new(); cuts.len() + 1];
            for (&around, &place) in centres.iter().zip(&places) {
                groups[index(&cuts, place)].push(around);
            }
            let part = |members: &Vec<Neighborhood<'_>>| {
                let share = members.len() as f64 / centres.len() as f64;
                (members.len() >= least).then(|| Part::of(sample, members, share))?
            };
            let parts: Vec<Option<Part>> = groups.iter().map(part).collect();
            let mut pairs = parts.windows(2);
            cuts.retain(|&cut| {
                let is_by_gap = cut < thickest as f64 + 1.0;
                matches!(pairs.next(), Some([Some(lower), Some(upper)]) if differ(lower, upper, is_by_gap))
            });
            if cuts.len() + 1 == parts.len() {
                let parts = parts.into_iter().collect::<Option<_>>()?;
                return Some(Self {
                    parts,
                    dissent,
                    cuts,
                });
            }
        }
        None
    }

    /// One value per input row: the dimension of the row's part, or its own where that is clearly
    /// different or the part has no whole dimension.
    pub fn pointwise(&self, sample: &Sample<'_>) -> Result<Option<Vec<f64>>> {
        let analysis = sample.analysis;
        if !analysis.settings().pointwise {
            return Ok(None);
        }
        let centres = analysis.centres(None);
        let neighbors =
            own_neighbors(sample).max(self.dissent.map_or(0, |dissent| dissent.neighbors));
        let request = Request::new(neighbors).centres(centres.clone());
        let values = analysis.neighborhoods(&request)?.map(|around| {
            let part = &self.parts[index(&self.cuts, place(sample, around, self.dissent))];
            // Whatever biases the typical point's growth, noise included, biases this one's alike.
            let relative = own_growth(sample, around) / part.typical;
            let scaled = part.reading.dimension * relative;
            let is_usual = relative.ln().abs() < 4.0 / (own_neighbors(sample) as f64).sqrt();
            match part.reading.basis {
                Basis::Growth(_) if !scaled.is_finite() => f64::NAN,
                Basis::Growth(_) => scaled,
                _ if is_usual || !scaled.is_finite() => part.reading.dimension,
                _ => own_gap(sample, around, STRAY).unwrap_or(scaled),
            }
        })?;
        Ok(analysis.pointwise(&centres, &values))
    }
}

/// Which of the parts that `cuts` make holds `place`.
fn index(cuts: &[f64], place: f64) -> usize {
    cuts.partition_point(|&cut| cut <= place)
}

/// Whether the centres that lack the gap grow faster up close than it allows. If not, they only lie
/// where the same manifold bends sharply or its folds come close. A few centres are enough to tell.
fn has_thicker_side(sample: &Sample<'_>, centres: &[Neighborhood<'_>], dissent: Dissent) -> bool {
    const PROBES: usize = 24;
    const NEAREST: usize = 8;
    let lacking = centres
        .iter()
        .filter(|&&around| own_gap(sample, around, dissent).is_none());
    let ratios: Vec<f64> = lacking
        .take(PROBES)
        .map(|around| mean_log_ratio(around.prefix(NEAREST).distances))
        .collect();
    Mean::of(&ratios).value.recip() > 0.75 * (dissent.dimension + 1) as f64
}

/// The fewest of `centres` centres that make a part.
fn smallest_part(centres: usize) -> usize {
    (centres / 20).max(50)
}

/// Whether two heaps have different dimensions, as opposed to two ends of one spread. Sorting
/// centres by their growth makes their growths differ, so those must differ by more.
fn differ(lower: &Part, upper: &Part, is_by_gap: bool) -> bool {
    // Where one manifold is merely thin, its smallest neighbourhoods still show every dimension.
    let mut fine = lower
        .evidence
        .gaps
        .iter()
        .filter(|gap| gap.is_clear() && gap.neighbors <= 32);
    let is_upper = |gap: &Gap| gap.dimension as f64 == upper.reading.dimension;
    let is_thin = match lower.reading.basis {
        Basis::Noise(_) => fine.any(is_upper),
        _ => fine.next().is_some_and(is_upper),
    };
    // Where its sheets come close, they pass for one more dimension but still show their own.
    let is_lower = |gap: &Gap| {
        gap.dimension as f64 == lower.reading.dimension
            && gap.neighbors <= OWN_NEIGHBORS
            && gap.drop > 1.5
    };
    let is_folded = upper.evidence.gaps.iter().any(is_lower);
    let grows_enough =
        upper.evidence.growth.steps[0].calibrated > 0.8 * (lower.reading.dimension + 1.0);
    if is_thin || is_folded || !grows_enough {
        return false;
    }
    let (lower, upper) = (&lower.reading, &upper.reading);
    let is_whole = |reading: &Reading| !matches!(reading.basis, Basis::Growth(_));
    let least = match (is_whole(lower) && is_whole(upper), is_by_gap) {
        (true, true) => 1.05,
        (true, false) => 1.24,
        (false, _) => 1.8,
    };
    upper.dimension >= least * lower.dimension
}

fn own_neighbors(sample: &Sample<'_>) -> usize {
    OWN_NEIGHBORS.min(sample.analysis.population() / 3)
}

fn own_growth(sample: &Sample<'_>, around: Neighborhood<'_>) -> f64 {
    mean_log_ratio(around.prefix(own_neighbors(sample)).distances).recip()
}

/// The first dimension up to that of `limit` at which one centre has a sheer gap, if its growth is
/// not far above it.
fn own_gap(sample: &Sample<'_>, around: Neighborhood<'_>, limit: Dissent) -> Option<f64> {
    let near = around.prefix(limit.neighbors);
    if near.len() < limit.neighbors || near.radius() == 0.0 {
        return None;
    }
    let spectrum = Spectrum::of(&sample.components(near.indices, near.radius()));
    let least = own_growth(sample, around) / 1.6;
    let end = (1..=limit.dimension).find(|&end| end as f64 > least && spectrum.gap(end) > SHEER)?;
    Some(end as f64)
}

/// The number by which a centre is sorted: its own gap, or else its growth, placed above all gaps.
fn place(sample: &Sample<'_>, around: Neighborhood<'_>, dissent: Option<Dissent>) -> f64 {
    let growth = own_growth(sample, around);
    dissent.map_or(growth, |dissent| {
        own_gap(sample, around, dissent).unwrap_or(growth.max(dissent.dimension as f64 + 0.5))
    })
}

/// The values that part the heaps of a smoothed histogram of `own`, on a logarithmic axis.
fn valleys(own: &[f64]) -> Vec<f64> {
    const BIN: f64 = 0.02;
    const BANDWIDTH: f64 = 0.06;
    const DEPTH: f64 = 0.5;
    const LOWEST: f64 = -1.0;
    const BINS: usize = 330;
    let mut counts = [0; BINS];
    for value in own.iter().filter(|value| value.is_finite()) {
        counts[(((value.ln() - LOWEST) / BIN) as usize).min(BINS - 1)] += 1;
    }
    let reach = (4.0 * BANDWIDTH / BIN) as usize;
    let weights: Vec<f64> = (0..=reach)
        .map(|apart| (-0.5 * (apart as f64 * BIN / BANDWIDTH).powi(2)).exp())
        .collect();
    let mut density = [0.0; BINS];
    for (bin, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        for other in bin.saturating_sub(reach)..BINS.min(bin + reach + 1) {
            density[other] += count as f64 * weights[bin.abs_diff(other)];
        }
    }
    let peak = |bins: &[f64]| bins.iter().copied().fold(0.0, f64::max);
    let least = smallest_part(own.len());
    let is_part = |bins: &[usize]| bins.iter().sum::<usize>() >= least;

    let (mut cuts, mut start) = (Vec::new(), 0);
    for bin in (1..BINS - 1).filter(|&bin| density[bin] < density[bin - 1]) {
        // An empty stretch is cut in its middle.
        let end = (bin..BINS)
            .take_while(|&other| density[other] == density[bin])
            .last()
            .unwrap_or(bin);
        let is_dip = density
            .get(end + 1)
            .is_some_and(|&next| next > density[bin]);
        let is_deep =
            || density[bin] < DEPTH * peak(&density[start..bin]).min(peak(&density[bin..]));
        if is_dip && is_deep() && is_part(&counts[start..bin]) && is_part(&counts[bin..]) {
            cuts.push((LOWEST + (bin + end + 1) as f64 / 2.0 * BIN).exp());
            start = bin;
        }
    }
    cuts
}
