//! PCD, the format of the Point Cloud Library: text, binary or compressed.

use std::io::{BufReader, Read};

use pcd_rs::{DynReader, Field};

use super::cloud::Cloud;
use crate::error::{Error, Result};
use crate::guard::guarded;
use crate::{Dataset, ReadOptions};

const FORMAT: &str = "PCD";

pub(crate) fn read(reader: impl Read, options: &ReadOptions) -> Result<Dataset> {
    let mut dataset = guarded(FORMAT, || {
        let damaged = |error| Error::damaged(FORMAT, error);
        let points = DynReader::from_reader(BufReader::new(reader)).map_err(damaged)?;
        let names = points
            .meta()
            .field_defs
            .iter()
            .map(|field| field.name.clone())
            .collect();
        let mut cloud = Cloud::new(names, points.meta().num_points as usize, options)?;
        for point in points {
            let point = point.map_err(damaged)?;
            cloud.push(|field| first_value(&point.0[field]))?;
        }
        Ok(cloud.finish())
    })?;
    // In this format a position of NaN is no fault: it marks a ray that did not return.
    let unreturned = dataset.matrix.incomplete_rows();
    if dataset.is_spatial && !unreturned.is_empty() {
        dataset.remove_rows(&unreturned);
        dataset.dropped_rows = unreturned;
    }
    Ok(dataset)
}

fn first_value(field: &Field) -> f64 {
    let value = match field {
        Field::I8(values) => values.first().map(|&value| value.into()),
        Field::I16(values) => values.first().map(|&value| value.into()),
        Field::I32(values) => values.first().map(|&value| value.into()),
        Field::I64(values) => values.first().map(|&value| value as f64),
        Field::U8(values) => values.first().map(|&value| value.into()),
        Field::U16(values) => values.first().map(|&value| value.into()),
        Field::U32(values) => values.first().map(|&value| value.into()),
        Field::U64(values) => values.first().map(|&value| value as f64),
        Field::F32(values) => values.first().map(|&value| value.into()),
        Field::F64(values) => values.first().copied(),
    };
    value.unwrap_or(f64::NAN)
}
