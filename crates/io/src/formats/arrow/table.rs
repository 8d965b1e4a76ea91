//! Reads the planned columns of Arrow batches, from the first row to the last.

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch, RecordBatchReader};
use arrow_schema::SchemaRef;

use super::leaves::{Leaf, leaves};
use super::values::{Numbers, texts};
use crate::error::{Error, Result, bail, error};
use crate::groups::GroupsBuilder;
use crate::guard::guarded;
use crate::matrix::{Element, Precision, each_type, flat_mut};
use crate::table::{self, Plan};
use crate::{Dataset, Groups, LeftOut, Matrix, ReadOptions, columns};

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
        mut visit: impl FnMut(ArrayRef) -> Result<bool>,
    ) -> Result<()> {
        guarded(self.format, || {
            for batch in (self.batches)(&leaf.path[..1], rows)? {
                if !visit(array_of(
                    &batch.map_err(|error| Self::fault(self.format, error))?,
                    0,
                    leaf,
                ))? {
                    break;
                }
            }
            Ok(())
        })
    }

    fn groups(&self, leaf: &Leaf) -> Result<Groups> {
        let mut builder = GroupsBuilder::default();
        self.scan(leaf, BATCH, |array| {
            texts(&array).iter().for_each(|label| builder.push(label));
            Ok(true)
        })?;
        if builder.groups.of_row.len() != self.rows {
            return Err(Error::damaged(self.format, "a column is too short"));
        }
        Ok(builder.groups)
    }

    /// The length of the first vector in a column that is not null or empty.
    fn vector_len(&self, leaf: &Leaf) -> Result<usize> {
        let mut len = None;
        self.scan(leaf, 16, |array| {
            let mut rows = (0..array.len()).map(|row| Numbers::of(&array.slice(row, 1)));
            len = rows
                .find(|numbers| numbers.row(0).iter().any(|value| !value.is_nan()))
                .map(|numbers| numbers.row(0).len());
            Ok(len.is_none())
        })?;
        len.ok_or_else(|| error!(Unsupported, "column {:?} holds no numbers", leaf.name))
    }
}

/// The array of `leaf`, whose column is at `position` in `batch`.
fn array_of(batch: &RecordBatch, position: usize, leaf: &Leaf) -> ArrayRef {
    leaf.path[1..]
        .iter()
        .fold(batch.column(position).clone(), |array, &field| {
            array.as_struct().column(field).clone()
        })
}

fn names(leaves: &[Leaf]) -> Vec<String> {
    leaves.iter().map(|leaf| leaf.name.clone()).collect()
}

/// The labels in the column `wanted`, or in the only one.
pub(crate) fn labels(file: &Columnar, wanted: Option<&str>) -> Result<Groups> {
    let leaves = leaves(&file.schema);
    file.groups(&leaves[table::label_column(&names(&leaves), wanted)?])
}

pub(crate) fn read(file: &Columnar, options: &ReadOptions) -> Result<Dataset> {
    let leaves = leaves(&file.schema);
    #[cfg(feature = "images")]
    if let Some(images) = media(&leaves, options)? {
        return read_images(file, &leaves, images, options);
    }
    table::oriented(options, |options| {
        let mut table = Table::open(file, options)?;
        let mut matrix = Matrix::zeros(table.precision, file.rows, table.width)?;
        each_type!(&mut matrix, array => table.fill(flat_mut(array)))?;
        Ok(Dataset {
            groups: table
                .group
                .map(|column| file.groups(&leaves[column]))
                .transpose()?,
            names: table.names,
            left_out: table.left_out,
            ..Dataset::new(matrix)
        })
    })
}

