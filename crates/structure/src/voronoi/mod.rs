//! The Voronoi cells of a surface whose points were placed by design.
//!
//! No law of chance says how wide a gap may be in a scan or a mesh. But inside the surface a cell
//! reaches about as far one way as the other, however unequal the spacing along different
//! directions is, and at a rim it does not.

mod cell;

use conedim_core::local::quantile;
use conedim_core::{Analysis, Request, Result, Space};
use conedim_geometry::dot;
use rayon::prelude::*;

use self::cell::{Cell, Site, along};
use crate::atlas::scramble_twice;
use crate::local::{Frame, Sheet, WHOLE_RATIO};
use crate::method::{NOISE_BAND, closeness};
use crate::sampling::{CLUMP, Sampling};
use crate::scale::Scale;

/// The neighbours that the search starts with, and that each further round adds. A thinned sample
/// has gaps of its own, so it takes more.
const NEIGHBORS: usize = 20;
const MORE_NEIGHBORS: usize = 32;
/// An empty ball is a hole if it is this many times the size of the cells that touch it. One that
/// adjoins a hole needs less.
pub(crate) const HOLE: f64 = 2.0;
pub(crate) const NOTCH: f64 = 1.2;
/// The far side of a gap is looked for up to this many sizes of the cell away.
const HORIZON: f64 = 8.0;
/// A cell within this share of the neighbourhood's radius is all but safe from farther points.
const SETTLED: f64 = 0.7;
/// Neighbours span a plane once their second variance is this share of the first.
const ROUND: f64 = 0.1;
/// Within this share of the radius at which they do so, they are on the point's own line.
const OWN_LINE: f64 = 1.0 / 6.0;
/// The least angle of a crease, in degrees.
const SHARP: f64 = 40.0;
/// Points within this share of the distance to the nearest neighbour from a hole are on its rim.
const BAND: f64 = 0.4;

/// What one point's cell shows. Lengths are in the data's units.
#[derive(Debug, Default)]
pub(crate) struct Star {
    /// The farthest that the cell reaches in two opposite directions.
    pub size: f64,
    /// Whether that is less than the distance to the neighbours that were found.
    pub is_bounded: bool,
    /// Whether the neighbours lie too far from one plane to be a sheet, as around a thin spike.
    pub is_thick: bool,
    /// Whether the surface has a sharp edge at the point.
    pub is_crease: bool,
    /// An empty ball that is large for this cell.
    pub gap: Option<Box<Gap>>,
}

#[derive(Debug)]
pub(crate) struct Gap {
    pub radius: f64,
    /// The two other points that the ball touches.
    pub flanks: Vec<u32>,
    /// The neighbour that lies most directly on the other side of the point.
    pub behind: u32,
    /// The neighbours that come nearly as close to it, with their scores.
    pub beside: Vec<(u32, f64)>,
}

/// The star of every point. One whose neighbours leave its cell open, or lie along a line, is given
/// more from ever thinner samples, so that the cost hardly grows with the width of the gaps.
pub(crate) fn stars(analysis: &Analysis<'_>, scale: &Scale) -> Result<Vec<Star>> {
    let (space, count) = (analysis.space(), analysis.len());
    let nearest = analysis.neighborhoods(&Request::new(NEIGHBORS.min(count - 1)))?;
    let first = nearest.map_with(Surveyor::default, |surveyor, around| {
        let mut search = Search {
            point: around.centre as u32,
            ..Search::default()
        };
        let (star, is_final) = surveyor.survey(space, scale, &mut search, around.indices);
        (
            star,
            (!is_final).then(|| {
                Box::new(Search {
                    neighbors: around.indices.to_vec(),
                    ..search
                })
            }),
        )
    })?;
    let (mut stars, open): (Vec<Star>, Vec<_>) = first.into_iter().unzip();
    let mut open: Vec<Search> = open.into_iter().flatten().map(|search| *search).collect();

    let k = MORE_NEIGHBORS;
    let (mut sample, mut stride): (Vec<u32>, usize) = ((0..count as u32).collect(), 1);
    while !open.is_empty() {
        stride *= 2;
        sample.retain(|&point| scramble_twice(point).is_multiple_of(stride));
        if sample.len() < k {
            break;
        }
        let centres: Vec<u32> = open.iter().map(|search| search.point).collect();
        let found = analysis.neighbors_among(&sample, Some(&centres), k)?;
        let rounds = open.par_iter_mut().zip(found.par_chunks(k));
        let results: Vec<(Star, bool)> = rounds
            .map_init(Surveyor::default, |surveyor, (search, found)| {
                let mut neighbors = std::mem::take(&mut search.neighbors);
                let found = found.iter().map(|&at| sample[at as usize]);
                let found: Vec<u32> = found.filter(|&point| point != search.point).collect();
                neighbors.retain(|point| !found.contains(point));
                neighbors.extend(found);
                let result = surveyor.survey(space, scale, search, &neighbors);
                search.neighbors = neighbors;
                result
            })
            .collect();
        let mut results = results.into_iter();
        open.retain(|search| {
            let (star, is_final) = results.next().expect("one for each search");
            stars[search.point as usize] = star;
            !is_final
        });
    }
    // Among clumps, one cell's size says little about the spacing.
    if scale.sampling == Sampling::Irregular {
        let sizes = nearest.map(|around| {
            let near = around
                .prefix(CLUMP)
                .indices
                .iter()
                .map(|&point| point as usize);
            quantile(
                near.chain([around.centre]).map(|point| stars[point].size),
                0.5,
            )
        })?;
        stars
            .iter_mut()
            .zip(sizes)
            .for_each(|(star, size)| star.size = size);
    }
    Ok(stars)
}

