//! Bytes as UTF-8 text, and enough of its start to judge the rest by.

use std::io::{BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::records::comment;
use crate::error::{Result, bail};

/// The longest line that is read, in bytes.
pub(crate) const MAX_LINE: usize = 1 << 26;

/// The dialect is judged on this many bytes, or on more where they hold too few lines.
const SAMPLE_BYTES: usize = 1 << 16;
const SAMPLE_LINES: usize = 40;

/// The first bytes of the text, and a reader of all of it.
pub(crate) fn decode(reader: impl Read) -> Result<(Vec<u8>, impl BufRead)> {
    let mut reader = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader);
    let mut head = Vec::new();
    (&mut reader)
        .take(SAMPLE_BYTES as u64)
        .read_to_end(&mut head)?;
    if head.contains(&0) {
        bail!(
            Unsupported,
            "this is neither text (UTF-8, or UTF-16 with a byte order mark) nor a known binary format; save the numbers as .npy, Parquet or CSV"
        );
    }
    Ok((
        head.clone(),
        BufReader::new(Cursor::new(head).chain(reader)),
    ))
}

/// The start of the text. Skipped lines are left empty, so that line numbers stay true.
pub(super) fn read_start(reader: &mut dyn BufRead, skip_lines: usize) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    while text.len() < skip_lines && reader.skip_until(b'\n')? > 0 {
        text.push(b'\n');
    }
    loop {
        let more = text.len().max(SAMPLE_BYTES);
        let is_all = fill(&mut text, reader, more)?;
        let lines = text.split(|&byte| byte == b'\n' || byte == b'\r');
        // Every row may start with a comment marker, as hashtags do.
        let lines = lines
            .filter(|line| !line.is_empty() && (comment(line).is_none() || text.len() > 1 << 20))
            .count();
        // Very wide rows say enough in fewer lines.
        let needed = if text.len() < MAX_LINE / 16 {
            SAMPLE_LINES
        } else {
            4
        };
        if is_all || lines > needed || (text.len() >= MAX_LINE && lines > 1) {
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
pub(crate) fn fill(text: &mut Vec<u8>, reader: &mut dyn Read, len: usize) -> Result<bool> {
    let is_all = reader.take(len as u64).read_to_end(text)? < len;
    if is_all && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    Ok(is_all)
}
