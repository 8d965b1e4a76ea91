//! Group labels from a file of their own.

use std::io::Read;
use std::path::Path;

use npyz::DType;

use crate::array::check_size;
use crate::error::{Result, bail};
use crate::inputs::Input;
use crate::source::{Format, Source, decode};
use crate::text::records::{Row, rows};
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
        Format::Parquet => formats::parquet::open(source.into_file()?)?.groups(column)?,
        _ => of_numbers(path, column)?,
    };
    let found = groups.of_row.len();
    if found != expected {
        bail!(
            Mismatch,
            "the file holds {found} labels, but the data has {expected} rows"
        );
    }
    groups.remove_rows(&dataset.dropped_rows);
    Ok(groups)
}

/// The number of rows tells whether the first is a header.
fn of_text(reader: &mut dyn Read, column: Option<&str>, expected: usize) -> Result<Groups> {
    let mut text = Vec::new();
    memory::read_to_end(&mut decode(reader)?.1, &mut text, 32)?;
    text.push(b'\n');
    let split = |byte: u8| Vec::from_iter(rows(&text, Delimiter::Byte(byte)));
    let is_table = |all: &Vec<Row>| {
        all.iter()
            .all(|it| it.len() > 1 && it.len() == all[0].len())
    };
    let table = b"\t;,".iter().copied().map(split).find(is_table);
    let mut all = table.unwrap_or_else(|| split(b'\t'));
    let names = match all.len() == expected + 1 {
        true => all.remove(0).names(),
        false => columns::positions(all.first().map_or(1, Row::len)),
    };
    let column = table::label_column(&names, column)?;
    Ok(Groups::of(all.iter().map(|row| row.field(column))))
}

fn of_npy(source: &mut Source) -> Result<Groups> {
    let header = formats::npy::Header::read(&mut source.reader)?;
    let (DType::Plain(_), Some(size)) = (&header.dtype, header.dtype.num_bytes()) else {
        bail!(
            Unsupported,
            "the array holds records or Python objects; name a field with `group_by`, or save the labels with .astype(str)"
        );
    };
    let available = source.size.map(|size| size.saturating_sub(header.len));
    let mut bytes = memory::zeros(check_size(&header.shape, size, available)? as usize)?;
    source.reader.read_exact(&mut bytes)?;
    let (_, stored) = formats::npy::describe(&header.dtype);
    Ok(Groups::of(
        bytes.chunks(size).map(|label| stored.label(label)),
    ))
}

/// Any other format, in which the labels are numbers.
fn of_numbers(path: &Path, column: Option<&str>) -> Result<Groups> {
    let chosen = ReadOptions {
        columns: Vec::from_iter(column.map(str::to_owned)),
        group_by: column.map(str::to_owned),
        ..ReadOptions::default()
    };
    let file = formats::read(&Input::of(path), &chosen)?;
    if let Some(groups) = file.groups {
        return Ok(groups);
    }
    let names = Vec::from_iter((0..file.matrix.columns()).map(|at| file.label(at)));
    let labels = file.matrix.column(table::label_column(&names, None)?);
    Ok(Groups::of(labels.map(|label| label.to_string())))
}
