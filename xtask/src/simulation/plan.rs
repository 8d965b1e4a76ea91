//! Which shapes, samplings and recordings are combined, and how often.

use super::Case;
use super::Recording::{self, *};
use super::Sampling::{self, *};
use super::draw::Draw;
use super::shapes::composed::{CHARTED, COMPOUND, PLAIN, SMOOTH, SPRINGS, TANGLED, TEXTBOOK, VAST};
use super::shapes::{Family, NAMED, curved, fractals, rough, sealed, varying};

/// Every combination of some shapes, samplings and recordings.
pub struct Plan {
    pub name: &'static str,
    /// Its number of cases.
    count: usize,
    shapes: &'static [&'static [Family]],
    samplings: &'static [Sampling],
    recordings: &'static [Recording],
    /// The fewest and the most points.
    points: [usize; 2],
}

const USUAL: [usize; 2] = [400, 7000];
const SLIGHT: &[Recording] = &[UpTo(0.13)];
const THICK: &[Recording] = &[Wide, Wide, Wide, Counts, Rounded, TwoValued];

const fn plan(
    name: &'static str,
    count: usize,
    shapes: &'static [&'static [Family]],
    samplings: &'static [Sampling],
    recordings: &'static [Recording],
    points: [usize; 2],
) -> Plan {
    Plan {
        name,
        count,
        shapes,
        samplings,
        recordings,
        points,
    }
}

/// What the model is fitted to.
pub const FITTED: &[Plan] = &[
    plan(
        "clusters and products",
        1000,
        &[COMPOUND, COMPOUND.split_at(1).0],
        &[Random],
        &[Even(0.0), UpTo(0.05)],
        [300, 2000],
    ),
    plan(
        "textbook shapes",
        2600,
        &[TEXTBOOK],
        &[Random],
        &[Even(0.0), UpTo(0.1)],
        [400, 4000],
    ),
    plan(
        "springs",
        400,
        &[SPRINGS],
        &[Grid, Random],
        &[UpTo(0.01)],
        [600, 6000],
    ),
    plan(
        "many curved factors",
        900,
        &[TANGLED],
        &[Random],
        &[Even(0.0), UpTo(0.1)],
        [600, 5000],
    ),
    plan("named shapes", 4680, NAMED, &[Random], SLIGHT, USUAL),
    plan("composed shapes", 9720, &[SMOOTH], &[Random], SLIGHT, USUAL),
    plan(
        "many points",
        540,
        &[CHARTED, SMOOTH.split_at(2).0],
        &[Random],
        SLIGHT,
        [8000, 40_000],
    ),
    plan(
        "few points",
        2520,
        &[SMOOTH, PLAIN, CHARTED, VAST],
        &[Few],
        SLIGHT,
        [25, 400],
    ),
    plan(
        "grids",
        1800,
        &[CHARTED, CHARTED, SMOOTH.split_at(5).0.split_at(4).1],
        &[Grid],
        &[Even(0.0), UpTo(0.03)],
        [100, 20_000],
    ),
    plan(
        "spaced points",
        1080,
        &[SMOOTH, CHARTED, CHARTED, curved::FAMILIES],
        &[Spaced],
        &[UpTo(0.01)],
        [1500, 25_000],
    ),
    plan("lines", 720, &[CHARTED], &[Lines], &[UpTo(0.01)], USUAL),
    plan(
        "clusters and repeats",
        1440,
        &[CHARTED],
        &[Clusters, Repeats],
        &[UpTo(0.03)],
        [400, 12_000],
    ),
    plan(
        "hubs",
        720,
        &[VAST],
        &[Hubs, Hubs, Random],
        &[UpTo(0.05)],
        [400, 5000],
    ),
    plan(
        "uneven noise and strays",
        1800,
        &[SMOOTH],
        &[Random],
        &[Uneven, Strays],
        USUAL,
    ),
    plan("thick noise", 2520, &[PLAIN], &[Random], THICK, [300, 4000]),
    plan(
        "rough fields",
        4600,
        &[rough::FIELDS],
        &[Random, Random, Random, Grid],
        &[UpTo(0.03), UpTo(0.15)],
        [300, 5000],
    ),
    plan(
        "films",
        360,
        &[rough::FILMS],
        &[Grid, Grid, Random],
        &[Even(0.0)],
        [150, 2500],
    ),
    plan(
        "sharp pictures",
        1300,
        &[rough::PICTURES, rough::PICTURES.split_at(1).0],
        &[Random],
        &[Even(0.0)],
        [600, 12_000],
    ),
    plan(
        "fractals and attractors",
        2160,
        &[fractals::FAMILIES],
        &[Random],
        &[Even(0.0), UpTo(0.025)],
        [1000, 25_000],
    ),
    plan(
        "no one dimension",
        2520,
        &[varying::FAMILIES],
        &[Random, Random, Random, Hubs],
        &[Even(0.0)],
        [150, 7000],
    ),
];

/// Whole kinds that it is not fitted to.
pub const SEALED: &[Plan] = &[
    plan(
        "sealed shapes",
        60,
        &[sealed::FAMILIES],
        &[Random],
        &[UpTo(0.05)],
        USUAL,
    ),
    plan(
        "sealed samplings",
        40,
        &[CHARTED],
        &[Snowball, Billiard],
        &[UpTo(0.05)],
        USUAL,
    ),
    plan(
        "sealed recordings",
        50,
        &[PLAIN],
        &[Random],
        &[Dropout, Speckle, Ranks, Spikes],
        USUAL,
    ),
];

impl Plan {
    /// The first of its cases: all for a `divisor` of 1, half for 2, and so on.
    pub fn cases(&self, divisor: usize) -> impl Iterator<Item = Case> {
        let name = self.name.bytes().fold(0_u32, |hash, byte| {
            hash.wrapping_mul(31).wrapping_add(byte.into())
        });
        (0..self.count.div_ceil(divisor) as u64).map(move |index| {
            let stream = u64::from(name) << 32 | index;
            let mut draw = Draw::new(0, u64::MAX, stream);
            let families: Vec<&Family> = self.shapes.iter().copied().flatten().collect();
            let (family, sampling) = (draw.pick(&families), draw.pick(self.samplings));
            let dimensions = match sampling {
                Lines => &[2, 2, 2, 3],
                // In more dimensions, thinning changes little.
                Spaced => {
                    &family.dimensions[..family.dimensions.partition_point(|&d| d <= 4).max(1)]
                }
                _ => family.dimensions,
            };
            Case {
                family,
                dimension: draw.pick(dimensions),
                points: draw.count(self.points[0], self.points[1]),
                sampling,
                recording: draw.pick(self.recordings),
                stream,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_plan_draws_finite_cases_with_room_for_their_dimension() {
        for (plans, divisor) in [(FITTED, 100), (SEALED, 2)] {
            for case in plans.iter().flat_map(|plan| plan.cases(divisor)) {
                let (points, truth) = Case {
                    points: 100,
                    ..case
                }
                .draw(0);
                assert!(points.iter().all(|value| value.is_finite()), "{case}");
                assert!(
                    truth
                        .value()
                        .is_none_or(|truth| truth <= points.ncols() as f64),
                    "{case}"
                );
            }
        }
    }
}
