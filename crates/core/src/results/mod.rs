//! Results, which carry their doubts and everything needed to draw them.

mod estimate;
mod exhibits;
mod note;
mod structure;
mod verdict;

pub use estimate::{Estimate, Linear};
pub use exhibits::{Axis, Cell, Curve, Series, SeriesStyle, Table};
pub use note::{Note, NoteCode};
pub use structure::{Detection, Feature, Junction, JunctionKind, Piece, Separation};
pub use verdict::Verdict;
