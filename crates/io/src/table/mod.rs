//! Which columns are coordinates: first by their type and the options, then by their values.

mod apply;
mod declared;
mod names;
mod orientation;
mod plan;
mod rules;

pub(crate) use apply::{judge, oriented, select};
pub use declared::declared_columns;
pub(crate) use orientation::check_orientation;
pub use plan::{Content, Plan};
pub(crate) use plan::{find, label_column, no_numbers};
pub(crate) use rules::has_zero_diagonal;
pub use rules::left_out_columns;
