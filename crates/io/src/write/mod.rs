//! Writers for arrays, and files that appear whole or not at all.

mod numpy;
mod output;
mod ply;

use std::fmt::Display;
use std::io::{self, Write};

use ndarray::ArrayView2;
pub use numpy::{NpyElement, NpzWriter, write_npy};
pub use output::Output;
pub use ply::write_ply;

/// Writes a header and rows of numbers, each with the fewest digits that read back exactly.
///
/// A name that a spreadsheet would run as a formula gets an apostrophe in front.
pub fn write_csv<T: Display>(
    writer: &mut dyn Write,
    names: &[impl AsRef<str>],
    values: ArrayView2<T>,
) -> io::Result<()> {
    let header: Vec<String> = names.iter().map(|name| text_cell(name.as_ref())).collect();
    writeln!(writer, "{}", header.join(","))?;
    for row in values.rows() {
        for (column, value) in row.iter().enumerate() {
            write!(writer, "{}{value}", if column == 0 { "" } else { "," })?;
        }
        writeln!(writer)?;
    }
    Ok(())
}

fn text_cell(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    let guard = if is_formula { "'" } else { "" };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}
