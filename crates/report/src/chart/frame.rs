//! How each kind of mark is drawn.

use super::axis::Scale;
use super::canvas::{Area, Canvas, dot_diameter};
use super::color::Color;
use super::legend::Swatch;
use super::mark::{Along, Mark, Shape};

/// A plotting area with its two scales.
pub(super) struct Frame {
    pub plot: Area,
    pub x: Scale,
    pub y: Scale,
}

impl Frame {
    fn pixel(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        Some([self.x.pixel(x), self.y.pixel(y)]).filter(|pixel| pixel.iter().all(|c| c.is_finite()))
    }

    fn segment(&self, from: [f64; 2], to: [f64; 2]) -> Option<[[f64; 2]; 2]> {
        Some([self.pixel(from)?, self.pixel(to)?])
    }

    /// The strip of the plot between two values of one axis.
    fn strip(&self, along: Along, ends: [f64; 2]) -> Option<[[f64; 2]; 2]> {
        let (own, other) = if along == Along::X {
            (self.x, self.y)
        } else {
            (self.y, self.x)
        };
        let [from, to] = ends.map(|end| own.pixel(end));
        (from + to).is_finite().then(|| {
            [
                along.point(from, other.pixels[0]),
                along.point(to, other.pixels[1]),
            ]
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, mark: &Mark, color: Color) {
        let width = mark.size.unwrap_or(2.0);
        let opacity = if let Swatch::Fill { opacity } = mark.swatch() {
            opacity
        } else {
            1.0
        };
        let dots = |canvas: &mut Canvas, points: &[[f64; 2]], diameter: f64| {
            let shown = points
                .iter()
                .enumerate()
                .filter_map(|(i, &point)| Some((mark.dot_color(i, color), self.pixel(point)?)));
            canvas.dots(shown, diameter);
        };
        let tile = |[from, to]: [[f64; 2]; 2]| (color, Area::between(from, to));
        match &mark.shape {
            Shape::Line(points) => {
                let pixels: Vec<_> = points.iter().map(|&point| self.pixel(point)).collect();
                let runs = pixels
                    .split(Option::is_none)
                    .map(|run| run.iter().flatten().copied().collect::<Vec<_>>());
                canvas.strokes(runs, color, width, mark.dashed);
                if mark.markers {
                    dots(canvas, points, width + 3.5);
                }
            }
            Shape::Scatter(points) => dots(
                canvas,
                points,
                mark.size.unwrap_or(dot_diameter(points.len())),
            ),
            Shape::Band(slices) => {
                let edges: Vec<_> = slices
                    .iter()
                    .filter_map(|&[x, low, high]| self.segment([x, low], [x, high]))
                    .collect();
                let around = edges
                    .iter()
                    .map(|edge| edge[0])
                    .chain(edges.iter().rev().map(|edge| edge[1]));
                canvas.polygon(&around.collect::<Vec<_>>(), color, opacity);
            }
            Shape::Whiskers(along, bars) => self.draw_whiskers(canvas, *along, bars, color),
            Shape::Bars(bars) => {
                // A logarithmic axis has no zero, so there bars rise from the bottom.
                let floor = Some(self.y.pixel(0.0))
                    .filter(|y| y.is_finite())
                    .unwrap_or(self.plot.bottom);
                let tops = bars
                    .iter()
                    .filter_map(|&[left, right, top]| self.segment([left, top], [right, top]));
                canvas.tiles(
                    tops.map(|[left, right]| tile([left, [right[0], floor]])),
                    opacity,
                );
            }
            Shape::Span(ends) => canvas.tiles(self.strip(Along::X, *ends).map(tile), opacity),
            Shape::Rule(y) => {
                canvas.strokes(self.strip(Along::Y, [*y; 2]), color, width, mark.dashed)
            }
            Shape::Box {
                x,
                levels: [low, lower, median, upper, high],
                outliers,
            } => {
                let (left, right) = (x - 0.25, x + 0.25);
                canvas.tiles(
                    self.segment([left, *lower], [right, *upper]).map(tile),
                    opacity,
                );
                canvas.strokes(
                    self.segment([left, *median], [right, *median]),
                    color,
                    2.5,
                    false,
                );
                self.draw_whiskers(
                    canvas,
                    Along::Y,
                    &[[*x, *low, *lower], [*x, *upper, *high]],
                    color,
                );
                dots(
                    canvas,
                    &outliers.iter().map(|&y| [*x, y]).collect::<Vec<_>>(),
                    4.0,
                );
            }
            Shape::Pixels { columns, rows } => {
                let cells = (0..columns * rows).filter_map(|i| {
                    let (x, y) = ((i % columns) as f64, (rows - i / columns) as f64);
                    let [from, to] = self.segment([x, y], [x + 1.0, y - 1.0])?;
                    Some((mark.dot_color(i, color), Area::between(from, to)))
                });
                canvas.tiles(cells, opacity);
            }
        }
    }

    fn draw_whiskers(&self, canvas: &mut Canvas, along: Along, bars: &[[f64; 3]], color: Color) {
        let [dx, dy] = along.point(0.0, 3.5);
        let cap = |[x, y]: [f64; 2]| [[x - dx, y - dy], [x + dx, y + dy]];
        let stems = bars.iter().filter_map(|&[at, low, high]| {
            self.segment(along.point(low, at), along.point(high, at))
        });
        canvas.strokes(
            stems.flat_map(|stem| [stem, cap(stem[0]), cap(stem[1])]),
            color,
            1.5,
            false,
        );
    }
}
