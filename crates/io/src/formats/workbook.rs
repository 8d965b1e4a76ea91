//! Excel and OpenDocument workbooks. A sheet is read as the text that it would be saved as, so that
//! titles, headers, units and totals are treated as in any other table, and a line is a sheet's row.

use std::fmt::Write;
use std::fs::File;
use std::io::{Cursor, Read, Seek};

use calamine::{Data, Range, Reader, SheetType, SheetVisible, open_workbook_auto_from_rs};

use crate::array::{Entry, choose};
use crate::error::{Error, Result};
use crate::guard::guarded;
use crate::text::cell::is_number;
use crate::{Dataset, Delimiter, ReadOptions, table, text};

const FORMAT: &str = "workbook";

pub(super) fn entries(file: File) -> Result<Vec<Entry>> {
    Ok(guarded(FORMAT, || sheets(file))?.0)
}

/// Reads the sheet that the options name, or the only visible one with numbers.
pub(super) fn read(file: File, options: &ReadOptions) -> Result<Dataset> {
    let (entries, mut ranges) = guarded(FORMAT, || sheets(file))?;
    let index = choose(&entries, options.array.as_deref())?;
    let has_others = ranges.iter().filter(|range| !range.is_empty()).count() > 1;
    let sheet = ranges.swap_remove(index);
    let tabbed = ReadOptions {
        delimiter: Some(Delimiter::Byte(b'\t')),
        ..options.clone()
    };
    let mut dataset = table::oriented(&tabbed, |options| {
        text::read(&mut as_text(sheet).as_bytes(), options)
    })?;
    if has_others && options.array.is_none() {
        let name = &entries[index].name;
        dataset
            .notes
            .push(format!("Read the sheet {name:?}; `array` reads another."));
    }
    Ok(dataset)
}

fn sheets(mut file: File) -> Result<(Vec<Entry>, Vec<Range<Data>>)> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    let damaged = |error| {
        Error::damaged(
            FORMAT,
            format_args!("{error}; if it has a password, save it without"),
        )
    };
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(damaged)?;
    let sheets: Vec<_> = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect();
    let (mut entries, mut ranges) = (Vec::new(), Vec::new());
    for sheet in &sheets {
        let range =
            workbook
                .worksheet_range(&sheet.name)
                .map_err(|error| match error.to_string() {
                    text if text.to_lowercase().contains("limit") => Error::new(
                        crate::ErrorKind::TooLarge,
                        format_args!("sheet {:?} is too large: {text}", sheet.name),
                    ),
                    _ => damaged(error),
                })?;
        let holds_number = |cell: &Data| {
            matches!(cell, Data::Int(_) | Data::Float(_))
                || matches!(cell, Data::String(text) if is_number(text.trim().as_bytes()))
        };
        let is_table = range
            .rows()
            .filter(|row| row.iter().any(holds_number))
            .nth(2)
            .is_some();
        let is_passed_over =
            sheets.len() > 1 && !(is_table && sheet.visible == SheetVisible::Visible);
        entries.push(Entry::new(
            sheet.name.clone(),
            vec![range.height(), range.width()],
            is_passed_over,
        ));
        ranges.push(range);
    }
    Ok((entries, ranges))
}

fn as_text(sheet: Range<Data>) -> String {
    let mut text = "\n".repeat(sheet.start().unwrap_or_default().0 as usize);
    for row in sheet.rows() {
        for (column, cell) in row.iter().enumerate() {
            text.push_str(if column == 0 { "" } else { "\t" });
            let written = match cell {
                Data::DateTime(time) => {
                    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                    write!(
                        text,
                        "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"
                    )
                }
                Data::DurationIso(time) => write!(text, "0:00 {time}"),
                Data::String(words) if words.contains('"') => write!(
                    text,
                    "\"{}\"",
                    words.replace(char::is_control, " ").replace('"', "\"\"")
                ),
                Data::String(words) => text.write_str(&words.replace(char::is_control, " ")),
                other => write!(text, "{other}"),
            };
            written.expect("a string takes any text");
        }
        text.push('\n');
    }
    text
}
