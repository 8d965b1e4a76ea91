//! Binary arrays of any shape, type and order, turned into one point per row.

use std::io::Read;

use super::scalar::{Number, Scalar};
use crate::error::{Result, bail, error};
use crate::groups::GroupsBuilder;
use crate::matrix::{each_type, flat_mut};
use crate::table::{self, Plan};
use crate::{Dataset, Matrix, PointsIn, ReadOptions};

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
    if shape.is_empty() {
        "a single number".to_owned()
    } else {
        shape
            .iter()
            .map(usize::to_string)
            .collect::<Vec<_>>()
            .join(" x ")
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
    let bytes = shape
        .iter()
        .try_fold(item_size, |bytes, &len| bytes.checked_mul(len));
    let bytes = bytes.ok_or_else(|| {
        error!(
            TooLarge,
            "the header promises {described} values, which no file can hold"
        )
    })?;
    match available {
        Some(available) if available < bytes as u64 => bail!(
            Malformed,
            "the file is truncated: its header promises {described} values in {bytes} bytes, but only {available} follow"
        ),
        _ => Ok(bytes as u64),
    }
}

/// Checks that nothing follows the data. This also makes a decompressor verify its checksum.
pub(crate) fn expect_end(reader: &mut dyn Read) -> Result<()> {
    if reader.read(&mut [0])? > 0 {
        Err(trailing_data())
    } else {
        Ok(())
    }
}

pub(crate) fn trailing_data() -> crate::Error {
    error!(
        Malformed,
        "the file holds more data than its header describes"
    )
}

impl Layout {
    /// Reads the values, of which `reader` has `available` bytes if that is known.
    pub fn read(
        &self,
        reader: &mut dyn Read,
        available: Option<u64>,
        options: &ReadOptions,
    ) -> Result<Dataset> {
        check_size(&self.shape, self.scalar.size(), available)?;
        let mut axes: Vec<usize> = (0..self.shape.len()).collect();
        if options.points_in == Some(PointsIn::Columns) {
            axes.rotate_right(1);
        }
        let shape: Vec<usize> = axes.iter().map(|&axis| self.shape[axis]).collect();
        let mut matrix = Matrix::zeros(
            self.scalar.precision(),
            shape[0],
            shape[1..].iter().product(),
        )?;
        // An `f64` would merge labels above 2^53, so these integers travel as bits until they are read.
        let is_bits =
            options.group_by.is_some() && matches!(self.scalar.number, Number::I64 | Number::U64);
        let number = if is_bits {
            Number::F64
        } else {
            self.scalar.number
        };
        each_type!(&mut matrix, array => Scalar { number, ..self.scalar }.read(reader, flat_mut(array)))?;

        let mut stored = self.shape.clone();
        if self.column_major {
            stored.reverse();
            axes.iter_mut()
                .for_each(|axis| *axis = stored.len() - 1 - *axis);
        }
        let mut dataset = Dataset::new(matrix.permute(&stored, &axes)?);
        if let (true, Matrix::F64(values)) = (is_bits, &mut dataset.matrix) {
            let integer = |bits: f64| match self.scalar.number {
                Number::I64 => i128::from(bits.to_bits() as i64),
                _ => i128::from(bits.to_bits()),
            };
            let labels = |column| {
                GroupsBuilder::of(
                    values
                        .column(column)
                        .iter()
                        .map(|&bits| integer(bits).to_string()),
                )
            };
            dataset.groups = Plan::for_array(None, values.ncols(), options)?
                .group
                .map(labels);
            values.mapv_inplace(|bits| integer(bits) as f64);
        }
        dataset.image_shape = (shape.len() > 2).then(|| shape[1..].to_vec());
        table::select(dataset, options)
    }
}
