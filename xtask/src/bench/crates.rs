//! Timing the crates. This runs in a process of its own, because a child's peak memory starts
//! from its parent's, and the parent goes on to measure the command.

use anyhow::Result;
use conedim::{DataSet, Feature, Options, Points, Source, Study, Task, neighbor_graph};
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
    if job.command == "compare" {
        return layers(job);
    }
    let points = read()?.convert();
    if job.queries.is_some() {
        return queries(&points, job);
    }
    crates(&points, job)
}

fn layers(job: &Job) -> Result<Timing> {
    let (path, mut reading) = (&job.files[0], ReadOptions::default());
    let mut layers: Vec<(String, Points<'_>)> = Vec::new();
    for name in conedim_io::arrays(path, &reading)? {
        reading.array = Some(name.clone());
        layers.push((name, conedim_io::read(path, &reading)?.matrix.convert()));
    }
    let (seconds, outcome) = best_time(|| {
        let sets = layers.iter().map(|(name, points)| DataSet {
            name: name.clone(),
            points: points.view(),
            source: Source::default(),
        });
        Ok(conedim::compare::<&str>(
            sets.collect(),
            &[],
            &Options::default(),
        )?)
    })?;
    let profile = outcome.comparison().into_iter().flat_map(|it| &it.profile);
    Ok(Timing {
        seconds,
        answer: profile.filter_map(|it| it.dimension).collect(),
        unfinished: false,
    })
}

fn queries(points: &Points<'_>, job: &Job) -> Result<Timing> {
    let queries: Points<'_> = conedim_io::read(&job.files[1], &ReadOptions::default())?
        .matrix
        .convert();
    let (task, source) = (Task::estimate(&[&job.method])?, Source::default());
    let prepare = || Study::new(points.view(), source.clone(), &Options::default())?.scorer(&task);
    let (seconds, mut scores) = if job.is_batch() {
        let scorer = prepare()?;
        best_time(|| Ok(scorer.score(&queries, &source)?))?
    } else {
        best_time(|| Ok(prepare()?.score(&queries, &source)?))?
    };
    // The mean distance from each query to its five nearest.
    let answer = scores.swap_remove(1).values;
    Ok(Timing {
        seconds,
        answer: answer
            .iter()
            .step_by((answer.len() / 200).max(1))
            .copied()
            .collect(),
        unfinished: false,
    })
}

fn crates(points: &Points<'_>, job: &Job) -> Result<Timing> {
    let options = Options {
        metric: job.metric.parse()?,
        embed: job.embed.map(Into::into),
        recall: job.recall,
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
        if job.recall.is_some() {
            return Ok(vec![graph.recall().unwrap_or(1.0)]);
        }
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
        answer: if job.checks_graph && job.command != "neighbors" {
            graph()?
        } else {
            answer
        },
        unfinished: false,
    })
}
