//! The correlation dimension of an attractor, where nearest neighbours mislead.
//!
//! Noise and rounding hide a fractal's fine structure, but the sums can be corrected for them. And
//! an embedding folds and stretches the set, which the sums see through at their best scale.

use conedim_core::{Analysis, Estimate, Note, NoteCode, Result, Verdict};
use conedim_fractal::Slope;

use crate::sweep::{if_possible, including};

/// The dimensions of one attractor by different definitions are seldom further apart than this.
const SAME_DIMENSION: f64 = 0.25;

/// The result of `slope` on an embedded series that is more than noise.
#[derive(Debug, Clone)]
pub(crate) struct Correlation {
    slope: Estimate,
    is_torus: bool,
}

impl Correlation {
    /// `None` if the sums support no value.
    pub fn of(embedded: &Analysis<'_>, is_torus: bool) -> Result<Option<Self>> {
        let slope = if_possible(embedded.with_sample(None, false).run(&Slope::default()))?;
        let slope = slope.filter(|slope| slope.verdict != Verdict::Unreliable);
        Ok(slope.map(|slope| Self { slope, is_torus }))
    }

    fn is_corrected(&self) -> bool {
        self.slope.has_note(NoteCode::Noise) || self.slope.has_note(NoteCode::Rounded)
    }

    /// Whether it says more about the set than `estimate` does.
    pub fn improves_on(&self, estimate: &Estimate) -> bool {
        let is_confirmed = estimate.verdict == Verdict::Reliable
            && (estimate.dimension() - self.slope.dimension()).abs() < SAME_DIMENSION;
        // The passes of a torus can lie so far apart that neighbours see only one of them.
        let misses_torus = self.is_torus && estimate.dimension() < 1.5;
        let is_surer = self.slope.verdict == Verdict::Reliable && !is_confirmed;
        // Columns in different units have no one level of noise, and no one radius.
        (self.is_corrected() || misses_torus || is_surer)
            && !estimate.has_note(NoteCode::Standardized)
    }

    /// Makes it the answer of `estimate`.
    pub fn replace(&self, estimate: &mut Estimate) {
        let mut slope = self.slope.clone();
        if self.is_torus {
            // A torus has a whole dimension, which its folds in the embedding raise a little.
            let whole = slope.dimension().round();
            (slope.dimension, slope.interval) = (
                Some(whole),
                slope.interval.map(|ends| including(ends, whole)),
            );
        }
        estimate.notes.retain(|note| note.code.is_on_the_data());
        slope.notes.retain(|note| !estimate.notes.contains(note));
        estimate.notes.append(&mut slope.notes);
        (estimate.dimension, estimate.interval, estimate.verdict) =
            (slope.dimension, slope.interval, slope.verdict);
        estimate.curves = slope.curves;
        estimate.explanation = Some(
            "Nearest neighbours do not show this attractor clearly, so this is its correlation dimension.".to_owned(),
        );
    }

    /// Lowers the verdict of a formula's value that the noise or the rounding has moved.
    pub fn check(&self, estimate: &mut Estimate) {
        let (own, above) = (estimate.dimension(), self.slope.dimension());
        let [low, high] = estimate.interval.unwrap_or([own; 2]);
        let is_moved = !(low..=high).contains(&above) && (own - above).abs() > SAME_DIMENSION / 2.0;
        if self.is_corrected() && is_moved && estimate.verdict != Verdict::Unreliable {
            let message = format!(
                "Noise or rounding shapes the scales that this method reads. Above them the correlation dimension \
                 is {above:.2}."
            );
            estimate.interval = Some(including([low, high], above));
            estimate.doubt(Verdict::ScaleDependent, Note::new(NoteCode::Scale, message));
        }
    }
}
