//! Whether two sheets of a neighbourhood meet, and where.

use conedim_core::JunctionKind;
use conedim_geometry::{add_scaled, dot};

use super::{Frame, Sheet, Split};

/// The sine of the least angle that counts as a crossing: 12 degrees.
const CROSSING_SINE: f64 = 0.2;
/// The sine of the least angle that counts as a crease: 30 degrees.
const CREASE_SINE: f64 = 0.5;
/// Points this close to where two sheets meet are on the seam.
pub(crate) const SEAM: f64 = 0.2;
/// The fits are trusted this far from the centre.
const TRUSTED_RADIUS: f64 = 1.1;

/// Two sheets that meet at an angle. Curvature and noise leave one sheet, and close layers do not meet.
#[derive(Debug)]
pub(crate) struct Junction {
    /// The two parts of the split.
    pub parts: [usize; 2],
    pub kind: JunctionKind,
    /// Each point's distance to where they meet.
    pub distances: Vec<f64>,
}

impl Junction {
    /// Every junction among the parts of `split`.
    pub fn all(split: &Split) -> Vec<Self> {
        let pairs = (0..split.parts.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        let mut all: Vec<Self> = pairs
            .filter_map(|parts| Self::between(split, parts))
            .collect();
        // Three sheets that end along one seam make a Y. At the corner of a box the seams differ.
        if let [a, b, c] = &all[..]
            && all.iter().all(|it| it.kind != JunctionKind::Crossing)
            && a.coincides(b)
            && b.coincides(c)
        {
            all.iter_mut().for_each(|it| it.kind = JunctionKind::Fork);
        }
        all
    }

    fn coincides(&self, other: &Self) -> bool {
        let count = self.distances.len() as f64;
        distance(&self.distances, &other.distances) < SEAM * count.sqrt()
    }

    fn between(split: &Split, mut parts: [usize; 2]) -> Option<Self> {
        let frame = &split.frame;
        parts.sort_by_key(|&part| split.parts[part].sheet.dimension());
        let [lower, higher] = parts.map(|part| &split.parts[part]);
        let mut pair = Pair {
            sheets: [&lower.sheet, &higher.sheet],
            scratch: Vec::new(),
        };
        let slack = 0.02 + lower.thickness + higher.thickness;
        // A sheet that stops short of the other only points at it, so each must reach the place.
        let mut meeting = |own: usize| {
            let squared_residuals = pair.sheets[1 - own].squared_residuals();
            let members = (0..frame.len()).filter(|&at| split.labels[at] == Some(parts[own] as u8));
            let spacing =
                (members.clone().count() as f64).powf(-1.0 / pair.sheets[own].dimension() as f64);
            let closest = frame.point(
                members.min_by(|&a, &b| squared_residuals[a].total_cmp(&squared_residuals[b]))?,
            );
            pair.meet(closest.clone(), slack)
                .filter(|place| distance(place, &closest) < (2.5 * spacing).max(0.4))
        };
        let place = meeting(1).and(meeting(0))?;

        let sine = pair.sine_at(&place);
        // Two rough fits to one bend can weave through each other, but only by a few points.
        let share = if lower.is_exact() && higher.is_exact() {
            0.0
        } else {
            0.125
        };
        let mut passes = |own: usize| pair.passes(frame, split.members(parts[own]), 1 - own, share);
        let same_dimension = lower.sheet.dimension() == higher.sheet.dimension();
        let through = [passes(0), same_dimension && passes(1)];
        // Two sheets also approximate a rounded fold, but less well than the noise allows.
        let is_sharp =
            sine >= CREASE_SINE && lower.thickness.max(higher.thickness) <= 1.4 * split.noise;
        let kind = match through {
            [true, both] if (both || !same_dimension) && sine >= CROSSING_SINE => {
                JunctionKind::Crossing
            }
            _ if !is_sharp => return None,
            // Among three sheets this is rather the inner corner of a face shaped like an L.
            [true, false] | [false, true]
                if same_dimension && split.parts.len() == 2 && !split.labels.contains(&None) =>
            {
                JunctionKind::Fork
            }
            _ => JunctionKind::Crease,
        };
        let distances = (0..frame.len()).map(|index| {
            let point = frame.point(index);
            distance(
                &point,
                pair.meet(point.clone(), slack).as_ref().unwrap_or(&place),
            )
        });
        Some(Self {
            parts,
            kind,
            distances: distances.collect(),
        })
    }
}

/// Two sheets, the one of lower dimension first.
struct Pair<'s> {
    sheets: [&'s Sheet; 2],
    scratch: Vec<f64>,
}

impl Pair<'_> {
    /// The vector to `point` from one of the sheets.
    fn offset(&mut self, sheet: usize, point: &[f64]) -> Vec<f64> {
        let mut foot = point.to_vec();
        self.sheets[sheet].project(&mut foot, &mut self.scratch);
        point
            .iter()
            .zip(foot)
            .map(|(point, foot)| point - foot)
            .collect()
    }

    /// Whether at least this `share` of the points lies on each side of one of the sheets.
    fn passes(
        &mut self,
        frame: &Frame,
        points: impl Iterator<Item = usize>,
        sheet: usize,
        share: f64,
    ) -> bool {
        const FEWEST: usize = 3;
        let offsets: Vec<_> = points
            .map(|point| self.offset(sheet, &frame.point(point)))
            .collect();
        let farthest = offsets
            .iter()
            .max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
        farthest.is_some_and(|farthest| {
            let opposite = offsets
                .iter()
                .filter(|offset| dot(offset, farthest) < 0.0)
                .count();
            opposite.min(offsets.len() - opposite)
                >= FEWEST.max((share * offsets.len() as f64) as usize)
        })
    }

    /// The place near `point` that is within `slack` of both sheets, by projecting onto each in turn.
    fn meet(&mut self, mut point: Vec<f64>, slack: f64) -> Option<Vec<f64>> {
        const ROUNDS: usize = 20;
        for sheet in self.sheets.iter().cycle().take(2 * ROUNDS) {
            sheet.project(&mut point, &mut self.scratch);
        }
        let gap = self.offset(0, &point);
        (dot(&gap, &gap) <= slack * slack && dot(&point, &point) <= TRUSTED_RADIUS.powi(2))
            .then_some(point)
    }

    /// How steeply the first sheet leaves the second.
    fn sine_at(&mut self, place: &[f64]) -> f64 {
        const STEP: f64 = 0.05;
        let first = self.sheets[0];
        let slopes = (0..first.dimension()).map(|axis| {
            let ends = [-STEP, STEP].map(|step| {
                let mut point = place.to_vec();
                add_scaled(&mut point, step, first.axis(axis));
                first.project(&mut point, &mut self.scratch);
                (self.offset(1, &point), point)
            });
            (distance(&ends[0].0, &ends[1].0) / distance(&ends[0].1, &ends[1].1)).powi(2)
        });
        slopes.sum::<f64>().sqrt()
    }
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).powi(2))
        .sum::<f64>()
        .sqrt()
}
