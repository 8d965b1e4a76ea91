//! Arrow's own files (Feather) and streams, as pyarrow, polars and Hugging Face save them.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};

use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_ipc::{root_as_footer, root_as_message};

use super::table::{Batches, Columnar};
use crate::error::{Error, Result};
use crate::guard::guarded;
use crate::memory;

const FORMAT: &str = "Arrow";

pub(crate) fn open(mut file: File) -> Result<Columnar> {
    let is_stream = bytes_at(&mut file, 0, 6)? != b"ARROW1";
    let rows = count_rows(&mut file, is_stream)?;
    let batches = move |columns: Option<Vec<usize>>| -> Result<Batches> {
        let mut reader = BufReader::new(file.try_clone()?);
        reader.rewind()?;
        let damaged = |error| Columnar::fault(FORMAT, error);
        Ok(match is_stream {
            true => Box::new(StreamReader::try_new(reader, columns).map_err(damaged)?),
            false => Box::new(FileReader::try_new(reader, columns).map_err(damaged)?),
        })
    };
    let schema = guarded(FORMAT, || Ok(batches(None)?.schema()))?;
    Ok(Columnar {
        format: FORMAT,
        schema,
        rows,
        batches: Box::new(move |columns, _| batches(Some(columns.to_vec()))),
    })
}

/// Goes through the messages without their bodies, so that what they promise is checked first.
fn count_rows(file: &mut File, is_stream: bool) -> Result<usize> {
    let (size, mut rows) = (file.metadata()?.len(), 0_usize);
    // Gives the position of the next message, unless this one ends the stream.
    let mut visit = |file: &mut File, at: u64| -> Result<Option<u64>> {
        let len = word_at(file, at + 4)?;
        if len == 0 {
            return Ok(None);
        }
        let header = bytes_at(file, at + 8, len)?;
        let message = root_as_message(&header).map_err(|error| Error::damaged(FORMAT, error))?;
        if let Some(batch) = message.header_as_record_batch() {
            rows = rows.saturating_add(batch.length() as usize);
            let nodes = batch.nodes().into_iter().flatten();
            memory::check_fits::<f64>(nodes.fold(0, |values, node| {
                values.saturating_add(node.length() as usize)
            }))?;
        }
        let end = (at + 8 + len)
            .checked_add(message.bodyLength() as u64)
            .filter(|&end| end <= size);
        end.map(Some)
            .ok_or_else(|| Error::damaged(FORMAT, "it ends within a batch"))
    };
    if is_stream {
        let mut next = Some(0);
        while let Some(at) = next {
            next = visit(file, at)?;
        }
    } else {
        let len = word_at(file, size.saturating_sub(10))?;
        let footer = bytes_at(file, size.saturating_sub(10 + len), len)?;
        let footer = root_as_footer(&footer).map_err(|error| Error::damaged(FORMAT, error))?;
        for block in footer
            .recordBatches()
            .into_iter()
            .chain(footer.dictionaries())
            .flatten()
        {
            let parts = [
                block.offset(),
                block.metaDataLength().into(),
                block.bodyLength(),
            ];
            if parts.iter().any(|&part| part as u64 > size) {
                return Err(Error::damaged(FORMAT, "a batch lies outside the file"));
            }
            visit(file, block.offset() as u64)?;
        }
    }
    Ok(rows)
}

fn word_at(file: &mut File, at: u64) -> Result<u64> {
    Ok(bytes_at(file, at, 4)?
        .iter()
        .rfold(0, |word, &byte| word << 8 | u64::from(byte)))
}

fn bytes_at(file: &mut File, at: u64, len: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(at))?;
    if file.take(len).read_to_end(&mut bytes)? as u64 != len {
        return Err(Error::damaged(FORMAT, "it ends before its data does"));
    }
    Ok(bytes)
}
