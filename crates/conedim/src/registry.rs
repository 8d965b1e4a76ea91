//! Every method by name. The command, Python, the help and the docs all read these lists, so a new
//! method needs one entry here and nothing else.

use serde::Serialize;

use crate::{
    Argument, Detector, Error, Estimator, Feature, Method, MethodInfo, Parameters, Result, auto,
    classical, conical, fractal, structure,
};

/// Makes a method with its default settings.
type Maker<M> = fn() -> Box<M>;

const ESTIMATORS: &[Maker<dyn Estimator>] = &[
    || Box::new(auto::Auto::default()),
    || Box::new(conical::Cdim::default()),
    || Box::new(conical::Cone::default()),
    || Box::new(fractal::Slope::default()),
    || Box::new(fractal::Intercept::default()),
    || Box::new(fractal::Polynomial::default()),
    || Box::new(fractal::Takens::default()),
    || Box::new(fractal::CorrInt::default()),
    || Box::new(fractal::Renyi::default()),
    || Box::new(fractal::Extreme::default()),
    || Box::new(fractal::Higuchi::default()),
    || Box::new(classical::Mle::default()),
    || Box::new(classical::TwoNn::default()),
    || Box::new(classical::Gride::default()),
    || Box::new(classical::Lpca::default()),
    || Box::new(classical::Ess::default()),
    || Box::new(classical::Tle::default()),
    || Box::new(classical::Mom::default()),
    || Box::new(classical::Mada::default()),
    || Box::new(classical::Mind::default()),
    || Box::new(classical::FisherS::default()),
    || Box::new(classical::Danco::default()),
    || Box::new(classical::Ph::default()),
    || Box::new(classical::Knn::default()),
    || Box::new(classical::Fci),
    || Box::new(classical::I3d::default()),
];

const BOUNDARY_DETECTORS: &[Maker<dyn Detector>] = &[
    || Box::new(structure::Boundary),
    || Box::new(conical::CdimBoundary::default()),
];

const INTERSECTION_DETECTORS: &[Maker<dyn Detector>] = &[
    || Box::new(structure::Intersections),
    || Box::new(conical::CdimIntersections::default()),
];

const SEPARATORS: &[Maker<structure::Separate>] = &[|| Box::new(structure::Separate)];

/// The estimator that `name` or `name:key=value,...` describes.
pub fn estimator(specification: &str) -> Result<Box<dyn Estimator>> {
    build(ESTIMATORS, specification)
}

/// The detector of `feature` that `name` or `name:key=value,...` describes.
pub fn detector(feature: Feature, specification: &str) -> Result<Box<dyn Detector>> {
    let makers = match feature {
        Feature::Boundary => BOUNDARY_DETECTORS,
        Feature::Intersection => INTERSECTION_DETECTORS,
        _ => &[],
    };
    build(makers, specification)
}

/// The method of separation that `name` describes.
pub fn separator(specification: &str) -> Result<structure::Separate> {
    build(SEPARATORS, specification).map(|method| *method)
}

/// One method in the [`catalog`].
#[derive(Debug, Serialize)]
pub struct Entry {
    /// The command that runs it: `estimate`, `boundary`, `intersections` or `separate`.
    pub command: &'static str,
    /// Its description.
    #[serde(flatten)]
    pub info: &'static MethodInfo,
    /// The default of each parameter.
    pub defaults: Parameters,
    /// Whether it can run on data that is not all in memory.
    pub streams: bool,
}

/// Every method, in the order in which the help lists them.
pub fn catalog() -> Vec<Entry> {
    fn entries<M: Method + ?Sized>(command: &'static str, makers: &[Maker<M>]) -> Vec<Entry> {
        let entry = |method: Box<M>| Entry {
            command,
            info: method.info(),
            defaults: method.parameters(),
            streams: method.needs().streams,
        };
        makers.iter().map(|make| entry(make())).collect()
    }
    let lists = [
        entries("estimate", ESTIMATORS),
        entries("boundary", BOUNDARY_DETECTORS),
        entries("intersections", INTERSECTION_DETECTORS),
        entries("separate", SEPARATORS),
    ];
    lists.into_iter().flatten().collect()
}

