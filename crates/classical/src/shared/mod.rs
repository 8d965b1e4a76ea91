//! What the estimators have in common.

pub mod likelihood;
pub mod measured;
mod pointwise;
pub mod subsamples;
pub mod whole;

use conedim_core::{Analysis, Argument, Error, Needs, Neighborhoods, Parameter, Request, Result};
pub(crate) use pointwise::pointwise_estimator;
pub use pointwise::{Average, Pointwise};

/// Methods whose `k` sets no floor of its own still give no number for fewer points than this.
pub const FEWEST_POINTS: usize = 10;

/// The description of the neighbourhood size.
pub const K: Parameter = Parameter {
    name: "k",
    help: "The number of neighbours",
};

/// The needs of a method that reads only the `k` nearest neighbours of its centres.
pub fn nearest(k: usize) -> Needs {
    Needs {
        neighbors: k,
        sample: None,
        streams: true,
    }
}

/// The neighbourhoods that `needs` describes.
pub fn neighborhoods<'n>(analysis: &'n Analysis<'_>, needs: Needs) -> Result<Neighborhoods<'n>> {
    analysis.neighborhoods(&Request::new(needs.neighbors).centres(analysis.centres(needs.sample)))
}

/// Refuses a setting that a builder was given and its formula cannot take.
pub fn require(valid: bool, rule: &str) -> Result<()> {
    valid.then_some(()).ok_or_else(|| Error::Usage(rule.into()))
}

/// A setting that takes one of a few words.
pub trait Choice: Copy + PartialEq + 'static {
    /// Each word and what it stands for.
    const WORDS: &'static [(&'static str, Self)];

    fn word(self) -> &'static str {
        let entry = Self::WORDS.iter().find(|(_, choice)| *choice == self);
        entry.expect("every choice has a word").0
    }

    fn parse(argument: Argument<'_>) -> Result<Self> {
        let (words, choices): (Vec<_>, Vec<_>) = Self::WORDS.iter().copied().unzip();
        let position = words.iter().position(|&word| word == argument.value);
        let position =
            position.ok_or_else(|| argument.invalid(&format!("one of {}", words.join(", "))))?;
        Ok(choices[position])
    }
}

/// Writes the builder and the [`Method`](conedim_core::Method) of a struct whose only setting is
/// its field `k`.
macro_rules! method_with_k {
    ($method:ty, $info:expr, default: $default:literal) => {
        impl Default for $method {
            fn default() -> Self {
                Self { k: $default }
            }
        }

        impl $method {
            #[doc = concat!("Sets the number of neighbours. The default is ", $default, ".")]
            pub fn k(self, k: usize) -> Self {
                Self { k }
            }
        }

        impl conedim_core::Method for $method {
            fn info(&self) -> &'static conedim_core::MethodInfo {
                &$info
            }

            fn set(&mut self, argument: conedim_core::Argument<'_>) -> conedim_core::Result<()> {
                match argument.key {
                    "k" => self.k = argument.count(2)?,
                    _ => return Err(argument.unknown(&$info)),
                }
                Ok(())
            }

            fn parameters(&self) -> conedim_core::Parameters {
                conedim_core::parameters([("k", self.k.into())])
            }

            fn needs(&self) -> conedim_core::Needs {
                $crate::shared::nearest(self.k)
            }
        }
    };
}
pub(crate) use method_with_k;
