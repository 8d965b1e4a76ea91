//! Many files as one data set that is never whole in memory.

mod stream;

use std::path::{Path, PathBuf};

use stream::{Outline, Stream};

use crate::error::{Error, Result, bail, error};
use crate::inputs::expand;
use crate::join::{Columns, check_same_columns};
use crate::matrix::{Precision, each_type, flat_mut};
use crate::{Dataset, LeftOut, Matrix, PointsIn, ReadOptions, Reason, columns, incomplete, table};

/// How many values, from the first row on, the table rules see.
const JUDGED_VALUES: usize = 1 << 20;

/// .npy and Parquet files whose rows, in the order given, form one data set.
///
/// ```
/// use conedim_io::{Error, ReadOptions, Shards, write_npy};
///
/// let folder = tempfile::tempdir()?;
/// let paths = ["a.npy", "b.npy"].map(|name| folder.path().join(name));
/// for path in &paths {
///     write_npy(&mut std::fs::File::create(path)?, ndarray::array![[1.0, 2.0], [5.0, 3.0]].view())?;
/// }
/// let shards = Shards::open(&paths, &ReadOptions::default())?;
/// let mut seen = 0;
/// shards.for_each_block(1000, |_first_row, block| {
///     seen += block.rows();
///     Ok::<(), Error>(())
/// })?;
/// assert_eq!(seen, shards.rows());
/// assert_eq!(shards.gather(&[3])?.into_f64(), ndarray::array![[5.0, 3.0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Shards {
    shards: Vec<Shard>,
    options: ReadOptions,
    precision: Precision,
    /// Which of the columns that the streams give are coordinates.
    kept: Vec<usize>,
    left_out: Vec<LeftOut>,
    notes: Vec<String>,
}

#[derive(Debug, Clone)]
struct Shard {
    path: PathBuf,
    outline: Outline,
    first_row: usize,
}

