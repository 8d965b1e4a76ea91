//! Delimited text, as people and programs save it.

mod body;
pub(crate) mod cell;
mod comments;
mod dialect;
mod grid;
mod heading;
mod lists;
pub(crate) mod records;
mod rows;
pub(crate) mod start;

use std::io::BufRead;

use body::Parser;
use dialect::Sample;
use heading::Heading;
use ndarray::s;

use crate::error::Result;
use crate::groups::GroupsBuilder;
use crate::matrix::shaped;
use crate::table::{self, Plan};
use crate::{Dataset, Decimal, ReadOptions, columns};

pub(crate) fn read(reader: &mut dyn BufRead, options: &ReadOptions) -> Result<Dataset> {
    let mut text = start::read_start(reader, options.skip_lines)?;
    let sample = Sample::new(&text, options);
    for remark in sample
        .remarks
        .iter()
        .filter_map(|row| records::comment(row.text))
    {
        comments::refuse_octave(remark, false)?;
    }
    lists::refuse(&sample, options)?;
    let decimal = options.decimal.map_or_else(|| sample.decimal(), Ok)?;
    let heading = Heading::find(&sample, decimal, options.header)?;
    let mut notes = heading.notes;
    if sample.width == 1 && decimal == Decimal::Comma && options.decimal.is_none() {
        notes.push(
            "Read one column with decimal commas; --delimiter comma reads two columns.".into(),
        );
    }
    let may_have_labels = options.header.is_none() && heading.names.is_none();
    let names = heading
        .names
        .unwrap_or_else(|| columns::positions(sample.width));
    let plan = Plan::new(&names, &heading.contents, options)?;

    let parser = Parser {
        delimiter: sample.delimiter,
        decimal,
        loaded: (0..sample.width)
            .map(|column| plan.data.binary_search(&column).is_ok())
            .collect(),
        group: plan.group,
        header: &heading.line,
        starts_with_label: heading.starts_with_label,
    };
    let (offset, line) = (
        sample.rows[heading.first].offset,
        sample.rows[heading.first].line,
    );
    let is_lost = |row: &&records::Row| {
        row.line < line
            && row.fields.len() == sample.width
            && row.fields[1..].iter().any(|field| cell::is_number(field))
            && row.fields[1..]
                .iter()
                .all(|field| cell::Cell::read(field, decimal) != cell::Cell::Text)
    };
    let commented_out = sample.remarks.iter().filter(is_lost).count();
    text.drain(..offset);
    let mut groups = GroupsBuilder::default();
    let mut rows = parser.parse(text, reader, line - 1, &mut groups)?;
    if rows.remove_closing_summaries() {
        groups.truncate(rows.count);
        notes.push("Passed over the totals or means under the table.".into());
    }
    if let count @ 1.. = commented_out + rows.commented_out {
        notes.push(format!(
            "Rows passed over because they start with a comment marker: {count}."
        ));
    }

    let values = shaped(
        std::mem::take(&mut rows.values),
        rows.count,
        plan.data.len(),
    );
    let labels_distances =
        may_have_labels && rows.count > 0 && table::has_zero_diagonal(values.slice(s![1.., ..]));
    let mut dataset = plan.dataset(values.into(), &names, groups);
    dataset.notes = notes;
    rows.settle(&mut dataset, &plan.data, decimal, options)?;
    if labels_distances {
        dataset.remove_rows(&[0]);
        dataset.notes.push(
            "Read the first row as the labels of a distance matrix; --header no reads it as data."
                .into(),
        );
    }
    Ok(dataset)
}
