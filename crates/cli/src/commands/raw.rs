//! `neighbors` and `pairs`: the searches themselves, on the rows as they are.

use std::io::{Write, stderr};

use conedim::{Note, Options, Points, Source};
use conedim_io::NpzWriter;

use crate::arguments::{Data, Neighbors, Pairs, Run};
use crate::failure::{Failure, Result};
use crate::input::{Loaded, load, read_queries};
use crate::output::{Destination, print_json};
use crate::progress::watched;

pub fn neighbors(
    Neighbors {
        k,
        queries,
        out,
        data,
    }: &Neighbors,
    run: &Run,
) -> Result {
    let destination = Destination::new(out, &[&data.inputs[..], queries.as_slice()].concat())?;
    if out
        .extension()
        .is_some_and(|extension| !extension.eq_ignore_ascii_case("npz"))
    {
        return Err(Failure::Usage(format!(
            "the graph is written in NumPy's .npz format, so {} should end in .npz",
            out.display()
        )));
    }

    let options = data.options(run);
    if queries.is_some() {
        options.check_for_queries()?;
    }
    let graph = on_points(data, &options, run, |points, source, options| {
        let Some(path) = queries else {
            return Ok(conedim::neighbor_graph(points, *k, options)?);
        };
        let (queries, of_queries) = read_queries(path, data)?;
        say(&of_queries.to_notes(), run);
        Ok(conedim::query_graph(
            (points, source),
            (queries, &of_queries),
            *k,
            options,
        )?)
    })?;
    say(graph.recall().map(Note::on_recall).as_slice(), run);
    let shape = [graph.len(), graph.k()];
    destination.write(|out| {
        let mut archive = NpzWriter::new(out);
        archive.add_by_rows("indices", shape, |rows| graph.indices(rows))?;
        archive.add_by_rows("distances", shape, |rows| graph.distances(rows))?;
        archive.finish()
    })
}

pub fn pairs(
    Pairs {
        radii,
        sample,
        data,
        ..
    }: &Pairs,
    run: &Run,
) -> Result {
    let options = Options {
        sample: *sample,
        ..data.options(run)
    };
    print_json(&on_points(data, &options, run, |points, _, options| {
        Ok(conedim::pairs(points, radii, options)?)
    })?)
}

/// Reads the data and runs `work`. These results have no notes, so the reader's go to standard error.
fn on_points<T>(
    data: &Data,
    options: &Options,
    run: &Run,
    work: impl FnOnce(Points<'static>, &Source, &Options) -> Result<T>,
) -> Result<T> {
    options.check()?;
    let read_and_work = || -> Result<_> {
        let Loaded {
            points,
            source,
            options,
            ..
        } = load(&data.inputs, &data.read_options(), options)?;
        let options = options.timed(&source, points.rows());
        Ok((work(points, &source, &options)?, source))
    };
    let (result, source) = watched(&options.monitor, run.quiet, read_and_work)
        .map_err(|failure| failure.about(&data.name()))?;
    say(&source.to_notes(), run);
    Ok(result)
}

fn say(notes: &[Note], run: &Run) {
    for note in notes.iter().filter(|_| !run.quiet) {
        // A note that cannot be shown is no reason to lose the result.
        let _ = writeln!(
            stderr(),
            "note: {}",
            note.message.replace(char::is_control, " ")
        );
    }
}
