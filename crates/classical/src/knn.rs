//! The dimension from the growth of nearest-neighbour graphs.

use conedim_core::local::median;
use conedim_core::neighbors::MAX_K;
use conedim_core::{
    Analysis, Argument, Estimate, Estimator, Method, MethodInfo, Needs, Note, NoteCode, Parameter,
    Parameters, Result, Verdict, parameters,
};
use conedim_geometry::dot;
use statrs::distribution::{Binomial, Discrete, Hypergeometric};

use crate::shared::measured::Measured;
use crate::shared::subsamples::{LARGEST, POWERS, SMALLEST, STEPS, Sizes, is_power, power, record};
use crate::shared::{FEWEST_POINTS, K, nearest, neighborhoods, require};

static INFO: MethodInfo = MethodInfo {
    name: "knn",
    summary: "How the length of the nearest-neighbour graph grows with the number of points",
    citation: "Carter, Raich and Hero (2010), On local intrinsic dimension estimation and its \
               applications",
    parameters: &[
        K,
        Parameter {
            name: "gamma",
            help: "The power of each edge's length",
        },
        SMALLEST,
        LARGEST,
        Parameter {
            name: "replace",
            help: "Whether subsamples are drawn with replacement: true or false",
        },
    ],
    pointwise: false,
};

/// The search is so wide that no larger share of a subsample's edges leads beyond it.
const NEGLECTED: f64 = 1e-4;
const MOST_NEIGHBORS: usize = 1_000;
/// The highest dimension that is tried on a distance matrix, which has no columns to bound it.
const HIGHEST: usize = 1_000;

/// The estimator of Carter, Raich and Hero (2010). With L the sum of `|edge|^gamma` over the edges
/// from each of p random points to its k nearest, it is the whole d that best fits
///
/// ```text
/// L = c p^(1 - gamma / d)
/// ```
///
/// No subsample is drawn. L is the mean over all of them, which follows from the chance that each
/// neighbour in the whole data is among the k nearest in a subsample.
#[derive(Debug, Clone, PartialEq)]
pub struct Knn {
    k: usize,
    gamma: f64,
    sizes: Sizes,
    replace: bool,
}

impl Default for Knn {
    fn default() -> Self {
        Self {
            k: 5,
            gamma: 1.0,
            sizes: Sizes::default(),
            replace: false,
        }
    }
}

impl Knn {
    /// Sets the number of edges from each point. The default is 5.
    pub fn k(self, k: usize) -> Self {
        Self { k, ..self }
    }

    /// Sets the power of the edges' lengths. The default is 1.
    pub fn gamma(self, gamma: f64) -> Self {
        Self { gamma, ..self }
    }

    /// Sets the range of the subsamples' sizes. By default it runs from half the points to all.
    pub fn sizes(self, smallest: usize, largest: usize) -> Self {
        let sizes = Sizes::between(smallest, largest);
        Self { sizes, ..self }
    }

    /// Draws with replacement, as scikit-dimension does. A point is then its own copy's neighbour,
    /// which lowers the estimate unless the subsamples are a small part of the data.
    pub fn replace(self, replace: bool) -> Self {
        Self { replace, ..self }
    }

    /// How many of a point's k edges lead beyond the neighbours of whom `drawn` counts those drawn.
    fn edges_beyond(&self, drawn: impl Discrete<u64, f64>) -> f64 {
        let k = self.k as u64;
        (0..k)
            .map(|it| (k - it) as f64 * drawn.ln_pmf(it).exp())
            .sum()
    }

    /// The same beyond the nearest `rank` of `points` points, in a subsample of `size`.
    fn edges_beyond_rank(&self, rank: usize, size: usize, points: usize) -> f64 {
        let [rank, others, points] = [rank, size - 1, points].map(|count| count as u64);
        if self.replace {
            let drawn = Binomial::new((rank + 1) as f64 / points as f64, others);
            self.edges_beyond(drawn.expect("the chance is a share"))
        } else {
            let drawn = Hypergeometric::new(points - 1, rank, others);
            self.edges_beyond(drawn.expect("both are among the points"))
        }
    }

    /// The neighbours to search for when subsamples hold this share of the points.
    fn width(&self, share: f64) -> usize {
        // Drawing a neighbour twice adds no spread that a Poisson count would not.
        let spread = if self.replace { 1_000 } else { 1 };
        let suffices = |&rank: &usize| {
            let drawn = Binomial::new(share / spread as f64, (rank * spread) as u64);
            self.edges_beyond(drawn.expect("the chance is a share")) < NEGLECTED * self.k as f64
        };
        (self.k..=MAX_K).find(suffices).unwrap_or(usize::MAX)
    }

