//! The local measurements of one form of the data, from its smallest neighbourhoods to its widest.

use conedim_core::local::{median, quantile};
use conedim_core::{Neighborhood, Neighborhoods, Request, Result};
use serde::{Deserialize, Serialize};

use crate::{Effort, Gaussian, Sample, Scale, Window, typical};

/// What neighbourhoods of growing size look like.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct View {
    /// The number of points that neighbours were found among.
    pub population: f64,
    /// The number of centres.
    pub centres: usize,
    /// Distance ratios, finest first. There is at least one window.
    pub windows: Vec<Window>,
    /// Spectra, finest first.
    pub scales: Vec<Scale>,
    /// Whether the finest spectra were so plain that wider ones were not taken.
    pub is_settled: bool,
    /// The log of the median distance to the fourth neighbour.
    pub log_spacing: f64,
    /// The log of how much wider a sparse neighbourhood is than a dense one.
    pub unevenness: f64,
    /// The share of successive neighbours whose distances are tied.
    pub tied_share: f64,
    /// The share of centres whose two nearest neighbours are tied.
    pub nearest_tied_share: f64,
    /// The median of the greatest ratio of one neighbour's distance to the one before, from the third
    /// on. It is large where points come in clumps.
    pub jump: f64,
}

/// Neighbourhoods among all the points, or among the sample alone, where they are wider.
struct Level<'l> {
    /// The nearest neighbours of all centres, and more neighbours of the first few.
    tiers: [Vec<Neighborhood<'l>>; 2],
    among: usize,
    stride: f64,
}

impl<'l> Level<'l> {
    fn new(
        [near, wide]: [&'l Neighborhoods<'l>; 2],
        order: &[u32],
        among: usize,
        stride: f64,
    ) -> Self {
        let near = order.iter().map(|&position| near.get(position as usize));
        let wide = (0..wide.len()).map(|position| wide.get(position));
        Self {
            tiers: [near.collect(), wide.collect()],
            among,
            stride,
        }
    }

    /// The larger of the tiers that has this many neighbours.
    fn with(&self, neighbors: usize) -> &[Neighborhood<'l>] {
        let is_enough =
            |tier: &&Vec<Neighborhood<'_>>| tier.iter().any(|around| around.len() >= neighbors);
        self.tiers.iter().find(is_enough).map_or(&[], Vec::as_slice)
    }

    /// Adds the windows that are wider than those so far.
    fn extend(&self, windows: &mut Vec<Window>) {
        let ranks = (0..).map(|doublings| 1 << doublings);
        for rank in ranks.take_while(|&rank| rank == 1 || 16 * rank <= self.among) {
            let last = windows.last().map_or(0.0, Window::neighbors);
            if 4.0 * rank as f64 * self.stride > 1.4 * last {
                windows.extend(Window::measure(
                    rank,
                    self.with(4 * rank),
                    self.among,
                    self.stride,
                ));
            }
        }
    }

    fn scale(&self, size: usize, points: usize, count: usize) -> Option<Scale> {
        let balls = self.with(size).iter().map(|around| around.prefix(size));
        let balls = balls.filter(|ball| ball.len() == size && ball.radius() > 0.0);
        // Covering the data more than a few times over adds nothing.
        let balls: Vec<_> = balls.take(count.min(4 * self.among / size)).collect();
        Scale::measure(&balls, points.min(size), self.stride)
    }
}

