//! What every family of shapes has.

use ndarray::Array2;

use crate::simulation::draw::Draw;

/// A shape in any of several dimensions.
pub struct Family {
    pub name: &'static str,
    pub kind: &'static str,
    pub dimensions: &'static [usize],
    pub generate: fn(&mut Draw, usize) -> Array2<f64>,
}
