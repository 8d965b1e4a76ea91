//! Matrix Market: a banner, comments, the sizes, and then the entries.

use std::io::{BufRead, Read};
use std::path::Path;

use sprs::io::read_matrix_market_from_bufread;
use sprs::num_kinds::Pattern;

use super::sparse::{Entries, Values};
use crate::error::{Error, Result, bail};
use crate::guard::guarded;
use crate::text::records::MAX_LINE;
use crate::{Dataset, Decimal, Delimiter, PointsIn, ReadOptions, memory, table, text};

const FORMAT: &str = "Matrix Market";

/// The library is given this many entries at a time. It holds them at twice their final size.
const BATCH: usize = 1 << 20;

pub(super) fn read(
    reader: &mut dyn BufRead,
    path: &Path,
    options: &ReadOptions,
) -> Result<Dataset> {
    // The sizes are checked here, as the library reserves whatever they claim.
    let (banner, mut is_from_10x) = (next_line(reader)?, has_barcodes(path));
    let sizes: Vec<usize> = loop {
        match next_line(reader)?.trim() {
            line if line.is_empty() || line.starts_with('%') => {
                is_from_10x |= line.starts_with("%metadata_json")
            }
            line => {
                break line
                    .split_whitespace()
                    .map_while(|size| size.parse().ok())
                    .collect();
            }
        }
    };
    let is_turned = is_from_10x && options.points_in.is_none();
    let mut options = options.clone();
    if is_turned {
        options.points_in = Some(PointsIn::Columns);
    }
    let mut dataset = match (
        &banner.split_whitespace().collect::<Vec<_>>()[..],
        &sizes[..],
    ) {
        ([.., "complex", _], _) => bail!(
            Unsupported,
            "the matrix holds complex numbers; save the real and imaginary parts as columns"
        ),
        ([.., "coordinate", field, symmetry], &[rows, columns, count]) => {
            let (entries, values) = guarded(FORMAT, || {
                entries(
                    reader,
                    *field == "pattern",
                    symmetry,
                    [rows, columns],
                    count,
                )
            })?;
            entries.into_dataset([rows, columns], values, &options)?
        }
        ([.., "array", _, "general"], &[rows, columns]) => {
            dense(reader, [rows, columns], &options)?
        }
        ([.., "array", _, _], [_, _]) => bail!(
            Unsupported,
            "only a triangle of this dense matrix is stored; write it with symmetry=\"general\""
        ),
        _ => {
            return Err(Error::damaged(
                FORMAT,
                "its banner and its line of sizes do not agree",
            ));
        }
    };
    if is_turned {
        let cells = dataset.matrix.rows();
        dataset.notes.push(format!("Read the {cells} columns as the points, as 10x Genomics stores a cell in each; `points_in = rows` reads the rows."));
    }
    table::select(dataset, &options)
}

fn next_line(reader: &mut dyn BufRead) -> Result<String> {
    let mut line = Vec::new();
    if reader.take(MAX_LINE as u64).read_until(b'\n', &mut line)? == 0 {
        return Err(Error::damaged(FORMAT, "it ends within its header"));
    }
    Ok(String::from_utf8_lossy(&line).to_lowercase())
}

/// Whether `PREFIXbarcodes.tsv` stands beside `PREFIXmatrix.mtx`.
fn has_barcodes(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split_once("matrix.mtx").is_some_and(|(prefix, _)| {
        ["", ".gz"].iter().any(|end| {
            path.with_file_name(format!("{prefix}barcodes.tsv{end}"))
                .exists()
        })
    })
}

fn entries(
    reader: &mut dyn BufRead,
    is_pattern: bool,
    symmetry: &str,
    [rows, columns]: [usize; 2],
    count: usize,
) -> Result<(Entries, Values)> {
    let mut values = Values::with_capacity(count)?;
    let mut places = [Vec::new(), Vec::new()];
    for first in (0..count).step_by(BATCH) {
        let (field, len) = (
            if is_pattern { "pattern" } else { "real" },
            BATCH.min(count - first),
        );
        let header = format!(
            "%%MatrixMarket matrix coordinate {field} {symmetry}\n{rows} {columns} {len}\n"
        );
        let mut batch = header.as_bytes().chain(&mut *reader);
        let damaged = |_| {
            Error::damaged(
                FORMAT,
                format_args!(
                    "one of the entries {} to {} of {count} is missing or is not a row, a column and a number",
                    first + 1,
                    first + len
                ),
            )
        };
        let mut keep = |found: [&[u32]; 2], numbers: &[f64]| {
            for (all, found) in places.iter_mut().zip(found) {
                memory::reserve(all, found.len())?;
                all.extend(found);
            }
            values.extend(numbers)
        };
        if is_pattern {
            let found =
                read_matrix_market_from_bufread::<Pattern, u32, _>(&mut batch).map_err(damaged)?;
            keep(
                [found.row_inds(), found.col_inds()],
                &vec![1.0; found.nnz()],
            )?;
        } else {
            let found =
                read_matrix_market_from_bufread::<f64, u32, _>(&mut batch).map_err(damaged)?;
            keep([found.row_inds(), found.col_inds()], found.data())?;
        }
    }
    while let Ok(line) = next_line(reader) {
        if !line.trim().is_empty() {
            return Err(crate::array::trailing_data());
        }
    }
    let [rows, columns] = places;
    Ok((Entries::Listed { rows, columns }, values))
}

/// A dense matrix is one number to a line, column after column.
fn dense(
    reader: &mut dyn BufRead,
    [rows, columns]: [usize; 2],
    options: &ReadOptions,
) -> Result<Dataset> {
    let plain = ReadOptions {
        header: Some(false),
        delimiter: Some(Delimiter::Spaces),
        decimal: Some(Decimal::Point),
        // The cell at fault is named later, by its row and column.
        drop_incomplete: true,
        ..ReadOptions::default()
    };
    let values = text::read(reader, &plain)?.matrix;
    if (values.rows(), values.columns()) != (memory::value_count(rows, columns)?, 1) {
        return Err(Error::damaged(
            FORMAT,
            format_args!(
                "it should hold {rows} x {columns} values, and has {} lines of them",
                values.rows()
            ),
        ));
    }
    let axes = if options.points_in == Some(PointsIn::Columns) {
        [0, 1]
    } else {
        [1, 0]
    };
    Ok(Dataset::new(values.permute(&[columns, rows], &axes)?))
}
