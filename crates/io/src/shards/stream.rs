//! One shard, read from its first row towards its last.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::Path;

use crate::array::{Layout, check_size};
use crate::error::{Result, bail};
use crate::formats::npy::Header;
#[cfg(feature = "parquet")]
use crate::formats::{arrow::Table, parquet};
use crate::matrix::{Element, Precision};
use crate::source::{Format, Source};
use crate::table::Plan;
use crate::{LeftOut, ReadOptions, memory};

/// What a shard's header says.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Outline {
    pub rows: usize,
    pub width: usize,
    pub precision: Precision,
    pub names: Option<Vec<String>>,
    pub image_shape: Option<Vec<usize>>,
    pub left_out: Vec<LeftOut>,
    /// The columns that the options chose, where the stream itself gives all of them.
    pub chosen: Option<Vec<usize>>,
}

pub(super) enum Stream {
    Npy(NpyRows),
    #[cfg(feature = "parquet")]
    Parquet(Box<Table>),
}

pub(super) struct NpyRows {
    file: File,
    layout: Layout,
    start: u64,
    width: usize,
    next_row: usize,
}

impl Stream {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<(Self, Outline)> {
        if path.is_dir() {
            bail!(Unsupported, "images cannot be streamed");
        }
        let source = Source::open(path)?;
        match (source.format()?, source.size) {
            (Format::Npy, Some(size)) => NpyRows::open(source.into_file()?, size, options),
            #[cfg(feature = "parquet")]
            (Format::Parquet, Some(_)) => {
                let file = parquet::open(source.into_file()?)?;
                let table = Table::open(&file, options)?;
                let outline = Outline {
                    rows: file.rows,
                    width: table.width,
                    precision: table.precision,
                    names: table.names.clone(),
                    image_shape: None,
                    left_out: table.left_out.clone(),
                    chosen: None,
                };
                Ok((Self::Parquet(Box::new(table)), outline))
            }
            _ => bail!(
                Unsupported,
                "only .npy and Parquet files can be streamed, and not through gzip or a pipe"
            ),
        }
    }

    /// Reads as many rows as `values` has room for.
    pub fn fill<T: Element>(&mut self, values: &mut [T]) -> Result<()> {
        match self {
            Self::Npy(rows) => rows.fill(values),
            #[cfg(feature = "parquet")]
            Self::Parquet(table) => table.fill(values),
        }
    }

    pub fn skip(&mut self, count: usize) -> Result<()> {
        match self {
            Self::Npy(rows) => rows.next_row += count,
            #[cfg(feature = "parquet")]
            Self::Parquet(table) => table.skip(count)?,
        }
        Ok(())
    }
}

impl NpyRows {
    fn open(mut file: File, size: u64, options: &ReadOptions) -> Result<(Stream, Outline)> {
        let header = Header::read(&mut file)?;
        let layout = header.layout()?;
        let available = size.saturating_sub(header.len);
        if check_size(&layout.shape, layout.scalar.size(), Some(available))? < available {
            return Err(crate::array::trailing_data());
        }
        let point = &layout.shape[1..];
        if layout.column_major && point.len() > 1 {
            bail!(
                Unsupported,
                "images in Fortran order cannot be streamed; save them with numpy.ascontiguousarray"
            );
        }
        let width = point.iter().product();
        memory::value_count(1, width)?;
        let outline = Outline {
            rows: layout.shape[0],
            width,
            precision: layout.scalar.precision(),
            names: None,
            image_shape: (point.len() > 1).then(|| point.to_vec()),
            left_out: Vec::new(),
            chosen: (!options.columns.is_empty())
                .then(|| Plan::for_array(None, width, options))
                .transpose()?
                .map(|plan| plan.data),
        };
        Ok((
            Stream::Npy(Self {
                file,
                layout,
                start: header.len,
                width,
                next_row: 0,
            }),
            outline,
        ))
    }

    fn fill<T: Element>(&mut self, values: &mut [T]) -> Result<()> {
        let rows = values.len() / self.width;
        if self.layout.column_major {
            let mut run = vec![T::zeroed(); rows];
            for column in 0..self.width {
                self.read_at(column * self.layout.shape[0] + self.next_row, &mut run)?;
                values[column..]
                    .iter_mut()
                    .step_by(self.width)
                    .zip(&run)
                    .for_each(|(to, &from)| *to = from);
            }
        } else {
            self.read_at(self.next_row * self.width, values)?;
        }
        self.next_row += rows;
        Ok(())
    }

    fn read_at<T: Element>(&mut self, index: usize, values: &mut [T]) -> Result<()> {
        self.file.seek(SeekFrom::Start(
            self.start + (index * self.layout.scalar.size()) as u64,
        ))?;
        self.layout.scalar.read(&mut self.file, values)
    }
}
