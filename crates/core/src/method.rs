//! What a method is: a description, and parameters that can be set by name.

use std::fmt::Display;
use std::str::FromStr;

use serde::Serialize;
use serde_json::Value;

use crate::{Error, Result};

/// A method's settings by name, as they appear in its result.
pub type Parameters = serde_json::Map<String, Value>;

/// Collects settings: `parameters([("k", 20.into())])`. An unset one is `Value::Null`.
pub fn parameters<const N: usize>(pairs: [(&str, Value); N]) -> Parameters {
    pairs
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

/// What the help, the docs and Python say about a method.
#[derive(Debug, Serialize)]
pub struct MethodInfo {
    /// The name after `-m`.
    pub name: &'static str,
    /// One line on what it does.
    pub summary: &'static str,
    /// Where it comes from.
    pub citation: &'static str,
    /// What [`Method::set`] accepts. The defaults are the default method's [`Method::parameters`].
    pub parameters: &'static [Parameter],
    /// Whether it gives a value for each point.
    pub pointwise: bool,
}

/// One setting of a method.
#[derive(Debug, Serialize)]
pub struct Parameter {
    /// The key in `name:key=value`.
    pub name: &'static str,
    /// One line on its meaning and the values that it takes.
    pub help: &'static str,
}

/// The neighbours that a method will ask for, so that one search can serve several methods.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Needs {
    /// The widest neighbourhood, or 0 if the method uses none or cannot tell in advance.
    pub neighbors: usize,
    /// The number of centres that it examines unless the user chooses one. `None` is all points.
    pub sample: Option<usize>,
    /// Whether those neighbourhoods are all that it reads, so that it can run on streamed data.
    pub streams: bool,
}

/// The part that estimators and detectors have in common.
pub trait Method: Send + Sync {
    /// The method's description.
    fn info(&self) -> &'static MethodInfo;

    /// Sets one parameter from its text.
    fn set(&mut self, argument: Argument<'_>) -> Result<()>;

    /// The current value of every parameter.
    fn parameters(&self) -> Parameters;

    /// The neighbours that it will ask for.
    fn needs(&self) -> Needs {
        Needs::default()
    }
}

/// One `key=value` as the user typed it, with parsers whose errors name both.
#[derive(Debug, Clone, Copy)]
pub struct Argument<'t> {
    /// The parameter's name.
    pub key: &'t str,
    /// Its value.
    pub value: &'t str,
}

impl Argument<'_> {
    /// A whole number of at least `least`.
    pub fn count(&self, least: usize) -> Result<usize> {
        self.parse(&format!("a whole number of at least {least}"), |&count| {
            count >= least
        })
    }

    /// A finite number that is not negative.
    pub fn length(&self) -> Result<f64> {
        self.parse("a number that is not negative", |&length: &f64| {
            length.is_finite() && length >= 0.0
        })
    }

    /// Any value that passes `check`. `expected` completes "it must be ...".
    pub fn parse<T: FromStr>(&self, expected: &str, check: impl Fn(&T) -> bool) -> Result<T> {
        self.value
            .trim()
            .parse()
            .ok()
            .filter(check)
            .ok_or_else(|| self.invalid(expected))
    }

    /// An inclusive range `low..high`, or one value for both ends.
    pub fn range<T: FromStr + PartialOrd + Display>(&self, least: T) -> Result<(T, T)> {
        let (low, high) = self
            .value
            .split_once("..")
            .unwrap_or((self.value, self.value));
        match (low.trim().parse(), high.trim().parse()) {
            (Ok(low), Ok(high)) if least <= low && low <= high => Ok((low, high)),
            _ => Err(self.invalid(&format!(
                "a number of at least {least}, or a range LOW..HIGH"
            ))),
        }
    }

    /// The error for a value that is not `expected`.
    pub fn invalid(&self, expected: &str) -> Error {
        Error::Usage(format!(
            "`{}={}` is not valid: it must be {expected}",
            self.key, self.value
        ))
    }

    /// The error for a key that `method` does not have.
    pub fn unknown(&self, method: &MethodInfo) -> Error {
        let names: Vec<_> = method
            .parameters
            .iter()
            .map(|parameter| parameter.name)
            .collect();
        let known = if names.is_empty() {
            "none".to_owned()
        } else {
            names.join(", ")
        };
        Error::Usage(format!(
            "{} has no parameter `{}`; it takes {known}",
            method.name, self.key
        ))
    }
}
