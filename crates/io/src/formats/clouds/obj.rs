//! Wavefront OBJ, whose `v` lines are a table of positions.
//!
//! They are read as delimited text. The OBJ libraries either round positions to `f32` or renumber
//! the vertices by the faces that use them, and a row must be the vertex of the same number.

use std::io::Read;

use super::cloud::Cloud;
use crate::error::{Result, bail, quote};
use crate::text::cell::Cell;
use crate::text::records::Records;
use crate::text::start::{MAX_LINE, fill};
use crate::{Dataset, Decimal, Delimiter, ReadOptions};

pub(crate) fn read(reader: &mut dyn Read, options: &ReadOptions) -> Result<Dataset> {
    let mut cloud = Cloud::new(["x", "y", "z"].map(String::from).into(), 0, options)?;
    let (mut text, mut lines) = (Vec::new(), 0);
    loop {
        let is_last = fill(&mut text, reader, 1 << 20)?;
        // A carriage return at the very end may be half of a line break.
        let whole = text.strip_suffix(b"\r").unwrap_or(&text);
        let mut records = Records::new(whole, Delimiter::Spaces);
        while let Some((line, record)) = records.advance() {
            if records.fields().next() != Some(b"v") {
                continue;
            }
            let mut cells = records
                .fields()
                .skip(1)
                .map(|field| Cell::read(field, Decimal::Point));
            let [
                Some(Cell::Number(x)),
                Some(Cell::Number(y)),
                Some(Cell::Number(z)),
            ] = [(); 3].map(|()| cells.next())
            else {
                bail!(
                    Malformed,
                    "line {} ({}) is not a vertex of three numbers; the file is truncated or damaged",
                    lines + line,
                    quote(record)
                );
            };
            cloud.push(|axis| [x, y, z][axis])?;
        }
        lines += records.lines;
        let (done, left) = (whole.len() - records.rest.len(), records.rest.len());
        if left >= MAX_LINE || (is_last && left > 0) {
            bail!(
                Malformed,
                "line {} does not end, or opens a quote that is never closed",
                lines + 1
            );
        }
        if is_last {
            return Ok(cloud.finish());
        }
        text.drain(..done);
    }
}
