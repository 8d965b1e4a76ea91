//! The sizes of the subsamples over which `ph` and `knn` watch a graph's length grow.

use conedim_core::{
    Argument, Axis, Curve, Error, Estimate, Parameter, Result, Series, SeriesStyle,
};

/// How many sizes are fitted.
pub const STEPS: usize = 5;

pub const SMALLEST: Parameter = Parameter {
    name: "smallest",
    help: "The points in the smallest subsample, half of the largest unless given",
};

pub const LARGEST: Parameter = Parameter {
    name: "largest",
    help: "The points in the largest subsample, all unless given",
};

/// The ends of the range of sizes, where the user chose them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sizes {
    pub smallest: Option<usize>,
    pub largest: Option<usize>,
}

impl Sizes {
    /// Sets [`SMALLEST`] or else [`LARGEST`].
    pub fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        let end = match argument.key {
            "smallest" => &mut self.smallest,
            _ => &mut self.largest,
        };
        *end = Some(argument.count(2)?);
        Ok(())
    }

    pub fn between(smallest: usize, largest: usize) -> Self {
        Self {
            smallest: Some(smallest),
            largest: Some(largest),
        }
    }

    /// The fewest points among which there are such subsamples, each of at least `least`.
    pub fn points_needed(self, least: usize) -> usize {
        match (self.smallest, self.largest) {
            (_, Some(largest)) => largest,
            (Some(smallest), None) => smallest.saturating_add(1),
            (None, None) => 2 * least,
        }
    }

    /// Evenly spaced sizes among `points` points, each of at least `least`.
    pub fn among(self, points: usize, least: usize, method: &str) -> Result<[usize; STEPS]> {
        let needed = self.points_needed(least);
        if points < needed {
            return Err(Error::TooFewPoints {
                purpose: method.to_owned(),
                needed,
                found: points,
            });
        }
        let largest = self.largest.unwrap_or(points);
        let smallest = self.smallest.unwrap_or(largest.div_ceil(2));
        if !(least..largest).contains(&smallest) {
            return Err(Error::Usage(format!(
                "{method} needs `smallest` of at least {least}, and `largest` above it"
            )));
        }
        Ok(std::array::from_fn(|step| {
            smallest + ((largest - smallest) * step).div_ceil(STEPS - 1)
        }))
    }
}

/// Completes "it must be ..." for the power of an edge's length.
pub const POWERS: &str = "above 0 and at most 10";

pub fn is_power(exponent: &f64) -> bool {
    0.0 < *exponent && *exponent <= 10.0
}

/// `powf`, which would otherwise take most of the time at the default exponent.
pub fn power(length: f64, exponent: f64) -> f64 {
    if exponent == 1.0 {
        length
    } else {
        length.powf(exponent)
    }
}

/// Adds the sizes that were used to the estimate, and the chart of the lengths.
pub fn record(estimate: &mut Estimate, sizes: [usize; STEPS], lengths: [f64; STEPS]) {
    for (end, size) in [(SMALLEST, sizes[0]), (LARGEST, sizes[STEPS - 1])] {
        estimate.parameters.insert(end.name.into(), size.into());
    }
    let shares = lengths.map(|length| length / lengths[STEPS - 1]);
    let values = sizes.map(|size| size as f64).into_iter().zip(shares);
    estimate.curves.extend(estimate.dimension.map(|_| Curve {
        name: "length-by-size".into(),
        title: "The graph's length against the size of the subsample".into(),
        x: Axis::log("points"),
        y: Axis::log("length, relative to the largest subsample's"),
        series: vec![Series::new(&estimate.method, SeriesStyle::Points, values)],
        region: None,
    }));
}
