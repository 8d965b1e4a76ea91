//! Plots with two axes, and their layout.

use super::canvas::{Anchor, Area, Canvas, fitted, text_width};
use super::frame::Frame;
use super::styled::colored;
use super::{Axis, Color, Mark, legend};

/// About how many ticks an axis gets.
const TICKS: usize = 5;

/// A plot with two axes. Marks are drawn in the order in which they were added.
#[derive(Clone, Debug)]
pub struct Chart {
    pub(super) title: String,
    x: Axis,
    y: Axis,
    equal_aspect: bool,
    marks: Vec<Mark>,
}

impl Chart {
    /// An empty chart. The title may be empty.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self {
            title: title.into(),
            x,
            y,
            equal_aspect: false,
            marks: Vec::new(),
        }
    }

    /// Replaces the title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Adds a mark.
    pub fn mark(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    /// Adds several marks.
    pub fn marks(mut self, marks: impl IntoIterator<Item = Mark>) -> Self {
        self.marks.extend(marks);
        self
    }

    /// Gives a unit the same length on both axes, so that shapes keep their proportions.
    pub fn equal_aspect(mut self) -> Self {
        self.equal_aspect = true;
        self
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) {
        let marks = colored(&self.marks);
        let area = legend::draw(canvas, area, &marks, Mark::swatch);
        let frame = self.frame(area);
        self.draw_axes(canvas, &frame, area);
        // The margin lets a dot on the very edge show whole.
        let Area {
            left,
            top,
            right,
            bottom,
        } = frame.plot;
        canvas.clipped(
            Area::between([left - 3.0, top - 3.0], [right + 3.0, bottom + 3.0]),
            |canvas| {
                for (mark, color) in marks {
                    frame.draw(canvas, mark, color);
                }
            },
        );
    }

    /// Fits the plot into `area`, leaving room for the ticks and labels.
    fn frame(&self, area: Area) -> Frame {
        let reach: Vec<[f64; 2]> = self
            .marks
            .iter()
            .flat_map(|mark| mark.shape.reach())
            .collect();
        let mut x = self.x.scale(reach.iter().map(|point| point[0]), false);
        let mut y = self.y.scale(reach.iter().map(|point| point[1]), true);
        let label_room = |axis: &Axis| if axis.label.is_empty() { 0.0 } else { 18.0 };
        let widest_tick = self
            .y
            .ticks(&y, TICKS)
            .iter()
            .map(|tick| text_width(&tick.1))
            .fold(0.0, f64::max);
        // Equal aspect may widen the range, and so the ticks.
        let slack = if self.equal_aspect { 16.0 } else { 8.0 };
        let plot = Area {
            left: area.left + label_room(&self.y) + widest_tick.min(0.4 * area.width()) + slack,
            top: area.top + 6.0,
            right: area.right - 12.0,
            bottom: area.bottom - label_room(&self.x) - 20.0,
        };
        x.pixels = [plot.left, plot.right];
        y.pixels = [plot.bottom, plot.top];
        if self.equal_aspect {
            let units = x.units_per_pixel().max(y.units_per_pixel());
            x.zoom_out(units);
            y.zoom_out(units);
        }
        Frame { plot, x, y }
    }

    fn draw_axes(&self, canvas: &mut Canvas, Frame { plot, x, y }: &Frame, area: Area) {
        let (x_ticks, y_ticks) = (self.x.ticks(x, TICKS), self.y.ticks(y, TICKS));
        let verticals = x_ticks
            .iter()
            .map(|tick| x.pixel(tick.0))
            .map(|x| [[x, plot.top], [x, plot.bottom]]);
        let horizontals = y_ticks
            .iter()
            .map(|tick| y.pixel(tick.0))
            .map(|y| [[plot.left, y], [plot.right, y]]);
        canvas.strokes(verticals.chain(horizontals), Color::GRID, 1.0, false);
        if !x_ticks.is_empty() {
            let corner = [
                [plot.left, plot.top],
                [plot.left, plot.bottom],
                [plot.right, plot.bottom],
            ];
            canvas.strokes([corner], Color::GREY, 1.0, false);
        }
        let slot = 1.1 * plot.width() / x_ticks.len() as f64;
        for (value, text) in &x_ticks {
            canvas.text(
                [x.pixel(*value), plot.bottom + 11.0],
                Anchor::Middle,
                Color::MUTED,
                &fitted(text, slot),
            );
        }
        for (value, text) in &y_ticks {
            let text = fitted(text, 0.4 * area.width());
            canvas.text(
                [plot.left - 6.0, y.pixel(*value)],
                Anchor::End,
                Color::MUTED,
                &text,
            );
        }
        let [middle_x, middle_y] = plot.centre();
        canvas.text(
            [middle_x, plot.bottom + 28.0],
            Anchor::Middle,
            Color::INK,
            &fitted(&self.x.label, plot.width()),
        );
        canvas.upright_text(
            [area.left + 6.0, middle_y],
            &fitted(&self.y.label, area.height()),
        );
    }
}
