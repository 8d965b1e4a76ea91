//! How a shape declares its type, and the name and options that stand for it in text.

use crate::Error;

/// A shape as help texts list it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ShapeInfo {
    /// Its name in `name:key=value,...`.
    pub name: &'static str,
    /// One line that says what it is.
    pub summary: &'static str,
    /// Its parameters.
    pub options: &'static [ShapeOption],
}

/// A parameter of a shape, as help texts list it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ShapeOption {
    /// The key in `name:key=value`, and the name of the shape's method that sets it.
    pub name: &'static str,
    /// One line that says what it does.
    pub summary: &'static str,
    /// The value used when none is given.
    pub default: f64,
    pub(crate) range: (f64, f64),
    pub(crate) whole: bool,
}

impl ShapeInfo {
    /// The value of each option: its default, unless `settings` has it among its `key=value,...`.
    pub(crate) fn parse(&self, settings: &str) -> Result<Vec<f64>, Error> {
        let mut values: Vec<f64> = self.options.iter().map(|option| option.default).collect();
        for setting in settings.split_terminator(',') {
            let (key, text) = setting.split_once('=').unwrap_or((setting, ""));
            let index = self.position(key.trim())?;
            let option = &self.options[index];
            let value = text.trim().parse().ok().filter(|&it| option.allows(it));
            values[index] = value.ok_or_else(|| option.invalid(text.to_owned()))?;
        }
        Ok(values)
    }

    /// Fails unless each option allows its entry of `values`.
    pub(crate) fn check(&self, values: &[f64]) -> Result<(), Error> {
        let mut options = self.options.iter().zip(values);
        match options.find(|(option, value)| !option.allows(**value)) {
            Some((option, value)) if option.whole => Err(option.invalid(value.to_string())),
            Some((option, value)) => Err(option.invalid(format!("{value:?}"))),
            None => Ok(()),
        }
    }

    fn position(&self, key: &str) -> Result<usize, Error> {
        let names: Vec<_> = self.options.iter().map(|option| option.name).collect();
        let position = names.iter().position(|&name| name == key);
        position.ok_or_else(|| Error::UnknownOption {
            shape: self.name,
            name: key.to_owned(),
            known: if names.is_empty() {
                "none".to_owned()
            } else {
                names.join(", ")
            },
        })
    }
}

impl ShapeOption {
    fn allows(&self, value: f64) -> bool {
        (self.range.0..=self.range.1).contains(&value) && (!self.whole || value.fract() == 0.0)
    }

    fn invalid(&self, value: String) -> Error {
        let ((low, high), whole) = (self.range, if self.whole { "whole " } else { "" });
        Error::InvalidValue {
            name: self.name,
            value,
            expected: format!("a {whole}number from {low} to {high}"),
        }
    }
}

/// The type of a parameter. In text each is a number.
pub(crate) trait Parameter {
    const WHOLE: bool;
    fn from_number(number: f64) -> Self;
    fn number(self) -> f64;
}

impl Parameter for f64 {
    const WHOLE: bool = false;
    fn from_number(number: f64) -> Self {
        number
    }
    fn number(self) -> f64 {
        self
    }
}

impl Parameter for usize {
    const WHOLE: bool = true;
    fn from_number(number: f64) -> Self {
        number as Self
    }
    fn number(self) -> f64 {
        self as f64
    }
}

impl Parameter for bool {
    const WHOLE: bool = true;
    fn from_number(number: f64) -> Self {
        number != 0.0
    }
    fn number(self) -> f64 {
        self.into()
    }
}

/// Declares a shape's type from its name and summary, and from each parameter's
/// `name: type = default, lowest..=highest, summary;`.
macro_rules! shape {
    ($shape:ident, $name:literal, $summary:literal) => {
        #[doc = concat!("`", $name, "`: ", $summary, ".")]
        #[allow(rustdoc::broken_intra_doc_links)] // Brackets in a summary are intervals.
        #[derive(Debug, Clone, Copy, Default, PartialEq)]
        pub struct $shape;

        $crate::declare::shape!(@text $shape, $name, $summary,);
    };
    ($shape:ident, $name:literal, $summary:literal,
     $($key:ident: $type:ty = $default:expr, $low:literal..=$high:literal, $help:literal;)+) => {
        #[doc = concat!("`", $name, "`: ", $summary, ".")]
        #[allow(rustdoc::broken_intra_doc_links)] // Brackets in a summary are intervals.
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub struct $shape {
            $($key: $type,)+
        }

        impl Default for $shape {
            fn default() -> Self {
                Self { $($key: $crate::declare::Parameter::from_number($default as f64),)+ }
            }
        }

        impl $shape {
            $(
                #[doc = concat!("Sets ", $help, ".")]
                #[doc = ""]
                #[doc = concat!("From ", $low, " to ", $high, ". The default is ", stringify!($default), ".")]
                pub fn $key(mut self, $key: $type) -> Self {
                    self.$key = $key;
                    self
                }
            )+
        }

        $crate::declare::shape!(@text $shape, $name, $summary, $($key: $type = $default, $low..=$high, $help;)+);
    };
    (@text $shape:ident, $name:literal, $summary:literal,
     $($key:ident: $type:ty = $default:expr, $low:literal..=$high:literal, $help:literal;)*) => {
        impl $shape {
            pub(crate) const INFO: $crate::ShapeInfo = $crate::ShapeInfo {
                name: $name,
                summary: $summary,
                options: &[$($crate::ShapeOption {
                    name: stringify!($key),
                    summary: $help,
                    default: $default as f64,
                    range: ($low as f64, $high as f64),
                    whole: <$type as $crate::declare::Parameter>::WHOLE,
                },)*],
            };

            pub(crate) fn parse(settings: &str) -> Result<Self, $crate::Error> {
                let [$($key,)*] = Self::INFO.parse(settings)?[..] else {
                    unreachable!("each option has a value")
                };
                Ok(Self { $($key: $crate::declare::Parameter::from_number($key),)* })
            }

            pub(crate) fn check(self) -> Result<(), $crate::Error> {
                Self::INFO.check(&[$($crate::declare::Parameter::number(self.$key),)*])
            }
        }
    };
}
pub(crate) use shape;
