//! Results, which carry their diagnostics and everything needed to draw them.

mod estimate;
mod note;
mod plots_and_tables;
mod structure;
mod verdict;

pub use estimate::{Estimate, Linear};
pub use note::{Note, NoteCode};
pub use plots_and_tables::{Axis, Cell, Curve, Series, SeriesStyle, Table};
pub use structure::{Detection, Feature, Junction, JunctionKind, Piece, Separation};
pub use verdict::Verdict;
