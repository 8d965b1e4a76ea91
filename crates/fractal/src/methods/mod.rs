//! The estimators. Those of the correlation dimension choose radii and a model, and a [`Study`] does the rest.

mod corrint;
mod extreme;
mod higuchi;
mod intercept;
mod polynomial;
mod renyi;
mod slope;
mod study;
mod takens;
mod verdict;

use conedim_core::Parameter;
pub use corrint::CorrInt;
pub use extreme::Extreme;
pub use higuchi::Higuchi;
pub use intercept::Intercept;
pub use polynomial::Polynomial;
pub use renyi::Renyi;
pub use slope::Slope;
use study::Study;
pub use takens::Takens;

const SLIDES: &str = "Kalantan, Einbeck and Kruger, Identification of models for linear and nonlinear non-causal \
                      data structures, Part II: Intrinsic Dimensionality Estimation";

const RADII: Parameter = Parameter {
    name: "radii",
    help: "auto (the scaling region), published (the slides' grid on standardised columns), LOW..HIGH, or a list \
           such as 0.1/0.2/0.4",
};
