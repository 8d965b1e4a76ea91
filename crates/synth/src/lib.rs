#![doc = include_str!("../README.md")]

mod catalog;
mod declare;
mod draw;
mod error;
mod recipe;
mod sample;
pub mod shapes;

pub use catalog::{SHAPES, Shape};
pub use declare::{ShapeInfo, ShapeOption};
pub use error::Error;
pub use ndarray;
pub use recipe::Recipe;
pub use sample::{Sample, Truth};
