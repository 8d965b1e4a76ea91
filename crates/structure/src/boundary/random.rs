//! The boundary of points that were drawn at random, or that form no surface.

use conedim_core::{Analysis, Neighborhood, Result};

use super::edge::Edge;
use super::hole::{Standard, Tangent};
use super::screen::Screen;
use crate::atlas::{Atlas, Links, visit};
use crate::local::{Frame, Sheet};
use crate::method::{FLAGGED, NOISE_BAND, closeness};
use crate::pieces::Pieces;
use crate::scale::Scale;

/// Flags reach this many nearest-neighbour distances from the edge among random points, and in a
/// regular sample, whose outermost points trace the edge more closely.
const RANDOM_BAND: f64 = 0.75;
const REGULAR_BAND: f64 = 0.4;
/// The evidence that a hole needs among random points, and in a regular sample.
const RANDOM_EVIDENCE: f64 = 18.0;
const REGULAR_EVIDENCE: f64 = 7.0;

/// The points that lie beside an empty ball too large for chance, ascending.
pub(super) fn edges(analysis: &Analysis<'_>, scale: &Scale) -> Result<Vec<Edge>> {
    /// Flags on a rim are as far apart as this many radii of their neighbourhoods, by chance.
    const GAP: f64 = 1.5;
    let pieces = {
        let atlas = Atlas::new(analysis, scale)?;
        Pieces::new(&atlas, &Links::new(&atlas), scale)
    };
    let screen = Screen::new(analysis, scale)?;
    let dimension_at = |point: usize| pieces.dimension_at(point);
    let judge = Judge {
        scale,
        pieces: &pieces,
        screen: &screen,
    };
    let mut edges = Vec::new();
    // A curve has only two directions to try, so far fewer neighbours rule out chance.
    for (is_curve, neighbors) in [(true, 32), (false, 64)] {
        let candidates: Vec<u32> = (0..analysis.len())
            .filter(|&at| {
                (dimension_at(at) == 1) == is_curve && screen.passes(at, dimension_at(at))
            })
            .map(|point| point as u32)
            .collect();
        let k = (neighbors * scale.widening).min(analysis.len() / 3);
        let found = visit(
            analysis,
            &candidates,
            k,
            Scratch::default,
            |scratch, around| Edge {
                point: around.centre as u32,
                score: judge.score(scratch, around),
                link_length: if is_curve { 0.5 } else { GAP } * around.radius(),
            },
        )?;
        edges.extend(found.into_iter().filter(|edge| edge.score > 0.0));
    }
    edges.sort_by_key(|edge| edge.point);
    Ok(edges)
}

struct Judge<'s> {
    scale: &'s Scale,
    pieces: &'s Pieces,
    screen: &'s Screen,
}

#[derive(Default)]
struct Scratch {
    frame: Frame,
    sheet: Sheet,
    tangent: Tangent,
    squares: Vec<f64>,
    weights: Vec<f64>,
}

impl Judge<'_> {
    fn score(&self, scratch: &mut Scratch, around: Neighborhood<'_>) -> f64 {
        // Values of `focus`, from the widest tangent to the closest.
        const WIDE: i32 = 1;
        const NEAR: i32 = 3;
        const CLOSE: i32 = 8;
        let radius = around.radius();
        if radius == 0.0 {
            return 0.0;
        }
        let Scratch { frame, squares, .. } = scratch;
        frame.load(
            around.space(),
            around.centre,
            around.indices,
            radius,
            self.scale.width,
        );
        squares.clear();
        squares.extend((0..frame.len()).map(|point| frame.square_between(0, point)));

        let Pieces { labels, .. } = self.pieces;
        let dimension = self.pieces.dimension_at(around.centre);
        let is_own = |point: u32| labels[point as usize] == labels[around.centre];
        let is_alike = |point: u32| self.pieces.may_continue(around.centre, point as usize);
        // A true edge shows in every reasonable tangent. A tight fold looks like one only from afar,
        // and a crease only from the side of one piece.
        let mut score = self.score_in_tangent(scratch, &around, is_own, NEAR);
        if score >= FLAGGED && dimension < scratch.frame.width() {
            score = score.min(self.score_in_tangent(scratch, &around, is_own, CLOSE));
        }
        if score >= FLAGGED && around.indices.iter().any(|&at| is_alike(at) && !is_own(at)) {
            score = score.min(self.score_in_tangent(scratch, &around, is_alike, WIDE));
        }
        score
    }

    /// The score in the tangent space of those neighbours that `sets_tangent`. A higher `focus`
    /// gives more of the weight to the nearest.
    fn score_in_tangent(
        &self,
        scratch: &mut Scratch,
        around: &Neighborhood<'_>,
        sets_tangent: impl Fn(u32) -> bool,
        focus: i32,
    ) -> f64 {
        let Scratch {
            frame,
            sheet,
            tangent,
            squares,
            weights,
        } = scratch;
        let radius = around.radius();
        let dimension = self.pieces.dimension_at(around.centre).min(frame.width());
        weights.clear();
        weights.push(1.0);
        weights.extend(
            around
                .indices
                .iter()
                .zip(&squares[1..])
                .map(|(&neighbor, square)| {
                    f64::from(sets_tangent(neighbor)) * (1.0 - square).max(0.0).powi(focus)
                }),
        );
        sheet.align(frame, weights);
        let near_radius =
            |neighbor: usize| self.screen.near_radius(around.indices[neighbor] as usize) / radius;
        tangent.load(sheet, dimension, squares, near_radius);

        // The neighbours of a point on the edge fill half a ball, which gives the local spacing.
        // The mean over all the data may be far off where the density is very uneven.
        let local_spacing = 0.9 * (2.0 * around.len() as f64).powf(-1.0 / dimension as f64);
        let spacing = (self.scale.spacing / radius).clamp(0.5 * local_spacing, 2.0 * local_spacing);
        let randomness = self.screen.randomness;
        let spacings = REGULAR_BAND + (RANDOM_BAND - REGULAR_BAND) * randomness;
        // Where points are sparser than usual, the outermost already lie well inside the true edge.
        let band = spacings * spacing * (spacing / local_spacing).min(1.0).powi(2)
            + NOISE_BAND * self.scale.noise / radius;
        let needed =
            (RANDOM_EVIDENCE * randomness).max(REGULAR_EVIDENCE) * self.scale.widening as f64;
        let depth = tangent.hole_depth(&Standard {
            evidence: needed.min(0.55 * around.len() as f64),
            randomness,
            deepest: 2.0 * band,
            near: self.screen.near as f64,
        });
        depth.map_or(0.0, |depth| closeness(depth, band))
    }
}
