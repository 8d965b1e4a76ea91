//! Reads the planned columns of Arrow batches, from the first row to the last.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch, RecordBatchReader};
use arrow_schema::SchemaRef;

use super::leaves::{Leaf, leaves};
use super::values::{Numbers, texts};
use crate::error::{Error, Result, bail, error};
use crate::groups::GroupsBuilder;
use crate::guard::guarded;
use crate::matrix::{Element, Precision, each_type, flat_mut};
use crate::table::{self, Content, Plan};
use crate::{Dataset, Groups, Matrix, ReadOptions, Reason, columns};

/// Values decoded at a time: a batch of rows stays in cache while its columns are filled in.
const BATCH: usize = 1 << 16;

pub(crate) type Batches = Box<dyn RecordBatchReader>;

/// A file of Arrow columns.
pub(crate) struct Columnar {
    pub format: &'static str,
    pub schema: SchemaRef,
    pub rows: usize,
    /// Starts reading the given columns, which are in order, in batches of about so many rows.
    #[allow(clippy::type_complexity)]
    pub batches: Box<dyn Fn(&[usize], usize) -> Result<Batches>>,
}

impl Columnar {
    pub fn fault(format: &str, error: impl ToString) -> Error {
        match error.to_string() {
            text if text.contains("Disabled feature") => error!(
                Unsupported,
                "this compression is not supported; save the file with snappy, zstd, gzip or lz4"
            ),
            text => Error::damaged(format, text),
        }
    }

    /// Shows `visit` the arrays of one column, for as long as it returns true.
    fn scan(
        &self,
        leaf: &Leaf,
        rows: usize,
        mut visit: impl FnMut(ArrayRef) -> bool,
    ) -> Result<()> {
        guarded(self.format, || {
            for batch in (self.batches)(&leaf.path[..1], rows)? {
                let batch = batch.map_err(|error| Self::fault(self.format, error))?;
                if !visit(array_of(&batch, 0, leaf)) {
                    break;
                }
            }
            Ok(())
        })
    }

    /// The labels in the column `wanted`, or in the only one.
    pub fn groups(&self, wanted: Option<&str>) -> Result<Groups> {
        let (leaves, mut builder) = (leaves(&self.schema), GroupsBuilder::default());
        let leaf = &leaves[table::label_column(&names(&leaves), wanted)?];
        self.scan(leaf, BATCH, |array| {
            builder.extend(texts(&array));
            true
        })?;
        let groups = Some(builder.finish()).filter(|groups| groups.of_row.len() == self.rows);
        groups.ok_or_else(|| Error::damaged(self.format, "a column is too short"))
    }

    /// The length of the first vector in a column that is not null or empty.
    fn vector_len(&self, leaf: &Leaf) -> Result<usize> {
        let mut len = None;
        self.scan(leaf, 16, |array| {
            let numbers = Numbers::of(&array);
            let mut rows = (0..array.len()).map(|row| numbers.row(row));
            let filled = rows.find(|row| row.iter().any(|value| !value.is_nan()));
            len = filled.map(<[f64]>::len);
            len.is_none()
        })?;
        len.ok_or_else(|| error!(Unsupported, "column {:?} holds no numbers", leaf.name))
    }
}

/// The array of `leaf`, whose column is at `position` in `batch`.
fn array_of(batch: &RecordBatch, position: usize, leaf: &Leaf) -> ArrayRef {
    let inner = |array: ArrayRef, &field: &usize| array.as_struct().column(field).clone();
    let column = batch.column(position).clone();
    leaf.path[1..].iter().fold(column, inner)
}

fn names(leaves: &[Leaf]) -> Vec<String> {
    leaves.iter().map(|leaf| leaf.name.clone()).collect()
}

pub(crate) fn read(file: &Columnar, options: &ReadOptions) -> Result<Dataset> {
    let leaves = leaves(&file.schema);
    table::oriented(options, |options| {
        let mut dataset = match media(&leaves, options)? {
            #[cfg(feature = "images")]
            Some(column) => read_images(file, &leaves, column, options)?,
            _ => {
                let (mut table, mut dataset) = Table::open(file, options)?;
                table.read(0..file.rows, &mut dataset.matrix)?;
                dataset
            }
        };
        if let Some(column) = &options.group_by {
            dataset.groups = Some(file.groups(Some(column))?);
        }
        Ok(dataset)
    })
}

/// The column of images that is the data: the one that was chosen, or the only one if no column
/// holds vectors.
fn media<'l>(leaves: &'l [Leaf], options: &ReadOptions) -> Result<Option<&'l Leaf>> {
    let name = |leaf: &'l Leaf| leaf.name.trim_end_matches(".bytes");
    let mut found = leaves.iter().filter(|leaf| leaf.is_media);
    let has_vectors = leaves.iter().any(|leaf| leaf.content == Content::Vector);
    if has_vectors || !options.columns.is_empty() {
        return Ok(found.find(|leaf| options.columns == [name(leaf)]));
    }
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => bail!(
            Ambiguous,
            "the columns {0} and {1} both hold images; pick one, as in `columns = {0}`",
            name(first),
            name(second)
        ),
        (only, _) => Ok(only),
    }
}

