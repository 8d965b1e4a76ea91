//! Values that the help and the completions can list.

use std::ffi::OsStr;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use conedim::{registry, synth};

/// One of `names`, parsed by the library.
pub fn choice<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: Into<Box<dyn std::error::Error + Send + Sync>>> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// Offers these names, but passes any text on: it may carry `:key=value`, which the library checks.
#[derive(Clone)]
pub struct Names(Vec<PossibleValue>);

impl Names {
    pub fn methods(command: &str) -> Self {
        let entries = registry::catalog()
            .into_iter()
            .filter(|entry| entry.command == command);
        Self(
            entries
                .map(|entry| PossibleValue::new(entry.info.name))
                .collect(),
        )
    }

    pub fn shapes() -> Self {
        let described = |shape: &synth::ShapeInfo| {
            let options: String = shape
                .options
                .iter()
                .map(|option| format!(" [{}={}]", option.name, option.default))
                .collect();
            PossibleValue::new(shape.name).help(format!("{}{options}", shape.summary))
        };
        Self(synth::SHAPES.iter().map(described).collect())
    }
}

impl TypedValueParser for Names {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().cloned()))
    }
}
