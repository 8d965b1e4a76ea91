//! Splitting a neighbourhood into the smooth sheets that best explain it.
//!
//! Random seeds are grown into candidate sheets of every plausible dimension. The best one, two or
//! three of them are chosen by penalised likelihood, against a shapeless cloud as the baseline.

use conedim_core::local::quantile;
use rand::{Rng, RngExt};

use super::part::{Part, SHAPELESS, STRAY, THINNEST, best, merit, shared_gain};
use super::{Frame, Sheet};

/// What an even spread gains at each point over a normal one of the same variance.
const EVENNESS: f64 = 0.2;
/// Sheets of more dimensions than this need more points than a neighbourhood has.
pub(crate) const MAX_DIMENSION: usize = 4;
/// One sheet has the whole neighbourhood's dimension if what it leaves is this much less spread.
pub(crate) const WHOLE_RATIO: f64 = 0.33;

/// The sheets of one neighbourhood.
#[derive(Debug)]
pub(crate) struct Split {
    /// The neighbourhood along the axes that its sheets span, which are the parts' coordinates.
    pub frame: Frame,
    /// The least thickness that a part can have.
    pub noise: f64,
    pub parts: Vec<Part>,
    /// For each point, the part that explains it best, if any does.
    pub labels: Vec<Option<u8>>,
}

impl Split {
    /// Whether a point's own part explains it far better than any other.
    pub fn is_clear(&self, point: usize) -> bool {
        const MARGIN: f64 = 2.0;
        self.labels[point].is_some_and(|own| {
            let near_best = self.parts[usize::from(own)].gains[point] - MARGIN;
            self.parts
                .iter()
                .filter(|part| part.gains[point] > near_best)
                .count()
                == 1
        })
    }

    /// The points that clearly lie on one part.
    pub fn members(&self, part: usize) -> impl Iterator<Item = usize> {
        let on_part = move |&point: &usize| self.labels[point] == Some(part as u8);
        (0..self.labels.len())
            .filter(on_part)
            .filter(|&point| self.is_clear(point))
    }
}

/// Splits the points of `frame`, which scatter about their sheets by at least `noise`.
pub(crate) fn split(
    frame: &Frame,
    noise: f64,
    usual_dimension: usize,
    random: &mut impl Rng,
) -> Split {
    let noise = noise.max(THINNEST);
    let everyone = vec![1.0; frame.len()];
    let mut whole = Sheet::default();
    whole.align(frame, &everyone);
    whole.bend_lowest(&everyone, WHOLE_RATIO);
    // The sheets lie in this many dimensions. The other axes hold only noise and curvature.
    let spread = whole
        .variances()
        .iter()
        .filter(|&&variance| variance > (1.5 * noise).powi(2));
    let span = spread
        .count()
        .clamp(whole.dimension(), whole.dimension() + 1);
    let dimension = whole.dimension();
    let frame = Frame::from_columns(frame.len(), (0..span).map(|axis| whole.along(axis)));
    whole.fit(&frame, &everyone, dimension, noise);
    let search = Search {
        frame: &frame,
        noise,
        usual_dimension,
    };

    let mut pool = Vec::new();
    let highest = dimension.min(span.saturating_sub(1));
    for dimension in (highest.div_ceil(2).max(1)..=highest.min(MAX_DIMENSION)).rev() {
        search.propose(dimension, &mut pool, random);
    }
    let mut whole = Part {
        sheet: whole,
        ..Part::default()
    };
    search.weigh(&mut whole, &everyone);
    let whole_merit = if whole.sheet.dimension() < span {
        pool.push(whole.clone());
        merit(&[&whole])
    } else {
        // A cloud that fills its span is likelier the flatter it is, as near an edge.
        let spread = whole.sheet.variances()[span - 1].sqrt().max(noise);
        frame.len() as f64 * ((SHAPELESS / spread).ln().max(0.0) + EVENNESS)
    };
    let parts = search
        .choose(pool, whole_merit)
        .unwrap_or_else(|| vec![whole]);
    let labels = (0..frame.len())
        .map(|point| best(parts.iter(), point).0)
        .collect();
    Split {
        frame,
        noise,
        parts,
        labels,
    }
}

struct Search<'f> {
    frame: &'f Frame,
    noise: f64,
    usual_dimension: usize,
}

