//! One neighbourhood, reduced to which of its points lie on which sheet.

use conedim_core::local::mean_log_ratio;
use conedim_core::{JunctionKind, Neighborhood};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::local::{Frame, Junction, Sheet, confusion, split};
use crate::sampling::Sampling;
use crate::scale::Scale;

/// A centre and its neighbours, sorted onto sheets.
#[derive(Debug)]
pub(crate) struct Patch {
    /// The centre, then its neighbours from the nearest.
    pub points: Vec<u32>,
    pub radius: f64,
    /// The reciprocal of the dimension that the distances to the neighbours suggest.
    pub log_ratio: f64,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    /// All the points lie on one thin sheet of this dimension.
    Plain(usize),
    Mixed(Box<Mixture>),
}

/// A patch that one thin sheet does not explain.
#[derive(Debug)]
pub(crate) struct Mixture {
    pub sheets: Vec<SheetSummary>,
    /// For each point, its sheet if it has one.
    pub labels: Vec<Option<u8>>,
    /// For each point, whether no other sheet comes close.
    pub clear: Vec<bool>,
    pub junctions: Vec<Junction>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct SheetSummary {
    pub dimension: usize,
    /// Whether it is about as thin as the noise allows. A thick one may hide a crossing, and so
    /// may a full-dimensional part among sheets of a lower dimension.
    pub is_thin: bool,
    /// Whether it fits so closely that it cannot be halves of two different sheets.
    pub is_exact: bool,
    /// The chance that a point of another sheet is taken for one of its own.
    pub confusion: f64,
}

impl Patch {
    pub fn centre(&self) -> usize {
        self.points[0] as usize
    }

    pub fn mixture(&self) -> Option<&Mixture> {
        match &self.content {
            Content::Plain(_) => None,
            Content::Mixed(mixture) => Some(mixture),
        }
    }

    pub fn sheet_count(&self) -> usize {
        self.mixture().map_or(1, |mixture| mixture.sheets.len())
    }

    pub fn sheet(&self, index: usize) -> SheetSummary {
        match &self.content {
            &Content::Plain(dimension) => SheetSummary {
                dimension,
                is_thin: true,
                is_exact: true,
                confusion: confusion(0.0),
            },
            Content::Mixed(mixture) => mixture.sheets[index],
        }
    }

    /// The sheet that the point at this place in `points` fits best.
    pub fn label(&self, place: usize) -> Option<usize> {
        self.mixture()
            .map_or(Some(0), |mixture| mixture.labels[place].map(usize::from))
    }

    /// As [`label`](Self::label), but only if no other sheet comes close.
    pub fn clear_label(&self, place: usize) -> Option<usize> {
        self.label(place)
            .filter(|_| self.mixture().is_none_or(|mixture| mixture.clear[place]))
    }

    pub fn junctions(&self) -> &[Junction] {
        self.mixture().map_or(&[], |mixture| &mixture.junctions)
    }

    /// Whether one thin sheet holds all the points.
    pub fn is_lone_sheet(&self) -> bool {
        self.sheet_count() == 1 && self.sheet(0).is_thin && !self.has_strays()
    }

    /// Whether a wider patch might show a sheet or a crossing that this one misses.
    pub fn may_hide_more(&self, noise: f64) -> bool {
        /// Noise of these shares of the radius can blur two sheets into one, or hide that they cross.
        const MERGES: f64 = 0.025;
        const HIDES: f64 = 0.04;
        let Some(Mixture {
            sheets,
            labels,
            junctions,
            ..
        }) = self.mixture()
        else {
            return false;
        };
        let noise = noise / self.radius;
        match sheets[..] {
            // Strays may be the first few points of a sparser sheet.
            [only] => self.has_strays() || !only.is_thin && noise > MERGES,
            [first, second] if junctions.iter().all(|it| it.kind != JunctionKind::Crossing) => {
                // Strays may be a third sheet. A dense curve leaves a surface too few of the patch's points.
                let lower = Some(u8::from(second.dimension < first.dimension));
                let is_crowded =
                    2 * labels.iter().filter(|&&label| label == lower).count() > labels.len();
                noise > HIDES
                    || self.has_strays()
                    || first.dimension != second.dimension && is_crowded
            }
            _ => false,
        }
    }

