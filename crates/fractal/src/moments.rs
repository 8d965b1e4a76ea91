//! The moments of the mass around each point, whose scaling gives the generalised dimensions.
//!
//! High orders are carried by the crowded places, which balls of fixed radius resolve well. Low
//! orders are carried by the sparse ones, where such balls are empty, so there the balls have a
//! fixed mass. Both forms are free of bias for points that are drawn independently: see Grassberger
//! (1985), *Generalizations of the Hausdorff dimension of fractal measures*, Physics Letters A 107,
//! and (1988), *Finite sample corrections to entropy and dimension estimates*, Physics Letters A 128.

use std::ops::Range;
use std::sync::Arc;

use conedim_core::local::{median, quantile};
use conedim_core::regression::t_quantile_95;
use conedim_core::{Analysis, CentreCounts, Centres, Neighborhood, Request, Result};
use ndarray::{Array1, Array2, ArrayView2, s};
use statrs::function::gamma::ln_gamma;

use crate::line::{Line, logarithms};
use crate::region::EDGE_BIAS;
use crate::{ScalingRegion, Spacing};

/// The fewest radii, and the most masses.
const SCALES: usize = 8;
/// The smallest and the largest mass, in neighbours.
const MASSES: [usize; 2] = [4, 256];
/// Balls of fixed mass are taken around this many of the sparsest centres, and as many others.
const STRATUM: usize = 1000;
/// The number of runs of centres that the jackknife leaves out in turn.
const GROUPS: usize = 10;

/// Balls of fixed radius and of fixed mass around the same centres.
pub(crate) struct Moments {
    counts: Arc<CentreCounts>,
    /// The radii of `counts` that are used.
    scales: Range<usize>,
    masses: Vec<f64>,
    /// For each centre and mass, ln of the radius that holds it, relative to a typical one.
    log_radii: Array2<f64>,
    /// How many centres each row of `log_radii` stands for.
    weights: Vec<f64>,
    /// How much steeper noise makes each kind of ball: fixed radius, then fixed mass.
    added_slope: [f64; 2],
    guess: f64,
    /// The largest mass as a share of all.
    largest_share: f64,
}

/// The dimension of one order.
pub(crate) struct Order {
    pub q: f64,
    pub dimension: f64,
    /// Half the width of a 95% interval for its sampling error.
    pub margin: f64,
    /// The dimension over the finer and over the coarser half of the scales.
    pub halves: [f64; 2],
}

impl Order {
    /// The sampling error, widened to hold both halves of the scales.
    pub fn interval(&self) -> [f64; 2] {
        let own = [
            (self.dimension - self.margin).max(0.0),
            self.dimension + self.margin,
        ];
        let widen = |[low, high]: [f64; 2], half: f64| [low.min(half), high.max(half)];
        self.halves.into_iter().fold(own, widen)
    }
}

impl Moments {
    /// The balls of `analysis` that are no smaller than those of its `region`.
    pub fn new(analysis: &Analysis<'_>, region: &ScalingRegion) -> Result<Self> {
        let (centres, [from, to]) = (analysis.centres(None), region.ends());
        let smallest = Request::new(MASSES[0]).centres(centres.clone());
        let spacings = analysis
            .neighborhoods(&smallest)?
            .map(|around| around.radius())?;
        let (chosen, weights) = stratified(&spacings, analysis.settings().seed);
        let chosen: Vec<u32> = chosen
            .into_iter()
            .map(|position| centres.point(position) as u32)
            .collect();

        let most = (analysis.len() / 64).clamp(4 * MASSES[0], MASSES[1]);
        let neighborhoods = analysis.neighborhoods(&Request::new(most).centres(chosen.into()))?;
        let all = || (0..neighborhoods.len()).map(|position| neighborhoods.get(position));
        let typical = |mass: usize| median(all().map(|around| around.prefix(mass).radius()));
        let doublings = std::iter::successors(Some(MASSES[0]), |mass| Some(2 * mass));
        let mut candidates = doublings.take_while(|mass| 4 * mass <= most);
        let least = candidates
            .find(|&mass| typical(mass) >= from)
            .unwrap_or(most / 4);
        let mut masses = Spacing::Geometric.spread(least as f64, most as f64, SCALES);
        masses.iter_mut().for_each(|mass| *mass = mass.round());
        masses.dedup();
        let typical = [least, most].map(|mass| typical(mass).max(from));

        let guess = region.line().slope;
        let repeats = |around: &Neighborhood<'_>| {
            around
                .distances
                .partition_point(|&distance| distance == 0.0)
        };
        let nearest = all().filter_map(|around| around.distances.get(repeats(&around)).copied());
        let resolution = nearest.fold(from, f64::min);
        let log_radii = Array2::from_shape_fn((weights.len(), masses.len()), |(position, at)| {
            let (around, mass) = (neighborhoods.get(position), masses[at]);
            // Rows that coincide lie closer than the data resolves, where the law is taken to go on.
            let radius = match around.prefix(mass as usize).radius() {
                0.0 => resolution / 2.0 * (mass / repeats(&around) as f64).powf(guess.recip()),
                radius => radius,
            };
            (radius / typical[1]).ln()
        });

