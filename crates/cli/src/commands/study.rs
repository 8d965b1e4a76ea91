//! `estimate`, `boundary`, `intersections` and `separate`: one task, and its outputs.

use conedim::{Options, Outcome, Study, Task, run_groups, run_windows};
use conedim_report::{PointsWriter, Projection};

use super::results::Results;
use crate::arguments::{self, Run};
use crate::cloud::{Positions, is_cloud};
use crate::failure::{Failure, Result};
use crate::input::{Loaded, carried, load, read_options, stream};
use crate::progress::watched;

pub fn run(task: Task, arguments: &arguments::Study, run: &Run) -> Result {
    let data = &arguments.data;
    let options = task.trim(&Options {
        window: arguments.window,
        step: arguments.step,
        ..arguments.examined.options(data, run)
    });
    options.check()?;
    let inputs = [&data.inputs[..], arguments.labels.as_slice()].concat();
    let results = Results::open(&arguments.outputs, arguments.points.as_deref(), inputs)?;
    let wants_points = arguments.points.is_some();
    if wants_points && !task.is_pointwise() {
        let message = "--points needs a method that gives a value per point; `conedim methods` shows which do";
        return Err(Failure::Usage(message.into()));
    }
    let carried = carried(&data.inputs, arguments)?;

    let task = if !wants_points && arguments.outputs.draws() {
        task.for_report()
    } else {
        task.per_row(wants_points)
    };
    let work = || compute(&task, arguments, &options);
    let (outcome, projection, cloud) = watched(&options.monitor, run.quiet, work)
        .map_err(|failure| failure.about(&data.name()))?;
    results.deliver(
        &outcome,
        &data.name(),
        projection.as_ref(),
        &|out| match &cloud {
            Some(positions) => positions.write(&outcome, out),
            None => PointsWriter::new(out, &carried).write_outcome(&outcome),
        },
    )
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
    let projection = arguments
        .outputs
        .draws()
        .then(|| Projection::new(&study, &outcome));
    Ok((outcome, projection.flatten(), cloud))
}
