//! Axes: their ranges, their ticks, and the map from values to pixels.

/// The smallest and largest of the finite `values`.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite
        .map(|value| [value; 2])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// One axis of a [`Chart`](super::Chart). Its range covers the marks.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    kind: Kind,
    included: Vec<f64>,
}

#[derive(Clone, Debug)]
enum Kind {
    Linear,
    Whole,
    Log,
    Categories(Vec<String>),
    Hidden,
}

impl Axis {
    fn new(label: impl Into<String>, kind: Kind) -> Self {
        Self {
            label: label.into(),
            kind,
            included: Vec::new(),
        }
    }

    /// An evenly spaced axis.
    pub fn linear(label: impl Into<String>) -> Self {
        Self::new(label, Kind::Linear)
    }

    /// An evenly spaced axis with ticks on whole numbers only.
    pub fn whole(label: impl Into<String>) -> Self {
        Self::new(label, Kind::Whole)
    }

    /// A logarithmic axis.
    pub fn log(label: impl Into<String>) -> Self {
        Self::new(label, Kind::Log)
    }

    /// Named positions 0, 1, 2, …, from the left or from the top.
    pub fn categories<S: Into<String>>(
        label: impl Into<String>,
        names: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::new(
            label,
            Kind::Categories(names.into_iter().map(Into::into).collect()),
        )
    }

    /// An axis with no label, ticks or margin around the data, for pictures.
    pub fn hidden() -> Self {
        Self::new("", Kind::Hidden)
    }

    /// Widens the range, if need be, to hold `value`.
    pub fn including(mut self, value: f64) -> Self {
        self.included.push(value);
        self
    }

    /// The names of its positions, if it is an axis of categories.
    pub(super) fn names(&self) -> &[String] {
        match &self.kind {
            Kind::Categories(names) => names,
            _ => &[],
        }
    }

    /// The scale that shows `values`, for an axis that runs upwards if `vertical`.
    pub(super) fn scale(&self, values: impl Iterator<Item = f64>, vertical: bool) -> Scale {
        let log = matches!(self.kind, Kind::Log);
        let warp = |value: f64| if log { value.log10() } else { value };
        let domain = if let Kind::Categories(names) = &self.kind {
            let end = names.len().max(1) as f64 - 0.5;
            if vertical { [end, -0.5] } else { [-0.5, end] }
        } else {
            let all = values.chain(self.included.iter().copied()).map(warp);
            self.padded(extent(all).unwrap_or([0.0, 1.0]))
        };
        Scale {
            log,
            domain,
            pixels: [0.0, 1.0],
        }
    }

    fn padded(&self, [low, high]: [f64; 2]) -> [f64; 2] {
        if high - low <= 1e-9 * high.abs() {
            let pad = if low == 0.0 { 1.0 } else { 0.25 * low.abs() };
            return [low - pad, high + pad];
        }
        let pad = if matches!(self.kind, Kind::Hidden) {
            0.0
        } else {
            0.04 * (high - low)
        };
        // Counts and shares stand on zero.
        let on_zero = low == 0.0 && !matches!(self.kind, Kind::Log);
        [if on_zero { 0.0 } else { low - pad }, high + pad]
    }

    /// About `wanted` labelled positions within `scale`.
    pub(super) fn ticks(&self, scale: &Scale, wanted: usize) -> Vec<(f64, String)> {
        let [low, high] = scale.domain;
        match &self.kind {
            Kind::Linear => even_ticks([low, high], wanted, 0.0),
            Kind::Whole => even_ticks([low, high], wanted, 1.0),
            Kind::Log => log_ticks([low, high], wanted),
            Kind::Categories(names) => (0..).map(f64::from).zip(names.iter().cloned()).collect(),
            Kind::Hidden => Vec::new(),
        }
    }
}

/// The map from an axis's values to pixels.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    log: bool,
    /// The values at the two ends, as logarithms on a logarithmic axis.
    domain: [f64; 2],
    pub pixels: [f64; 2],
}

