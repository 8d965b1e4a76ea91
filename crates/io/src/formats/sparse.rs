//! Sparse matrices as files store them, turned into sorted rows.

use std::io::Read;
use std::ops::AddAssign;

use bytemuck::Pod;

use crate::array::Scalar;
use crate::error::{Error, Result};
use crate::{Csr, Dataset, MAX_TABLE_COLUMNS, Matrix, PointsIn, ReadOptions, Sparse, memory};

/// Values are decoded this many at a time, so that no wide copy is ever whole.
const BATCH: usize = 1 << 14;

/// Stored values, which stay narrow for as long as that is exact.
pub(crate) enum Values {
    F32(Vec<f32>),
    F64(Vec<f64>),
}

impl Values {
    pub fn read(scalar: Scalar, count: usize, reader: &mut dyn Read) -> Result<Self> {
        let mut values = Self::with_capacity(count)?;
        in_batches(scalar, count, reader, |batch| values.extend(batch))?;
        Ok(values)
    }

    /// Refuses a count that could not be held with its indices.
    pub fn with_capacity(count: usize) -> Result<Self> {
        memory::check_fits::<(f32, u32)>(count)?;
        let mut values = Vec::new();
        memory::reserve(&mut values, count)?;
        Ok(Self::F32(values))
    }

    pub fn extend(&mut self, more: &[f64]) -> Result<()> {
        let is_narrow = |&value: &f64| f64::from(value as f32) == value || value.is_nan();
        match self {
            Self::F32(values) if more.iter().all(is_narrow) => {
                memory::reserve(values, more.len())?;
                values.extend(more.iter().map(|&value| value as f32));
            }
            Self::F32(values) => {
                let mut wide = Vec::new();
                memory::reserve(&mut wide, values.capacity().max(values.len() + more.len()))?;
                wide.extend(
                    values
                        .iter()
                        .map(|&value| f64::from(value))
                        .chain(more.iter().copied()),
                );
                *self = Self::F64(wide);
            }
            Self::F64(values) => {
                memory::reserve(values, more.len())?;
                values.extend(more);
            }
        }
        Ok(())
    }
}

/// Reads `count` positions.
pub(crate) fn indices<I: TryFrom<i64>>(
    scalar: Scalar,
    count: usize,
    reader: &mut dyn Read,
) -> Result<Vec<I>> {
    let mut all = Vec::new();
    memory::reserve(&mut all, count)?;
    in_batches(scalar, count, reader, |batch| {
        for &index in batch {
            all.push(I::try_from(index as i64).map_err(|_| damaged("an index is out of range"))?);
        }
        Ok(())
    })?;
    Ok(all)
}

fn in_batches(
    scalar: Scalar,
    count: usize,
    reader: &mut dyn Read,
    mut take: impl FnMut(&[f64]) -> Result<()>,
) -> Result<()> {
    let mut buffer = vec![0.0; BATCH];
    for first in (0..count).step_by(BATCH) {
        let batch = &mut buffer[..BATCH.min(count - first)];
        scalar.read(reader, batch)?;
        take(batch)?;
    }
    Ok(())
}

/// Where the values stand.
pub(crate) enum Entries {
    /// Row after row, or column after column: where each starts, and each value's other index.
    Compressed {
        by_rows: bool,
        starts: Vec<usize>,
        others: Vec<u32>,
    },
    /// In any order.
    Listed { rows: Vec<u32>, columns: Vec<u32> },
}

impl Entries {
    /// Values that share a place are added up, as SciPy does.
    pub fn into_dataset(
        mut self,
        mut shape: [usize; 2],
        values: Values,
        options: &ReadOptions,
    ) -> Result<Dataset> {
        if options.points_in == Some(PointsIn::Columns) {
            shape.reverse();
            match &mut self {
                Self::Compressed { by_rows, .. } => *by_rows = !*by_rows,
                Self::Listed { rows, columns } => std::mem::swap(rows, columns),
            }
        }
        memory::value_count(1, shape[1])?;
        memory::check_fits::<[usize; 4]>(shape[0])?;
        if shape.contains(&0) {
            return Err(Error::no_rows());
        }
        let sparse = match values {
            Values::F32(values) => Sparse::F32(self.into_rows(shape, values)?),
            Values::F64(values) => Sparse::F64(self.into_rows(shape, values)?),
        };
        if shape[1] > MAX_TABLE_COLUMNS {
            return Ok(Dataset::new(Matrix::Sparse(sparse)));
        }
        memory::check_fits::<f64>(memory::value_count(shape[0], shape[1])?)?;
        Ok(Dataset::new(sparse.to_dense().into()))
    }