#[derive(Default)]
struct Search {
    point: u32,
    neighbors: Vec<u32>,
    /// The radius within which the neighbours first spanned a plane.
    tangent_radius: Option<f64>,
}

#[derive(Default)]
struct Surveyor {
    frame: Frame,
    sheet: Sheet,
    weights: Vec<f64>,
    squares: Vec<f64>,
    sites: Vec<Site>,
    cell: Cell,
    other: Cell,
}

impl Surveyor {
    /// The star among `neighbors`, the last of which sets the radius, and whether more would leave
    /// it as it is.
    fn survey(
        &mut self,
        space: &Space<'_>,
        scale: &Scale,
        search: &mut Search,
        neighbors: &[u32],
    ) -> (Star, bool) {
        let centre = search.point as usize;
        let radius = space.distance(centre, neighbors[neighbors.len() - 1] as usize);
        self.frame
            .load(space, centre, neighbors, radius, scale.width);
        if radius == 0.0 || self.frame.width() < 2 {
            return (Star::default(), false);
        }
        self.squares.clear();
        self.squares
            .extend((0..self.frame.len()).map(|at| self.frame.square_between(0, at)));
        let extent = (search.tangent_radius.unwrap_or(radius) / radius).powi(2);
        self.weights.clear();
        self.weights.extend(
            self.squares
                .iter()
                .map(|square| (1.0 - square / extent).max(0.0)),
        );
        self.sheet.align(&self.frame, &self.weights);
        let variances = self.sheet.variances();
        if variances[1] > ROUND * variances[0] {
            search.tangent_radius.get_or_insert(radius);
        }
        let has_normal = variances.len() > 2;
        let is_thick = has_normal && variances[2] > WHOLE_RATIO.powi(2) * variances[1];

        let place =
            |at: usize| [0, 1].map(|axis| self.sheet.along(axis)[at] - self.sheet.along(axis)[0]);
        self.sites.clear();
        self.sites
            .extend((1..self.frame.len()).map(|at| (place(at), self.squares[at])));
        self.cell.build(&self.sites);
        // Jitter along a line narrows the cell at random, so the nearest points do not set its size.
        self.other
            .build_symmetric(&self.sites, extent * OWN_LINE.powi(2));
        let ((corner, widest), (_, size)) = (self.cell.farthest(), self.other.farthest());
        let is_final =
            search.tangent_radius.is_some() && (widest <= SETTLED || HORIZON * size <= 1.0);
        let mut star = Star {
            size: size * radius,
            is_bounded: size < 1.0,
            is_thick,
            ..Star::default()
        };
        let noise = scale.noise / radius;
        // At an acute edge the tangent lies between the two faces, and the cell is open.
        star.is_crease = if widest <= HOLE * size && size < 1.0 {
            has_normal && self.is_bent(noise)
        } else {
            is_thick
        };
        if widest <= NOTCH * size && size < 1.0 {
            return (star, is_final);
        }

        // An open cell has two corners at infinity, and the hole lies between them.
        let far = self
            .cell
            .corners
            .iter()
            .filter(|it| it.radius() > widest / 2.0);
        let sum = far.fold([0.0; 2], |sum, it| {
            [0, 1].map(|axis| sum[axis] + it.at[axis] / it.radius())
        });
        let out = sum.map(|it| it / along(sum, sum).sqrt().max(f64::EPSILON));
        let nearest = self.squares[1..].iter().copied().fold(1.0, f64::min).sqrt();
        let band = BAND * nearest + NOISE_BAND * noise;
        let beside = self
            .sites
            .iter()
            .zip(neighbors)
            .filter_map(|(&(site, square), &point)| {
                let depth = square / (2.0 * widest) - along(site, out);
                (square <= size * size && depth <= 2.0 * band)
                    .then(|| (point, closeness(depth, band)))
            });
        let cosine = |at: usize| along(self.sites[at].0, out) / self.sites[at].1.sqrt();
        let behind = (0..neighbors.len()).min_by(|&a, &b| cosine(a).total_cmp(&cosine(b)));
        let gap = Gap {
            behind: neighbors[behind.unwrap_or(0)],
            radius: widest * radius,
            flanks: self
                .cell
                .flanks(corner)
                .into_iter()
                .flatten()
                .map(|at| neighbors[at])
                .collect(),
            beside: beside.collect(),
        };
        star.gap = Some(Box::new(gap));
        (star, is_final)
    }

    /// Whether two of the triangles around the point meet at a sharp angle, by more than noise.
    fn is_bent(&self, noise: f64) -> bool {
        /// The noise of four points adds up to twice that of one, and chance reaches three times that.
        const SIGNIFICANT: f64 = 6.0;
        let least = SHARP.to_radians();
        let ring = self.cell.corners.iter().filter_map(|corner| corner.site);
        // No triangle is steeper than its corners allow, and most stars are all but flat.
        let is_level =
            |site: usize| along(self.sites[site].0, self.sites[site].0) > 0.99 * self.sites[site].1;
        if ring.clone().all(is_level) {
            return false;
        }
        let ring: Vec<Vec<f64>> = ring.map(|site| self.frame.point(site + 1)).collect();
        (0..ring.len()).any(|at| {
            let [a, hinge, b] = [0, 1, 2].map(|step| &ring[(at + step) % ring.len()]);
            let across = |x: &[f64], y: &[f64]| {
                dot(x, y) - dot(x, hinge) * dot(y, hinge) / dot(hinge, hinge)
            };
            let heights = [a, b].map(|side| across(side, side).sqrt());
            let bend = (-across(a, b) / (heights[0] * heights[1]))
                .clamp(-1.0, 1.0)
                .acos();
            bend > least + SIGNIFICANT * noise / heights[0].min(heights[1])
        })
    }
}