    /// Whether some points lie on none of the sheets.
    fn has_strays(&self) -> bool {
        self.mixture()
            .is_some_and(|mixture| mixture.labels.contains(&None))
    }
}

/// Turns neighbourhoods into patches.
pub(super) struct Examiner<'s> {
    scale: &'s Scale,
    /// The dimensions, ascending, at which one thin sheet is accepted without a search for several.
    usual: &'s [usize],
    seed: u64,
    frame: Frame,
    sheet: Sheet,
    ones: Vec<f64>,
}

impl<'s> Examiner<'s> {
    pub fn new(scale: &'s Scale, usual: &'s [usize], seed: u64) -> Self {
        let (frame, sheet, ones) = Default::default();
        Self {
            scale,
            usual,
            seed,
            frame,
            sheet,
            ones,
        }
    }

    pub fn examine(&mut self, around: Neighborhood<'_>) -> Patch {
        let mut points = Vec::with_capacity(around.len() + 1);
        points.push(around.centre as u32);
        points.extend_from_slice(around.indices);
        let radius = around.radius();
        let log_ratio = mean_log_ratio(around.distances);
        let content = if self.scale.has_tangents && radius > 0.0 {
            self.frame.load(
                around.space(),
                around.centre,
                around.indices,
                radius,
                self.scale.width,
            );
            let noise = (self.scale.noise / radius).min(1.0);
            self.plain(noise, log_ratio)
                .unwrap_or_else(|| self.mixed(noise, around.centre))
        } else {
            Content::Plain(self.scale.dimension)
        };
        Patch {
            points,
            radius,
            log_ratio,
            content,
        }
    }

    fn plain(&mut self, noise: f64, log_ratio: f64) -> Option<Content> {
        let Self {
            frame, sheet, ones, ..
        } = self;
        ones.resize(frame.len(), 1.0);
        sheet.align(frame, ones);
        let usual = self
            .usual
            .iter()
            .copied()
            .filter(|&dimension| dimension <= frame.width());
        let mut fitting = usual.filter(|&dimension| {
            sheet.bend(ones, dimension, noise);
            // A line and a few strays fit a plane too, but a narrow one that they do not fill.
            let roundness = sheet.variances()[dimension - 1] / sheet.variances()[0];
            let is_stray_line =
                roundness < 0.05 || roundness < 0.4 && log_ratio.recip() < dimension as f64 * 0.75;
            let farthest = (8.0 + sheet.normals() as f64) * thin_limit(noise).powi(2);
            sheet.worst_thickness() <= thin_limit(noise)
                && sheet
                    .squared_residuals()
                    .iter()
                    .all(|&square| square <= farthest)
                && (!is_stray_line || self.scale.sampling == Sampling::Regular)
        });
        fitting.next().map(Content::Plain)
    }

    fn mixed(&self, noise: f64, centre: usize) -> Content {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(centre as u64);
        // The noise is that of the worst axis, so a sheet may well be a little thinner.
        let split = split(&self.frame, 0.8 * noise, self.scale.dimension, &mut random);
        let sheets = split.parts.iter().map(|part| SheetSummary {
            dimension: part.sheet.dimension(),
            is_exact: part.is_exact(),
            confusion: confusion(part.thickness),
            is_thin: part.thickness <= 1.2 * thin_limit(noise)
                && (part.sheet.normals() > 0 || part.sheet.dimension() <= self.scale.dimension),
        });
        Content::Mixed(Box::new(Mixture {
            sheets: sheets.collect(),
            clear: (0..self.frame.len())
                .map(|point| split.is_clear(point))
                .collect(),
            junctions: Junction::all(&split),
            labels: split.labels,
        }))
    }
}

/// The thickness that noise explains, or that a quadratic leaves on any well-sampled curved sheet.
/// It stays below that of two sheets crossing at 30 degrees.
fn thin_limit(noise: f64) -> f64 {
    (1.3 * noise).clamp(0.025, 0.085)
}
