//! Running a task on a study.

use super::task::{Job, PerRow};
use super::{Outcome, Study, Task};
use crate::{Note, NoteCode, Result};

impl Study<'_> {
    /// Runs a task.
    pub fn run(&self, task: &Task) -> Result<Outcome> {
        let mut outcome = match &task.job {
            Job::Estimate(methods) => {
                let asked = methods.asked(self.input.scale);
                self.estimate(asked, &methods.companions, task.per_row)?
            }
            Job::Detect(detector) => {
                self.detect(detector.as_ref(), task.per_row != PerRow::None)?
            }
            Job::Separate(method) => self.separate(method, task.per_row != PerRow::None)?,
        };
        if !matches!(task.job, Job::Estimate(_)) && outcome.input.sample.take().is_some() {
            let message = "Every row needs a label, so all were examined and not a sample.";
            outcome.notes.push(Note::new(NoteCode::NoSample, message));
        }
        outcome.add_source(&self.source);
        Ok(outcome)
    }
}
