//! One shard, read from its first row towards its last.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use crate::array::{Layout, check_size, trailing_data};
use crate::error::{Result, bail};
use crate::formats::npy::Header;
use crate::matrix::{Element, each_type, flat_mut};
use crate::source::{Format, Source};
use crate::table::{self, Plan};
use crate::{Dataset, Matrix, ReadOptions};

pub(super) type Rows = Range<usize>;

/// Puts the given rows into a block. They must lie beyond all that were asked for before.
pub(super) type Stream = Box<dyn FnMut(Rows, &mut Matrix) -> Result<()>>;

/// The stream, its number of rows, and its data set without them.
pub(super) fn open(path: &Path, options: &ReadOptions) -> Result<(Stream, usize, Dataset)> {
    if path.is_dir() {
        bail!(Unsupported, "images cannot be streamed");
    }
    let source = Source::open(path)?;
    match (source.format()?, source.size) {
        (Format::Npy, Some(size)) => open_npy(source.into_file()?, size, options),
        #[cfg(feature = "parquet")]
        (Format::Parquet, Some(_)) => {
            let file = crate::formats::parquet::open(source.into_file()?)?;
            let (mut table, outline) = crate::formats::arrow::Table::open(&file, options)?;
            let stream = move |rows, block: &mut Matrix| table.read(rows, block);
            Ok((Box::new(stream), file.rows, outline))
        }
        _ => bail!(
            Unsupported,
            "only .npy and Parquet files can be streamed, and not through gzip or a pipe"
        ),
    }
}

fn open_npy(mut file: File, size: u64, options: &ReadOptions) -> Result<(Stream, usize, Dataset)> {
    let header = Header::read(&mut file)?;
    let (layout, available) = (header.layout()?, size.saturating_sub(header.len));
    if check_size(&layout.shape, layout.scalar.size, Some(available))? < available {
        return Err(trailing_data());
    }
    if layout.column_major && layout.shape.len() > 2 {
        bail!(
            Unsupported,
            "images in Fortran order cannot be streamed; save them with numpy.ascontiguousarray"
        );
    }
    let (rows, width) = (layout.shape[0], layout.shape[1..].iter().product());
    let mut outline = Dataset::new(Matrix::zeros(layout.scalar.precision(), 0, width)?);
    outline.image_shape = (layout.shape.len() > 2).then(|| layout.shape[1..].to_vec());
    let chosen = match options.columns[..] {
        [] => Vec::from_iter(0..width),
        _ => Plan::for_array(None, width, options)?.data,
    };
    let stream = move |rows: Rows, block: &mut Matrix| {
        block.resize(rows.len(), width)?;
        each_type!(&mut *block, array => fill(&mut file, header.len, &layout, &rows, flat_mut(array)))?;
        block.retain_columns(&chosen);
        Ok(())
    };
    Ok((Box::new(stream), rows, table::select(outline, options)?))
}

/// Reads some rows of the array whose values begin at the byte `start`.
fn fill<T: Element>(
    file: &mut File,
    start: u64,
    layout: &Layout,
    rows: &Rows,
    values: &mut [T],
) -> Result<()> {
    let mut read_at = |index: usize, values: &mut [T]| {
        file.seek(SeekFrom::Start(start + (index * layout.scalar.size) as u64))?;
        layout.scalar.read(file, values)
    };
    let width = values.len() / rows.len();
    if !layout.column_major {
        return read_at(rows.start * width, values);
    }
    let mut run = vec![T::zeroed(); rows.len()];
    for column in 0..width {
        read_at(column * layout.shape[0] + rows.start, &mut run)?;
        let cells = values[column..].iter_mut().step_by(width);
        cells.zip(&run).for_each(|(to, &from)| *to = from);
    }
    Ok(())
}
