#![doc = include_str!("../README.md")]

pub mod chart;
mod contents;
mod figures;
mod html;
mod markup;
mod points;
mod projection;
mod provenance;
pub mod spreadsheet;
mod tables;
mod text;
mod wording;

pub use conedim;
pub use figures::{FigureFiles, figures};
pub use html::html;
pub use points::{Carried, PointsWriter, write_points};
pub use projection::Projection;
pub use provenance::Provenance;
pub use text::{colored_text, text};