#[cfg(feature = "images")]
fn read_images(
    file: &Columnar,
    leaves: &[Leaf],
    column: &Leaf,
    options: &ReadOptions,
) -> Result<Dataset> {
    let (mut images, name) = (Vec::new(), &column.name);
    file.scan(column, 256, |array| {
        images.extend(texts(&array));
        true
    })?;
    let blame = |row: usize, error: Error| {
        let message = format!("row {row} (counting from 0) of column {name:?}: {error}");
        Error::new(error.kind(), message)
    };
    let load = |row: usize| Ok(images[row][..].into());
    let mut dataset = crate::formats::images::read(images.len(), load, blame, options)?;
    let group = (options.group_by.as_ref()).and_then(|name| table::find(&names(leaves), name).ok());
    for (at, leaf) in leaves.iter().enumerate() {
        let reason = match leaf.content {
            _ if Some(at) == group || leaf.path[0] == column.path[0] => continue,
            Content::Other(reason) => reason,
            _ => Reason::BesideVectors,
        };
        dataset.left_out.push(reason.of(&leaf.name));
    }
    Ok(dataset)
}

pub(crate) struct Table {
    format: &'static str,
    batches: Batches,
    /// Each column to load, with its position in a batch and the number of values it has in a row.
    loaded: Vec<(Leaf, usize, usize)>,
    width: usize,
    /// The current batch, and the rows of the file that it holds.
    batch: RecordBatch,
    rows: Range<usize>,
}

impl Table {
    /// The table, and its data set without the rows.
    pub fn open(file: &Columnar, options: &ReadOptions) -> Result<(Self, Dataset)> {
        let leaves = leaves(&file.schema);
        if file.rows == 0 {
            return Err(Error::no_rows());
        }
        if media(&leaves, options)?.is_some() {
            bail!(
                Unsupported,
                "images cannot be streamed, and need the `images` feature"
            );
        }
        let contents: Vec<_> = leaves.iter().map(|leaf| leaf.content).collect();
        let plan = Plan::new(&names(&leaves), &contents, options)?;
        let (mut loaded, mut roots, mut precision) = (Vec::new(), Vec::new(), Precision::F32);
        for leaf in plan.data.iter().map(|&column| &leaves[column]) {
            let Some(needed) = leaf.precision else {
                bail!(BadOption, "column {:?} does not hold numbers", leaf.name);
            };
            precision = precision.max(needed);
            if roots.last() != Some(&leaf.path[0]) {
                roots.push(leaf.path[0]);
            }
            let len = leaf.is_list.then(|| file.vector_len(leaf)).transpose()?;
            loaded.push((leaf.clone(), roots.len() - 1, len.unwrap_or(1)));
        }
        let width = loaded.iter().map(|&(.., len)| len).sum();
        let outline = Dataset {
            names: columns::spread_names(loaded.iter().map(|(leaf, _, len)| (&*leaf.name, *len))),
            left_out: plan.left_out,
            ..Dataset::new(Matrix::zeros(precision, 0, width)?)
        };
        let table = Self {
            format: file.format,
            batches: guarded(file.format, || (file.batches)(&roots, batch_rows(width)))?,
            loaded,
            width,
            batch: RecordBatch::new_empty(file.schema.clone()),
            rows: 0..0,
        };
        Ok((table, outline))
    }

    /// Puts these rows, which lie beyond all that were read, into `block`. A null becomes NaN.
    pub fn read(&mut self, rows: Range<usize>, block: &mut Matrix) -> Result<()> {
        block.resize(rows.len(), self.width)?;
        each_type!(block, array => guarded(self.format, || self.fill(rows.start, flat_mut(array))))
    }

    fn fill<T: Element>(&mut self, mut first: usize, mut values: &mut [T]) -> Result<()> {
        while !values.is_empty() {
            let batch = self.take(first, batch_rows(self.width).min(values.len() / self.width))?;
            let (rows, rest) = values.split_at_mut(batch.num_rows() * self.width);
            let mut offset = 0;
            for &(ref leaf, position, len) in &self.loaded {
                let numbers = Numbers::of(&array_of(&batch, position, leaf));
                for (row, slot) in rows.chunks_exact_mut(self.width).enumerate() {
                    let (slot, found) = (&mut slot[offset..offset + len], numbers.row(row));
                    if found.len() == len {
                        let pairs = slot.iter_mut().zip(found);
                        pairs.for_each(|(to, &from)| *to = T::from_f64(from));
                    } else if found.iter().all(|value| value.is_nan()) {
                        slot.fill(T::from_f64(f64::NAN));
                    } else {
                        let (row, name, found) = (first + row, &leaf.name, found.len());
                        bail!(
                            Malformed,
                            "row {row} (counting from 0) of column {name:?} has {found} values where the first has {len}"
                        );
                    }
                }
                offset += len;
            }
            (first, values) = (first + batch.num_rows(), rest);
        }
        Ok(())
    }

    /// At least one row and at most `most`, from the row `first` on.
    fn take(&mut self, first: usize, most: usize) -> Result<RecordBatch> {
        while self.rows.end <= first {
            let next = self.batches.next();
            let next = next.ok_or_else(|| Error::damaged(self.format, "a column is too short"))?;
            self.batch = next.map_err(|error| Columnar::fault(self.format, error))?;
            self.rows = self.rows.end..self.rows.end + self.batch.num_rows();
        }
        let len = most.min(self.rows.end - first);
        Ok(self.batch.slice(first - self.rows.start, len))
    }
}

fn batch_rows(width: usize) -> usize {
    BATCH.div_ceil(width).max(256)
}
