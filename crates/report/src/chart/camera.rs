//! The box around a scene: its projection onto the page, its walls and its scales.

use super::axis::even_ticks;
use super::canvas::{Anchor, Area, Canvas, fitted};
use super::color::Color;

/// The bounding box of a scene and its projection onto the page.
pub(super) struct Camera {
    bounds: [[f64; 2]; 3],
    /// The longest side of the data, which is drawn as one.
    unit: f64,
    /// The directions right, up and towards the viewer.
    basis: [[f64; 3]; 3],
    zoom: f64,
    centre: [f64; 2],
}

impl Camera {
    /// Fits points within `ranges` into `area`. The angles are in degrees.
    pub fn new(ranges: [[f64; 2]; 3], azimuth: f64, elevation: f64, area: Area) -> Self {
        let lengths = ranges.map(|[low, high]| high - low);
        let unit = lengths
            .into_iter()
            .filter(|length| *length > 0.0)
            .reduce(f64::max)
            .unwrap_or(1.0);
        let bounds = [0, 1, 2].map(|axis| {
            // A flat cloud still gets a box with room for its scale.
            let half = (0.53 * lengths[axis]).max(0.15 * unit);
            let middle = ranges[axis][0].midpoint(ranges[axis][1]);
            [middle - half, middle + half]
        });
        let (sin_a, cos_a) = azimuth.to_radians().sin_cos();
        let (sin_e, cos_e) = elevation.to_radians().sin_cos();
        let basis = [
            [cos_a, sin_a, 0.0],
            [-sin_a * sin_e, cos_a * sin_e, cos_e],
            [sin_a * cos_e, -cos_a * cos_e, sin_e],
        ];
        let span = |direction: [f64; 3]| -> f64 {
            (0..3)
                .map(|axis| direction[axis].abs() * (bounds[axis][1] - bounds[axis][0]) / unit)
                .sum()
        };
        let inner = Area {
            left: area.left + 58.0,
            top: area.top + 2.0,
            right: area.right - 48.0,
            bottom: area.bottom - 36.0,
        };
        let zoom = (inner.width() / span(basis[0])).min(inner.height() / span(basis[1]));
        Self {
            bounds,
            unit,
            basis,
            zoom,
            centre: inner.centre(),
        }
    }

    /// The height of the bottom of the box.
    pub fn floor(&self) -> f64 {
        self.bounds[2][0]
    }

    fn middle(&self) -> [f64; 3] {
        self.bounds.map(|[low, high]| low.midpoint(high))
    }

    /// How far `point` lies to the right of, above and in front of the middle of the box.
    pub fn turned(&self, point: [f64; 3]) -> [f64; 3] {
        let middle = self.middle();
        self.basis.map(|direction| {
            (0..3)
                .map(|axis| direction[axis] * (point[axis] - middle[axis]) / self.unit)
                .sum()
        })
    }

    pub fn pixel(&self, point: [f64; 3]) -> [f64; 2] {
        let [right, up, _] = self.turned(point);
        [
            self.centre[0] + self.zoom * right,
            self.centre[1] - self.zoom * up,
        ]
    }

    /// The corner of the box that lies furthest in `direction`, or against it for `sign` -1.
    fn corner(&self, direction: [f64; 3], sign: f64) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.bounds[axis][usize::from(sign * direction[axis] > 0.0)])
    }

    /// Fewer ticks on an edge that looks short.
    fn ticks(&self, axis: usize) -> Vec<(f64, String)> {
        let [from, to] = self.bounds[axis].map(|end| self.pixel(with(self.middle(), axis, end)));
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        if length < 30.0 {
            Vec::new()
        } else {
            even_ticks(self.bounds[axis], (length / 50.0) as usize, 0.0)
        }
    }

    /// The floor and the two walls behind the points, with grid lines.
    pub fn draw_walls(&self, canvas: &mut Canvas) {
        let back = self.corner(self.basis[2], -1.0);
        for [u, v] in [[0, 1], [1, 2], [0, 2]] {
            let at = |a: f64, b: f64| self.pixel(with(with(back, u, a), v, b));
            let ([u0, u1], [v0, v1]) = (self.bounds[u], self.bounds[v]);
            let rim = [at(u0, v0), at(u1, v0), at(u1, v1), at(u0, v1), at(u0, v0)];
            canvas.polygon(&rim, Color::GRID, 0.25);
            let across_u = self
                .ticks(u)
                .into_iter()
                .map(|(a, _)| [at(a, v0), at(a, v1)]);
            let across_v = self
                .ticks(v)
                .into_iter()
                .map(|(b, _)| [at(u0, b), at(u1, b)]);
            canvas.strokes(across_u.chain(across_v), Color::GRID, 1.0, false);
            canvas.strokes([rim], Color::GREY.faded(0.4), 1.0, false);
        }
    }

    /// Ticks and labels along the two front edges of the floor and the leftmost upright edge.
    pub fn draw_scales(&self, canvas: &mut Canvas, labels: &[String; 3]) {
        let front = with(self.corner(self.basis[2], 1.0), 2, self.floor());
        let middle = self.middle();
        for axis in 0..2 {
            let [from, to] = self.bounds[axis].map(|end| self.pixel(with(front, axis, end)));
            let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
            // Of the two normals to a front edge, the one that points down leads away from the box.
            let outwards = [-dy, dx].map(|c| c * dx.signum() / dx.hypot(dy).max(1e-9));
            let beside = |value: f64, distance: f64| {
                let [x, y] = self.pixel(with(front, axis, value));
                [x + 1.6 * distance * outwards[0], y + distance * outwards[1]]
            };
            // A tick in the front corner would meet the other edge's.
            let clear = |value: f64| (value - front[axis]).abs() > 0.05 * self.unit;
            for (value, text) in self.ticks(axis).into_iter().filter(|tick| clear(tick.0)) {
                canvas.text(beside(value, 12.0), Anchor::Middle, Color::MUTED, &text);
            }
            canvas.text(
                beside(middle[axis], 32.0),
                Anchor::Middle,
                Color::INK,
                &fitted(&labels[axis], 100.0),
            );
        }
        let left = self.corner(self.basis[0], -1.0);
        for (value, text) in self.ticks(2) {
            let [x, y] = self.pixel(with(left, 2, value));
            canvas.text([x - 5.0, y], Anchor::End, Color::MUTED, &text);
        }
        let [x, y] = self.pixel(with(left, 2, middle[2]));
        canvas.upright_text([x - 50.0, y], &fitted(&labels[2], 160.0));
    }
}

fn with(mut point: [f64; 3], axis: usize, value: f64) -> [f64; 3] {
    point[axis] = value;
    point
}
