//! Running a method, with the checks that every result goes through.

use crate::{Analysis, Detection, Detector, Estimate, Estimator, Note, NoteCode, Result, Verdict};

/// Fewer centres than this give no usable standard error.
const LEAST_SAMPLE: usize = 10;

impl Analysis<'_> {
    /// Runs an estimator. Its notes come after those on the data.
    pub fn run(&self, estimator: &(impl Estimator + ?Sized)) -> Result<Estimate> {
        let mut estimate = estimator.estimate(self)?;
        self.check_categories(estimator.subject(), &mut estimate);
        if let Some(sample) = self
            .settings
            .sample
            .filter(|&sample| sample < LEAST_SAMPLE.min(self.len()))
            && estimate.dimension.is_some()
        {
            let message = format!(
                "A sample of {sample} cannot stand for the data; examine at least {LEAST_SAMPLE} points."
            );
            estimate.doubt(Verdict::Unreliable, Note::new(NoteCode::FewPoints, message));
            estimate.interval = None;
        }
        self.add_notes(&mut estimate.notes);
        estimate.interval = estimate
            .interval
            .filter(|ends| ends.iter().all(|end| end.is_finite()));
        Ok(estimate)
    }

    /// Runs a detector. Its notes come after those on the data.
    pub fn detect(&self, detector: &(impl Detector + ?Sized)) -> Result<Detection> {
        self.require_geometry("flagging points")?;
        let mut detection = detector.detect(self)?;
        self.add_notes(&mut detection.notes);
        Ok(detection)
    }
}
