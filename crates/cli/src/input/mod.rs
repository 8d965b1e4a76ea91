//! From the paths on the command line to what the library takes.

mod load;
mod stream;

pub use load::{Loaded, load, read_options};
pub use stream::stream;
