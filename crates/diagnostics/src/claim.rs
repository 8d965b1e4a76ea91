//! The verdict of a named method: its published value, held against the reference estimate.

use conedim_core::{Analysis, Estimate, Method, Note, NoteCode, Result, Verdict};
use conedim_profile::Effort;

use crate::reference::{hull, is_narrow};
use crate::{Reference, curve, number};

/// Below this many points no verdict can be checked.
const ENOUGH_POINTS: usize = 50;
/// A value agrees with the reference estimate if neither exceeds the other by more than this factor.
const AGREEMENT: f64 = 1.2;

/// What a method's formula gave, before any verdict.
#[derive(Debug, Clone)]
pub struct Claim {
    /// The value, or NaN if there is none.
    pub dimension: f64,
    /// The method's own interval, if it has one.
    pub interval: Option<[f64; 2]>,
    /// Limits of the method itself, each with the best verdict that it leaves.
    pub limits: Vec<(Verdict, Note)>,
}

impl Claim {
    /// A value without an interval or any limit.
    pub fn new(dimension: f64) -> Self {
        Self {
            dimension,
            interval: None,
            limits: Vec::new(),
        }
    }

    /// Adds a limit of the method.
    pub fn limit(&mut self, verdict: Verdict, reason: Note) {
        self.limits.push((verdict, reason));
    }

    /// The best verdict that the limits leave.
    pub fn best_verdict(&self) -> Verdict {
        self.limits
            .iter()
            .fold(Verdict::Reliable, |worst, limit| worst.max(limit.0))
    }

    /// The estimate. Its value is the claim's, and its verdict keeps the promise that all make.
    pub fn judge(
        mut self,
        method: &(impl Method + ?Sized),
        analysis: &Analysis<'_>,
    ) -> Result<Estimate> {
        let (mut estimate, points) = (Estimate::new(method, self.dimension), analysis.population());
        if points < ENOUGH_POINTS {
            let message = format!(
                "There are only {points} distinct points; at least {ENOUGH_POINTS} are needed."
            );
            self.limit(Verdict::Unreliable, Note::new(NoteCode::FewPoints, message));
        }
        estimate.interval = self.interval;
        if estimate.dimension.is_some() && self.best_verdict() < Verdict::Unreliable {
            match Reference::of(analysis, Effort::Quick)? {
                Some(reference) => self.compare(&reference, &mut estimate),
                None => self.limit(Verdict::Unreliable, Note::new(NoteCode::Ties, "The distances between neighbours are all tied, so the value cannot be checked.")),
            }
        }
        estimate
            .notes
            .splice(..0, self.limits.into_iter().map(|limit| limit.1));
        Ok(estimate)
    }

    fn compare(&mut self, reference: &Reference, estimate: &mut Estimate) {
        let value = self.dimension;
        let interval = hull(self.interval.unwrap_or([value; 2]), reference.interval);
        let most = reference
            .profile
            .global
            .columns
            .map_or(f64::MAX, |columns| columns as f64);
        let agrees = (value / reference.dimension).max(reference.dimension / value) < AGREEMENT;
        let is_confirmed = reference.verdict == Verdict::Reliable
            && agrees
            && is_narrow(interval)
            && value <= most;
        if is_confirmed && value > reference.least {
            // A ceiling that the value turns out not to have hit limits nothing.
            self.limits.retain(|limit| limit.0 != Verdict::LowerBound);
        }
        let [low, high] = reference.interval.map(number);
        let shown = match reference.verdict {
            Verdict::Reliable if reference.dimension.fract() == 0.0 => number(reference.dimension),
            Verdict::LowerBound => format!("at least {low}"),
            _ => format!("{low} to {high}"),
        };
        let across_scales = hull(
            reference.interval,
            curve::range(&reference.profile.views[0]),
        );
        let (verdict, reason) = if is_confirmed {
            (Verdict::Reliable, None)
        } else if value <= reference.least {
            let message = format!(
                "This method falls short here: the neighbourhoods show a dimension of {shown}."
            );
            (
                Verdict::LowerBound,
                Some(Note::new(NoteCode::DownwardBias, message)),
            )
        } else if value > most {
            let message = format!(
                "The value is above the number of columns, {most}, which no dimension can be."
            );
            let verdict = if value > AGREEMENT * most {
                Verdict::Unreliable
            } else {
                Verdict::ScaleDependent
            };
            (verdict, Some(Note::new(NoteCode::Overshoot, message)))
        } else if value > AGREEMENT * across_scales[1] {
            let message = format!(
                "This method reads too high here: the neighbourhoods show a dimension of {shown}."
            );
            (
                Verdict::Unreliable,
                Some(Note::new(NoteCode::Overshoot, message)),
            )
        } else {
            let message = format!(
                "The value belongs to one scale, where noise, curvature or edges may shape it. Across scales, the neighbourhoods show a dimension of {shown}; `auto` looks closer."
            );
            (
                Verdict::ScaleDependent,
                Some(Note::new(NoteCode::Scale, message)),
            )
        };
        // The method's own account of the same limit says more.
        estimate
            .notes
            .extend(reason.filter(|_| self.limits.iter().all(|limit| limit.0 != verdict)));
        // A value far below the truth is a floor, at whatever scale the method took it.
        let is_floor = AGREEMENT * value < reference.least;
        estimate.verdict = if is_floor {
            verdict
        } else {
            verdict.max(self.best_verdict())
        };
        estimate.interval = match estimate.verdict {
            Verdict::Unreliable => None,
            Verdict::ScaleDependent => {
                let interval = hull(interval, across_scales);
                estimate.curves.push(reference.curve(interval));
                Some(interval)
            }
            _ => Some(interval),
        };
    }
}
