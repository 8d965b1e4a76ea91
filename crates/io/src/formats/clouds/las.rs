//! LAS and its compressed form LAZ, the formats of laser scans.

use std::fs::File;
use std::io::BufReader;

use super::cloud::Cloud;
use crate::error::{Error, Result};
use crate::guard::guarded;
use crate::{Dataset, ReadOptions};

const FORMAT: &str = "LAS";
const BATCH: u64 = 1 << 14;

/// The properties that every point format has and that serve as columns or labels.
const NAMES: [&str; 7] = [
    "x",
    "y",
    "z",
    "intensity",
    "classification",
    "return_number",
    "point_source_id",
];

pub(crate) fn read(file: File, options: &ReadOptions) -> Result<Dataset> {
    guarded(FORMAT, || {
        let damaged = |error| Error::damaged(FORMAT, error);
        let mut reader = las::Reader::new(BufReader::new(file)).map_err(damaged)?;
        let mut left = reader.header().number_of_points();
        let mut cloud = Cloud::new(NAMES.map(String::from).into(), left as usize, options)?;
        while left > 0 {
            let points = reader.read_points(BATCH.min(left)).map_err(damaged)?;
            if points.is_empty() {
                return Err(Error::damaged(
                    FORMAT,
                    format_args!("its last {left} points are missing"),
                ));
            }
            left -= points.len() as u64;
            let columns: [Vec<f64>; NAMES.len()] = [
                points.x().collect(),
                points.y().collect(),
                points.z().collect(),
                points.intensity().map(f64::from).collect(),
                points.classification().map(f64::from).collect(),
                points.return_number().map(f64::from).collect(),
                points.point_source_id().map(f64::from).collect(),
            ];
            (0..points.len()).try_for_each(|point| cloud.push(|column| columns[column][point]))?;
        }
        Ok(cloud.finish())
    })
}
