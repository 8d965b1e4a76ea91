//! Running a contender and measuring it from outside.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub struct Finished {
    pub seconds: f64,
    pub output: String,
    pub peak_bytes: u64,
}

/// Runs a command to its end.
pub fn run(command: &mut Command) -> Result<Finished> {
    let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?);
    let start = Instant::now();
    let usage = command
        .spawn()
        .with_context(|| format!("cannot start {command:?}"))?
        .wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    let text = |file: &mut std::fs::File| -> Result<String> {
        let mut text = String::new();
        file.rewind()?;
        file.read_to_string(&mut text)?;
        Ok(text)
    };
    ensure!(
        usage.status.success(),
        "{command:?} failed:\n{}",
        text(&mut errors)?
    );
    Ok(Finished {
        seconds,
        output: text(&mut output)?,
        peak_bytes: usage.rusage.maxrss,
    })
}