impl View {
    /// Examines the centres at the positions in `order`. `None` if their distances all tie.
    pub(crate) fn measure(
        sample: &Sample<'_>,
        order: &[u32],
        effort: Effort,
    ) -> Result<Option<Self>> {
        let (budget, analysis, alone) = (effort.budget(), sample.analysis, sample.alone());
        let (population, sampled) = (analysis.population(), alone.len());
        let probes = &order[..budget.probes.min(order.len())];
        let widest = |points: usize| (points / 4).max(effort.neighbors().min(points / 2));
        let search = |data, k: usize, points: Vec<u32>| {
            conedim_core::Analysis::neighborhoods(
                data,
                &Request::new(1 << k.ilog2()).centres(points.into()),
            )
        };
        let among_sample = [
            sample.among_themselves()?,
            search(alone, widest(sampled), probes.to_vec())?,
        ];
        let among_all = if sampled < population {
            let points = probes
                .iter()
                .map(|&probe| sample.centres.point(probe as usize) as u32);
            let k = effort.neighbors().min(analysis.len() / 2);
            Some([sample.nearest()?, search(analysis, k, points.collect())?])
        } else {
            None
        };
        let coarse = Level::new(
            among_sample.each_ref(),
            order,
            sampled,
            population as f64 / sampled as f64,
        );
        let fine = among_all
            .as_ref()
            .map(|all| Level::new(all.each_ref(), order, population, 1.0));
        let fine = fine.as_ref().unwrap_or(&coarse);

        let mut windows = Vec::new();
        fine.extend(&mut windows);
        coarse.extend(&mut windows);
        if windows.iter().all(Window::is_tied) {
            return Ok(None);
        }
        let mut view = Self::of_distances(&fine.tiers[0], windows, population as f64);
        let near = budget
            .ladder
            .iter()
            .map(|&(size, count)| (fine, size, size, count));
        let wide = [256, 64, 16, 4]
            .map(|share| (1 << sampled.ilog2()) / share)
            .into_iter();
        let wide = wide
            .filter(|&size| {
                size >= 16 && size as f64 * coarse.stride > 1.4 * effort.neighbors() as f64
            })
            .map(|size| (&coarse, size, budget.thinned.0, budget.thinned.1));
        let settling = view.steady_dimension();
        for (level, size, points, count) in near.chain(wide) {
            view.scales.extend(level.scale(size, points, count));
            view.is_settled = settling
                .zip(view.scales.last())
                .is_some_and(|(dimension, scale)| settles(scale, dimension));
            if view.is_settled {
                break;
            }
        }
        Ok(Some(view))
    }

    fn of_distances(centres: &[Neighborhood<'_>], windows: Vec<Window>, population: f64) -> Self {
        /// These statistics are only rough guides.
        const ENOUGH: usize = 256;
        let few = || centres.iter().take(ENOUGH);
        let tied_share = |k: usize| {
            let share = |around: &Neighborhood<'_>| {
                let (gaps, tolerance) = (
                    around.prefix(k).distances.windows(2),
                    around.rounding() * around.radius(),
                );
                gaps.clone()
                    .filter(|pair| pair[1] - pair[0] <= tolerance)
                    .count() as f64
                    / gaps.len() as f64
            };
            few().map(share).sum::<f64>() / few().len() as f64
        };
        let jump = |around: &Neighborhood<'_>| {
            let steps = around.distances[1..]
                .windows(2)
                .filter(|pair| pair[0] > 0.0);
            steps.fold(1.0, |most, pair| f64::max(most, pair[1] / pair[0]))
        };
        let [dense, sparse] =
            [0.1, 0.9].map(|share| quantile(few().map(Neighborhood::radius), share));
        Self {
            population,
            centres: centres.len(),
            windows,
            scales: Vec::new(),
            is_settled: false,
            log_spacing: median(
                few().map(|around| around.distances[3].max(1e-6 * around.radius())),
            )
            .ln(),
            unevenness: sparse.ln() - dense.ln(),
            tied_share: tied_share(usize::MAX),
            nearest_tied_share: tied_share(2),
            jump: median(few().map(jump)),
        }
    }

    /// The whole number that the distance ratios give at every small scale, if there is one.
    fn steady_dimension(&self) -> Option<usize> {
        let small = self
            .windows
            .iter()
            .filter(|window| window.neighbors() * 16.0 <= self.population.max(64.0));
        let values: Vec<f64> = small
            .map(|window| Gaussian::calibrate(window, self.population))
            .collect();
        let whole = values.first()?.round().max(1.0);
        values
            .iter()
            .all(|value| (value / whole).ln().abs() < 0.2)
            .then_some(whole as usize)
    }

    /// The same with only the first or the second half of its centres.
    pub(crate) fn half(&self, half: usize) -> Self {
        let mut view = self.clone();
        for window in &mut view.windows {
            window.halves = [window.halves[half]; 2];
        }
        for spectra in view
            .scales
            .iter_mut()
            .flat_map(|scale| [&mut scale.spectra, &mut scale.smoothed])
        {
            let count = spectra.len().div_ceil(2);
            spectra.rotate_left(half * count);
            spectra.truncate(count);
        }
        view
    }
}

/// Whether the variance drops twentyfold after `dimension` directions.
fn settles(scale: &Scale, dimension: usize) -> bool {
    dimension <= scale.most_directions()
        && typical(scale.spectra.iter().map(|it| it.drop_after(dimension))) > 3.0
}
