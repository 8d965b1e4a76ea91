//! The points that a method works on, with the dimension that `estimate` gives them and their scale.

use conedim_core::series::Oversampling;
use conedim_core::{Analysis, Error, Note, NoteCode, Parameters, Result, Verdict, parameters};
use conedim_diagnostics::Reference;
use conedim_profile::{Effort, Profile};

use crate::denoise::denoised;
use crate::sampling::Sampling;
use crate::scale::Scale;

/// The widest neighbourhood in which sheets are looked for.
const WIDEST_LOOK: usize = 6144;
/// The widest patch. Data that needs wider ones is thinned until this many points span as much.
const WIDEST_PATCH: usize = 192;

/// The data, and the scale to examine it at.
pub(crate) struct Stage<'s> {
    whole: &'s Analysis<'s>,
    /// The same points without the axes that hold only noise.
    denoised: Option<Analysis<'static>>,
    /// The sample that stands in for the whole, and which points it holds.
    thinned: Option<(Analysis<'static>, Vec<u32>)>,
    /// Whether the data is a surface whose points were placed by design, as in a scan or a mesh.
    pub is_scan: bool,
    pub scale: Scale,
}

impl<'s> Stage<'s> {
    /// Takes the dimension from the reference estimate, unless it is `given`.
    pub fn new(whole: &'s Analysis<'s>, given: Option<usize>) -> Result<Self> {
        whole.require_points(Profile::FEWEST_POINTS, "finding structure")?;
        let most = whole.space().columns().unwrap_or(whole.len() - 1);
        if let Some(given) = given.filter(|&given| given == 0 || given > most) {
            return Err(Error::Usage(format!(
                "this data cannot have dimension {given}: give one from 1 to {most}, or leave it out"
            )));
        }
        // The lines of a scan come in order, and `estimate` thins them as it does a trajectory.
        let thinned = Oversampling::detect(whole)?
            .map(|it| it.thin(whole))
            .transpose()?;
        let reference = reference(thinned.as_ref().unwrap_or(whole))?;
        // Points whose distances all tie are the corners of a simplex.
        let dimension = given
            .or(reference.as_ref().map(whole_dimension))
            .unwrap_or(most);
        let denoised = match &reference {
            Some(reference) => denoised(whole, &reference.profile, dimension)?,
            None => None,
        };
        Self::of(whole, denoised, dimension)
    }

    /// The stage for a random sample of [`all`](Self::all).
    pub fn alike<'o>(&self, other: &'o Analysis<'o>) -> Result<Stage<'o>> {
        let mut stage = Stage::of(other, None, self.scale.dimension)?;
        // Drawing the sample broke up any rows.
        stage.scale.sampling = Sampling::Random;
        Ok(stage)
    }

    fn of(
        whole: &'s Analysis<'s>,
        denoised: Option<Analysis<'static>>,
        dimension: usize,
    ) -> Result<Self> {
        let all = denoised.as_ref().unwrap_or(whole);
        let mut scale = Scale::choose(all, dimension, WIDEST_LOOK)?;
        let is_scan = dimension == 2 && scale.sampling != Sampling::Random;
        let mut thinned = None;
        if scale.neighbors > WIDEST_PATCH {
            let kept = sorted_sample(all, all.len() * WIDEST_PATCH / scale.neighbors);
            let sample = all.select(&kept);
            scale = Scale::choose(&sample, dimension, WIDEST_PATCH)?;
            thinned = Some((sample, kept));
        }
        Ok(Self {
            whole,
            denoised,
            thinned,
            is_scan,
            scale,
        })
    }

    /// Every point.
    pub fn all(&self) -> &Analysis<'s> {
        self.denoised.as_ref().unwrap_or(self.whole)
    }

    /// The points that patches are made of.
    pub fn points(&self) -> &Analysis<'s> {
        self.thinned
            .as_ref()
            .map_or(self.all(), |(thinned, _)| thinned)
    }

    /// The number in [`all`](Self::all) of one of [`points`](Self::points).
    pub fn original(&self, point: u32) -> u32 {
        self.thinned
            .as_ref()
            .map_or(point, |(_, kept)| kept[point as usize])
    }

    /// Gives every point the value of the nearest of [`points`](Self::points).
    pub fn spread<T: Copy>(&self, values: Vec<T>) -> Result<Vec<T>> {
        let Some((_, kept)) = &self.thinned else {
            return Ok(values);
        };
        let nearest = self.all().nearest_among(kept)?.into_iter();
        Ok(nearest.map(|at| values[at as usize]).collect())
    }

    /// What was chosen from the data.
    pub fn parameters(&self) -> Parameters {
        parameters([("k", self.scale.neighbors.into())])
    }

    /// The verdict and the notes of a result that has this `diagnostic` of its own, and that was read
    /// from `patches` or else from every point.
    pub fn judge(&self, diagnostic: Option<Note>, patches: bool) -> (Verdict, Vec<Note>) {
        let rough = (patches && self.scale.is_rough).then(|| {
            let message = format!(
                "The sample is too sparse for its curvature and noise: no size of neighbourhood \
                 looks like a smooth sheet. The results assume dimension {}.",
                self.scale.dimension
            );
            Note::new(NoteCode::TooSparse, message)
        });
        let mut notes: Vec<Note> = self
            .scale
            .diagnostic
            .clone()
            .or(rough)
            .into_iter()
            .chain(diagnostic)
            .collect();
        let verdict = if notes.is_empty() {
            Verdict::Reliable
        } else {
            Verdict::Unreliable
        };
        notes.extend(self.denoised.iter().map(|it| {
            let message = format!(
                "The shape was read along the {} principal axes that stand above the noise.",
                it.space().columns().unwrap_or_default()
            );
            Note::new(NoteCode::Denoised, message)
        }));
        notes.extend(self.thinned.iter().filter(|_| patches).map(|(_, kept)| {
            let message = format!(
                "The noise or the gaps are wider than the spacing of the points, so the shape was \
                 read from a sample of {} of them. Each row has the result of the nearest.",
                kept.len()
            );
            Note::new(NoteCode::Thinned, message)
        }));
        (verdict, notes)
    }
}

/// The reference estimate, whatever sample the user asked for.
pub(crate) fn reference(analysis: &Analysis<'_>) -> Result<Option<Reference>> {
    Reference::of(&analysis.with_sample(None, false), Effort::Full)
}

/// The whole number nearest to a reference estimate.
pub(crate) fn whole_dimension(reference: &Reference) -> usize {
    (reference.dimension.round() as usize).max(1)
}

/// A seeded sample of `size` points, or all, ascending.
pub(crate) fn sorted_sample(analysis: &Analysis<'_>, size: usize) -> Vec<u32> {
    let sample = analysis.sample(size);
    let points = (0..sample.count(analysis.len())).map(|at| sample.point(at) as u32);
    let mut points: Vec<u32> = points.collect();
    points.sort_unstable();
    points
}