impl Scale {
    /// Not finite for a value that the axis cannot show.
    pub fn pixel(&self, value: f64) -> f64 {
        let value = if self.log { value.log10() } else { value };
        let fraction = (value - self.domain[0]) / (self.domain[1] - self.domain[0]);
        self.pixels[0] + fraction * (self.pixels[1] - self.pixels[0])
    }

    pub fn units_per_pixel(&self) -> f64 {
        ((self.domain[1] - self.domain[0]) / (self.pixels[1] - self.pixels[0])).abs()
    }

    /// Widens the range about its middle until a pixel spans `units`.
    pub fn zoom_out(&mut self, units: f64) {
        let middle = self.domain[0].midpoint(self.domain[1]);
        let factor = units / self.units_per_pixel();
        self.domain = self.domain.map(|end| middle + (end - middle) * factor);
    }
}

/// Multiples of 1, 2 or 5 times a power of ten, at least `min_step` apart.
pub(super) fn even_ticks(
    [low, high]: [f64; 2],
    wanted: usize,
    min_step: f64,
) -> Vec<(f64, String)> {
    let rough = ((high - low) / wanted.max(2) as f64).max(min_step);
    let power = 10f64.powf(rough.log10().floor());
    let multiple = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|m| m * power >= 0.7 * rough)
        .unwrap_or(10.0);
    let step = multiple * power;
    let first = (low / step - 1e-9).ceil();
    let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
    let plain = (1e-3..1e6).contains(&low.abs().max(high.abs()));
    (0..2 * wanted.max(2))
        .map(|i| (first + i as f64) * step + 0.0)
        .take_while(|value| *value <= high + 1e-9 * step)
        .map(|value| {
            (
                value,
                if plain {
                    format!("{value:.decimals$}")
                } else {
                    short(value)
                },
            )
        })
        .collect()
}

fn log_ticks([low, high]: [f64; 2], wanted: usize) -> Vec<(f64, String)> {
    let within = |mantissas: &[f64], stride: usize| -> Vec<f64> {
        let decades =
            (low.floor() as i32..=high.ceil() as i32).filter(|power| power % stride as i32 == 0);
        let values = decades.flat_map(|power| mantissas.iter().map(move |m| m * 10f64.powi(power)));
        values
            .filter(|value| (low - 1e-9..=high + 1e-9).contains(&value.log10()))
            .collect()
    };
    let mut values = within(&[1.0, 2.0, 5.0], 1);
    if values.len() < 3 {
        return even_ticks([10f64.powf(low), 10f64.powf(high)], wanted, 0.0);
    }
    if values.len() > wanted + 2 {
        values = within(&[1.0], ((high - low) / (wanted + 1) as f64).ceil() as usize);
    }
    values
        .into_iter()
        .map(|value| (value, short(value)))
        .collect()
}

/// `value` without the noise of rounding, and with an exponent if it is very large or small.
fn short(value: f64) -> String {
    let rounded: f64 = format!("{value:.9e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-3..1e5).contains(&rounded.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, values: [f64; 2]) -> Vec<String> {
        let scale = axis.scale(values.into_iter(), false);
        axis.ticks(&scale, 5)
            .into_iter()
            .map(|(_, label)| label)
            .collect()
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(
            labels(Axis::linear(""), [-0.21, 0.33]),
            ["-0.2", "-0.1", "0.0", "0.1", "0.2", "0.3"]
        );
        assert_eq!(labels(Axis::whole(""), [1.0, 3.0]), ["1", "2", "3"]);
        assert_eq!(
            labels(Axis::log(""), [5.0, 100.0]),
            ["5", "10", "20", "50", "100"]
        );
        assert_eq!(
            labels(Axis::log(""), [1e-5, 0.1]),
            ["1e-5", "1e-4", "0.001", "0.01", "0.1"]
        );
        assert_eq!(
            labels(Axis::linear(""), [0.0, 2e150]),
            ["0", "5e149", "1e150", "1.5e150", "2e150"]
        );
    }

    #[test]
    fn a_single_value_still_gets_an_axis() {
        for value in [0.0, 2.0, -1e-150] {
            assert!(labels(Axis::linear(""), [value; 2]).len() >= 2);
        }
    }
}
