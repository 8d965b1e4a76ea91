//! The first step: which radii to count pairs at.

use conedim_core::{Argument, Error, Result, Value};

/// The number of radii in a grid, which the 26 degrees of freedom of the slides' table imply.
const GRID: usize = 30;

/// Where a method takes its radii from.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Radii {
    /// The [`ScalingRegion`](crate::ScalingRegion), so that the unit of length does not matter.
    #[default]
    Auto,
    /// The settings of Kalantan, Einbeck and Kruger: standardised columns, and 30 equally spaced
    /// radii from 0.3 (0 for the polynomial) to 0.5.
    Published,
    /// 30 radii from the first to the second, spaced as the fit needs.
    Range(f64, f64),
    /// Exactly these.
    List(Vec<f64>),
}

impl Radii {
    /// Reads `auto`, `published`, `LOW..HIGH`, or radii separated by slashes or commas.
    pub(crate) fn parse(argument: Argument<'_>) -> Result<Self> {
        let invalid = || {
            argument.invalid("auto, published, a range LOW..HIGH, or a list such as 0.1/0.2/0.4")
        };
        let number = |text: &str| text.trim().parse::<f64>().map_err(|_| invalid());
        let radii = match (argument.value, argument.value.split_once("..")) {
            ("auto", _) => Self::Auto,
            ("published", _) => Self::Published,
            (_, Some((low, high))) => Self::Range(number(low)?, number(high)?),
            (list, None) => Self::List(list.split(['/', ',']).map(number).collect::<Result<_>>()?),
        };
        radii.check()?;
        Ok(radii)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let given = match self {
            Self::Auto | Self::Published => return Ok(()),
            Self::Range(low, high) => &[*low, *high][..],
            Self::List(radii) => radii,
        };
        let usable = |radius: &f64| radius.is_finite() && *radius >= 0.0;
        if given.len() >= 2 && given.iter().all(usable) && given.is_sorted_by(|a, b| a < b) {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "radii must be two or more ascending lengths from 0 up, not {given:?}"
        )))
    }
}

impl From<&Radii> for Value {
    fn from(radii: &Radii) -> Self {
        match radii {
            Radii::Auto => "auto".into(),
            Radii::Published => "published".into(),
            Radii::Range(low, high) => format!("{low:?}..{high:?}").into(),
            Radii::List(radii) => radii
                .iter()
                .map(|radius| format!("{radius:?}"))
                .collect::<Vec<_>>()
                .join("/")
                .into(),
        }
    }
}

/// How radii are spread over a range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spacing {
    /// Equal steps in r, for fits against r.
    Equal,
    /// Equal steps in ln r, for fits against ln r. The range must lie above 0.
    Geometric,
}

impl Spacing {
    /// 30 radii from `low` to `high`, both exactly.
    pub fn grid(self, low: f64, high: f64) -> Vec<f64> {
        self.spread(low, high, GRID)
    }

    pub(crate) fn spread(self, low: f64, high: f64, count: usize) -> Vec<f64> {
        let steps = (count - 1) as f64;
        let radius = |step: usize| match self {
            Self::Equal => low + step as f64 * ((high - low) / steps),
            Self::Geometric => low * (high / low).powf(step as f64 / steps),
        };
        (0..count - 1).map(radius).chain([high]).collect()
    }
}
