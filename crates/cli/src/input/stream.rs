//! Input that is read block by block, and the choice to do so.

use conedim::stream::{Blocks, Candidates, Scan};
use conedim::{Monitor, Options, Points, Source, Study, Task};
use conedim_io::{ErrorKind, Shards};

use super::load::{joining_note, left_out, read_options};
use crate::arguments;
use crate::failure::{Failure, Result, with_flags};

/// Smaller input is loaded whole unless the user asks for a sample of several shards. In memory,
/// every method can run beside `auto`, and duplicates and units are judged on all the rows.
const LARGE_SHARDS: u64 = 128 << 20;
const LARGE_FILE: u64 = 1 << 30;

/// The number of values in one block.
const BLOCK_VALUES: usize = 1 << 23;

/// How many values, from the first row on, show whether columns wrap.
const JUDGED_VALUES: usize = 1 << 20;

/// A streamed study of the input, or `None` if it is better or necessary to load it.
pub fn stream(
    task: &Task,
    arguments: &arguments::Study,
    options: &Options,
) -> Result<Option<Study<'static>>> {
    if !(task.can_stream() && options.can_stream() && is_worth_streaming(task, arguments)) {
        return Ok(None);
    }
    let shards = match Shards::open(&arguments.data.inputs, &read_options(arguments)) {
        Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(None),
        opened => opened?,
    };
    // Blocks are searched as plain numbers, so data that wraps is loaded.
    let leading = shards.leading_rows(JUDGED_VALUES.div_ceil(shards.columns()))?;
    if options
        .periods(&leading.convert(), shards.names().as_deref())?
        .iter()
        .any(Option::is_some)
    {
        return Ok(None);
    }
    let source = Source {
        notes: shards
            .notes()
            .iter()
            .map(|it| with_flags(it))
            .chain(joining_note(&arguments.data.inputs))
            .collect(),
        names: shards.names(),
        left_out: left_out(shards.left_out()),
        ..Source::default()
    };
    let mut blocks = ShardBlocks {
        shards,
        monitor: &options.monitor,
    };
    // The search of each block would restart the bar, so it reports to a monitor that nobody watches.
    let unwatched = Options {
        monitor: Monitor::default(),
        ..options.clone()
    };
    Study::stream(&mut blocks, source, &unwatched, task).map(Some)
}

fn is_worth_streaming(task: &Task, arguments: &arguments::Study) -> bool {
    let inputs: Vec<_> = arguments
        .data
        .inputs
        .iter()
        .flat_map(|input| conedim_io::files(input))
        .collect();
    // Only regular files can be read twice.
    let size = |path: &std::path::PathBuf| {
        path.metadata()
            .ok()
            .filter(|file| file.is_file())
            .map(|file| file.len())
    };
    let Some(bytes) = inputs.iter().map(size).sum::<Option<u64>>() else {
        return false;
    };
    let is_sharded = inputs.len() > 1;
    let is_large = bytes > if is_sharded { LARGE_SHARDS } else { LARGE_FILE };
    match arguments.examined.sample {
        Some(_) => is_large || is_sharded,
        None => is_large && task.default_sample().is_some() && arguments.points.is_none(),
    }
}

struct ShardBlocks<'m> {
    shards: Shards,
    monitor: &'m Monitor,
}

impl Blocks for ShardBlocks<'_> {
    type Error = Failure;

    fn rows(&self) -> usize {
        self.shards.rows()
    }

    fn gather(&mut self, rows: &[u32]) -> Result<Points<'static>> {
        self.monitor.begin("gathering rows", 0);
        let rows: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
        Ok(self.shards.gather(&rows)?.convert())
    }

    fn scan(&mut self, scan: &Scan<'_>) -> Result<Candidates> {
        self.monitor
            .begin("searching the shards", self.shards.rows());
        let mut found = Candidates::default();
        self.shards.for_each_block(
            BLOCK_VALUES / self.shards.columns().max(1),
            |first_row, block| -> Result {
                scan.search(first_row, block.convert_ref(), &mut found)?;
                Ok(self
                    .monitor
                    .advance(block.rows())
                    .map_err(conedim::Error::from)?)
            },
        )?;
        Ok(found)
    }
}