        // Balls of fixed radius start where most of them hold the smallest mass.
        let counts = Arc::clone(region.counts().expect("the region was found from counts"));
        let place = |radius: f64| counts.radii.partition_point(|&own| own < radius);
        let start = place(quantile(spacings, 0.75).max(from));
        let end = (place(to) + 1).max(start + SCALES).min(counts.radii.len());
        let scales = start.min(end - SCALES)..end;
        let added = |ends: [f64; 2]| match region.noise() {
            Some(noise) if ends[0] < ends[1] => noise.added_slope(ends),
            _ => 0.0,
        };
        Ok(Self {
            added_slope: [
                added([scales.start, end - 1].map(|at| counts.radii[at])),
                added(typical),
            ],
            largest_share: most as f64 / analysis.len() as f64,
            counts,
            scales,
            masses,
            log_radii,
            weights,
            guess,
        })
    }

    /// How much of a dimension the balls that reach past an edge of the data may have taken away.
    pub fn edge_loss(&self, dimension: f64) -> f64 {
        2.0 * EDGE_BIAS * dimension * self.largest_share.powf(dimension.recip())
    }

    /// `None` if too few centres carry the moment.
    pub fn order(&self, q: f64) -> Option<Order> {
        let mut order = if q >= 1.0 {
            self.of_fixed_radius(q)
        } else {
            self.of_fixed_mass(q)
        };
        let added = self.added_slope[usize::from(q < 1.0)];
        order.dimension -= added;
        order.halves = order.halves.map(|half| half - added);
        let values = [
            order.dimension,
            order.margin,
            order.halves[0],
            order.halves[1],
        ];
        values
            .iter()
            .all(|value| value.is_finite())
            .then_some(order)
    }

    /// For a count n of mean p, `n! / (n - q + 1)!` estimates `p^(q - 1)`, and the harmonic number
    /// of n estimates ln p. Factors that are the same at every radius are left out.
    fn of_fixed_radius(&self, q: f64) -> Order {
        let counts = self.counts.counts.slice(s![.., self.scales.clone()]);
        let most = counts
            .column(counts.ncols() - 1)
            .into_iter()
            .max()
            .map_or(0, |&most| most as usize);
        let mut moment = vec![0.0; most + 1];
        for (count, n) in (0..=most).map(|count| (count, count as f64)) {
            let before = count.checked_sub(1).map_or(0.0, |fewer| moment[fewer]);
            moment[count] = match n + 1.0 - q {
                _ if q == 1.0 => before + if count > 0 { n.recip() } else { 0.0 },
                ..=-1.0 => 0.0,
                ..=0.0 => 1.0,
                excess => before * n / excess,
            };
        }
        let sums = group_sums(counts, |_| 1.0, |count| moment[count as usize]);
        let x = logarithms(&self.counts.radii[self.scales.clone()]);
        summarize(q, &sums, |means, scales| {
            let y = means.mapv(|mean| {
                if q == 1.0 {
                    mean
                } else {
                    mean.ln() / (q - 1.0)
                }
            });
            Line::through(&x[scales.clone()], &y.to_vec()[scales]).slope
        })
    }

    /// The mean of `r(k)^((1 - q) D)` grows as `Γ(k + 1 - q) / Γ(k)` with the mass k, if D is D(q).
    fn of_fixed_mass(&self, q: f64) -> Order {
        let law = |&mass: &f64| (ln_gamma(mass + 1.0 - q) - ln_gamma(mass)) / (1.0 - q);
        let x: Vec<f64> = self.masses.iter().map(law).collect();
        let at = |trial: f64| {
            let sums = group_sums(
                self.log_radii.view(),
                |centre| self.weights[centre],
                |log| ((1.0 - q) * trial * log).exp(),
            );
            summarize(q, &sums, |means, scales| {
                let y = means.mapv(|mean| mean.ln() / (1.0 - q)).to_vec();
                trial / Line::through(&x[scales.clone()], &y[scales]).slope
            })
        };
        // The secant method, for the trial dimension that returns itself.
        let (mut before, mut order) = (self.guess, at(self.guess));
        let (mut miss_before, mut trial) = (order.dimension - before, order.dimension);
        for _ in 0..12 {
            order = at(trial);
            let miss = order.dimension - trial;
            if miss.abs() < 1e-3 * trial || !miss.is_finite() {
                break;
            }
            let next = trial - miss * (trial - before) / (miss - miss_before);
            (before, miss_before, trial) = (trial, miss, next.min(2.0 * trial).max(trial / 2.0));
        }
        order
    }
}

