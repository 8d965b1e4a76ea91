#![doc = include_str!("../README.md")]

mod comparison;
mod conical;
mod contents;
mod correlation;
mod data;
mod error;
mod markdown;
mod record;
mod score;
mod section;

pub use comparison::{Comparison, Status};
pub use contents::SECTIONS;
pub use data::{Data, Faces};
pub use error::{Error, Result};
pub use markdown::page;
pub use record::{Picture, Record, Records, Table};
pub use score::{Score, mean_radius};
pub use section::{Experiment, Section};
pub use {conedim, ndarray};
