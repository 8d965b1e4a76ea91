//! One view's spectra, each scale boiled down to its typical neighbourhood.

use conedim_profile::{Gaussian, Scale, Spectrum, View, typical};

/// The log drops in variance after 1, 2, ... directions.
#[derive(Default)]
pub struct Drops(pub Vec<f32>);

impl Drops {
    pub fn of(spectra: &[Spectrum]) -> Self {
        let directions = spectra.first().map_or(0, |spectrum| spectrum.0.len());
        let drop = |after| typical(spectra.iter().map(|spectrum| spectrum.drop_after(after)));
        Self((1..directions).map(drop).collect())
    }

    pub fn after(&self, dimension: usize) -> f32 {
        self.0.get(dimension - 1).copied().unwrap_or(0.0)
    }

    /// The log of the variance along the first direction over that along this one.
    pub fn fall_to(&self, direction: usize) -> f32 {
        self.0.iter().take(direction - 1).sum()
    }

    /// The fall over the sixth of `dimension` before it, around it and after it. In high dimension a
    /// gap is spread over several directions.
    pub fn shoulder(&self, dimension: usize) -> [f32; 3] {
        let width = dimension / 6 + 2;
        let start = (dimension + 1).saturating_sub(3 * width / 2 + 1);
        [0, 1, 2].map(|part| {
            self.0
                .iter()
                .skip(start + part * width)
                .take(width)
                .map(|drop| drop.min(2.0))
                .sum()
        })
    }

    /// How far the drop stands above those around it, which chance and unequal axes also give. The
    /// drop at the `span` is no gap, and would hide one just before it.
    pub fn prominence(&self, dimension: usize, span: usize) -> f32 {
        let around =
            dimension.saturating_sub(2).max(1)..=(dimension + 2).min(self.0.len()).min(span - 1);
        let others = around.filter(|&other| other != dimension);
        let (count, sum) = others.fold((0.0, 0.0), |(count, sum), other| {
            (count + 1.0, sum + self.after(other).min(2.0))
        });
        if dimension > self.0.len() {
            0.0
        } else {
            self.after(dimension) - sum / f32::max(count, 1.0)
        }
    }
}

pub struct Level<'v> {
    pub scale: &'v Scale,
    pub drops: Drops,
    pub smoothed: Drops,
    /// The distance-ratio estimate in neighbourhoods of this size.
    pub ratio_estimate: f64,
}

pub struct Summary<'v> {
    pub view: &'v View,
    /// The number of directions that the view spans.
    pub span: usize,
    pub levels: Vec<Level<'v>>,
    /// The dimension of the round Gaussian that reads the same at the finest scale, and at the next.
    pub calibrated: [f64; 2],
    /// For 1, 2, ... directions, the most prominent drop at any scale: as measured, and smoothed.
    pub best: Vec<[f32; 2]>,
}

impl<'v> Summary<'v> {
    pub fn of(view: &'v View, span: usize) -> Self {
        let mut summary = Self {
            view,
            span,
            levels: Vec::new(),
            calibrated: [0.0; 2],
            best: Vec::new(),
        };
        let level = |scale: &'v Scale| Level {
            scale,
            drops: Drops::of(&scale.spectra),
            smoothed: Drops::of(&scale.smoothed),
            ratio_estimate: summary.ratio_estimate_among(scale.neighbors),
        };
        summary.levels = view.scales.iter().map(level).collect();
        summary.calibrated = [1, 3].map(|index| {
            Gaussian::calibrate(
                &view.windows[index.min(view.windows.len() - 1)],
                view.population,
            )
        });
        let best = |dimension: usize| {
            let levels = summary
                .levels
                .iter()
                .filter(|level| dimension <= level.scale.most_directions());
            levels.fold([0.0_f32; 2], |[raw, smoothed], level| {
                [
                    raw.max(level.drops.prominence(dimension, span)),
                    smoothed.max(level.smoothed.prominence(dimension, span)),
                ]
            })
        };
        summary.best = (1..span.min(65)).map(best).collect();
        summary
    }

    /// The distance-ratio estimate in the window that holds nearest to this many points.
    pub fn ratio_estimate_among(&self, neighbors: f64) -> f64 {
        let miss = |held: f64| (held / neighbors).max(neighbors / held);
        let nearest = self
            .view
            .windows
            .iter()
            .min_by(|a, b| miss(a.neighbors()).total_cmp(&miss(b.neighbors())));
        nearest.expect("a view has a window").dimension()
    }

    /// Of the levels that pass `filter`, the one where the drop after `dimension` stands out most.
    pub fn clearest(
        &self,
        dimension: usize,
        filter: impl Fn(&Scale) -> bool,
    ) -> Option<&Level<'v>> {
        let able = self
            .levels
            .iter()
            .filter(|level| filter(level.scale) && dimension <= level.scale.most_directions());
        let prominence = |level: &Level<'_>| level.drops.prominence(dimension, self.span);
        able.max_by(|a, b| prominence(a).total_cmp(&prominence(b)))
    }
}
