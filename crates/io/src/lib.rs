#![doc = include_str!("../README.md")]
// Each format uses its own share of the common parts.
#![cfg_attr(
    not(all(
        feature = "hdf5",
        feature = "images",
        feature = "json",
        feature = "matrix-market",
        feature = "parquet",
        feature = "ply",
        feature = "vecs",
        feature = "workbooks"
    )),
    allow(dead_code, unused_imports, unused_variables)
)]

mod array;
mod columns;
mod contents;
mod dataset;
mod error;
mod formats;
mod groups;
mod guard;
mod incomplete;
mod inputs;
mod join;
mod labels;
mod limit;
mod matrix;
mod memory;
mod options;
mod read;
mod shards;
mod source;
mod sparse;
mod spelling;
mod table;
mod text;
mod write;

pub use columns::{LeftOut, Reason};
pub use contents::{arrays, read_column};
pub use dataset::Dataset;
pub use error::{Error, ErrorKind, Result};
pub use groups::Groups;
pub use guard::panic_is_caught;
pub use inputs::files;
pub use limit::memory_limit;
pub use matrix::Matrix;
pub use ndarray;
pub use options::{Decimal, Delimiter, PointsIn, ReadOptions};
pub use read::{read, read_all};
pub use shards::Shards;
pub use sparse::{Csr, CsrView, MAX_TABLE_COLUMNS, Sparse};
pub use spelling::spell_options;
pub use table::{Content, Plan, declared_columns, left_out_columns};
pub use write::{NpyElement, NpzWriter, Output, OutputFolder, write_csv, write_npy, write_ply};
