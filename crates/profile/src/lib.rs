#![doc = include_str!("../README.md")]

mod cloud;
mod effort;
mod equations;
mod gaussian;
mod global;
mod growth;
mod profile;
mod regression;
mod sample;
mod scale;
mod spectrum;
mod view;

pub use cloud::{Cloud, centre_gram};
pub use effort::Effort;
pub use equations::Equations;
pub use gaussian::Gaussian;
pub use global::Global;
pub use growth::Window;
pub use profile::Profile;
pub use sample::Sample;
pub use scale::{Scale, typical};
pub use spectrum::Spectrum;
pub use view::View;
