//! Parquet: a table of numeric columns, or one column that holds a vector in each row.

mod column;

use std::cell::Cell;
use std::fs::File;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use column::{Chunk, content, name, precision};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;

use crate::dataset::GroupsBuilder;
use crate::error::{Error, Result, bail, error};
use crate::matrix::{Element, Precision, each_type, flat_mut};
use crate::table::{self, Content, Plan};
use crate::{Dataset, Groups, LeftOut, Matrix, ReadOptions, Reason};

/// Values decoded at a time: a batch of rows stays in cache while its columns are filled in.
const BATCH: usize = 1 << 16;

/// The planned columns of a file, read from the first row to the last.
pub(crate) struct Table {
    file: SerializedFileReader<File>,
    /// Each column to load, with the number of values it has in a row.
    loaded: Vec<(usize, usize)>,
    group: Option<usize>,
    pub rows: usize,
    pub width: usize,
    pub precision: Precision,
    pub names: Option<Vec<String>>,
    pub left_out: Vec<LeftOut>,
    /// The readers of the current row group, the rows left in it, and the next group and row.
    chunks: Vec<Chunk>,
    remaining: usize,
    next_group: usize,
    next_row: usize,
}

pub(crate) fn read(file: File, options: &ReadOptions) -> Result<Dataset> {
    let mut table = Table::open(file, options)?;
    let mut matrix = Matrix::zeros(table.precision, table.rows, table.width)?;
    each_type!(&mut matrix, array => table.fill(flat_mut(array)))?;
    let groups = table
        .group
        .map(|column| guarded(|| table.groups(column)))
        .transpose()?;
    Ok(Dataset {
        names: table.names,
        left_out: table.left_out,
        groups,
        ..Dataset::new(matrix)
    })
}

impl Table {
    pub fn open(file: File, options: &ReadOptions) -> Result<Self> {
        let size = file.metadata()?.len();
        guarded(|| {
            let file = SerializedFileReader::new(file)?;
            let rows = checked_rows(&file, size)?;
            let columns = file.metadata().file_metadata().schema_descr().columns();
            let names: Vec<String> = columns.iter().map(|column| name(column)).collect();
            let contents: Vec<Content> = columns.iter().map(|column| content(column)).collect();
            let plan = Plan::new(&names, &contents, options)?;
            let mut loaded = Vec::new();
            for &column in &plan.data {
                loaded.push(match contents[column] {
                    Content::Vector => (column, vector_len(&file, column, &names[column])?),
                    Content::Number | Content::Other(Reason::Label) => (column, 1),
                    Content::Other(reason) => bail!(
                        BadOption,
                        "column {:?} does not hold numbers ({reason})",
                        names[column]
                    ),
                });
            }
            Ok(Self {
                precision: plan
                    .data
                    .iter()
                    .map(|&column| precision(&columns[column]))
                    .fold(Precision::F32, Ord::max),
                names: table::spread_names(
                    loaded
                        .iter()
                        .map(|&(column, len)| (names[column].as_str(), len)),
                ),
                width: loaded.iter().map(|&(_, len)| len).sum(),
                file,
                loaded,
                group: plan.group,
                rows,
                left_out: plan.left_out,
                chunks: Vec::new(),
                remaining: 0,
                next_group: 0,
                next_row: 0,
            })
        })
    }

    /// Reads the next rows. A null becomes NaN.
    pub fn fill<T: Element>(&mut self, mut values: &mut [T]) -> Result<()> {
        guarded(|| {
            while !values.is_empty() {
                let rows = self
                    .available()?
                    .min(values.len() / self.width)
                    .min(BATCH.div_ceil(self.width).max(64));
                let batch = values
                    .split_off_mut(..rows * self.width)
                    .unwrap_or_default();
                let mut offset = 0;
                for (chunk, &(_, len)) in self.chunks.iter_mut().zip(&self.loaded) {
                    let slots = batch
                        .chunks_exact_mut(self.width)
                        .map(|row| &mut row[offset..offset + len]);
                    chunk.read(slots, self.next_row)?;
                    offset += len;
                }
                self.remaining -= rows;
                self.next_row += rows;
            }
            Ok(())
        })
    }

