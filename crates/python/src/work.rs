//! Running Rust work without the GIL, on threads that survive a fork, until Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use conedim::{Monitor, Options};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::{Failure, Result};

/// How often a waiting call lets Python handle signals.
const POLL: Duration = Duration::from_millis(50);
const MOST_THREADS: usize = 1024;

/// Where work runs, and how it is stopped.
#[derive(Clone)]
pub struct Runner {
    threads: Option<usize>,
    monitor: Monitor,
}

/// Reads options from JSON. The runner stops the work that is done under them.
pub fn configure(options: &str, threads: Option<i64>) -> Result<(Options, Runner)> {
    let json: serde_json::Value = serde_json::from_str(options).map_err(Failure::value)?;
    let options: Options = serde_path_to_error::deserialize(json).map_err(Failure::value)?;
    options.check()?;
    if threads.is_some_and(|threads| !(1..=MOST_THREADS as i64).contains(&threads)) {
        return Err(Failure::value(format!(
            "threads must be between 1 and {MOST_THREADS}, or None for one per core"
        )));
    }
    let runner = Runner {
        threads: threads.map(|threads| threads as usize),
        monitor: options.monitor.clone(),
    };
    Ok((options, runner))
}

impl Runner {
    /// Runs `work` on the pool while this thread watches for signals.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let pool = pool(self.threads)?;
        let outcome = py.detach(|| {
            pool.in_place_scope(|scope| {
                let (sender, receiver) = channel();
                scope.spawn(move |_| drop(sender.send(work())));
                let mut has_forecast = false;
                loop {
                    match receiver.recv_timeout(POLL) {
                        Err(RecvTimeoutError::Timeout) => {}
                        finished => return finished.ok(),
                    }
                    let forecast = self.monitor.long_exact_search().filter(|_| !has_forecast);
                    has_forecast |= forecast.is_some();
                    let attend = |py: Python<'_>| {
                        forecast.map_or(Ok(()), |time| warn_of_long_search(py, time))?;
                        py.check_signals()
                    };
                    if let Err(interrupt) = Python::attach(attend) {
                        self.monitor.cancel();
                        drop(receiver.recv());
                        self.monitor.resume();
                        return Some(Err(interrupt.into()));
                    }
                }
            })
        });
        outcome.expect("work that sent nothing has panicked, and the scope passes that on")
    }
}

fn warn_of_long_search(py: Python<'_>, time: Duration) -> PyResult<()> {
    let message = format!(
        "the exact search will take about {} seconds; recall=0.95 finds that share of the neighbours far sooner",
        time.as_secs()
    );
    py.import("warnings")?
        .call_method1("warn", (message,))
        .map(drop)
}

/// The pool of this process for this number of threads.
///
/// rayon's global pool would hang a child of `fork`, which inherits the pool but not its threads.
fn pool(threads: Option<usize>) -> Result<Arc<ThreadPool>> {
    type Entry = (u32, Option<usize>, Arc<ThreadPool>);
    static LATEST: Mutex<Option<Entry>> = Mutex::new(None);

    let process = std::process::id();
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    match &*latest {
        Some((owner, _, _)) if *owner != process => std::mem::forget(latest.take()),
        Some((_, size, pool)) if *size == threads => return Ok(Arc::clone(pool)),
        _ => {}
    }
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build();
    let pool = Arc::new(pool.map_err(Failure::value)?);
    *latest = Some((process, threads, Arc::clone(&pool)));
    Ok(pool)
}
