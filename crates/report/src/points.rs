//! The values for each row, as CSV.

use std::io::{self, Write};

use conedim::{ColumnKind, JunctionKind, Outcome};

/// Writes `row` and each of [`Outcome::per_row`], one line per input row. A row without a value has
/// an empty cell. Nothing in the file is the user's own text, so nothing needs quoting.
pub fn write_points(outcome: &Outcome, mut out: impl Write) -> io::Result<()> {
    write!(out, "row")?;
    for column in &outcome.per_row {
        write!(out, ",{}", column.name)?;
    }
    for row in 0..outcome.input.rows + outcome.input.dropped_rows {
        write!(out, "\n{row}")?;
        for column in &outcome.per_row {
            match column.values[row] {
                value if value.is_finite() && column.kind == ColumnKind::Junction => {
                    write!(out, ",{}", JunctionKind::ALL[value as usize].as_str())?;
                }
                value if value.is_finite() => write!(out, ",{value}")?,
                _ => write!(out, ",")?,
            }
        }
    }
    writeln!(out)
}
