//! From paths to a data set: read each, join them, then apply the table rules once.

use std::path::Path;

use crate::error::{Result, bail, error};
use crate::formats::{idx, mat, npy, npz, safetensors};
use crate::join::{Columns, check_same_columns, join};
use crate::source::{Format, Source};
use crate::{Dataset, PointsIn, ReadOptions, array, incomplete, table, text};

/// Reads a file, a folder of images, or standard input if `path` is `-`.
///
/// The format is told from the content, and gzip is undone on the way.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Dataset> {
    read_all(&[path], options)
}

/// Reads several paths, which must have the same columns, as one data set.
pub fn read_all(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Dataset> {
    let mut parts: Vec<Dataset> = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let part = read_part(path, options).map_err(|error| error.at(path))?;
        if let Some(first) = parts.first() {
            check_same_columns(Columns::of(first), paths[0].as_ref(), Columns::of(&part))
                .map_err(|error| error.at(path))?;
        }
        parts.push(part);
    }
    let mut dataset = join(parts)?;
    if let (1, values @ 2..) = (dataset.matrix.rows(), dataset.matrix.columns()) {
        let advice = "--points-in columns reads each value as a row";
        if options.is_series {
            let error = error!(
                BadOption,
                "a series needs many rows, but this is one row of {values} values; {advice}"
            );
            return Err(error.at(paths[0].as_ref()));
        }
        dataset
            .notes
            .push(format!("Read one row as a single point; {advice}."));
    }
    Ok(dataset.with_table_rules(options))
}

fn read_part(path: &Path, options: &ReadOptions) -> Result<Dataset> {
    let mut dataset = if path.is_dir() {
        read_folder(path, options)?
    } else {
        read_file(path, options)?
    };
    if dataset.matrix.rows() == 0 {
        bail!(Malformed, "the file holds no rows of data");
    }
    incomplete::settle(&mut dataset, options)?;
    Ok(dataset)
}

#[cfg(feature = "images")]
fn read_folder(path: &Path, options: &ReadOptions) -> Result<Dataset> {
    table::select(crate::formats::images::read(path)?, options)
}

#[cfg(not(feature = "images"))]
fn read_folder(_: &Path, _: &ReadOptions) -> Result<Dataset> {
    bail!(
        Unsupported,
        "this is a folder, and this build lacks the `images` feature"
    )
}

fn read_file(path: &Path, options: &ReadOptions) -> Result<Dataset> {
    let mut source = Source::open(path)?;
    let format = source.format()?;
    if options.array.is_some() && !matches!(format, Format::Npz | Format::Safetensors | Format::Mat)
    {
        bail!(
            BadOption,
            "--array is for .npz, safetensors and MATLAB files; choose the columns of a table with --columns"
        );
    }
    match format {
        Format::Npz => npz::read(source.into_file()?, options),
        Format::Safetensors => safetensors::read(source.into_file()?, options),
        Format::Mat => mat::read(source.into_file()?, options),
        Format::Idx => idx::read(&mut source.reader, source.size, options),
        #[cfg(feature = "parquet")]
        Format::Parquet => read_table(options, |options| {
            crate::formats::parquet::read(source.into_file()?, options)
        }),
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => bail!(
            Unsupported,
            "this is Parquet, and this build lacks the `parquet` feature"
        ),
        Format::Npy => npy::read(&mut source.reader, source.size, options),
        Format::Text => read_table(options, |options| text::read(&mut source.reader, options)),
    }
}

/// A table whose points are in columns is read whole and turned; then the options apply.
pub(crate) fn read_table(
    options: &ReadOptions,
    read: impl FnOnce(&ReadOptions) -> Result<Dataset>,
) -> Result<Dataset> {
    if options.points_in != Some(PointsIn::Columns) {
        return read(options);
    }
    let whole = ReadOptions {
        columns: Vec::new(),
        group_by: None,
        keep_constant: true,
        is_series: false,
        ..options.clone()
    };
    let mut table = read(&whole)?;
    table.leave_out(&table::judge(&table.matrix, table.names.as_deref(), &whole));
    if table.matrix.rows() > 0 {
        let shape = [table.matrix.rows(), table.matrix.columns()];
        table.matrix = array::permute(table.matrix, &shape, &[1, 0])?;
    }
    table.names = None;
    table::select(table, options)
}
