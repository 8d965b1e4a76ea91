//! The rows that are judged against the input.

use std::path::{Path, PathBuf};

use conedim::{Monitor, Points, Source};
use conedim_io::{ErrorKind, ReadOptions, Shards};

use crate::arguments::Data;
use crate::failure::Result;

/// The values in one batch, and its most rows, which bound the memory of its neighbours.
const BATCH_VALUES: usize = 1 << 23;
const BATCH_ROWS: usize = 1 << 16;

/// Queries in a format that streams, or else in memory.
pub enum QueryFiles {
    Streamed(Box<Shards>),
    Loaded(Box<(Points<'static>, Source)>),
}

impl QueryFiles {
    pub fn open(path: &Path, data: &Data) -> Result<Self> {
        let opened = path.is_file() || path.is_dir();
        match opened.then(|| Shards::open(&[path], &reading(data))) {
            Some(Err(error)) if error.kind() != ErrorKind::Unsupported => Err(error.into()),
            Some(Ok(shards)) => Ok(Self::Streamed(Box::new(shards))),
            _ => read_queries(path, data).map(|read| Self::Loaded(Box::new(read))),
        }
    }

    /// Gives `visit` all the rows in order, some at a time.
    pub fn for_each_batch(
        self,
        progress: &Monitor,
        mut visit: impl FnMut(&Points<'_>, &Source) -> Result,
    ) -> Result {
        match self {
            Self::Loaded(read) => {
                progress.begin("scoring queries", 0);
                visit(&read.0, &read.1)
            }
            Self::Streamed(shards) => {
                progress.begin("scoring queries", shards.rows());
                let source = Source {
                    names: shards.names(),
                    ..Source::default()
                };
                let rows = (BATCH_VALUES / shards.columns()).clamp(1, BATCH_ROWS);
                shards.for_each_block(rows, |_, block| -> Result {
                    visit(&block.convert_ref(), &source)?;
                    Ok(progress
                        .advance(block.rows())
                        .map_err(conedim::Error::from)?)
                })
            }
        }
    }
}

/// All the queries at once.
pub fn read_queries(path: &Path, data: &Data) -> Result<(Points<'static>, Source)> {
    let dataset = conedim_io::read_all(&[PathBuf::from(path)], &reading(data))?;
    let source = Source {
        names: dataset.names,
        dropped_rows: dataset.dropped_rows,
        ..Source::default()
    };
    Ok((dataset.matrix.convert(), source))
}

/// A few queries say too little for the table rules, so the reference's names choose their columns.
fn reading(data: &Data) -> ReadOptions {
    let mut reading = data.read_options();
    reading.keep_bookkeeping = true;
    reading.keep_gaps = false;
    reading
}
