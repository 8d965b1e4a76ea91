//! Progress out, cancellation in.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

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
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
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
            stage: *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner),
            done: self.0.done.load(Relaxed).min(total),
            total,
        }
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
