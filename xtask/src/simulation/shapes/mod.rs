//! Families of shapes. Each draws a new member, with new proportions, for every case.

pub mod benchmark;
pub mod bodies;
pub mod composed;
pub mod curved;
pub mod fractals;
pub mod generated;
pub mod held_out;
mod pieces;
pub mod rough;
pub mod sealed;
pub mod varying;

use ndarray::Array2;

use super::draw::Draw;

/// A shape in any of several dimensions.
pub struct Family {
    pub name: &'static str,
    pub kind: &'static str,
    pub dimensions: &'static [usize],
    pub generate: fn(&mut Draw, usize) -> Array2<f64>,
}

/// The smooth families that have a name of their own.
pub const NAMED: &[&[Family]] = &[bodies::FAMILIES, curved::FAMILIES, generated::FAMILIES];
