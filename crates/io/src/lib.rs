#![doc = include_str!("../README.md")]

mod array;
mod dataset;
mod error;
mod formats;
mod incomplete;
mod join;
mod matrix;
mod memory;
mod options;
mod read;
mod shards;
mod source;
mod table;
mod text;
mod write;

pub use dataset::{Dataset, Groups, LeftOut, Reason};
pub use error::{Error, ErrorKind, Result};
pub use matrix::Matrix;
pub use options::{Decimal, Delimiter, PointsIn, ReadOptions};
pub use read::{read, read_all};
pub use shards::Shards;
pub use table::{Content, Plan, left_out_columns};
pub use write::{NpyElement, NpzWriter, Output, write_csv, write_npy};
