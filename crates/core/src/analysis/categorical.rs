//! What the Hamming metric rules out. Codes of categories have no order, so the angles and
//! variances that methods and their diagnostics read from them mean nothing.

use crate::{Analysis, Error, Estimate, Metric, Note, NoteCode, Result, Subject, Verdict};

impl Analysis<'_> {
    /// Whether the values are codes of categories, which are only equal or different.
    pub fn is_categorical(&self) -> bool {
        self.space().metric() == Some(Metric::Hamming)
    }

    /// Fails on categories. `purpose` says what needs directions.
    pub fn require_geometry(&self, purpose: &str) -> Result<()> {
        if self.is_categorical() {
            return Err(Error::Usage(format!(
                "{purpose} needs directions, which the Hamming metric does not give; choose another metric"
            )));
        }
        Ok(())
    }

    /// Takes the verdict from a method that was not made for categories.
    pub(super) fn check_categories(&self, subject: Subject, estimate: &mut Estimate) {
        if self.is_categorical() && subject != Subject::Lattice {
            let message = "This method and its checks assume a continuous space, which the \
                           Hamming metric does not give. `i3d` is made for categories.";
            estimate.doubt(
                Verdict::Unreliable,
                Note::new(NoteCode::Categorical, message),
            );
            (estimate.interval, estimate.explanation) = (None, None);
        }
    }
}
