//! The results that an analysis keeps for later methods.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use conedim_neighbors::Graph;

use crate::{CentreCounts, Centres, PairCounts, Request, Result};

/// Results for this many different requests of each kind are kept, so that a method which tries
/// many settings does not hold a graph for each.
const KEPT: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Cache {
    pub graphs: Mutex<Vec<(Request, Arc<Graph>)>>,
    pub counts: Mutex<Vec<(Centres, Arc<CentreCounts>)>>,
    pub pairs: Mutex<Vec<PairCounts>>,
    pub shared: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

/// The lock is never held during a computation, which may run other jobs on this thread.
pub(super) fn lock<T>(entries: &Mutex<T>) -> MutexGuard<'_, T> {
    entries.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The entry that `fits`, which becomes the most recently used, or else a new one from `compute`.
pub(super) fn cached<T: Clone>(
    entries: &Mutex<Vec<T>>,
    fits: impl Fn(&T) -> bool,
    compute: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let found = lock(entries).extract_if(.., |entry| fits(entry)).next();
    let entry = found.map_or_else(compute, Ok)?;
    let mut entries = lock(entries);
    entries.insert(0, entry.clone());
    entries.truncate(KEPT);
    Ok(entry)
}
