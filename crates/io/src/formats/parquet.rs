//! Parquet, as batches of Arrow columns.

use std::fs::File;

use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};

use super::arrow::{Batches, Columnar};
use crate::error::{Error, Result};
use crate::guard::guarded;

const FORMAT: &str = "Parquet";

pub(crate) fn open(file: File) -> Result<Columnar> {
    let damaged = |error| Columnar::fault(FORMAT, error);
    let footer = guarded(FORMAT, || {
        ArrowReaderMetadata::load(&file, Default::default()).map_err(damaged)
    })?;
    let (groups, size) = (footer.metadata().row_groups(), file.metadata()?.len());
    for chunk in groups.iter().flat_map(|group| group.columns()) {
        let start = chunk.dictionary_page_offset();
        let start = start.unwrap_or(chunk.data_page_offset());
        let len = chunk.compressed_size();
        if start < 0 || len < 0 || start as u64 + len as u64 > size {
            return Err(Error::damaged(FORMAT, "a column lies outside the file"));
        }
    }
    let rows = footer.metadata().file_metadata().num_rows();
    let in_groups = groups.iter().map(|group| i128::from(group.num_rows()));
    if rows < 0 || i128::from(rows) != in_groups.sum::<i128>() {
        return Err(Error::damaged(FORMAT, "its row counts disagree"));
    }
    let schema = footer.schema().clone();
    let batches = move |columns: &[usize], rows: usize| -> Result<Batches> {
        let mask = ProjectionMask::roots(footer.parquet_schema(), columns.iter().copied());
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(file.try_clone()?, footer.clone());
        let builder = builder.with_projection(mask).with_batch_size(rows);
        Ok(Box::new(builder.build().map_err(damaged)?))
    };
    Ok(Columnar {
        format: FORMAT,
        schema,
        rows: rows as usize,
        batches: Box::new(batches),
    })
}
