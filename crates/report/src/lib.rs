#![doc = include_str!("../README.md")]

pub mod chart;
mod html;
mod markup;
mod points;
mod tables;
mod text;
mod wording;

pub use conedim;
pub use html::{Projection, html};
pub use points::write_points;
pub use text::{colored_text, text};
