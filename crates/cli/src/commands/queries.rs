//! `estimate --queries`: new rows against the input, batch by batch.

use std::io::{self, Write};
use std::path::Path;

use conedim::{Column, Monitor, Outcome, Queries, Scorer, Study, Task};
use conedim_report::{Carried, PointsWriter};

use super::results::Results;
use crate::arguments::{self, Run, file_name};
use crate::cloud::is_cloud;
use crate::failure::{Failure, Result};
use crate::input::{Loaded, QueryFiles, carried, load};
use crate::progress::watched;

/// A report draws at most this many of the queries, spread evenly over them.
const MOST_DRAWN: usize = 1 << 16;

pub fn run(task: &Task, path: &Path, arguments: &arguments::Study, run: &Run) -> Result {
    let data = &arguments.data;
    let options = arguments.examined.options(data, run);
    options.check_for_queries()?;
    if arguments.points.as_deref().is_some_and(is_cloud) {
        return Err(Failure::Usage(
            "with --queries, --points writes CSV; name it OUT.csv".into(),
        ));
    }
    let inputs = [&data.inputs[..], &[path.to_owned()]].concat();
    let mut results = Results::open(&arguments.outputs, arguments.points.as_deref(), inputs)?;
    let points = results.take_points();
    let carried = carried(&[path.to_owned()], arguments)?;

    let prepare = || -> Result<_> {
        let Loaded {
            points,
            source,
            options,
            ..
        } = load(&data.inputs, &data.read_options(), &options)?;
        let files = QueryFiles::open(path, data)?;
        Ok((Study::new(points, source, &options)?.scorer(task)?, files))
    };
    let (scorer, files) = watched(&options.monitor, run.quiet, prepare)
        .map_err(|failure| failure.about(&data.name()))?;
    let progress = Monitor::default();
    let score = |out: Option<&mut dyn Write>| {
        let work = || score_all(&scorer, files, &progress, out, &carried);
        watched(&progress, run.quiet, work).map_err(|failure| failure.about(&file_name(path)))
    };
    let outcome = match points {
        None => score(None)?,
        Some(destination) => destination.write_during(|out| score(Some(out)))?,
    };
    results.deliver(&outcome, &data.name(), None, &|_| Ok(()))
}

fn score_all(
    scorer: &Scorer<'_>,
    files: QueryFiles,
    progress: &Monitor,
    out: Option<&mut dyn Write>,
    carried: &[Carried],
) -> Result<Outcome> {
    let mut writer = out.map(|out| PointsWriter::new(out, carried));
    let (mut total, mut drawn) = (Queries::default(), Thinned::default());
    files.for_each_batch(progress, |points, source| {
        let scores = scorer.score(points, source)?;
        total.add(&scores);
        writer
            .iter_mut()
            .try_for_each(|it| -> io::Result<()> { it.write(&scores) })?;
        drawn.add(scores);
        Ok(())
    })?;
    Ok(scorer.outcome(total, drawn.columns))
}

/// Every row whose number is a multiple of a stride, which doubles as often as it must.
#[derive(Default)]
struct Thinned {
    columns: Vec<Column>,
    rows_seen: usize,
    doublings: u32,
}

impl Thinned {
    fn add(&mut self, mut batch: Vec<Column>) {
        let first = self.rows_seen;
        self.rows_seen += batch[0].values.len();
        keep_multiples(&mut batch, first, 1 << self.doublings);
        if self.columns.is_empty() {
            self.columns = batch;
        } else {
            for (column, more) in self.columns.iter_mut().zip(batch) {
                column.values.extend(more.values);
            }
        }
        while self.columns[0].values.len() > MOST_DRAWN {
            keep_multiples(&mut self.columns, 0, 2);
            self.doublings += 1;
        }
    }
}

fn keep_multiples(columns: &mut [Column], first_row: usize, stride: usize) {
    for column in columns {
        let mut rows = first_row..;
        column
            .values
            .retain(|_| rows.next().is_some_and(|row| row % stride == 0));
    }
}