impl Shards {
    /// Checks every header, so that a missing, truncated or mismatched shard is named before any work.
    ///
    /// Of the options, `columns` and `keep_constant` apply. Those that would need the whole data
    /// give an error of the kind [`Unsupported`](crate::ErrorKind::Unsupported), as other formats do.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        if options.group_by.is_some()
            || options.labels.is_some()
            || options.keep_gaps
            || options.drop_incomplete
            || options.points_in == Some(PointsIn::Columns)
        {
            bail!(
                Unsupported,
                "groups, incomplete rows and --points-in columns need the whole data in memory"
            );
        }
        let mut shards: Vec<Shard> = Vec::new();
        let mut notes = Vec::new();
        let inputs = expand(paths, &mut notes)?;
        for path in inputs.iter().map(|input| &input.path) {
            let outline = match Stream::open(path, options) {
                Err(error) if error.has_no_rows => continue,
                opened => opened.map_err(|error| error.at(path))?.1,
            };
            if let Some(first) = shards.first() {
                check_same_columns(
                    columns_of(&first.outline),
                    &first.path,
                    columns_of(&outline),
                )
                .map_err(|error| error.at(path))?;
            }
            shards.push(Shard {
                path: path.to_owned(),
                outline,
                first_row: shards.last().map_or(0, Shard::end),
            });
        }
        let Some(first) = shards.first().map(|shard| shard.outline.clone()) else {
            return Err(Error::no_rows().at(&inputs[0].path));
        };
        let mut this = Self {
            precision: shards
                .iter()
                .map(|shard| shard.outline.precision)
                .fold(first.precision, Ord::max),
            kept: first.chosen.unwrap_or_else(|| (0..first.width).collect()),
            left_out: first.left_out,
            notes,
            options: options.clone(),
            shards,
        };
        let partitions = inputs[0].partitions.iter().map(|(key, _)| key.clone());
        this.left_out.extend(partitions.map(|column| LeftOut {
            column,
            reason: Reason::Label,
        }));
        if options.columns.is_empty() && first.image_shape.is_none() {
            this.apply_table_rules(first.names)?;
        }
        Ok(this)
    }

    /// The number of points in all shards.
    pub fn rows(&self) -> usize {
        self.shards.last().map_or(0, Shard::end)
    }

    /// The number of values in each point.
    pub fn columns(&self) -> usize {
        self.kept.len()
    }

    /// The name of each column, as in [`Dataset::names`].
    pub fn names(&self) -> Option<Vec<String>> {
        let first = &self.shards[0].outline;
        let label = |&column: &usize| columns::label(first.names.as_deref(), column);
        Some(self.kept.iter().map(label).collect())
            .filter(|names| *names != columns::positions(self.columns()))
    }

    /// The columns that are not part of the points.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// As [`Dataset::notes`].
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Gives `visit` every row in order, in blocks of at most `max_rows`, each with the number of
    /// its first row. One buffer serves all blocks, and every value is finite.
    pub fn for_each_block<E: From<Error>>(
        &self,
        max_rows: usize,
        mut visit: impl FnMut(usize, &Matrix) -> Result<(), E>,
    ) -> Result<(), E> {
        let longest = self
            .shards
            .iter()
            .map(|shard| shard.outline.rows)
            .max()
            .unwrap_or(1);
        let max_rows = max_rows.clamp(1, longest);
        let mut block = Matrix::zeros(self.precision, max_rows, self.shards[0].outline.width)?;
        for shard in &self.shards {
            let mut stream = shard.open(&self.options)?;
            for row in (0..shard.outline.rows).step_by(max_rows) {
                block.reshape(max_rows.min(shard.outline.rows - row), shard.outline.width);
                self.load(shard, &mut stream, row, &mut block)?;
                visit(shard.first_row + row, &block)?;
            }
        }
        Ok(())
    }

    /// The given rows, in the order given. Repeats are allowed.
    pub fn gather(&self, rows: &[usize]) -> Result<Matrix> {
        if let Some(row) = rows.iter().find(|&&row| row >= self.rows()) {
            bail!(BadOption, "there is no row {row} among {}", self.rows());
        }
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_unstable_by_key(|&place| rows[place]);
        let mut places = order.into_iter().peekable();
        let mut gathered = Matrix::zeros(self.precision, rows.len(), self.columns())?;
        let mut point = Matrix::zeros(self.precision, 1, 1)?;
        for shard in &self.shards {
            if places
                .peek()
                .is_none_or(|&place| rows[place] >= shard.end())
            {
                continue;
            }
            let (mut stream, mut next) = (shard.open(&self.options)?, 0);
            while let Some(place) = places.next_if(|&place| rows[place] < shard.end()) {
                let row = rows[place] - shard.first_row;
                if row >= next {
                    stream
                        .skip(row - next)
                        .map_err(|error| error.at(&shard.path))?;
                    point.reshape(1, shard.outline.width);
                    self.load(shard, &mut stream, row, &mut point)?;
                    next = row + 1;
                }
                gathered.set_rows(place, &point);
            }
        }
        Ok(gathered)
    }

    /// Fills `block` from `stream`, which is at `row` of `shard`, and cuts it to the kept columns.
    fn load(
        &self,
        shard: &Shard,
        stream: &mut Stream,
        row: usize,
        block: &mut Matrix,
    ) -> Result<()> {
        each_type!(&mut *block, array => stream.fill(flat_mut(array)))
            .map_err(|error| error.at(&shard.path))?;
        block.retain_columns(&self.kept);
        let Some(&bad) = block.incomplete_rows().first() else {
            return Ok(());
        };
        let cell = incomplete::describe(block, self.names().as_deref(), bad, row);
        let error = error!(
            BadCell,
            "{cell}; correct it, or choose other columns with --columns"
        );
        Err(error.at(&shard.path))
    }

    /// Judges the leading rows. A column that is constant there is then followed through all the
    /// data, as sorted data starts with long runs of one value.
    fn apply_table_rules(&mut self, names: Option<Vec<String>>) -> Result<()> {
        let leading = self
            .rows()
            .min(JUDGED_VALUES.div_ceil(self.columns()).max(16));
        let start = Dataset {
            names,
            ..Dataset::new(self.leading_rows(leading)?)
        };
        let mut verdicts = table::judge(&start.matrix, start.names.as_deref(), &self.options);
        let is_constant = |&(_, reason): &(usize, _)| reason == Reason::Constant;
        if leading < self.rows() && verdicts.iter().any(is_constant) {
            self.for_each_block(leading, |_, block| {
                let holds = |column: usize| {
                    (0..block.rows())
                        .all(|row| block.get(row, column) == start.matrix.get(0, column))
                };
                verdicts.retain(|verdict| !is_constant(verdict) || holds(verdict.0));
                Ok::<(), Error>(())
            })?;
        }
        self.kept
            .retain(|column| verdicts.iter().all(|(index, _)| index != column));
        self.left_out
            .extend(verdicts.iter().map(|&(column, reason)| LeftOut {
                column: start.label(column),
                reason,
            }));
        Ok(())
    }

    /// The first `count` rows, or all if there are fewer.
    pub fn leading_rows(&self, count: usize) -> Result<Matrix> {
        let count = count.min(self.rows());
        let mut leading = Matrix::zeros(self.precision, count, self.columns())?;
        for shard in self
            .shards
            .iter()
            .take_while(|shard| shard.first_row < count)
        {
            let mut block = Matrix::zeros(
                self.precision,
                shard.end().min(count) - shard.first_row,
                shard.outline.width,
            )?;
            self.load(shard, &mut shard.open(&self.options)?, 0, &mut block)?;
            leading.set_rows(shard.first_row, &block);
        }
        Ok(leading)
    }
}

impl Shard {
    fn end(&self) -> usize {
        self.first_row + self.outline.rows
    }

    /// Files are opened one at a time, as there may be more shards than file descriptors.
    fn open(&self, options: &ReadOptions) -> Result<Stream> {
        let checked = Stream::open(&self.path, options).and_then(|(stream, outline)| {
            if outline != self.outline {
                bail!(Mismatch, "the file changed while it was being read");
            }
            Ok(stream)
        });
        checked.map_err(|error| error.at(&self.path))
    }
}

fn columns_of(outline: &Outline) -> Columns<'_> {
    Columns {
        count: outline.width,
        names: outline.names.as_deref(),
        image_shape: outline.image_shape.as_deref(),
    }
}
