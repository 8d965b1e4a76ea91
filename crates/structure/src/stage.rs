//! The points that a method works on: all of them, or a sample where noise hides the rest's detail.

use conedim_core::{Analysis, Centres, Note, NoteCode, Parameters, Result, Verdict, parameters};
use conedim_diagnostics::Reference;
use conedim_profile::{Effort, Profile};

use crate::atlas::Scale;

/// The widest neighbourhood in which sheets are looked for.
const WIDEST_LOOK: usize = 6144;
/// The widest patch. Data that needs wider ones is thinned until this many points span as much.
const WIDEST_PATCH: usize = 192;

/// The data, and the scale to examine it at.
pub(crate) struct Stage<'s> {
    whole: &'s Analysis<'s>,
    /// The sample that stands in for the whole, and which points it holds.
    thinned: Option<(Analysis<'static>, Vec<u32>)>,
    pub scale: Scale,
}

impl<'s> Stage<'s> {
    pub fn new(whole: &'s Analysis<'s>) -> Result<Self> {
        whole.require_points(Profile::FEWEST_POINTS, "finding structure")?;
        // Points whose distances all tie are the corners of a simplex.
        let reference = Reference::of(&whole.with_sample(None, false), Effort::Full)?;
        let dimension =
            reference.map_or(whole.len() - 1, |it| (it.dimension.round() as usize).max(1));
        let scale = Scale::choose(whole, dimension, WIDEST_LOOK)?;
        if scale.neighbors <= WIDEST_PATCH {
            return Ok(Self {
                whole,
                thinned: None,
                scale,
            });
        }
        let sample = whole.sample(whole.len() * WIDEST_PATCH / scale.neighbors);
        let mut kept = sample
            .chosen()
            .expect("the sample is smaller than the data")
            .to_vec();
        kept.sort_unstable();
        let thinned = whole.select(&kept);
        let scale = Scale::choose(&thinned, dimension, WIDEST_PATCH)?;
        Ok(Self {
            whole,
            thinned: Some((thinned, kept)),
            scale,
        })
    }

    /// The points to examine.
    pub fn points(&self) -> &Analysis<'s> {
        self.thinned
            .as_ref()
            .map_or(self.whole, |(thinned, _)| thinned)
    }

    /// Gives each input row the value of the nearest examined point.
    pub fn per_row<T: Copy + Default>(&self, values: &[T]) -> Result<Vec<T>> {
        let per_row = |values: &[T]| self.whole.per_row(&Centres::All, values, T::default());
        let Some((_, kept)) = &self.thinned else {
            return Ok(per_row(values));
        };
        let nearest = self.whole.nearest_among(kept)?.into_iter();
        Ok(per_row(
            &nearest.map(|at| values[at as usize]).collect::<Vec<_>>(),
        ))
    }

    /// What was chosen from the data.
    pub fn parameters(&self) -> Parameters {
        parameters([("k", self.scale.neighbors.into())])
    }

    pub fn verdict(&self) -> Verdict {
        if self.scale.doubt.is_some() {
            Verdict::Unreliable
        } else {
            Verdict::Reliable
        }
    }

    pub fn notes(&self) -> Vec<Note> {
        let thinned = self.thinned.iter().map(|(_, kept)| {
            let message = format!(
                "The noise is wider than the spacing of the points, so the shape was read from a \
                 sample of {} of them. Each row has the result of the nearest.",
                kept.len()
            );
            Note::new(NoteCode::Thinned, message)
        });
        self.scale.doubt.iter().cloned().chain(thinned).collect()
    }
}