/// The entries with this name: one for each command that has such a method.
pub fn named(name: &str) -> Result<Vec<Entry>> {
    let mut entries = catalog();
    entries.retain(|entry| entry.info.name.eq_ignore_ascii_case(name));
    if entries.is_empty() {
        return Err(unknown_method(name, ESTIMATORS));
    }
    Ok(entries)
}

fn unknown_method<M: Method + ?Sized>(name: &str, makers: &[Maker<M>]) -> Error {
    let known: Vec<&str> = makers.iter().map(|make| make().info().name).collect();
    Error::Usage(format!(
        "there is no method `{name}`{}",
        choices(name, &known)
    ))
}

fn build<M: Method + ?Sized>(makers: &[Maker<M>], specification: &str) -> Result<Box<M>> {
    let (name, settings) = specification.split_once(':').unwrap_or((specification, ""));
    let name = name.trim();
    let found = makers
        .iter()
        .map(|make| make())
        .find(|method| method.info().name.eq_ignore_ascii_case(name));
    let mut method = found.ok_or_else(|| unknown_method(name, makers))?;
    let info = method.info();
    let keys: Vec<&str> = info
        .parameters
        .iter()
        .map(|parameter| parameter.name)
        .collect();
    for (key, value) in split_settings(settings)? {
        if !keys.contains(&key) {
            return Err(Error::Usage(format!(
                "{} has no parameter `{key}`{}",
                info.name,
                choices(key, &keys)
            )));
        }
        method.set(Argument { key, value: &value })?;
    }
    Ok(method)
}

/// Splits `a=1,b=2,3` into `a=1` and `b=2,3`: a part without `=` continues the value before it.
fn split_settings(settings: &str) -> Result<Vec<(&str, String)>> {
    let mut pairs: Vec<(&str, String)> = Vec::new();
    for part in settings.split_terminator(',').map(str::trim) {
        match (part.split_once('='), pairs.last_mut()) {
            (Some((key, value)), _) => pairs.push((key.trim(), value.trim().to_owned())),
            (None, Some((_, value))) => value.extend([",", part]),
            (None, None) => {
                return Err(Error::Usage(format!(
                    "`{part}` is not a setting: write the method as NAME:key=value,key=value"
                )));
            }
        }
    }
    Ok(pairs)
}

/// The end of a message about an unknown name: the likely one, then all of them.
fn choices(mistyped: &str, known: &[&str]) -> String {
    let mistyped = mistyped.to_lowercase();
    let likeness = |name: &str| {
        let shortened = mistyped.len() >= 3 && name.starts_with(&mistyped);
        if shortened {
            1.0
        } else {
            strsim::normalized_damerau_levenshtein(&mistyped, name)
        }
    };
    let nearest = known
        .iter()
        .rev()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let all = known.join(", ");
    match nearest {
        Some(name) if likeness(name) >= 0.5 => {
            format!("; did you mean `{name}`? The choices are {all}")
        }
        Some(_) => format!("; the choices are {all}"),
        None => "; it takes none".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Value;

    fn refusal(specification: &str) -> String {
        match estimator(specification) {
            Err(Error::Usage(message)) => message,
            _ => panic!("`{specification}` was not refused as bad usage"),
        }
    }

    #[test]
    fn mistyped_names_and_keys_get_a_suggestion() {
        assert!(refusal("cdmi").contains("did you mean `cdim`"));
        assert!(refusal("cdim:eps=1").contains("did you mean `epsilon`"));
        assert!(refusal("mle:20").contains("NAME:key=value"));
        assert!(!refusal("banana").contains("did you mean"));
    }

    #[test]
    fn a_value_may_be_a_list() {
        let settings = split_settings("radii=1, 2,3,degree=2").unwrap();
        assert_eq!(
            settings,
            [("radii", "1,2,3".to_owned()), ("degree", "2".to_owned())]
        );
    }

    #[test]
    fn every_estimator_accepts_its_own_defaults() {
        for entry in catalog().iter().filter(|entry| entry.command == "estimate") {
            for (key, default) in entry
                .defaults
                .iter()
                .filter(|(_, default)| **default != Value::Null)
            {
                let value = default.as_str().map_or(default.to_string(), str::to_owned);
                let method = estimator(&format!("{}:{key}={value}", entry.info.name)).unwrap();
                assert_eq!(method.parameters(), entry.defaults);
            }
        }
    }
}
