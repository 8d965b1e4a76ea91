//! From the paths on the command line to what the library takes.

mod clock;
mod load;
mod picture;
mod stream;

pub use load::{Loaded, load, read_options};
pub use stream::stream;