/// Positions among the centres, ascending, and how many centres each stands for: all of the sparsest,
/// which carry the low orders, and a sample of the rest.
fn stratified(spacings: &[f64], seed: u64) -> (Vec<usize>, Vec<f64>) {
    let mut order: Vec<usize> = (0..spacings.len()).collect();
    let dense = order.len().saturating_sub(STRATUM);
    order.select_nth_unstable_by(dense, |&a, &b| {
        spacings[a].total_cmp(&spacings[b]).then(a.cmp(&b))
    });
    order[..dense].sort_unstable();
    let sample = Centres::sample(dense, STRATUM, seed);
    let drawn = sample.count(dense);
    let others = (0..drawn).map(|at| (order[sample.point(at)], dense as f64 / drawn as f64));
    let mut chosen: Vec<_> = order[dense..]
        .iter()
        .map(|&at| (at, 1.0))
        .chain(others)
        .collect();
    chosen.sort_unstable_by_key(|&(at, _)| at);
    chosen.into_iter().unzip()
}

/// For each run of centres, the weighted sum of `term` at each scale, and the sum of the weights.
fn group_sums<T: Copy>(
    values: ArrayView2<'_, T>,
    weight: impl Fn(usize) -> f64,
    term: impl Fn(T) -> f64,
) -> Vec<(Array1<f64>, f64)> {
    let run = values.nrows().div_ceil(GROUPS);
    let mut groups = vec![(Array1::zeros(values.ncols()), 0.0); values.nrows().div_ceil(run)];
    for (centre, values) in values.rows().into_iter().enumerate() {
        let ((sums, total), weight) = (&mut groups[centre / run], weight(centre));
        sums.zip_mut_with(&values, |sum, &value| *sum += weight * term(value));
        *total += weight;
    }
    groups
}

/// `dimension` takes the mean at each scale, and the scales to fit.
fn summarize(
    q: f64,
    groups: &[(Array1<f64>, f64)],
    dimension: impl Fn(&Array1<f64>, Range<usize>) -> f64,
) -> Order {
    let scales = groups[0].0.len();
    let without = |left_out: usize| {
        let kept = || {
            groups
                .iter()
                .enumerate()
                .filter(|it| it.0 != left_out)
                .map(|it| it.1)
        };
        let sum = kept().fold(Array1::zeros(scales), |sum, group| sum + &group.0);
        sum / kept().map(|group| group.1).sum::<f64>()
    };
    let replicates: Array1<f64> = (0..groups.len())
        .map(|group| dimension(&without(group), 0..scales))
        .collect();
    let (means, freedom) = (without(groups.len()), (groups.len() - 1).max(1));
    Order {
        q,
        dimension: dimension(&means, 0..scales),
        // A point counts as a neighbour as well as a centre, which doubles the error.
        margin: 2.0 * t_quantile_95(freedom) * (freedom as f64 * replicates.var(0.0)).sqrt(),
        halves: [0..scales / 2 + 1, (scales - 1) / 2..scales].map(|half| dimension(&means, half)),
    }
}
