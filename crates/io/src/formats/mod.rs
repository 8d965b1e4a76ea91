//! One reader for each format, and the choice among them.

#[cfg(feature = "arrow")]
pub(crate) mod arrow;
mod clouds;
#[cfg(feature = "hdf5")]
mod hdf5;
mod idx;
#[cfg(feature = "images")]
mod images;
#[cfg(feature = "json")]
mod json;
mod mat;
#[cfg(feature = "matrix-market")]
mod matrix_market;
pub(crate) mod npy;
mod npz;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod read;
mod safetensors;
pub(crate) mod sparse;
#[cfg(feature = "vecs")]
mod vecs;
#[cfg(feature = "workbooks")]
mod workbook;

pub(crate) use read::{entries, read};
