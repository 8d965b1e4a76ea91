//! Timing the crates. This runs in a process of its own, because a child's peak memory starts
//! from its parent's, and the parent goes on to measure the command.

use anyhow::Result;
use conedim::{Feature, Options, Points, Source, Study, Task, neighbor_graph};
use conedim_io::ReadOptions;

use super::job::{Job, Timing, best_time};

pub fn run(job: &Job) -> Result<Timing> {
    let read = || Ok(conedim_io::read(&job.files[0], &ReadOptions::default())?.matrix);
    if job.command == "read" {
        let (seconds, matrix) = best_time(read)?;
        let points: Points<'_> = matrix.convert();
        return Ok(Timing {
            seconds,
            answer: vec![points.rows() as f64, points.columns() as f64],
            unfinished: false,
        });
    }
    crates(&read()?.convert(), job)
}

fn crates(points: &Points<'_>, job: &Job) -> Result<Timing> {
    let options = Options {
        metric: job.metric.parse()?,
        embed: job.embed.map(Into::into),
        ..Options::default()
    };
    let study = |task: Task| {
        let outcome =
            Study::new(points.view(), Source::default(), &task.trim(&options))?.run(&task)?;
        Ok(outcome
            .estimates()
            .iter()
            .map(conedim::Estimate::dimension)
            .filter(|d| d.is_finite())
            .collect())
    };
    let graph = || {
        let graph = neighbor_graph(points.view(), job.k, &options)?;
        // The k-th distance of about 200 evenly spaced rows, as the peers pick them.
        let rows = graph.rows().step_by((graph.len() / 200).max(1));
        Ok(rows.map(|row| row.distances[job.k - 1]).collect())
    };
    let (seconds, answer) = best_time(|| match job.command.as_str() {
        "estimate" => study(Task::estimate(&Vec::from_iter(
            job.method.split_whitespace(),
        ))?),
        "boundary" => study(Task::detect(Feature::Boundary, "auto")?),
        "intersections" => study(Task::detect(Feature::Intersection, "auto")?),
        "separate" => study(Task::separate("auto")?),
        "pairs" => {
            let counts = conedim::pairs(points.view(), &job.radii, &options)?;
            Ok(counts.pairs.iter().map(|&pairs| pairs as f64).collect())
        }
        _ => graph(),
    })?;
    Ok(Timing {
        seconds,
        answer: if job.checks_graph { graph()? } else { answer },
        unfinished: false,
    })
}
