//! NumPy arrays as points. The Python side has already chosen one of these three types.

use conedim::Points;
use conedim_io::{Matrix, ReadOptions, Reason, left_out_columns};
use numpy::PyReadonlyArray2;
use numpy::ndarray::ArrayView2;
use pyo3::prelude::*;

/// A borrowed array.
#[derive(FromPyObject)]
pub enum Array<'py> {
    F64(PyReadonlyArray2<'py, f64>),
    F32(PyReadonlyArray2<'py, f32>),
    U8(PyReadonlyArray2<'py, u8>),
}

/// A view of an [`Array`], which can go to another thread.
#[derive(Clone, Copy)]
pub enum View<'a> {
    F64(ArrayView2<'a, f64>),
    F32(ArrayView2<'a, f32>),
    U8(ArrayView2<'a, u8>),
}

macro_rules! each_type {
    ($value:expr, |$array:ident| $body:expr) => {
        match $value {
            View::F64($array) => $body,
            View::F32($array) => $body,
            View::U8($array) => $body,
        }
    };
}

impl Array<'_> {
    pub fn view(&self) -> View<'_> {
        match self {
            Self::F64(array) => View::F64(array.as_array()),
            Self::F32(array) => View::F32(array.as_array()),
            Self::U8(array) => View::U8(array.as_array()),
        }
    }
}

impl<'a> View<'a> {
    pub fn points(self) -> Points<'a> {
        each_type!(self, |view| view.into())
    }

    pub fn to_matrix(self) -> Matrix {
        each_type!(self, |view| view.as_standard_layout().into_owned().into())
    }

    pub fn is_finite(self) -> bool {
        match self {
            Self::F64(view) => view.fold(true, |finite, value| finite & value.is_finite()),
            Self::F32(view) => view.fold(true, |finite, value| finite & value.is_finite()),
            Self::U8(_) => true,
        }
    }

    /// The columns that the table rules would leave out.
    pub fn left_out_columns(
        self,
        names: Option<&[String]>,
        options: &ReadOptions,
    ) -> Vec<(usize, Reason)> {
        each_type!(self, |view| left_out_columns(view, names, options))
    }
}
