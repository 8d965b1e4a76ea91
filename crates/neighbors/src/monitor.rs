//! Progress out, cancellation in.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// A handle shared between long work and whoever waits for it. Clones refer to the same work.
///
/// The work only bumps counters. A front end polls [`Monitor::progress`] from its own thread.
#[derive(Debug, Clone, Default)]
pub struct Monitor(Arc<State>);

#[derive(Debug, Default)]
struct State {
    stage: Mutex<&'static str>,
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    /// When the stage began, if it is an exact search that a recall would shorten.
    exact_since: Mutex<Option<Instant>>,
    least_recall: Mutex<Option<f64>>,
}

/// How far the current stage has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as "finding neighbours". Empty before the work starts.
    pub stage: &'static str,
    /// Steps finished.
    pub done: u64,
    /// Steps in this stage.
    pub total: u64,
}

impl Monitor {
    /// Starts a stage of `total` steps.
    pub fn begin(&self, stage: &'static str, total: usize) {
        *lock(&self.0.stage) = stage;
        self.0.done.store(0, Relaxed);
        self.0.total.store(total as u64, Relaxed);
    }

    /// Records finished steps, and fails once the work has been cancelled.
    pub fn advance(&self, steps: usize) -> Result<()> {
        self.0.done.fetch_add(steps as u64, Relaxed);
        self.check()
    }

    /// Fails once the work has been cancelled. It is cheap enough for an inner loop.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    /// The state of the current stage.
    pub fn progress(&self) -> Progress {
        let total = self.0.total.load(Relaxed);
        Progress {
            stage: *lock(&self.0.stage),
            done: self.0.done.load(Relaxed).min(total),
            total,
        }
    }

    /// Runs an exact `search` that a [recall](crate::Search::recall) would shorten.
    pub(crate) fn forecasting<T>(&self, search: impl FnOnce() -> T) -> T {
        self.begin("", 0);
        *lock(&self.0.exact_since) = Some(Instant::now());
        let result = search();
        *lock(&self.0.exact_since) = None;
        result
    }

    /// How long the running search will take in all, if it is a long and exact one that a
    /// [recall](crate::Search::recall) would shorten.
    pub fn long_exact_search(&self) -> Option<Duration> {
        /// The first tiles are the slowest, so an earlier forecast would be too long.
        const SETTLED: Duration = Duration::from_secs(5);
        const LONG: Duration = Duration::from_secs(30);
        let elapsed = lock(&self.0.exact_since).map(|start| start.elapsed())?;
        let Progress { done, total, .. } = self.progress();
        let whole = Duration::try_from_secs_f64(elapsed.as_secs_f64() * total as f64 / done as f64);
        whole
            .ok()
            .filter(|&whole| elapsed >= SETTLED && whole >= LONG)
    }

    /// Records that the work has used a graph with this measured [recall](crate::Graph::recall).
    pub fn record_recall(&self, recall: f64) {
        let mut least = lock(&self.0.least_recall);
        *least = Some(least.map_or(recall, |least| least.min(recall)));
    }

    /// The least recall that was recorded since the last call. `None` if every graph was exact.
    pub fn take_recall(&self) -> Option<f64> {
        lock(&self.0.least_recall).take()
    }

    /// Makes the work stop soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Allows work again after a cancellation.
    pub fn resume(&self) {
        self.0.cancelled.store(false, Relaxed);
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
