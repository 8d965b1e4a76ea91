//! The dimension from the growth of minimum spanning trees.

use conedim_core::regression::Regression;
use conedim_core::{
    Analysis, Argument, Estimate, Estimator, Method, MethodInfo, Metric, Note, NoteCode, Parameter,
    Parameters, Result, Space, Verdict, parameters,
};
use conedim_profile::Cloud;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::shared::measured::Measured;
use crate::shared::subsamples::{LARGEST, POWERS, SMALLEST, STEPS, Sizes, is_power, power, record};
use crate::shared::whole::{MOST_TABLED, tabled_sample};
use crate::shared::{FEWEST_POINTS, require};

static INFO: MethodInfo = MethodInfo {
    name: "ph",
    summary: "How the length of the minimum spanning tree grows with the number of points",
    citation: "Schweinhart (2020), Fractal dimension and the persistent homology of random \
               geometric complexes",
    parameters: &[
        Parameter {
            name: "alpha",
            help: "The power of each edge's length, which must be below the dimension",
        },
        SMALLEST,
        LARGEST,
        Parameter {
            name: "draws",
            help: "The number of subsamples of each size",
        },
    ],
    pointwise: false,
};

/// The points that stand for larger data. The time grows with their square.
const SAMPLE: usize = 2_000;
/// This many subsamples are evenly spaced stretches of one shuffle. They hold each point about
/// equally often, so the luck of drawing a remote one cancels.
const STRETCHES: usize = 8;
const MOST_DRAWS: usize = 100_000;
/// Rows of the table are padded to a multiple of this, so that loops over them vectorise.
const LANES: usize = 16;

/// The 0-dimensional persistent homology dimension of Schweinhart (2020). The minimum spanning
/// tree of n random points has a total `E = sum |edge|^alpha` that grows as
///
/// ```text
/// ln E = (1 - alpha / d) ln n + constant
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Ph {
    alpha: f64,
    sizes: Sizes,
    draws: usize,
}

impl Default for Ph {
    fn default() -> Self {
        Self {
            alpha: 1.0,
            sizes: Sizes::default(),
            draws: 32,
        }
    }
}

impl Ph {
    /// Sets the power of the edges' lengths. The default is 1.
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    /// Sets the range of the subsamples' sizes. By default it runs from half the points to all.
    pub fn sizes(self, smallest: usize, largest: usize) -> Self {
        let sizes = Sizes::between(smallest, largest);
        Self { sizes, ..self }
    }

    /// Sets the number of subsamples of each size. The default is 32.
    pub fn draws(self, draws: usize) -> Self {
        Self { draws, ..self }
    }

    /// The mean of ln E at each size.
    fn log_totals(
        &self,
        analysis: &Analysis<'_>,
        table: &Table,
        sizes: [usize; STEPS],
    ) -> Result<[f64; STEPS]> {
        let (settings, points) = (analysis.settings(), table.points);
        settings.monitor.begin("growing spanning trees", self.draws);
        let of_draw = |draw: usize| {
            let totals = std::array::from_fn(|step| {
                // All the points have one tree, so the first draw stands for the others.
                if draw > 0 && sizes[step] == points {
                    return 0.0;
                }
                let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
                random.set_stream((1 + draw / STRETCHES * STEPS + step) as u64);
                let mut order: Vec<usize> = (0..points).collect();
                order.shuffle(&mut random);
                order.rotate_left(draw % STRETCHES * points / STRETCHES);
                table.tree_total(&order[..sizes[step]], self.alpha).ln()
            });
            settings.monitor.advance(1)?;
            Ok(totals)
        };
        let draws = (0..self.draws).into_par_iter().map(of_draw);
        let draws: Vec<[f64; STEPS]> = draws.collect::<Result<_>>()?;
        Ok(std::array::from_fn(|step| {
            let count = if sizes[step] == points { 1 } else { self.draws };
            draws.iter().map(|totals| totals[step]).sum::<f64>() / count as f64
        }))
    }
}

/// The distances between all pairs of some points, in units of their extent.
struct Table {
    points: usize,
    stride: usize,
    distances: Vec<f32>,
}

impl Table {
    fn new(space: &Space<'_>, points: &[u32]) -> Self {
        /// A squared distance this small beside the squared lengths has lost digits to cancellation.
        const CANCELLED: f64 = 1e-6;
        let (cloud, count) = (Cloud::new(space, points), points.len());
        let mut gram = Vec::new();
        let is_flat = matches!(space.metric(), Some(Metric::Euclidean | Metric::Cosine))
            && space.points().is_none_or(|it| it.periods().is_none());
        if is_flat {
            space.gram(cloud.origin, points, cloud.length, &mut gram);
        }
        let squares: Vec<f64> = gram.iter().step_by(count + 1).copied().collect();
        let distance = |a: usize, b: usize| {
            if is_flat {
                let lengths = squares[a] + squares[b];
                let square = lengths - 2.0 * gram[a * count + b];
                if square > CANCELLED * lengths {
                    return square.sqrt();
                }
            }
            space.distance(points[a] as usize, points[b] as usize) / cloud.length
        };
        let stride = count.next_multiple_of(LANES);
        let mut distances = vec![0.0; count * stride];
        let rows = distances.par_chunks_mut(stride).enumerate();
        rows.for_each(|(a, row)| (0..count).for_each(|b| row[b] = distance(a, b) as f32));
        Self {
            points: count,
            stride,
            distances,
        }
    }

