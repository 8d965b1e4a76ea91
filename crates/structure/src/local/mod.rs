//! What one neighbourhood shows: its coordinates, the smooth sheets in it, and where they cross.
//!
//! Lengths here are in units of the neighbourhood's radius.

mod frame;
mod junction;
mod part;
mod sheet;
mod split;

pub(crate) use frame::Frame;
pub(crate) use junction::{Junction, SEAM};
pub(crate) use part::confusion;
pub(crate) use sheet::Sheet;
pub(crate) use split::{MAX_DIMENSION, Split, WHOLE_RATIO, split};
