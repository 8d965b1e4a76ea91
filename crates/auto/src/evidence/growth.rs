//! How fast the number of neighbours grows with distance, at each neighbourhood size.
//!
//! Where the density is even in d dimensions, `ln(r_j / r_i)` has mean `(ψ(j) - ψ(i)) / d`.

use conedim_core::local::{Mean, quantile};
use statrs::function::gamma::digamma;

use super::reference::Reference;

/// Mean log ratios below this are ties, not growth.
const TIED: f64 = 1e-4;

/// The neighbours from rank `inner` to four times that rank.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    pub inner: usize,
}

impl Window {
    pub fn outer(self) -> usize {
        4 * self.inner
    }

    /// The expected log of the ratio of the probabilities inside its two ends.
    pub(super) fn log_mass_ratio(self) -> f64 {
        digamma(self.outer() as f64) - digamma(self.inner as f64)
    }

    /// The log of the ratio of its two radii, from ascending `distances`.
    pub(super) fn log_ratio(self, distances: &[f64]) -> f64 {
        (distances[self.outer() - 1] / distances[self.inner - 1]).ln()
    }
}

/// The growth in one window.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub window: Window,
    /// The dimension as measured.
    pub raw: f64,
    /// The dimension of the Gaussian that would measure the same.
    pub calibrated: f64,
    /// The dimension with as much of that bias taken out as the curve shows.
    pub corrected: f64,
    /// The standard error, as a share of the value.
    pub error: f64,
}

/// Growth from the smallest neighbourhoods to the widest. There is at least one step.
#[derive(Debug, Clone)]
pub struct Growth {
    pub steps: Vec<Step>,
    pub population: f64,
    /// Whether the smallest neighbourhoods had to be left out because their distances tie.
    pub has_ties: bool,
    /// Whether the widest neighbourhoods had to be left out because they reach into other clusters.
    pub has_clusters: bool,
    /// How many nearest neighbours were left out because points come in clumps, or 0.
    pub clump: usize,
}

impl Growth {
    /// From each centre's ascending neighbour distances. `None` if they all tie.
    pub fn measure(neighborhoods: &[&[f64]], population: f64) -> Option<Self> {
        let growth = Self::of_all(neighborhoods, population)?;
        let between_clumps = |clump: usize| {
            let outside: Vec<&[f64]> = neighborhoods.iter().map(|each| &each[clump..]).collect();
            let mut growth = Self::of_all(&outside, population)?;
            growth.steps.retain(|step| step.window.inner > clump);
            (!growth.steps.is_empty()).then_some(Self {
                clump,
                has_ties: false,
                ..growth
            })
        };
        let clump = dip(&growth.steps).and_then(|dip| before_jump(neighborhoods, dip));
        let mut growth = clump.and_then(between_clumps).unwrap_or(growth);
        for step in 0..growth.steps.len() {
            growth.steps[step].corrected = growth.correct(step);
        }
        Some(growth)
    }

    fn of_all(neighborhoods: &[&[f64]], population: f64) -> Option<Self> {
        let widest = neighborhoods.iter().map(|each| each.len()).min()?;
        let windows = (0..).map(|doublings| Window {
            inner: 1 << doublings,
        });
        let steps: Vec<Option<Step>> = windows
            .take_while(|window| window.outer() <= widest)
            .take_while(|window| window.inner == 1 || 3.0 * window.outer() as f64 <= population)
            .map(|window| Step::measure(window, neighborhoods, population))
            .collect();
        let has_ties = steps.first()?.is_none();
        let mut steps: Vec<Step> = steps.into_iter().flatten().collect();
        // Past the edge of a cluster, distances measure how far apart the clusters are.
        let jump = (2.0 * steps.first()?.window.log_mass_ratio() / steps[0].raw).max(0.12);
        let edges = neighborhoods
            .iter()
            .take(200)
            .map(|distances| first_void(distances, jump).unwrap_or(widest) as f64);
        let edge = (quantile(edges, 0.25) as usize).max(steps[0].window.outer());
        let has_clusters = steps.iter().any(|step| step.window.outer() > edge);
        steps.retain(|step| step.window.outer() <= edge);

        Some(Self {
            steps,
            population,
            has_ties,
            has_clusters,
            clump: 0,
        })
    }

    /// The step that best shows the dimension: the finest, unless the curve falls from there and
    /// then levels off, which is what noise does.
    pub fn level(&self) -> usize {
        let falls = |pair: &&[Step]| pair[1].calibrated < pair[0].calibrated;
        self.flattest_until(self.steps.windows(2).take_while(falls).count())
    }

    /// The step up to `last` from which the curve changes least, favouring finer ones.
    pub fn flattest_until(&self, last: usize) -> usize {
        const COST_OF_DOUBLING: f64 = 0.03;
        let cost = |step: usize| self.change_after(step) + COST_OF_DOUBLING * step as f64;
        let last = last.min(self.steps.len().saturating_sub(2));
        (0..=last)
            .min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
            .unwrap_or(0)
    }

