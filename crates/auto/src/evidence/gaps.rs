//! Dimensions after which the variance drops.

use super::scales::Scale;
use super::whole::Whole;

/// A log drop of this size needs no comparison with its neighbours.
pub const SHEER: f64 = 2.3;

/// A drop in variance after `dimension` directions, at one scale.
#[derive(Debug, Clone, Copy)]
pub struct Gap {
    pub dimension: usize,
    /// The size of the neighbourhoods that show it.
    pub neighbors: usize,
    /// Whether they are smaller than the whole cloud.
    pub is_local: bool,
    /// The log of the drop, in the median neighbourhood.
    pub drop: f64,
    /// The mean log drop at the dimensions on either side, which chance and anisotropy also give.
    pub background: f64,
    /// The variance of the next direction, in units of the cloud's squared radius.
    pub residual: f64,
}

impl Gap {
    /// How far the drop stands above its background.
    pub fn prominence(&self) -> f64 {
        self.drop - self.background
    }

    /// Whether it stands out from the spectrum around it, as the edge of a noise floor does.
    pub fn is_prominent(&self) -> bool {
        // The whole cloud is one draw, and its shape has steps of its own. Some spectra
        // are so smooth that a small step is beyond chance.
        let enough = if self.is_local { 1.0 } else { 1.4 };
        self.prominence() >= enough
            || (self.prominence() >= 0.5
                && self.drop >= 6.0 * self.background
                && self.dimension >= 3)
    }

    /// Whether it names a dimension by itself.
    pub fn is_clear(&self) -> bool {
        self.is_prominent() || (self.drop >= SHEER && self.is_local)
    }

    /// The drop at the same dimension in the principal variances of the whole cloud.
    pub fn across(&self, whole: &Whole) -> Self {
        let variances = &whole.variances[..whole.span().unwrap_or(whole.variances.len())];
        let drops: Vec<f64> = variances
            .windows(2)
            .map(|pair| (pair[0] / pair[1]).ln())
            .collect();
        let index = self.dimension - 1;
        Self {
            drop: drops.get(index).copied().unwrap_or(0.0),
            background: background(&drops, index),
            ..*self
        }
    }

    /// A measure by which to compare gaps.
    pub fn strength(&self) -> f64 {
        if self.drop >= SHEER && self.is_local {
            self.drop
        } else {
            self.prominence()
        }
    }
}

/// Every drop that is a peak of its spectrum or at least threefold, short of the cloud's `span`.
pub fn find(scales: &[Scale], span: Option<usize>) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for scale in scales {
        let most = scale.most_directions();
        let rank = scale.typical(|each| each.rank as f64) as usize;
        // The drop at the span is no gap, and would hide one just before it.
        let end = (most + 2)
            .min(rank)
            .min(scale.points / 2)
            .min(span.map_or(usize::MAX, |span| span - 1));
        let drops: Vec<f64> = (1..=end)
            .map(|dimension| scale.typical(|each| each.gap(dimension)).max(0.0))
            .collect();
        for (index, &drop) in drops.iter().enumerate().take(most) {
            let is_last = span == Some(index + 2);
            // The last direction of any neighbourhood is thin by chance, or along the density's slope.
            let stands = if is_last {
                drop > 1.5
            } else {
                drop > 1.1 || beside(&drops, index, 1).all(|other| drop >= other)
            };
            if stands {
                gaps.push(Gap {
                    dimension: index + 1,
                    neighbors: scale.neighbors,
                    is_local: scale.spectra.len() > 1,
                    drop,
                    background: background(&drops, index),
                    residual: scale.typical(|each| each.added[index + 1]),
                });
            }
        }
    }
    gaps
}

/// A sheer gap that some neighbourhoods of one size have, while the others have next to none.
#[derive(Debug, Clone, Copy)]
pub struct Dissent {
    pub dimension: usize,
    pub neighbors: usize,
}

impl Dissent {
    /// The one at the highest dimension, in the smallest neighbourhoods that show it.
    pub(super) fn find(scales: &[Scale]) -> Option<Self> {
        let mut found: Option<Self> = None;
        for scale in scales.iter().filter(|scale| scale.spectra.len() >= 24) {
            // The greatest drop so far in each neighbourhood.
            let mut drops = vec![0.0_f64; scale.spectra.len()];
            for dimension in 1..=scale.most_directions() {
                let mut ended = 0;
                for (drop, spectrum) in drops.iter_mut().zip(&scale.spectra) {
                    ended += usize::from(*drop < SHEER && spectrum.gap(dimension) >= SHEER);
                    *drop = drop.max(spectrum.gap(dimension));
                }
                let is_new = found.is_none_or(|found| found.dimension < dimension);
                if is_new && 25 * ended >= drops.len() && is_divided(&drops) {
                    found = Some(Self {
                        dimension,
                        neighbors: scale.neighbors,
                    });
                }
            }
        }
        found
    }
}

/// Whether `drops` fall into two camps. The smaller a camp, the wider the divide must be.
fn is_divided(drops: &[f64]) -> bool {
    const SLIGHT: f64 = 1.5;
    let above = |least: f64| {
        drops.iter().filter(|&&drop| drop >= least).count() as f64 / drops.len() as f64
    };
    let slight = 1.0 - above(SLIGHT);
    [(SHEER, 0.15), (3.5, 0.05)]
        .into_iter()
        .any(|(drop, share)| {
            above(drop).min(slight) >= share && above(drop) + slight >= 1.0 - share
        })
}

/// The drops within `reach` of the one at `index`.
fn beside(drops: &[f64], index: usize, reach: usize) -> impl Iterator<Item = f64> {
    let near = index.saturating_sub(reach)..drops.len().min(index + reach + 1);
    near.filter(move |&other| other != index)
        .map(|other| drops[other])
}

fn background(drops: &[f64], index: usize) -> f64 {
    beside(drops, index, 2).sum::<f64>() / beside(drops, index, 2).count().max(1) as f64
}
