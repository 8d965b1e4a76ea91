//! Delimited text, as people and programs save it.

mod body;
mod cell;
mod dialect;
mod foreign;
mod gaps;
mod grid;
mod heading;
mod rows;
mod short_decimal;
mod split;

use std::io::{BufRead, BufReader, Read};

use body::{MAX_LINE, Parser};
use dialect::Sample;
use encoding_rs_io::DecodeReaderBytesBuilder;
use heading::Heading;
use memchr::memchr_iter;
use ndarray::s;

use crate::dataset::GroupsBuilder;
use crate::error::{Result, bail};
use crate::matrix::shaped;
use crate::table::{self, Plan};
use crate::{Dataset, Decimal, ReadOptions};

/// The dialect is judged on this many bytes, or on more where they hold too few lines.
const SAMPLE_BYTES: usize = 1 << 16;
const SAMPLE_LINES: usize = 40;

pub(crate) fn read(reader: &mut dyn Read, options: &ReadOptions) -> Result<Dataset> {
    let mut reader = BufReader::new(
        DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(reader),
    );
    let mut text = read_start(&mut reader, options.skip_lines)?;
    let sample = Sample::new(&text, options);
    foreign::refuse(&sample, options)?;
    let decimal = options.decimal.map_or_else(|| sample.decimal(), Ok)?;
    let mut heading = Heading::find(&sample, decimal, options.header)?;
    if sample.width == 1 && decimal == Decimal::Comma && options.decimal.is_none() {
        heading.notes.push(
            "Read one column with decimal commas; --delimiter comma reads two columns.".to_owned(),
        );
    }
    let (delimiter, width) = (sample.delimiter, sample.width);
    let has_header = heading.names.is_some();
    let names = heading.names.unwrap_or_else(|| table::positions(width));
    let plan = Plan::new(&names, &heading.contents, options)?;

    let parser = Parser {
        delimiter,
        decimal,
        loaded: (0..width)
            .map(|column| plan.data.binary_search(&column).is_ok())
            .collect(),
        group: plan.group,
        header: &heading.line,
        starts_with_label: heading.starts_with_label,
    };
    let lines = line_breaks(&text[..heading.start]);
    text.drain(..heading.start);
    let mut groups = GroupsBuilder::default();
    let mut rows = parser.parse(text, &mut reader, lines, &mut groups)?;
    if rows.remove_closing_summaries() {
        groups.truncate(rows.count);
        heading
            .notes
            .push("Passed over the totals or means under the table.".to_owned());
    }

    let values = shaped(
        std::mem::take(&mut rows.values),
        rows.count,
        plan.data.len(),
    );
    let may_have_labels = options.header.is_none() && !has_header && rows.count > 0;
    let labels_distances = may_have_labels && table::has_zero_diagonal(values.slice(s![1.., ..]));
    let mut dataset = Dataset {
        names: Some(
            plan.data
                .iter()
                .map(|&column| names[column].clone())
                .collect(),
        ),
        left_out: plan.left_out,
        groups: plan.group.map(|_| groups.groups),
        notes: heading.notes,
        ..Dataset::new(values.into())
    };
    gaps::settle(&mut dataset, &plan.data, &rows, decimal, options)?;
    if labels_distances {
        dataset.remove_rows(&[0]);
        dataset.notes.push(
            "Read the first row as the labels of a distance matrix; --header no reads it as data."
                .to_owned(),
        );
    }
    Ok(dataset)
}

/// The start of the text. Skipped lines are left empty, so that line numbers stay true.
fn read_start(reader: &mut impl BufRead, skip_lines: usize) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    while text.len() < skip_lines && reader.skip_until(b'\n')? > 0 {
        text.push(b'\n');
    }
    let lines = |text: &[u8]| {
        text.split(|&byte| byte == b'\n' || byte == b'\r')
            .filter(|line| !line.is_empty() && split::comment(line).is_none())
            .count()
    };
    loop {
        let more = text.len().max(SAMPLE_BYTES);
        let is_all = fill(&mut text, reader, more)?;
        if text.contains(&0) {
            bail!(
                Unsupported,
                "this is neither text (UTF-8, or UTF-16 with a byte order mark) nor a .npy, .npz, Parquet, safetensors, MATLAB or IDX file"
            );
        }
        // Very wide rows say enough in fewer lines.
        let needed = if text.len() < MAX_LINE / 16 {
            SAMPLE_LINES
        } else {
            4
        };
        if is_all || lines(&text) > needed || (text.len() >= MAX_LINE && lines(&text) > 1) {
            return Ok(text);
        }
        if text.len() >= MAX_LINE {
            bail!(
                TooLarge,
                "no line of data ends within the first {MAX_LINE} bytes"
            );
        }
    }
}

/// Appends up to `len` bytes, and says whether that was all. The last line gets its line break.
fn fill(text: &mut Vec<u8>, reader: &mut dyn Read, len: usize) -> Result<bool> {
    let is_all = reader.take(len as u64).read_to_end(text)? < len;
    if is_all && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    Ok(is_all)
}

/// The start of `text` in quotes, for a message.
fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 40;
    // No character takes more than four bytes.
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * SHOWN + 4)]);
    let mut characters = start.chars();
    let shown: String = characters.by_ref().take(SHOWN).collect();
    format!("{:?}", shown + characters.next().map_or("", |_| "..."))
}

/// Counts line feeds, or carriage returns in text that has none.
fn line_breaks(text: &[u8]) -> usize {
    match memchr_iter(b'\n', text).count() {
        0 => memchr_iter(b'\r', text).count(),
        count => count,
    }
}

/// The line, from 1, that `offset` is in.
fn line_at(text: &[u8], offset: usize) -> usize {
    1 + line_breaks(&text[..offset])
}