    /// The mean L at each size, up to a common factor.
    fn lengths(&self, analysis: &Analysis<'_>, sizes: [usize; STEPS]) -> Result<[f64; STEPS]> {
        let points = analysis.population();
        let width = match self.needs().neighbors {
            0 => self.width(sizes[0] as f64 / points as f64),
            width => width,
        };
        let width = width.min(analysis.len() - 1);
        require(
            width <= MAX_K,
            "knn would need too many neighbours for subsamples this small; raise `smallest`",
        )?;
        let weights: Vec<[f64; STEPS]> = (0..width)
            .map(|rank| sizes.map(|size| size as f64 * self.edges_beyond_rank(rank, size, points)))
            .collect();
        let graph = neighborhoods(analysis, nearest(width))?;
        let unit = median((0..graph.len()).map(|centre| graph.get(centre).radius()));
        // An edge beyond one rank spans the step to the next.
        let of_centres = graph.map(|around| {
            let (mut lengths, mut reached) = ([0.0; STEPS], 0.0);
            for (distance, weights) in around.distances.iter().zip(&weights) {
                let next = power(distance / unit, self.gamma);
                lengths = std::array::from_fn(|at| lengths[at] + weights[at] * (next - reached));
                reached = next;
            }
            lengths
        })?;
        Ok(std::array::from_fn(|at| {
            of_centres.iter().map(|lengths| lengths[at]).sum()
        }))
    }

    /// The whole dimension up to `highest` that leaves the least squares, or NaN.
    fn best_fit(&self, sizes: [usize; STEPS], lengths: [f64; STEPS], highest: usize) -> f64 {
        let lengths = lengths.map(|length| length / lengths[0]);
        let residual = |dimension: usize| {
            let exponent = 1.0 - self.gamma / dimension as f64;
            let model = sizes.map(|size| (size as f64 / sizes[0] as f64).powf(exponent));
            let factor = dot(&model, &lengths) / dot(&model, &model);
            let misses = model
                .iter()
                .zip(lengths)
                .map(|(it, length)| length - factor * it);
            (misses.map(|miss| miss * miss).sum::<f64>(), dimension)
        };
        let fits = (1..=highest).map(residual).filter(|fit| fit.0.is_finite());
        let best = fits.min_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(f64::NAN, |(_, dimension)| dimension as f64)
    }
}

impl Method for Knn {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "k" => self.k = argument.count(1)?,
            "gamma" => self.gamma = argument.parse(POWERS, is_power)?,
            "smallest" | "largest" => self.sizes.set(argument)?,
            "replace" => self.replace = argument.parse("true or false", |_| true)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([
            ("k", self.k.into()),
            ("gamma", self.gamma.into()),
            ("smallest", self.sizes.smallest.into()),
            ("largest", self.sizes.largest.into()),
            ("replace", self.replace.into()),
        ])
    }

    fn needs(&self) -> Needs {
        // With sizes of the user's choice, the width depends on the number of points.
        if self.sizes == Sizes::default() && (1..=MOST_NEIGHBORS).contains(&self.k) {
            nearest(self.width(0.5))
        } else {
            Needs::default()
        }
    }
}

impl Estimator for Knn {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        require(
            (1..=MOST_NEIGHBORS).contains(&self.k) && is_power(&self.gamma),
            &format!("knn needs k from 1 to {MOST_NEIGHBORS}, and gamma {POWERS}"),
        )?;
        analysis.require_points(FEWEST_POINTS, "knn")?;
        let sizes = self.sizes.among(analysis.population(), self.k + 1, "knn")?;
        let lengths = self.lengths(analysis, sizes)?;
        let highest = analysis.space().columns().unwrap_or(HIGHEST);
        let dimension = self.best_fit(sizes, lengths, highest);

        let mut claim = Measured::of_distances(dimension).claim(analysis)?;
        if analysis.space().columns().is_none() && dimension == HIGHEST as f64 {
            let message = format!("The best fit is the highest dimension tried, {HIGHEST}.");
            claim.limit(Verdict::Unreliable, Note::new(NoteCode::Ceiling, message));
        }
        let mut estimate = claim.judge(self, analysis)?;
        record(&mut estimate, sizes, lengths);
        Ok(estimate)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn the_lengths_are_the_means_over_every_subsample() {
        const POINTS: usize = 6;
        let line: [f64; POINTS] = [0.0, 1.0, 3.5, 4.25, 9.0, 17.0];
        let analysis = Analysis::new(Array2::from_shape_fn((POINTS, 1), |at| line[at.0])).unwrap();
        let length = |drawn: &[usize]| -> f64 {
            let edges = drawn.iter().map(|&from| {
                let mut all: Vec<f64> = drawn
                    .iter()
                    .map(|&to| (line[to] - line[from]).powi(2))
                    .collect();
                all.sort_by(f64::total_cmp);
                all[1] + all[2]
            });
            edges.sum()
        };
        for replace in [false, true] {
            let mean = |size: usize| {
                let digits =
                    |code: usize| (0..size as u32).map(move |at| code / POINTS.pow(at) % POINTS);
                let draws = (0..POINTS.pow(size as u32)).map(|code| Vec::from_iter(digits(code)));
                let draws = draws.filter(|drawn| replace || drawn.is_sorted_by(|a, b| a < b));
                let lengths: Vec<f64> = draws.map(|drawn| length(&drawn)).collect();
                lengths.iter().sum::<f64>() / lengths.len() as f64
            };
            let sizes = [3, 4, 5, 5, 6];
            let knn = Knn::default().k(2).gamma(2.0).replace(replace);
            let found = knn.lengths(&analysis, sizes).unwrap();
            for (size, length) in sizes.into_iter().zip(found) {
                assert!(
                    (length / found[0] - mean(size) / mean(3)).abs() < 1e-9,
                    "{size}"
                );
            }
        }
    }
}
