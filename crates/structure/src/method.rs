//! What the three methods share in how they present themselves.

use conedim_core::{Analysis, Centres, Detection, Feature, Method, Note};

use crate::stage::Stage;

/// Declares a method whose one setting is the dimension.
macro_rules! method {
    ($(#[$doc:meta])* $method:ident, $summary:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
        pub struct $method {
            /// The dimension of the data. `None` takes the one that `auto` estimates.
            pub dimension: Option<usize>,
        }

        /// The method with nothing set.
        #[allow(non_upper_case_globals)]
        pub const $method: $method = $method { dimension: None };

        impl conedim_core::Method for $method {
            fn info(&self) -> &'static conedim_core::MethodInfo {
                &conedim_core::MethodInfo {
                    name: "auto",
                    summary: $summary,
                    citation: "conedim, docs/methods/structure.md",
                    parameters: &[conedim_core::Parameter {
                        name: "dimension",
                        help: "The dimension of the data. Unset, it is estimated",
                    }],
                    pointwise: true,
                }
            }

            fn set(&mut self, argument: conedim_core::Argument<'_>) -> conedim_core::Result<()> {
                match argument.key {
                    "dimension" => self.dimension = Some(argument.count(1)?),
                    _ => return Err(argument.unknown(self.info())),
                }
                Ok(())
            }

            fn parameters(&self) -> conedim_core::Parameters {
                conedim_core::parameters([("dimension", self.dimension.into())])
            }
        }
    };
}
pub(crate) use method;

/// A point is flagged from this score up.
pub(crate) const FLAGGED: f64 = 0.5;

/// Noise moves points, so flags reach further by this many times its size.
pub(crate) const NOISE_BAND: f64 = 1.5;

/// The score of a point at `distance` from a feature: 1 on it, and 1/2 at the flagging `limit`.
pub(crate) fn closeness(distance: f64, limit: f64) -> f64 {
    if distance > 0.0 {
        limit / (limit + distance)
    } else {
        1.0
    }
}

/// The result of a detector that gave each point a [`closeness`], from `patches` or not.
pub(crate) fn detection(
    (method, feature): (&impl Method, Feature),
    (analysis, stage): (&Analysis<'_>, &Stage<'_>),
    scores: &[f64],
    diagnostic: Option<Note>,
    patches: bool,
) -> Detection {
    let scores = analysis.per_row(&Centres::All, scores, 0.0);
    let (verdict, notes) = stage.judge(diagnostic, patches);
    Detection {
        feature,
        method: method.info().name.to_owned(),
        parameters: stage.parameters(),
        dimension: Some(stage.scale.dimension as f64),
        verdict,
        notes,
        flags: scores.iter().map(|&score| score >= FLAGGED).collect(),
        scores,
        kinds: None,
        rims: None,
    }
}
