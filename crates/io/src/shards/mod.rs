//! Many files as one data set that is never whole in memory.

mod stream;

use std::path::{Path, PathBuf};

use ndarray::Axis;
use stream::{Rows, Stream};

use crate::error::{Error, Result, bail, error};
use crate::inputs::expand;
use crate::join::check_same_columns;
use crate::matrix::{Precision, each_type};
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
    /// The data set without its rows.
    outline: Dataset,
}

#[derive(Debug, Clone)]
struct Shard {
    path: PathBuf,
    /// Its rows among all.
    rows: Rows,
    outline: Dataset,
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
                "groups, incomplete rows and `points_in = columns` need the whole data in memory"
            );
        }
        let (mut shards, mut notes) = (Vec::<Shard>::new(), Vec::new());
        let inputs = expand(paths, &mut notes)?;
        for path in inputs.iter().map(|input| input.path.clone()) {
            let (_, len, outline) = match stream::open(&path, options) {
                Err(error) if error.has_no_rows => continue,
                opened => opened.map_err(|error| error.at(&path))?,
            };
            if let Some(first) = shards.first() {
                check_same_columns(&first.outline, &first.path, &outline)
                    .map_err(|error| error.at(&path))?;
            }
            let start = shards.last().map_or(0, |last| last.rows.end);
            let rows = start..start + len;
            shards.push(Shard {
                path,
                rows,
                outline,
            });
        }
        let Some(mut outline) = shards.first().map(|shard| shard.outline.clone()) else {
            return Err(Error::no_rows().at(&inputs[0].path));
        };
        outline.notes = notes;
        let keys = inputs[0].partitions.iter().map(|(key, _)| key);
        outline
            .left_out
            .extend(keys.map(|key| Reason::Label.of(key)));
        let precisions = shards.iter().map(|shard| shard.outline.matrix.precision());
        let mut this = Self {
            precision: precisions.max().unwrap_or_default(),
            kept: (0..outline.matrix.columns()).collect(),
            options: options.clone(),
            outline,
            shards,
        };
        if options.columns.is_empty() && this.outline.image_shape.is_none() {
            this.apply_table_rules()?;
        }
        Ok(this)
    }

    /// The number of points in all shards.
    pub fn rows(&self) -> usize {
        self.shards.last().map_or(0, |last| last.rows.end)
    }

    /// The number of values in each point.
    pub fn columns(&self) -> usize {
        self.kept.len()
    }

    /// The name of each column, as in [`Dataset::names`].
    pub fn names(&self) -> Option<Vec<String>> {
        let names = self.outline.names.clone();
        names.filter(|names| *names != columns::positions(names.len()))
    }

    /// The columns that are not part of the points.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.outline.left_out
    }

    /// As [`Dataset::notes`].
    pub fn notes(&self) -> &[String] {
        &self.outline.notes
    }

    /// Gives `visit` every row in order, in blocks of at most `max_rows`, each with the number of
    /// its first row. One buffer serves all blocks, and every value is finite.
    pub fn for_each_block<E: From<Error>>(
        &self,
        max_rows: usize,
        mut visit: impl FnMut(usize, &Matrix) -> Result<(), E>,
    ) -> Result<(), E> {
        let (max_rows, mut block) = (max_rows.max(1), Matrix::zeros(self.precision, 0, 0)?);
        for shard in &self.shards {
            let mut stream = shard.open(&self.options)?;
            for first in shard.rows.clone().step_by(max_rows) {
                let end = first + max_rows.min(shard.rows.end - first);
                self.load(shard, &mut stream, first..end, &mut block)?;
                visit(first, &block)?;
            }
        }
        Ok(())
    }

    /// The given rows, in the order given. Repeats are allowed.
    pub fn gather(&self, rows: &[usize]) -> Result<Matrix> {
        let mut sorted = rows.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        if let Some(row) = sorted.last().filter(|&&row| row >= self.rows()) {
            bail!(BadOption, "there is no row {row} among {}", self.rows());
        }
        let mut found = Matrix::zeros(self.precision, sorted.len(), self.columns())?;
        let (mut block, mut done) = (Matrix::zeros(self.precision, 0, 0)?, 0);
        let place = |row: usize| sorted.partition_point(|&other| other < row);
        for shard in &self.shards {
            let own = &sorted[done..place(shard.rows.end)];
            if own.is_empty() {
                continue;
            }
            let mut stream = shard.open(&self.options)?;
            for run in own.chunk_by(|row, next| row + 1 == *next) {
                self.load(shard, &mut stream, run[0]..run[0] + run.len(), &mut block)?;
                found.set_rows(done, &block);
                done += run.len();
            }
        }
        let places = Vec::from_iter(rows.iter().map(|&row| place(row)));
        Ok(each_type!(found, array => array.select(Axis(0), &places).into()))
    }

    /// The first `count` rows, or all if there are fewer.
    pub fn leading_rows(&self, count: usize) -> Result<Matrix> {
        self.gather(&Vec::from_iter(0..count.min(self.rows())))
    }

    /// Puts the given rows into `block`, cut to the kept columns.
    fn load(&self, shard: &Shard, from: &mut Stream, rows: Rows, block: &mut Matrix) -> Result<()> {
        let first = rows.start - shard.rows.start;
        from(first..first + rows.len(), block).map_err(|error| error.at(&shard.path))?;
        block.retain_columns(&self.kept);
        let Some(&bad) = block.incomplete_rows().first() else {
            return Ok(());
        };
        let cell = incomplete::describe(block, self.names().as_deref(), bad, first);
        let remedy = "correct it, or choose other columns with `columns`";
        Err(error!(BadCell, "{cell}; {remedy}").at(&shard.path))
    }

    /// Judges the leading rows. A column that is constant there is then followed through all the
    /// data, as sorted data starts with long runs of one value.
    fn apply_table_rules(&mut self) -> Result<()> {
        let start = self.leading_rows(JUDGED_VALUES.div_ceil(self.columns()).max(16))?;
        let mut verdicts = table::judge(&start, self.outline.names.as_deref(), &self.options);
        let is_constant = |&(_, reason): &(usize, _)| reason == Reason::Constant;
        if start.rows() < self.rows() && verdicts.iter().any(is_constant) {
            self.for_each_block(start.rows(), |_, block| {
                let holds = |at: usize| block.column(at).all(|value| value == start.get(0, at));
                verdicts.retain(|verdict| !is_constant(verdict) || holds(verdict.0));
                Ok::<(), Error>(())
            })?;
        }
        self.kept = self.outline.leave_out(&verdicts);
        Ok(())
    }
}

impl Shard {
    /// Files are opened one at a time, as there may be more shards than file descriptors.
    fn open(&self, options: &ReadOptions) -> Result<Stream> {
        match stream::open(&self.path, options).map_err(|error| error.at(&self.path))? {
            (stream, len, outline) if len == self.rows.len() && outline == self.outline => {
                Ok(stream)
            }
            _ => Err(error!(Mismatch, "the file changed while it was being read").at(&self.path)),
        }
    }
}
