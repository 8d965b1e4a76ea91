//! From the paths on the command line to what the library takes.

mod carry;
mod clock;
mod load;
mod loaded;
mod picture;
mod queries;
mod stream;

pub use carry::carried;
pub use load::{is_pipe, load, read, read_options};
pub use loaded::Loaded;
pub use queries::{QueryFiles, read_queries};
pub use stream::stream;