    /// How much the log of the calibrated dimension changes over two doublings from `step`.
    pub fn change_after(&self, step: usize) -> f64 {
        let end = (step + 2).min(self.steps.len() - 1);
        let change = |next: &Step| (next.calibrated / self.steps[step].calibrated).ln().abs();
        2.0 * self.steps[step..=end]
            .iter()
            .map(change)
            .fold(0.0, f64::max)
            / (end - step).max(1) as f64
    }

    /// How far the curve falls after `step`, soon and by its end, as a share of the fall on `reference`.
    ///
    /// Uneven density makes growth read low, and ever lower in wider neighbourhoods. Curvature does
    /// the opposite. So this tells how much of the reference's bias the data has.
    pub fn fall(&self, step: usize, reference: &Reference) -> f64 {
        let expected = |step: Step| reference.growth(step.window, self.population);
        let (first, last) = (self.steps[step], self.steps.len() - 1);
        let share = |end: Step| {
            (first.raw / end.raw).ln() / (expected(first) / expected(end)).ln().max(0.02)
        };
        share(self.steps[last.min(step + 3)]).min(share(self.steps[last]))
    }

    /// The dimension at `step`, with the share of a Gaussian's bias that the curve shows taken out.
    fn correct(&self, step: usize) -> f64 {
        let from = step.min(self.steps.len().saturating_sub(2));
        let reference = Reference::isotropic(self.steps[from].calibrated);
        let share = self.fall(from, &reference).clamp(0.0, 1.0);
        // The next window halves the variance, unless it shows that the curve is on the move.
        let this = self.steps[step];
        let is_alike = |next: &Step| (next.calibrated / this.calibrated).ln() < 3.0 * this.error;
        let pair =
            &self.steps[step..=step + usize::from(self.steps.get(step + 1).is_some_and(is_alike))];
        let corrected = |step: &Step| step.raw * (step.calibrated / step.raw).powf(share);
        pair.iter().map(corrected).sum::<f64>() / pair.len() as f64
    }

    /// The radius of the neighbourhoods at `step` against that of the whole, in `dimension`
    /// dimensions. Bias from boundaries, density and curvature grows with it.
    pub fn reach(&self, step: usize, dimension: f64) -> f64 {
        (2.0 * self.steps[step].window.inner as f64 / self.population).powf(dimension.recip())
    }
}

/// The window in which growth is far below both a finer and a wider one. It straddles the edge of
/// a clump of points.
fn dip(steps: &[Step]) -> Option<Window> {
    let lowest = steps.iter().min_by(|a, b| a.raw.total_cmp(&b.raw))?;
    let mut higher = steps
        .iter()
        .filter(|step| step.raw > 1.7 * lowest.raw)
        .map(|step| step.window.inner);
    let has_both = higher.clone().any(|inner| inner < lowest.window.inner)
        && higher.any(|inner| inner >= lowest.window.outer());
    has_both.then_some(lowest.window)
}

/// After how many neighbours within `window` the distance typically more than doubles, if it does.
/// Evenly spaced points on a coil make a dip too, but no such jump.
fn before_jump(neighborhoods: &[&[f64]], window: Window) -> Option<usize> {
    let greatest = |distances: &&[f64]| {
        let jumps =
            (2..window.outer()).map(|rank| (distances[rank] / distances[rank - 1], rank as f64));
        jumps.max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let (jumps, ranks): (Vec<f64>, Vec<f64>) = neighborhoods.iter().filter_map(greatest).unzip();
    (quantile(jumps, 0.5) > 2.1).then(|| quantile(ranks, 0.5) as usize)
}

/// How many of the ascending `distances` come before the first empty shell: a jump in their log
/// that is beyond chance and at least `least`.
pub fn first_void(distances: &[f64], least: f64) -> Option<usize> {
    // On a line, the log spacing at rank j is exponential with mean 1 / j.
    let is_void = |&rank: &usize| {
        let ratio = distances[rank] / distances[rank - 1];
        ratio > 1.0 + least && ratio.ln() > (8.0 / rank as f64).max(least)
    };
    (8..distances.len()).find(is_void)
}

impl Step {
    fn measure(window: Window, neighborhoods: &[&[f64]], population: f64) -> Option<Self> {
        let mut logs: Vec<f64> = neighborhoods
            .iter()
            .map(|distances| window.log_ratio(distances))
            .filter(|log| log.is_finite())
            .collect();
        let typical =
            Some(quantile(logs.iter().copied(), 0.5)).filter(|&typical| typical > TIED)?;
        // A tight clump far from the rest has a huge ratio, which must not outvote the others.
        logs.iter_mut()
            .for_each(|log| *log = log.min(6.0 * typical));
        let mean = Mean::of(&logs);
        let raw = window.log_mass_ratio() / mean.value;
        // Neighbourhoods that overlap repeat each other's distances.
        let overlap = (logs.len() * window.inner) as f64 / population;
        Some(Self {
            window,
            raw,
            corrected: raw,
            calibrated: Reference::calibrate(raw, window, population),
            error: (mean.standard_error / mean.value * (1.0 + overlap).sqrt()).min(0.5),
        })
    }
}
