//! Families of shapes. Each draws a new member, with new proportions, for every case.

pub mod benchmark;
pub mod bodies;
pub mod composed;
pub mod curved;
mod family;
pub mod fractals;
pub mod generated;
pub mod held_out;
mod pieces;
pub mod rough;
pub mod sealed;
pub mod varying;

pub use self::family::Family;

/// The smooth families that have a name of their own.
pub const NAMED: &[&[Family]] = &[bodies::FAMILIES, curved::FAMILIES, generated::FAMILIES];
