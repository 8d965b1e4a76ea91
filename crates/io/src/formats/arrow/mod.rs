//! Tables of Arrow columns, from Arrow and Parquet files: numeric columns, a column of vectors, or a
//! column of images.

pub(crate) mod ipc;
mod leaves;
mod table;
mod values;

pub(crate) use table::{Batches, Columnar, Table, read};
