#![doc = include_str!("../README.md")]

mod correlation;
mod dependence;
mod dynamics;
mod embedding;
mod motion;
mod record;
mod recurrence;
mod review;
mod surrogate_test;
mod surrogates;
mod sweep;
mod timeline;
mod unfolding;

pub use conedim_core::series::{Motion, Oversampling};
pub use dependence::is_serial;
pub use embedding::{Embed, Embedding, TimeSeries};
pub use motion::review_motion;
pub use review::Review;
pub use timeline::Timeline;
pub use unfolding::Unfolding;
