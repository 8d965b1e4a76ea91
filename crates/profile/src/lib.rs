#![doc = include_str!("../README.md")]

mod cloud;
mod distance_ratios;
mod effort;
mod equations;
mod gaussian;
mod global;
mod profile;
mod regression;
mod sample;
mod scale;
mod spectrum;
mod view;

// The types in this crate's signatures, so that it is the only dependency needed.
pub use conedim_core::{
    Analysis, Centres, Error, Neighborhood, Neighborhoods, Result, Settings, Space,
};
pub use conedim_geometry::{Origin, PrincipalComponents};
pub use {conedim_core, ndarray};

pub use cloud::{Cloud, centre_gram};
pub use distance_ratios::Window;
pub use effort::Effort;
pub use equations::Equations;
pub use gaussian::Gaussian;
pub use global::Global;
pub use profile::Profile;
pub use sample::Sample;
pub use scale::{Scale, typical};
pub use spectrum::Spectrum;
pub use view::View;
