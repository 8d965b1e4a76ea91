//! The values for each row, as CSV.

use std::io::{self, Write};

use conedim::{Column, ColumnKind, JunctionKind, Outcome};

use crate::spreadsheet::as_text;

/// Writes `row` and each of [`Outcome::per_row`], one line per input row or query. A row without a
/// value has an empty cell.
pub fn write_points(outcome: &Outcome, out: impl Write) -> io::Result<()> {
    PointsWriter::new(out, &[]).write_outcome(outcome)
}

/// A column of the input, such as an ID, that goes into the file beside the values.
#[derive(Debug, Clone)]
pub struct Carried {
    /// Its heading.
    pub name: String,
    /// A cell for each input row.
    pub cells: Vec<String>,
}

/// Writes the file of [`write_points`] in batches of rows, with some of the input's own columns.
#[derive(Debug)]
pub struct PointsWriter<'c, W> {
    out: W,
    carried: &'c [Carried],
    /// `None` until the headings are written.
    next_row: Option<usize>,
}

impl<'c, W: Write> PointsWriter<'c, W> {
    /// The `carried` columns come last, as text that a spreadsheet will not run.
    pub fn new(out: W, carried: &'c [Carried]) -> Self {
        Self {
            out,
            carried,
            next_row: None,
        }
    }

    /// Writes all the rows of `outcome`.
    pub fn write_outcome(mut self, outcome: &Outcome) -> io::Result<()> {
        let in_input = outcome.input.rows + outcome.input.dropped_rows;
        let first = outcome.per_row.first();
        self.write_rows(
            &outcome.per_row,
            first.map_or(in_input, |it| it.values.len()),
        )
    }

    /// Writes the next batch, which has the same `columns` as the others.
    pub fn write(&mut self, columns: &[Column]) -> io::Result<()> {
        self.write_rows(columns, columns.first().map_or(0, |it| it.values.len()))
    }

    fn write_rows(&mut self, columns: &[Column], rows: usize) -> io::Result<()> {
        if self.next_row.is_none() {
            self.write_headings(columns)?;
        }
        let first = self.next_row.unwrap_or(0);
        self.next_row = Some(first + rows);
        for row in 0..rows {
            write!(self.out, "{}", first + row)?;
            for column in columns {
                match column.values[row] {
                    value if value.is_finite() && column.kind == ColumnKind::Junction => {
                        write!(self.out, ",{}", JunctionKind::ALL[value as usize].as_str())?;
                    }
                    value if value.is_finite() => write!(self.out, ",{value}")?,
                    _ => write!(self.out, ",")?,
                }
            }
            for carried in self.carried {
                self.write_text(carried.cells.get(first + row).map_or("", String::as_str))?;
            }
            writeln!(self.out)?;
        }
        Ok(())
    }

    fn write_headings(&mut self, columns: &[Column]) -> io::Result<()> {
        write!(self.out, "row")?;
        for column in columns {
            write!(self.out, ",{}", column.name)?;
        }
        for Carried { name, .. } in self.carried {
            let is_taken = name == "row" || columns.iter().any(|it| it.name == *name);
            self.write_text(&format!("{}{name}", if is_taken { "input_" } else { "" }))?;
        }
        writeln!(self.out)
    }

    fn write_text(&mut self, text: &str) -> io::Result<()> {
        write!(self.out, ",\"{}\"", as_text(text).replace('"', "\"\""))
    }
}
