//! What a [`Chart`](super::Chart) can show, in the units of its axes.

use super::axis::extent;
use super::color::Color;
use super::legend::Swatch;
use super::styled::Styled;

/// One series of a [`Chart`](super::Chart). It appears in the legend if it has a [label](Mark::label).
pub type Mark = Styled<Shape>;

/// A horizontal or vertical direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Along {
    X,
    Y,
}

/// The geometry of a [`Mark`].
#[derive(Clone, Debug)]
pub enum Shape {
    Line(Vec<[f64; 2]>),
    Scatter(Vec<[f64; 2]>),
    /// x, low y, high y.
    Band(Vec<[f64; 3]>),
    /// Position, low end, high end.
    Whiskers(Along, Vec<[f64; 3]>),
    /// Left, right, height.
    Bars(Vec<[f64; 3]>),
    /// The strip between two values of x.
    Span([f64; 2]),
    /// One value of y.
    Rule(f64),
    /// Both whisker ends and the three quartiles, in rising order.
    Box {
        x: f64,
        levels: [f64; 5],
        outliers: Vec<f64>,
    },
    Pixels {
        columns: usize,
        rows: usize,
    },
}

impl Mark {
    /// A line through `[x, y]` points, broken where a point cannot be shown.
    pub fn line(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::plain(Shape::Line(points.into_iter().collect()))
    }

    /// A dot at each `[x, y]`.
    pub fn scatter(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::plain(Shape::Scatter(points.into_iter().collect()))
    }

    /// A translucent band through `[x, low, high]`.
    pub fn band(slices: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::plain(Shape::Band(slices.into_iter().collect()))
    }

    /// A horizontal error bar at each `[y, low, high]`.
    pub fn x_errors(bars: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::plain(Shape::Whiskers(Along::X, bars.into_iter().collect()))
    }

    /// A vertical error bar at each `[x, low, high]`.
    pub fn y_errors(bars: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::plain(Shape::Whiskers(Along::Y, bars.into_iter().collect()))
    }

    /// A bar of the given width at each `[x, height]`.
    pub fn bars(bars: impl IntoIterator<Item = [f64; 2]>, width: f64) -> Self {
        let bars = bars
            .into_iter()
            .map(|[x, height]| [x - width / 2.0, x + width / 2.0, height]);
        Self::plain(Shape::Bars(bars.collect()))
    }

    /// Tukey's box plot of `values` at position `x`: quartiles, whiskers within 1.5 times their
    /// range, and a dot for each value beyond.
    pub fn box_plot(x: f64, values: &[f64]) -> Self {
        let mut sorted: Vec<f64> = values
            .iter()
            .copied()
            .filter(|value| value.is_finite())
            .collect();
        sorted.sort_by(f64::total_cmp);
        if sorted.is_empty() {
            return Self::scatter([]);
        }
        let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| {
            let rank = share * (sorted.len() - 1) as f64;
            let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
            below + rank.fract() * (above - below)
        });
        let fences = lower - 1.5 * (upper - lower)..=upper + 1.5 * (upper - lower);
        let (inside, outliers): (Vec<f64>, _) =
            sorted.into_iter().partition(|value| fences.contains(value));
        let [low, high] = extent(inside).unwrap_or([lower, upper]);
        Self::plain(Shape::Box {
            x,
            levels: [low, lower, median, upper, high],
            outliers,
        })
    }

    /// A picture with `columns` pixels in a row, top row first, coloured by `values`. It fills
    /// `0..columns` by `0..rows`: use [`Axis::hidden`](super::Axis::hidden) and
    /// [`Chart::equal_aspect`](super::Chart::equal_aspect).
    pub fn pixels(label: impl Into<String>, columns: usize, values: &[f64]) -> Self {
        let rows = values.len().checked_div(columns).unwrap_or(0);
        Self::plain(Shape::Pixels { columns, rows }).shade(label, values.iter().copied())
    }

    /// Shades the plot between two values of x.
    pub fn x_span(from: f64, to: f64) -> Self {
        Self::plain(Shape::Span([from, to]))
    }

    /// A dashed horizontal line at `y`.
    pub fn y_rule(y: f64) -> Self {
        Self::plain(Shape::Rule(y))
            .dashed()
            .color(Color::INK)
            .size(1.2)
    }

    /// Makes a line dashed.
    pub fn dashed(mut self) -> Self {
        self.dashed = true;
        self
    }

    /// Puts a dot on each point of a line.
    pub fn markers(mut self) -> Self {
        self.markers = true;
        self
    }

    /// How the mark looks in the legend. Filled shapes take their opacity from here.
    pub(super) fn swatch(&self) -> Swatch {
        match self.shape {
            Shape::Scatter(_) | Shape::Pixels { .. } => Swatch::Dot,
            Shape::Line(_) | Shape::Whiskers(..) | Shape::Rule(..) => Swatch::Line {
                dashed: self.dashed,
            },
            Shape::Band(_) | Shape::Span(..) => Swatch::Fill { opacity: 0.17 },
            Shape::Box { .. } => Swatch::Fill { opacity: 0.35 },
            Shape::Bars(_) => Swatch::Fill { opacity: 0.9 },
        }
    }
}

impl Along {
    /// The `[x, y]` that lies at `along` in this direction and at `across` in the other.
    pub(super) fn point(self, along: f64, across: f64) -> [f64; 2] {
        match self {
            Self::X => [along, across],
            Self::Y => [across, along],
        }
    }
}

impl Shape {
    /// Points that the axes must cover. A coordinate that does not matter is NaN.
    pub(super) fn points_to_cover(&self) -> Vec<[f64; 2]> {
        let ends = |along: Along, rows: &[[f64; 3]]| {
            rows.iter()
                .flat_map(|&[at, low, high]| [along.point(low, at), along.point(high, at)])
                .collect()
        };
        match self {
            Self::Line(points) | Self::Scatter(points) => points.clone(),
            Self::Band(slices) => ends(Along::Y, slices),
            Self::Whiskers(along, bars) => ends(*along, bars),
            Self::Bars(bars) => bars
                .iter()
                .flat_map(|&[left, right, top]| [[left, 0.0], [right, top]])
                .collect(),
            Self::Span(span) => span.map(|x| [x, f64::NAN]).into(),
            Self::Rule(y) => vec![[f64::NAN, *y]],
            Self::Box {
                x,
                levels,
                outliers,
            } => levels
                .iter()
                .chain(outliers)
                .flat_map(|&y| [[x - 0.4, y], [x + 0.4, y]])
                .collect(),
            Self::Pixels { columns, rows } => vec![[0.0, 0.0], [*columns as f64, *rows as f64]],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_has_interpolated_quartiles_and_outliers() {
        let shape = Mark::box_plot(0.0, &[1.0, 2.0, 3.0, 4.0, 5.0, 60.0]).shape;
        let Shape::Box {
            levels, outliers, ..
        } = shape
        else {
            panic!("no box")
        };
        assert_eq!(
            (levels, outliers),
            ([1.0, 2.25, 3.5, 4.75, 5.0], vec![60.0])
        );
    }
}
