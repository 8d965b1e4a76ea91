//! NumPy arrays and sparse matrices as points. The Python side has already chosen one of these types.

use conedim::Points;
use conedim_io::{CsrView, Matrix, ReadOptions, Reason, Sparse, left_out_columns};
use numpy::ndarray::ArrayView2;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::failure::{Failure, Result};

/// `conedim._arrays.Sparse`: the values, their columns, where each row starts, and the shape.
type Parts<'py, T> = (
    PyReadonlyArray1<'py, T>,
    PyReadonlyArray1<'py, u32>,
    PyReadonlyArray1<'py, usize>,
    (usize, usize),
);

/// A borrowed array.
#[derive(FromPyObject)]
pub enum Array<'py> {
    F64(PyReadonlyArray2<'py, f64>),
    F32(PyReadonlyArray2<'py, f32>),
    U8(PyReadonlyArray2<'py, u8>),
    SparseF32(Parts<'py, f32>),
    SparseF64(Parts<'py, f64>),
}

/// A view of an [`Array`], which can go to another thread.
#[derive(Clone, Copy)]
pub enum View<'a> {
    F64(ArrayView2<'a, f64>),
    F32(ArrayView2<'a, f32>),
    U8(ArrayView2<'a, u8>),
    SparseF32(CsrView<'a, f32>),
    SparseF64(CsrView<'a, f64>),
}

impl Array<'_> {
    pub fn view(&self) -> Result<View<'_>> {
        fn rows<'a, T: numpy::Element>(
            (values, columns, starts, shape): &'a Parts<'_, T>,
        ) -> Result<CsrView<'a, T>> {
            let (values, columns) = (
                values.as_slice().map_err(Failure::value)?,
                columns.as_slice().map_err(Failure::value)?,
            );
            CsrView::try_new(
                *shape,
                starts.as_slice().map_err(Failure::value)?,
                columns,
                values,
            )
            .map_err(|(.., error)| Failure::value(format!("the sparse matrix is damaged: {error}")))
        }
        Ok(match self {
            Self::F64(array) => View::F64(array.as_array()),
            Self::F32(array) => View::F32(array.as_array()),
            Self::U8(array) => View::U8(array.as_array()),
            Self::SparseF32(parts) => View::SparseF32(rows(parts)?),
            Self::SparseF64(parts) => View::SparseF64(rows(parts)?),
        })
    }
}

impl<'a> View<'a> {
    pub fn points(self) -> Points<'a> {
        match self {
            Self::F64(view) => view.into(),
            Self::F32(view) => view.into(),
            Self::U8(view) => view.into(),
            Self::SparseF32(view) => view.into(),
            Self::SparseF64(view) => view.into(),
        }
    }

    pub fn to_matrix(self) -> Matrix {
        match self {
            Self::F64(view) => view.as_standard_layout().into_owned().into(),
            Self::F32(view) => view.as_standard_layout().into_owned().into(),
            Self::U8(view) => view.as_standard_layout().into_owned().into(),
            Self::SparseF32(view) => Matrix::Sparse(Sparse::F32(view.to_owned())),
            Self::SparseF64(view) => Matrix::Sparse(Sparse::F64(view.to_owned())),
        }
    }

    pub fn is_finite(self) -> bool {
        match self {
            Self::F64(view) => view.fold(true, |finite, value| finite & value.is_finite()),
            Self::F32(view) => view.fold(true, |finite, value| finite & value.is_finite()),
            Self::U8(_) => true,
            Self::SparseF32(view) => view.data().iter().all(|value| value.is_finite()),
            Self::SparseF64(view) => view.data().iter().all(|value| value.is_finite()),
        }
    }

    /// The columns that the table rules would leave out.
    pub fn left_out_columns(
        self,
        names: Option<&[String]>,
        options: &ReadOptions,
    ) -> Vec<(usize, Reason)> {
        match self {
            Self::F64(view) => left_out_columns(view, names, options),
            Self::F32(view) => left_out_columns(view, names, options),
            Self::U8(view) => left_out_columns(view, names, options),
            Self::SparseF32(_) | Self::SparseF64(_) => Vec::new(),
        }
    }
}