impl Search<'_> {
    /// Sets a freshly fitted part's thickness from its weighted points, and its gains from that.
    fn weigh(&self, part: &mut Part, weights: &[f64]) {
        part.set_thickness(part.sheet.thickness(weights).max(self.noise));
    }

    /// Adds candidate sheets of one dimension to the pool.
    fn propose(&self, dimension: usize, pool: &mut Vec<Part>, random: &mut impl Rng) {
        let len = self.frame.len();
        let leader = pool
            .iter()
            .max_by(|a, b| merit(&[a]).total_cmp(&merit(&[b])));
        let mut explained = leader.map_or(vec![STRAY; len], |part| part.gains.clone());
        let mut weights = vec![0.0; len];
        let mut part = Part::default();
        for trial in 0..4 << dimension.max(2) {
            // Every other seed comes from the points that the candidates so far explain worst.
            let mut choices: Vec<usize> = (0..len).collect();
            if trial % 2 == 1 {
                choices.sort_by(|&a, &b| explained[a].total_cmp(&explained[b]));
                choices.truncate((len >> (1 + trial / 2 % 3)).max(dimension + 1));
            }
            weights.fill(0.0);
            for point in self.seed(choices, dimension + 1, random) {
                weights[point] = 1.0;
            }
            self.grow(&mut part, &mut weights, dimension);
            if weights.iter().sum::<f64>() >= (part.sheet.terms() + 3) as f64 {
                explained
                    .iter_mut()
                    .zip(&part.gains)
                    .for_each(|(best, gain)| *best = best.max(*gain));
                admit(pool, &part);
                // Once sheets as thin as the noise hold every point, no later candidate can do better.
                let is_tight = |other: &&Part| {
                    other.thickness <= self.noise && other.sheet.dimension() == dimension
                };
                let is_held =
                    |point: usize| pool.iter().filter(is_tight).any(|it| it.gains[point] > 0.0);
                if (0..len).all(is_held) {
                    break;
                }
            }
        }
    }

    /// `count` of the `choices`: one at random, and the others at random from those near it.
    fn seed(&self, mut choices: Vec<usize>, count: usize, random: &mut impl Rng) -> Vec<usize> {
        let len = self.frame.len();
        let mut below = |bound: usize| random.random_range(0..len) % bound;
        let first = choices[below(choices.len())];
        let square = |point: usize| self.frame.square_between(first, point);
        choices.sort_by(|&a, &b| square(a).total_cmp(&square(b)));
        choices.truncate((len / 2).max(count));
        for slot in 1..choices.len().min(count) {
            let other = slot + below(choices.len() - slot);
            choices.swap(slot, other);
        }
        choices.truncate(count);
        choices
    }

    /// Fits `part` to the weighted points, then to those that it passes close to, until they are
    /// the same. `weights` is left marking them.
    fn grow(&self, part: &mut Part, weights: &mut [f64], dimension: usize) {
        /// The thickness that a flat through a few points starts with.
        const FIRST_THICKNESS: f64 = 0.03;
        const REFITS: usize = 5;
        part.sheet.fit(self.frame, weights, dimension, 1.0);
        part.set_thickness(FIRST_THICKNESS.max(self.noise));
        for _ in 0..REFITS {
            // Points past twice the thickness are left out, so a sheet sheds a crossing one.
            let limit = (3.0 + 2.0 * part.sheet.normals() as f64) * part.thickness.powi(2);
            let mut settled = true;
            for (weight, &square) in weights.iter_mut().zip(part.sheet.squared_residuals()) {
                settled &= *weight == f64::from(square <= limit);
                *weight = f64::from(square <= limit);
            }
            if settled {
                break;
            }
            part.sheet
                .fit(self.frame, weights, dimension, part.thickness);
            self.weigh(part, weights);
        }
    }

    /// The best explanation by one, two or three of the candidates, if its merit is above `bar`.
    fn choose(&self, pool: Vec<Part>, bar: f64) -> Option<Vec<Part>> {
        /// So many of the best pairs are refitted before they are compared.
        const FINALISTS: usize = 3;
        let ranked = |sets: Vec<Vec<usize>>, keep: usize| {
            let merit_of =
                |set: &[usize]| merit(&set.iter().map(|&at| &pool[at]).collect::<Vec<_>>());
            let mut sets: Vec<_> = sets.into_iter().map(|set| (merit_of(&set), set)).collect();
            sets.sort_by(|a, b| b.0.total_cmp(&a.0));
            sets.into_iter()
                .take(keep)
                .map(|(_, set)| set)
                .collect::<Vec<_>>()
        };
        let all = || 0..pool.len();
        let singles = ranked(all().map(|a| vec![a]).collect(), 1);
        let pairs = ranked(
            all()
                .flat_map(|a| (0..a).map(move |b| vec![a, b]))
                .collect(),
            FINALISTS,
        );
        let with_third = |pair: &Vec<usize>| {
            all()
                .filter(|c| !pair.contains(c))
                .map(|c| vec![pair[0], pair[1], c])
                .collect::<Vec<_>>()
        };
        let triples = ranked(pairs.iter().flat_map(with_third).collect(), 1);
        let finalists = [singles, pairs, triples].into_iter().flatten().map(|set| {
            let parts = self.polish(set.into_iter().map(|at| pool[at].clone()).collect());
            (
                merit(&parts.iter().collect::<Vec<_>>()) + shared_gain(&parts),
                parts,
            )
        });
        let worthy = finalists.filter(|(merit, parts)| *merit > bar && self.is_credible(parts));
        worthy
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, parts)| parts)
    }

    /// Rules out explanations that score well only by carving up one rough or gridded sheet.
    fn is_credible(&self, parts: &[Part]) -> bool {
        /// One sheet must leave another by this many of its thicknesses.
        const APART: f64 = 3.0;
        let points = 0..self.frame.len();
        let labels: Vec<_> = points.map(|point| best(parts.iter(), point).0).collect();
        let strays = labels.iter().filter(|label| label.is_none()).count();
        let rows = parts
            .iter()
            .filter(|part| part.sheet.dimension() < self.usual_dimension);
        let leaves = |own: usize, other: &Part| {
            let squared_residuals = other.sheet.squared_residuals().iter().zip(&labels);
            let own_squared_residuals =
                squared_residuals.filter(|(_, label)| **label == Some(own as u8));
            let least = (APART * other.thickness).max(0.05);
            quantile(own_squared_residuals.map(|(square, _)| *square), 0.75) > least * least
        };
        let all_apart = (0..parts.len()).all(|a| {
            let not_lower = |b: &usize| parts[*b].sheet.dimension() >= parts[a].sheet.dimension();
            (0..parts.len())
                .filter(|&b| b != a)
                .filter(not_lower)
                .all(|b| leaves(a, &parts[b]))
        });
        4 * strays <= labels.len() && all_apart && (parts.len() < 3 || rows.count() < 2)
    }

    /// A few rounds of expectation-maximisation.
    fn polish(&self, mut parts: Vec<Part>) -> Vec<Part> {
        const ROUNDS: usize = 3;
        let mut weights = Vec::new();
        for _ in 0..ROUNDS {
            let totals: Vec<f64> = (0..self.frame.len())
                .map(|point| {
                    parts
                        .iter()
                        .map(|part| part.gains[point].exp())
                        .sum::<f64>()
                })
                .collect();
            for part in &mut parts {
                let stray = 0.1 * STRAY.exp();
                weights.clear();
                weights.extend(
                    part.gains
                        .iter()
                        .zip(&totals)
                        .map(|(gain, total)| gain.exp() / (total + stray)),
                );
                part.sheet
                    .fit(self.frame, &weights, part.sheet.dimension(), part.thickness);
                self.weigh(part, &weights);
            }
        }
        parts
    }
}

/// Adds a candidate to the pool. Of two that explain the points alike, only the better is kept.
fn admit(pool: &mut Vec<Part>, part: &Part) {
    const ALIKE: f64 = 0.25;
    let is_alike = |other: &&mut Part| {
        let pairs = part.gains.iter().zip(&other.gains);
        let difference: f64 = pairs
            .map(|(a, b)| (a.max(STRAY) - b.max(STRAY)).abs())
            .sum();
        difference < ALIKE * part.gains.len() as f64
    };
    match pool.iter_mut().find(is_alike) {
        Some(other) if merit(&[part]) > merit(&[other]) => *other = part.clone(),
        Some(_) => {}
        None => pool.push(part.clone()),
    }
}
