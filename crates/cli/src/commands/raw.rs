//! `neighbors` and `pairs`: the searches themselves, on the rows as they are.

use std::io::{Write, stderr};

use conedim::{Options, Points};
use conedim_io::NpzWriter;

use crate::arguments::{Data, Neighbors, Pairs, Run};
use crate::failure::{Failure, Result};
use crate::input::{Loaded, load};
use crate::output::{Destination, print_json};
use crate::progress::watched;

pub fn neighbors(Neighbors { k, out, data }: &Neighbors, run: &Run) -> Result {
    let destination = Destination::new(out, &data.inputs)?;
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
    let graph = on_points(data, &options, run, |points, options| {
        conedim::neighbor_graph(points, *k, options)
    })?;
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
    print_json(&on_points(data, &options, run, |points, options| {
        conedim::pairs(points, radii, options)
    })?)
}

/// Reads the data and runs `work`. These results have no notes, so the reader's go to standard error.
fn on_points<T>(
    data: &Data,
    options: &Options,
    run: &Run,
    work: impl FnOnce(Points<'static>, &Options) -> conedim::Result<T>,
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
        Ok((work(points, &options)?, source))
    };
    let (result, source) = watched(&options.monitor, run.quiet, read_and_work)
        .map_err(|failure| failure.about(&data.name()))?;
    for note in source.to_notes().iter().filter(|_| !run.quiet) {
        // A note that cannot be shown is no reason to lose the result.
        let _ = writeln!(
            stderr(),
            "note: {}",
            note.message.replace(char::is_control, " ")
        );
    }
    Ok(result)
}