/// The column of images that is the data: the one that was chosen, or the only one if no column
/// holds vectors.
fn media<'l>(leaves: &'l [Leaf], options: &ReadOptions) -> Result<Option<&'l Leaf>> {
    let name = |leaf: &'l Leaf| leaf.name.trim_end_matches(".bytes");
    let mut found = leaves.iter().filter(|leaf| leaf.is_media);
    if !options.columns.is_empty()
        || leaves
            .iter()
            .any(|leaf| leaf.content == table::Content::Vector)
    {
        return Ok(found.find(|leaf| options.columns == [name(leaf)]));
    }
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => bail!(
            Ambiguous,
            "the columns {0} and {1} both hold images; pick one, as in --columns {0}",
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
    let mut images = Vec::new();
    file.scan(column, 256, |array| {
        images.extend(texts(&array));
        Ok(true)
    })?;
    let blame = |row: usize, error: Error| {
        Error::new(
            error.kind(),
            format_args!(
                "row {row} (counting from 0) of column {:?}: {error}",
                column.name
            ),
        )
    };
    let mut dataset = crate::formats::images::read(
        images.len(),
        |row| Ok(images[row][..].into()),
        blame,
        options,
    )?;
    let group = options
        .group_by
        .as_deref()
        .map(|name| table::find(&names(leaves), name))
        .transpose()?;
    dataset.groups = group.map(|group| file.groups(&leaves[group])).transpose()?;
    for (_, leaf) in leaves
        .iter()
        .enumerate()
        .filter(|&(at, leaf)| Some(at) != group && leaf.path[0] != column.path[0])
    {
        let reason = match leaf.content {
            table::Content::Other(reason) => reason,
            _ => crate::Reason::BesideVectors,
        };
        dataset.left_out.push(LeftOut {
            column: leaf.name.clone(),
            reason,
        });
    }
    Ok(dataset)
}

pub(crate) struct Table {
    format: &'static str,
    batches: Batches,
    /// Each column to load, with its position in a batch and the number of values it has in a row.
    loaded: Vec<(Leaf, usize, usize)>,
    group: Option<usize>,
    pub width: usize,
    pub precision: Precision,
    pub names: Option<Vec<String>>,
    pub left_out: Vec<LeftOut>,
    /// What is left of the current batch, and the number of its first row.
    rest: RecordBatch,
    next_row: usize,
}

impl Table {
    pub fn open(file: &Columnar, options: &ReadOptions) -> Result<Self> {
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
            loaded.push((
                leaf.clone(),
                roots.len() - 1,
                if leaf.is_list {
                    file.vector_len(leaf)?
                } else {
                    1
                },
            ));
        }
        let width = loaded.iter().map(|&(.., len)| len).sum();
        Ok(Self {
            format: file.format,
            batches: guarded(file.format, || (file.batches)(&roots, batch_rows(width)))?,
            names: columns::spread_names(
                loaded
                    .iter()
                    .map(|(leaf, _, len)| (leaf.name.as_str(), *len)),
            ),
            loaded,
            group: plan.group,
            width,
            precision,
            left_out: plan.left_out,
            rest: RecordBatch::new_empty(file.schema.clone()),
            next_row: 0,
        })
    }

    /// Reads the next rows. A null becomes NaN.
    pub fn fill<T: Element>(&mut self, mut values: &mut [T]) -> Result<()> {
        guarded(self.format, || {
            while !values.is_empty() {
                let (first_row, batch) = (
                    self.next_row,
                    self.take((values.len() / self.width).min(batch_rows(self.width)))?,
                );
                let rows = values
                    .split_off_mut(..batch.num_rows() * self.width)
                    .unwrap_or_default();
                let mut offset = 0;
                for &(ref leaf, position, len) in &self.loaded {
                    let numbers = Numbers::of(&array_of(&batch, position, leaf));
                    for (row, slot) in rows.chunks_exact_mut(self.width).enumerate() {
                        let (slot, found) = (&mut slot[offset..offset + len], numbers.row(row));
                        if found.len() == len {
                            slot.iter_mut()
                                .zip(found)
                                .for_each(|(to, &from)| *to = T::from_f64(from));
                        } else if found.iter().all(|value| value.is_nan()) {
                            slot.fill(T::from_f64(f64::NAN));
                        } else {
                            bail!(
                                Malformed,
                                "row {} (counting from 0) of column {:?} has {} values where the first has {len}",
                                first_row + row,
                                leaf.name,
                                found.len()
                            );
                        }
                    }
                    offset += len;
                }
            }
            Ok(())
        })
    }

    pub fn skip(&mut self, mut rows: usize) -> Result<()> {
        while rows > 0 {
            rows -= guarded(self.format, || self.take(rows))?.num_rows();
        }
        Ok(())
    }

    /// At least one of the next rows, and at most `most`.
    fn take(&mut self, most: usize) -> Result<RecordBatch> {
        while self.rest.num_rows() == 0 {
            let next = self
                .batches
                .next()
                .ok_or_else(|| Error::damaged(self.format, "a column is too short"))?;
            self.rest = next.map_err(|error| Columnar::fault(self.format, error))?;
        }
        let len = most.min(self.rest.num_rows());
        let taken = self.rest.slice(0, len);
        self.rest = self.rest.slice(len, self.rest.num_rows() - len);
        self.next_row += len;
        Ok(taken)
    }
}

fn batch_rows(width: usize) -> usize {
    BATCH.div_ceil(width).max(256)
}
