//! Turns a library's panic on a damaged file into an error.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Error, Result};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread will become an [`Error`]. Some format libraries assert on damaged
/// files, and a program's own panic hook can ask this to keep quiet about it.
pub fn panic_is_caught() -> bool {
    IS_GUARDED.get()
}

/// Nothing that `work` touched is used after an error.
pub(crate) fn guarded<T>(format: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    outcome.unwrap_or_else(|_| Err(Error::damaged(format, "it cannot be decoded")))
}