    /// E for the tree of `members`, by Prim's algorithm.
    fn tree_total(&self, members: &[usize], alpha: f64) -> f64 {
        // Each member's distance from the tree. The rest are NaN, which no comparison picks.
        let mut gaps = vec![f32::NAN; self.stride];
        members[1..].iter().for_each(|&it| gaps[it] = f32::MAX);
        let lesser = |new: f32, old: f32| if new < old { new } else { old };
        let (mut joined, mut total) = (members[0], 0.0);
        for _ in 1..members.len() {
            let row = &self.distances[joined * self.stride..][..self.stride];
            let mut least = [f32::INFINITY; LANES];
            let blocks = gaps.as_chunks_mut::<LANES>().0.iter_mut();
            for (gaps, row) in blocks.zip(row.as_chunks::<LANES>().0) {
                *gaps = std::array::from_fn(|lane| lesser(row[lane], gaps[lane]));
                least = std::array::from_fn(|lane| lesser(gaps[lane], least[lane]));
            }
            let edge = least
                .into_iter()
                .fold(f32::INFINITY, |old, new| lesser(new, old));
            let lane = least.iter().position(|&gap| gap == edge);
            let mut places = (lane.expect("one is least")..self.stride).step_by(LANES);
            joined = places
                .find(|&it| gaps[it] == edge)
                .expect("a member is left");
            gaps[joined] = f32::NAN;
            total += power(edge.into(), alpha);
        }
        total
    }
}

impl Method for Ph {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "alpha" => self.alpha = argument.parse(POWERS, is_power)?,
            "smallest" | "largest" => self.sizes.set(argument)?,
            "draws" => self.draws = argument.count(1)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([
            ("alpha", self.alpha.into()),
            ("smallest", self.sizes.smallest.into()),
            ("largest", self.sizes.largest.into()),
            ("draws", self.draws.into()),
        ])
    }
}

impl Estimator for Ph {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        require(is_power(&self.alpha), &format!("ph needs alpha {POWERS}"))?;
        require(
            (1..=MOST_DRAWS).contains(&self.draws),
            &format!("ph needs from 1 to {MOST_DRAWS} draws"),
        )?;
        let needed = self.sizes.points_needed(FEWEST_POINTS / 2);
        require(
            needed <= MOST_TABLED,
            &format!("ph takes subsamples of at most {MOST_TABLED} points"),
        )?;
        let wanted = analysis.settings().sample.unwrap_or(SAMPLE);
        let points = tabled_sample(analysis, wanted.max(needed));
        analysis.require_points(FEWEST_POINTS, "ph")?;
        let sizes = self.sizes.among(points.len(), 2, "ph")?;
        let totals = self.log_totals(analysis, &Table::new(analysis.space(), &points), sizes)?;

        let line = Regression::line("ln n", &sizes.map(|size| (size as f64).ln()), &totals);
        let slope = line.map_or(f64::NAN, |line| line.terms[1].estimate);
        let mut claim = Measured::of_distances(self.alpha / (1.0 - slope)).claim(analysis)?;
        if slope >= 1.0 {
            let message = "The tree's edges do not shorten as points are added, so the \
                           dimension is too high for this many points to show.";
            (claim.dimension, claim.interval) = (f64::NAN, None);
            claim.limit(Verdict::Unreliable, Note::new(NoteCode::Saturated, message));
        }
        let mut estimate = claim.judge(self, analysis)?;
        record(&mut estimate, sizes, totals.map(f64::exp));
        Ok(estimate)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn a_tree_has_the_length_found_by_hand() {
        // Far from the rest, the last two points are closer than their dot products can tell.
        let points = array![
            [0.0, 0.0],
            [3.0, 4.0],
            [3.0, 5.0],
            [0.0, 2.0],
            [1e9, 0.0],
            [1e9, 1.0]
        ];
        for (metric, total) in [
            (Metric::Euclidean, 3.0 + 13f64.sqrt()),
            (Metric::Manhattan, 8.0),
        ] {
            let space = Space::new(&points, metric).unwrap();
            let table = Table::new(&space, &[0, 1, 2, 3, 4, 5]);
            assert!((1e9 * table.tree_total(&[2, 0, 3, 1], 1.0) - total).abs() < 1e-5);
            assert!((1e18 * table.tree_total(&[4, 5], 2.0) - 1.0).abs() < 1e-5);
        }
    }
}
