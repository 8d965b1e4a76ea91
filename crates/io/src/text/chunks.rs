//! Parses the rows in parallel, a few chunks at a time, so that the text is never whole in memory.

use std::io::Read;

use rayon::prelude::*;

use super::body::Body;
use super::records::MAX_LINE;
use crate::error::{Result, bail, quote};

/// Small enough that a chunk and its numbers stay in a core's cache.
const CHUNK: usize = 1 << 18;

/// Adds the rows of `reader` to `body`.
pub(super) fn read(mut reader: impl Read, body: &mut Body) -> Result<()> {
    let (batch, mut text) = (8 * CHUNK * rayon::current_num_threads().min(16), Vec::new());
    let (form, mut waiting) = (body.form, Vec::new());
    loop {
        // An unfinished row is parsed again, so its text doubles each time.
        let more = batch.max(text.len());
        let is_last = reader.by_ref().take(more as u64).read_to_end(&mut text)? < more;
        text.extend(is_last.then_some(b'\n'));
        // A carriage return at the very end may be half of a line break.
        let whole = text.strip_suffix(b"\r").unwrap_or(&text);
        let ends = Vec::from_iter(ends(whole));
        let parse = |at: &[usize]| Body::parse(form, &whole[at[0]..at[1]]);
        // Appending touches fresh memory, which is slow, so it goes on while the next rows are parsed.
        let (appended, parts) = rayon::join(
            || waiting.drain(..).try_for_each(|part| body.append(part)),
            || ends.par_windows(2).map(parse).collect::<Vec<_>>(),
        );
        appended?;
        let mut done = 0;
        for (&start, part) in ends.iter().zip(parts) {
            // If the last chunk was cut within quotes, the later ones did not start at a row.
            let is_astray = done < start;
            let (part, len) = if is_astray {
                Body::parse(form, &whole[done..])
            } else {
                part
            }?;
            waiting.push(part);
            done += len;
            if is_astray {
                break;
            }
        }
        text.drain(..done);
        if !is_last && text.len() < MAX_LINE {
            continue;
        }
        waiting.drain(..).try_for_each(|part| body.append(part))?;
        let line = body.lines + 1;
        match text.len() {
            0 => return Ok(()),
            MAX_LINE.. => bail!(
                TooLarge,
                "line {line} is longer than {MAX_LINE} bytes, or opens a quote that is never closed"
            ),
            _ => bail!(
                Malformed,
                "line {line} ({}) opens a quote that is never closed",
                quote(&text)
            ),
        }
    }
}

/// The bounds of runs of whole lines, from 0 to the end.
fn ends(text: &[u8]) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), |&last| {
        let rest = text.get(last + CHUNK..).unwrap_or_default();
        let next = memchr::memchr(b'\n', rest).map_or(text.len(), |at| last + CHUNK + at + 1);
        (last < text.len()).then_some(next)
    })
}