    pub fn skip(&mut self, mut rows: usize) -> Result<()> {
        guarded(|| {
            while rows > 0 {
                let step = self.available()?.min(rows);
                if step < self.remaining {
                    self.chunks
                        .iter_mut()
                        .try_for_each(|chunk| chunk.skip(step))?;
                }
                self.remaining -= step;
                self.next_row += step;
                rows -= step;
            }
            Ok(())
        })
    }

    /// The rows left in the current row group, after moving on from an exhausted one.
    fn available(&mut self) -> Result<usize> {
        while self.remaining == 0 {
            let group = self.file.get_row_group(self.next_group)?;
            self.chunks = self
                .loaded
                .iter()
                .map(|&(column, _)| Chunk::new(&*group, column))
                .collect::<Result<_>>()?;
            self.remaining = group.metadata().num_rows() as usize;
            self.next_group += 1;
        }
        Ok(self.remaining)
    }

    fn groups(&self, column: usize) -> Result<Groups> {
        let schema = self.file.metadata().file_metadata().schema_descr();
        let projection = Type::group_type_builder(schema.name())
            .with_fields(vec![schema.get_column_root_ptr(column)])
            .build()?;
        let mut builder = GroupsBuilder::default();
        for row in self.file.get_row_iter(Some(projection))? {
            for (_, field) in row?.get_column_iter() {
                match field {
                    Field::Str(label) => builder.push(label.as_bytes()),
                    Field::Null => builder.push(b""),
                    other => builder.push(other.to_string().as_bytes()),
                }
            }
        }
        if builder.groups.of_row.len() == self.rows {
            Ok(builder.groups)
        } else {
            Err(damaged("a column is too short"))
        }
    }
}

/// The number of rows, once the footer is seen to agree with itself and with the file's size.
fn checked_rows(file: &SerializedFileReader<File>, size: u64) -> Result<usize> {
    let groups = file.metadata().row_groups();
    let is_within =
        |start: i64, len: i64| start >= 0 && len >= 0 && start as u64 + len as u64 <= size;
    for chunk in groups.iter().flat_map(|group| group.columns()) {
        if !is_within(
            chunk
                .dictionary_page_offset()
                .unwrap_or(chunk.data_page_offset()),
            chunk.compressed_size(),
        ) {
            return Err(damaged("a column lies outside the file"));
        }
    }
    let rows = groups.iter().try_fold(0usize, |rows, group| {
        rows.checked_add(group.num_rows().try_into().ok()?)
    });
    match rows.filter(|&rows| rows as i64 == file.metadata().file_metadata().num_rows()) {
        Some(0) => bail!(Malformed, "the file holds no rows of data"),
        Some(rows) => Ok(rows),
        None => Err(damaged("its row counts disagree")),
    }
}

/// The length of the first vector in `column` that is not null or empty.
fn vector_len(file: &SerializedFileReader<File>, column: usize, name: &str) -> Result<usize> {
    for index in 0..file.num_row_groups() {
        if let Some(len) = Chunk::new(&*file.get_row_group(index)?, column)?.next_len()? {
            return Ok(len);
        }
    }
    bail!(Unsupported, "column {name:?} holds no numbers")
}

/// The `parquet` crate asserts on some damaged pages. Nothing it touched is used after an error.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static QUIET: Once = Once::new();
    // The hook would report a crash that does not happen. All other panics still reach it.
    QUIET.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                hook(info)
            }
        }));
    });
    IS_GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(false);
    outcome.unwrap_or_else(|_| Err(damaged("a page cannot be decoded")))
}

fn damaged(how: impl std::fmt::Display) -> Error {
    error!(Malformed, "the Parquet file is truncated or damaged: {how}")
}

impl From<ParquetError> for Error {
    fn from(error: ParquetError) -> Self {
        match error.to_string() {
            text if text.contains("Disabled feature") => {
                error!(
                    Unsupported,
                    "this compression is not supported; save the file with snappy, zstd, gzip or lz4"
                )
            }
            text => damaged(text),
        }
    }
}