    fn into_rows<T: Pod + AddAssign>(
        self,
        [rows, columns]: [usize; 2],
        values: Vec<T>,
    ) -> Result<Csr<T>> {
        self.check([rows, columns], values.len())?;
        let (mut starts, mut indices, mut values) = match self {
            Self::Compressed {
                by_rows: true,
                starts,
                others,
            } => (starts, others, values),
            Self::Compressed { starts, others, .. } => {
                let columns = starts
                    .windows(2)
                    .zip(0..)
                    .flat_map(|(ends, column)| std::iter::repeat_n(column, ends[1] - ends[0]));
                by_row(rows, &others, columns, values)?
            }
            Self::Listed {
                rows: of_value,
                columns,
            } => by_row(rows, &of_value, columns.into_iter(), values)?,
        };
        let (mut len, mut entries) = (0, Vec::new());
        for row in 0..rows {
            let span = std::mem::replace(&mut starts[row], len)..starts[row + 1];
            if len == span.start && indices[span.clone()].is_sorted_by(|a, b| a < b) {
                len = span.end;
                continue;
            }
            entries.extend(span.map(|at| (indices[at], values[at])));
            entries.sort_by_key(|&(column, _)| column);
            for (column, value) in entries.drain(..) {
                if len > starts[row] && indices[len - 1] == column {
                    values[len - 1] += value;
                } else {
                    (indices[len], values[len]) = (column, value);
                    len += 1;
                }
            }
        }
        starts[rows] = len;
        indices.truncate(len);
        values.truncate(len);
        Csr::try_new((rows, columns), starts, indices, values).map_err(|(.., error)| damaged(error))
    }

    fn check(&self, shape: [usize; 2], count: usize) -> Result<()> {
        let fit = |indices: &[u32], len: usize| {
            indices.len() == count && indices.iter().all(|&index| (index as usize) < len)
        };
        let is_sound = match self {
            Self::Listed { rows, columns } => fit(rows, shape[0]) && fit(columns, shape[1]),
            Self::Compressed {
                by_rows,
                starts,
                others,
            } => {
                let (outer, inner) = (shape[usize::from(!by_rows)], shape[usize::from(*by_rows)]);
                starts.len() == outer + 1
                    && starts[0] == 0
                    && starts[outer] == count
                    && starts.is_sorted()
                    && fit(others, inner)
            }
        };
        if is_sound {
            Ok(())
        } else {
            Err(damaged("its indices do not fit its shape"))
        }
    }
}

/// A counting sort, which needs no memory beyond its result.
fn by_row<T: Pod>(
    rows: usize,
    of_value: &[u32],
    columns: impl Iterator<Item = u32>,
    values: Vec<T>,
) -> Result<(Vec<usize>, Vec<u32>, Vec<T>)> {
    let mut starts = memory::zeros::<usize>(rows + 1)?;
    of_value
        .iter()
        .for_each(|&row| starts[row as usize + 1] += 1);
    (0..rows).for_each(|row| starts[row + 1] += starts[row]);
    let (mut next, mut indices, mut sorted) = (
        starts.clone(),
        memory::zeros(values.len())?,
        memory::zeros(values.len())?,
    );
    for ((&row, column), value) in of_value.iter().zip(columns).zip(values) {
        let at = &mut next[row as usize];
        (indices[*at], sorted[*at]) = (column, value);
        *at += 1;
    }
    Ok((starts, indices, sorted))
}

/// The rows of `parts` as one sparse matrix. Some of the parts may be dense.
pub(crate) fn stack(parts: &[Dataset]) -> Result<Matrix> {
    let (mut starts, mut others, mut values, mut row_values) =
        (vec![0], Vec::new(), Values::F32(Vec::new()), Vec::new());
    let columns = parts[0].matrix.columns();
    for matrix in parts.iter().map(|part| &part.matrix) {
        for row in 0..matrix.rows() {
            let mut push = |column: usize, value: f64| {
                if value != 0.0 {
                    others.push(column as u32);
                    row_values.push(value);
                }
            };
            match matrix {
                Matrix::Sparse(sparse) => sparse.for_each_in(row, push),
                dense => (0..columns).for_each(|column| push(column, dense.get(row, column))),
            }
            values.extend(&std::mem::take(&mut row_values))?;
            starts.push(others.len());
        }
    }
    let shape = [starts.len() - 1, columns];
    let entries = Entries::Compressed {
        by_rows: true,
        starts,
        others,
    };
    Ok(entries
        .into_dataset(shape, values, &ReadOptions::default())?
        .matrix)
}

fn damaged(how: impl std::fmt::Display) -> Error {
    Error::damaged("sparse matrix", how)
}
