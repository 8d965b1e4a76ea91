//! `compare`: each input, or each array of an input, as a data set of its own.

use std::path::{Path, PathBuf};

use conedim::{DataSet, Options, Outcome, Task};
use conedim_io::ReadOptions;

use super::results::Results;
use crate::arguments::{Compare, Data, Run, file_name};
use crate::failure::{Failure, Result};
use crate::input::{is_pipe, read};
use crate::progress::watched;

pub fn run(arguments: &Compare, run: &Run) -> Result {
    let data = &arguments.data;
    let options = arguments.examined.options(data, run);
    options.check()?;
    Task::estimate(&arguments.methods)?;
    let results = Results::open(&arguments.outputs, None, data.inputs.clone())?;
    let work = || compare(data, &arguments.methods, &options);
    let outcome = watched(&options.monitor, run.quiet, work)?;
    results.deliver(&outcome, &data.name(), None, &|_| Ok(()))
}

fn compare(data: &Data, methods: &[String], options: &Options) -> Result<Outcome> {
    let sources = sources(&data.inputs, &data.read_options())?;
    if sources.len() < 2 {
        return Err(Failure::Usage(format!(
            "{} is one data set; give compare several files, or a file with several arrays, or use \
             `conedim estimate --group-by` for the groups in one table",
            data.name()
        )));
    }
    let (mut sets, mut options) = (Vec::new(), options.clone());
    for (name, path, reading) in sources {
        // What the kind of one file rules out, such as rescaling a scan, is ruled out for all.
        let loaded =
            read(std::slice::from_ref(path), &reading, &options).map_err(|it| it.about(&name))?;
        options = loaded.options;
        sets.push(DataSet {
            name,
            points: loaded.points,
            source: loaded.source,
        });
    }
    Ok(conedim::compare(sets, methods, &options)?)
}

/// The name, the file and the way of reading of each data set.
fn sources<'i>(
    inputs: &'i [PathBuf],
    reading: &ReadOptions,
) -> Result<Vec<(String, &'i PathBuf, ReadOptions)>> {
    let mut sources = Vec::new();
    for (path, name) in inputs.iter().zip(distinct_names(inputs)) {
        let is_open = reading.array.is_none() && !is_pipe(path) && !path.is_dir();
        let arrays = if is_open {
            conedim_io::arrays(path, reading)?
        } else {
            Vec::new()
        };
        if arrays.len() < 2 {
            sources.push((name, path, reading.clone()));
            continue;
        }
        for array in arrays {
            let name = if inputs.len() == 1 {
                array.clone()
            } else {
                format!("{name}:{array}")
            };
            let mut reading = reading.clone();
            reading.array = Some(array);
            sources.push((name, path, reading));
        }
    }
    Ok(sources)
}

/// The files' names, with as few of their folders as it takes to tell them apart.
fn distinct_names(inputs: &[PathBuf]) -> Vec<String> {
    let name = |path: &Path| {
        let namesakes: Vec<&PathBuf> = inputs
            .iter()
            .filter(|other| *other != path && other.file_name() == path.file_name())
            .collect();
        let mut tails = path
            .ancestors()
            .skip(1)
            .filter_map(|folder| path.strip_prefix(folder).ok());
        match tails.find(|tail| namesakes.iter().all(|other| !other.ends_with(tail))) {
            _ if namesakes.is_empty() => file_name(path),
            tail => tail.unwrap_or(path).display().to_string(),
        }
    };
    inputs.iter().map(|path| name(path)).collect()
}
