//! `estimate`, `boundary`, `intersections` and `separate`: one task, and its outputs.

use clap::CommandFactory;
use conedim::{Options, Outcome, Study, Task, run_groups, run_windows};
use conedim_report::{Projection, Provenance, colored_text, figures, html, write_points};

use crate::arguments::{self, Cli, Run};
use crate::cloud::{Positions, is_cloud};
use crate::failure::{Failure, Result};
use crate::input::{Loaded, load, read_options, stream};
use crate::output::{Destination, FigureFolder, print_json, print_text};
use crate::progress::watched;

pub fn run(task: Task, arguments: &arguments::Study, run: &Run) -> Result {
    let data = &arguments.data;
    let options = task.trim(&Options {
        window: arguments.window,
        step: arguments.step,
        sample: arguments.sample,
        duplicates: arguments.duplicates,
        ..data.options(run)
    });
    options.check()?;
    let inputs = [&data.inputs[..], arguments.labels.as_slice()].concat();
    let [points, report] = Destination::pair(
        [arguments.points.as_deref(), arguments.report.as_deref()],
        &inputs,
    )?;
    let folder = (arguments.figures.as_deref().map(FigureFolder::new)).transpose()?;
    let stdout_is_taken = [&points, &report]
        .iter()
        .any(|output| matches!(output, Some(Destination::Stdout)));
    if stdout_is_taken && arguments.json {
        return Err(Failure::Usage(
            "--json needs standard output to itself; give the other output a file name".into(),
        ));
    }
    if points.is_some() && !task.is_pointwise() {
        let message = "--points needs a method that gives a value per point; `conedim methods` shows which do";
        return Err(Failure::Usage(message.into()));
    }

    let task = if points.is_none() && arguments.draws() {
        task.for_report()
    } else {
        task.per_row(points.is_some())
    };
    let work = || compute(&task, arguments, &options);
    let (outcome, projection, cloud) = watched(&options.monitor, run.quiet, work)
        .map_err(|failure| failure.about(&data.name()))?;

    let (name, call) = (data.name(), arguments::call(Cli::command()));
    let provenance = Provenance::new(&name, &call);
    if let Some(folder) = folder {
        let figures = figures(&outcome, provenance, projection.as_ref());
        folder.write(figures, &inputs, &[&points, &report])?;
    }
    Destination::write_all([
        (points, &|out| match &cloud {
            Some(positions) => positions.write(&outcome, out),
            None => write_points(&outcome, out),
        }),
        (report, &|out| {
            out.write_all(html(&outcome, provenance, projection.as_ref()).as_bytes())
        }),
    ])?;
    match (stdout_is_taken, arguments.json) {
        (true, _) => Ok(()),
        (false, true) => print_json(&outcome),
        (false, false) => print_text(&colored_text(&outcome)),
    }
}

fn compute(
    task: &Task,
    arguments: &arguments::Study,
    options: &Options,
) -> Result<(Outcome, Option<Projection>, Option<Positions>)> {
    let wants_cloud = arguments.points.as_deref().is_some_and(is_cloud);
    let mut cloud = None;
    let streamed = if wants_cloud {
        None
    } else {
        stream(task, arguments, options)?
    };
    let study = if let Some(streamed) = streamed {
        streamed
    } else {
        let Loaded {
            points,
            source,
            grouping,
            options,
        } = load(&arguments.data.inputs, &read_options(arguments), options)?;
        cloud = wants_cloud
            .then(|| Positions::new(&points, &source, &options))
            .transpose()?;
        if let Some(grouping) = grouping {
            return Ok((
                run_groups(&points, &grouping, &source, &options, task)?,
                None,
                cloud,
            ));
        }
        if options.window.is_some() {
            return Ok((run_windows(&points, &source, &options, task)?, None, cloud));
        }
        Study::new(points, source, &options)?
    };
    let outcome = study.run(task)?;
    let projection = arguments.draws().then(|| Projection::new(&study, &outcome));
    Ok((outcome, projection.flatten(), cloud))
}
