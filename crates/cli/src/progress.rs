//! A progress bar on standard error, for work that takes long enough to need one.

use std::io::{Write, stderr};
use std::sync::mpsc::{Receiver, RecvTimeoutError::Timeout, channel};
use std::thread;
use std::time::Duration;

use conedim::Monitor;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const QUIET_START: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

/// Runs `work`, showing what `monitor` reports if standard error is a terminal, and anywhere the
/// forecast of a long exact search.
pub fn watched<T>(monitor: &Monitor, quiet: bool, work: impl FnOnce() -> T) -> T {
    if quiet {
        return work();
    }
    thread::scope(|scope| {
        // Nothing is ever sent: dropping the sender is what ends the bar.
        let (_working, finished) = channel();
        scope.spawn(move || show(monitor, &finished));
        work()
    })
}

fn show(monitor: &Monitor, finished: &Receiver<()>) {
    if finished.recv_timeout(QUIET_START) != Err(Timeout) {
        return;
    }
    let style = ProgressStyle::with_template("{msg:26} {bar:30} {percent:>3}%  {elapsed}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let mut has_forecast = false;
    while finished.recv_timeout(REFRESH) == Err(Timeout) {
        if let Some(time) = monitor.long_exact_search().filter(|_| !has_forecast) {
            has_forecast = true;
            let advice = "--recall 0.95 finds that share of the neighbours far sooner";
            let time = HumanDuration(time);
            // A notice that cannot be shown is no reason to stop.
            let _ = bar.suspend(|| {
                writeln!(
                    stderr(),
                    "note: the exact search will take about {time}; {advice}."
                )
            });
        }
        let progress = monitor.progress();
        bar.set_message(progress.stage);
        bar.set_length(progress.total.max(1));
        bar.set_position(progress.done);
    }
    bar.finish_and_clear();
}
