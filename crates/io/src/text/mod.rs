//! Delimited text, as people and programs save it.

mod body;
pub(crate) mod cell;
mod chunks;
mod dialect;
mod foreign;
mod grid;
mod heading;
pub(crate) mod records;

use std::io::{BufRead, Read};

use body::{Body, Form};
use cell::{Cell, is_number};
use dialect::Sample;
use grid::Grid;
use heading::Heading;
use ndarray::s;
use records::{MAX_LINE, Row, comment};

use crate::error::{Result, bail};
use crate::table::{self, Plan};
use crate::{Dataset, Decimal, Matrix, ReadOptions, columns};

/// The dialect is judged on this many bytes, or on more where they hold too few lines.
const SAMPLE_BYTES: usize = 1 << 16;
const SAMPLE_LINES: usize = 40;

pub(crate) fn read(reader: &mut dyn BufRead, options: &ReadOptions) -> Result<Dataset> {
    let start = read_start(reader, options.skip_lines)?;
    let sample = Sample::new(&start, options);
    for remark in sample.remarks.iter().filter_map(|row| comment(&row.text)) {
        foreign::refuse_octave(remark, false)?;
    }
    foreign::refuse_lists(&sample, options)?;
    let (delimiter, width) = (sample.delimiter, sample.width);
    let decimal = options.decimal.map_or_else(|| sample.decimal(), Ok)?;
    let grid = Grid::new(&sample, decimal);
    let heading = Heading::find(&grid, options.header)?;
    let may_have_labels = options.header.is_none() && heading.names.is_none();
    let names = heading.names.unwrap_or_else(|| columns::positions(width));
    let contents = (0..width).map(|column| grid.content(column, heading.first));
    let plan = Plan::new(&names, &Vec::from_iter(contents), options)?;
    let form = Form {
        delimiter,
        decimal,
        names,
        plan,
        header: heading.line,
        starts_with_label: !grid.numeric.contains(&0),
    };
    let (mut body, first) = (Body::new(&form), &sample.rows[heading.first]);
    let is_lost = |row: &&Row| {
        let is_word = |field| Cell::read(field, decimal) == Cell::Text;
        let values = || row.fields().skip(1);
        row.line < first.line
            && row.len() == width
            && values().any(is_number)
            && !values().any(is_word)
    };
    body.commented_out = sample.remarks.iter().filter(is_lost).count();
    body.lines = first.line - 1;
    chunks::read(start[first.offset..].chain(reader), &mut body)?;

    let mut dataset = body.finish(options)?;
    dataset.notes.splice(..0, heading.notes);
    if width == 1 && decimal == Decimal::Comma && options.decimal.is_none() {
        dataset.note("Read one column with decimal commas; `delimiter = comma` reads two columns.");
    }
    if let (true, Matrix::F64(values)) = (may_have_labels, &dataset.matrix)
        && values.nrows() > 0
        && table::has_zero_diagonal(values.slice(s![1.., ..]))
    {
        dataset.remove_rows(&[0]);
        dataset.note(
            "Read the first row as the labels of a distance matrix; `header = no` reads it as data.",
        );
    }
    Ok(dataset)
}

/// Enough lines to judge the rest by. Skipped ones are left empty, so that line numbers stay true.
fn read_start(reader: &mut dyn BufRead, skip_lines: usize) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    while text.len() < skip_lines && reader.skip_until(b'\n')? > 0 {
        text.push(b'\n');
    }
    loop {
        let more = text.len().max(SAMPLE_BYTES);
        let is_all = reader.take(more as u64).read_to_end(&mut text)? < more;
        // Every row may start with a comment marker, as hashtags do.
        let is_row = |line: &&[u8]| !line.is_empty() && (comment(line).is_none() || more > 1 << 19);
        let rows = text.split(|byte| b"\n\r".contains(byte)).filter(is_row);
        // Very wide rows say enough in fewer lines.
        let is_wide = more >= MAX_LINE / 32;
        let needed = if is_wide { 4 } else { SAMPLE_LINES };
        match rows.count() {
            _ if is_all => return Ok([&text, &b"\n"[..]].concat()),
            rows if rows > needed || (text.len() >= MAX_LINE && rows > 1) => return Ok(text),
            _ if text.len() < MAX_LINE => {}
            _ => bail!(
                TooLarge,
                "no line of data ends within the first {MAX_LINE} bytes"
            ),
        }
    }
}
