//! Group labels from a file of their own.

use std::io::Read;
use std::path::Path;

use npyz::DType;

use crate::array::check_size;
use crate::error::{Result, bail};
use crate::groups::GroupsBuilder;
use crate::inputs::Input;
use crate::source::{Format, Source};
use crate::text::records::{Row, rows};
use crate::text::start::{decode, fill};
use crate::{Dataset, Delimiter, Groups, ReadOptions, columns, formats, memory, table};

/// The groups of the rows of `dataset`, from a file with a label for each row of its input.
pub(crate) fn read(path: &Path, dataset: &Dataset, options: &ReadOptions) -> Result<Groups> {
    let expected = dataset.matrix.rows() + dataset.dropped_rows.len();
    let column = options.group_by.as_deref();
    let mut source = Source::open(path)?;
    let mut groups = match source.format()? {
        Format::Text => of_text(&mut source.reader, column, expected)?,
        Format::Npy if column.is_none() => of_npy(&mut source)?,
        #[cfg(feature = "parquet")]
        Format::Parquet => {
            formats::arrow::labels(&formats::parquet::open(source.into_file()?)?, column)?
        }
        _ => of_numbers(path, column)?,
    };
    if groups.of_row.len() != expected {
        bail!(
            Mismatch,
            "the file holds {} labels, but the data has {expected} rows",
            groups.of_row.len()
        );
    }
    groups.remove_rows(&dataset.dropped_rows);
    Ok(groups)
}

/// The number of rows tells whether the first is a header.
fn of_text(reader: &mut dyn Read, column: Option<&str>, expected: usize) -> Result<Groups> {
    let (mut text, (_, mut reader)) = (Vec::new(), decode(reader)?);
    while !fill(&mut text, &mut reader, 1 << 24)? {
        memory::check_fits::<[u8; 32]>(text.len())?;
    }
    let split = |byte: u8| rows(&text, Delimiter::Byte(byte)).collect::<Vec<Row>>();
    let is_table = |rows: &Vec<Row>| {
        rows.iter()
            .all(|row| row.fields.len() > 1 && row.fields.len() == rows[0].fields.len())
    };
    let all = b"\t;,"
        .iter()
        .copied()
        .map(split)
        .find(is_table)
        .unwrap_or_else(|| split(b'\t'));
    let Some(top) = all.first() else {
        return Ok(Groups::default());
    };
    let has_header = all.len() == expected + 1;
    let names: Vec<String> = match has_header {
        true => top
            .fields
            .iter()
            .map(|name| String::from_utf8_lossy(name).into_owned())
            .collect(),
        false => columns::positions(top.fields.len()),
    };
    let column = table::label_column(&names, column)?;
    Ok(GroupsBuilder::of(
        all[usize::from(has_header)..]
            .iter()
            .map(|row| &row.fields[column]),
    ))
}

fn of_npy(source: &mut Source) -> Result<Groups> {
    let header = formats::npy::Header::read(&mut source.reader)?;
    let (DType::Plain(_), Some(size)) = (&header.dtype, header.dtype.num_bytes()) else {
        bail!(
            Unsupported,
            "the array holds records or Python objects; name a field with --group-by, or save the labels with .astype(str)"
        );
    };
    let available = source.size.map(|size| size.saturating_sub(header.len));
    let mut bytes = memory::zeros(check_size(&header.shape, size, available)? as usize)?;
    source.reader.read_exact(&mut bytes)?;
    let (_, stored) = formats::npy::describe(&header.dtype);
    Ok(GroupsBuilder::of(
        bytes.chunks(size).map(|label| stored.label(label)),
    ))
}

/// Any other format, in which the labels are numbers.
fn of_numbers(path: &Path, column: Option<&str>) -> Result<Groups> {
    let input = Input {
        path: path.to_owned(),
        images: Vec::new(),
        partitions: Vec::new(),
    };
    let chosen = ReadOptions {
        columns: Vec::from_iter(column.map(str::to_owned)),
        group_by: column.map(str::to_owned),
        ..ReadOptions::default()
    };
    let Dataset {
        matrix,
        groups,
        names,
        ..
    } = formats::read(&input, &chosen)?;
    if let Some(groups) = groups {
        return Ok(groups);
    }
    table::label_column(
        &names.unwrap_or_else(|| columns::positions(matrix.columns())),
        None,
    )?;
    Ok(GroupsBuilder::of(
        (0..matrix.rows()).map(|row| matrix.get(row, 0).to_string()),
    ))
}
