//! Binary arrays of any shape, type and order, turned into one point per row.

use std::io::Read;

use super::scalar::Scalar;
use crate::error::{Result, bail, error};
use crate::matrix::{each_type, flat_mut};
use crate::table::{self, Plan};
use crate::{Dataset, Groups, Matrix, PointsIn, ReadOptions};

/// What a file's header says about an array.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub scalar: Scalar,
    pub shape: Vec<usize>,
    /// Whether the first axis varies fastest, as in Fortran and MATLAB.
    pub column_major: bool,
}

/// A shape as messages show it.
pub(crate) fn describe(shape: &[usize]) -> String {
    match shape {
        [] => "a single number".to_owned(),
        _ => Vec::from_iter(shape.iter().map(usize::to_string)).join(" x "),
    }
}

/// The number of values in an array of `shape`, which a damaged header may make `usize::MAX`.
pub(crate) fn count(shape: &[usize]) -> usize {
    shape.iter().copied().fold(1, usize::saturating_mul)
}

/// The bytes in an array of `shape`, which must be some, and no more than are `available`.
pub(crate) fn check_size(shape: &[usize], item_size: usize, available: Option<u64>) -> Result<u64> {
    let described = describe(shape);
    if shape.is_empty() || shape.contains(&0) || item_size == 0 {
        let error = error!(Unsupported, "the array ({described}) holds no points");
        return Err(error.of_no_rows(shape.first() == Some(&0)));
    }
    match (count(shape).saturating_mul(item_size), available) {
        (usize::MAX, _) => bail!(
            TooLarge,
            "the header promises {described} values, which no file can hold"
        ),
        (bytes, Some(available)) if available < bytes as u64 => bail!(
            Malformed,
            "the file is truncated: its header promises {described} values in {bytes} bytes, but only {available} follow"
        ),
        (bytes, _) => Ok(bytes as u64),
    }
}

/// Checks that nothing follows the data. This also makes a decompressor verify its checksum.
pub(crate) fn expect_end(reader: &mut dyn Read) -> Result<()> {
    match reader.read(&mut [0])? {
        0 => Ok(()),
        _ => Err(trailing_data()),
    }
}

pub(crate) fn trailing_data() -> crate::Error {
    error!(
        Malformed,
        "the file holds more data than its header describes"
    )
}

impl Layout {
    pub fn new(scalar: Scalar, shape: Vec<usize>, column_major: bool) -> Self {
        Self {
            scalar,
            shape,
            column_major,
        }
    }

    /// Reads the values, of which `reader` has `available` bytes if that is known.
    pub fn read(
        &self,
        reader: &mut dyn Read,
        available: Option<u64>,
        options: &ReadOptions,
    ) -> Result<Dataset> {
        check_size(&self.shape, self.scalar.size, available)?;
        let mut axes: Vec<usize> = (0..self.shape.len()).collect();
        if options.points_in == Some(PointsIn::Columns) {
            axes.rotate_right(1);
        }
        let shape: Vec<usize> = axes.iter().map(|&axis| self.shape[axis]).collect();
        let mut matrix = Matrix::zeros(self.scalar.precision(), shape[0], count(&shape[1..]))?;
        // An `f64` would merge labels above 2^53, so these integers travel as bytes until they are read.
        let is_raw = options.group_by.is_some() && self.scalar.is_long_integer();
        each_type!(&mut matrix, array => match is_raw {
            true => reader.read_exact(bytemuck::cast_slice_mut(flat_mut(array)))?,
            false => self.scalar.read(reader, flat_mut(array))?,
        });

        let mut stored = self.shape.clone();
        if self.column_major {
            stored.reverse();
            axes = axes.iter().map(|axis| stored.len() - 1 - axis).collect();
        }
        let mut dataset = Dataset::new(matrix.permute(&stored, &axes)?);
        if let (true, Matrix::F64(values)) = (is_raw, &mut dataset.matrix) {
            let label = |raw: &f64| self.scalar.label(&raw.to_ne_bytes());
            let group = Plan::for_array(None, values.ncols(), options)?.group;
            dataset.groups = group.map(|at| Groups::of(values.column(at).iter().map(label)));
            values.mapv_inplace(|raw| self.scalar.value(&raw.to_ne_bytes()));
        }
        dataset.image_shape = (shape.len() > 2).then(|| shape[1..].to_vec());
        table::select(dataset, options)
    }
}
