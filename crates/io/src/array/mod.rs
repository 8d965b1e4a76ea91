//! Binary arrays of any shape, type and order, and the choice among several in one file.

mod choice;
mod layout;
pub(crate) mod records;
mod scalar;

pub(crate) use choice::{Entry, choose};
pub(crate) use layout::{Layout, check_size, count, describe, expect_end, trailing_data};
pub(crate) use scalar::Scalar;
