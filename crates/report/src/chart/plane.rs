//! Plots with two axes, and their layout.

use super::axis::Axis;
use super::canvas::{Anchor, Area, Canvas, FONT, MARGIN, fitted, text_width};
use super::color::Color;
use super::frame::Frame;
use super::legend::Legend;
use super::mark::Mark;
use super::styled::colored;

/// About how many ticks an axis gets.
const TICKS: usize = 5;
/// Names that do not fit side by side under the x axis rise by this many degrees, and are cut to
/// this many pixels.
const SLANT: f64 = 45.0;
const LONGEST_SLANTED: f64 = 150.0;
/// About how much of a chart's width is not between the axes.
const BESIDE_PLOT: f64 = 60.0;
/// The space above the plot, and that for level ticks below it.
const TOP_ROOM: f64 = 6.0;
const TICK_ROOM: f64 = 20.0;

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

    /// The height of an untitled panel of this `width` that leaves `plot_height` between the axes.
    pub(crate) fn height_around(&self, width: f64, plot_height: f64) -> f64 {
        let width = width - 2.0 * MARGIN;
        let legend = Legend::new(&colored(&self.marks), Mark::swatch, width);
        let below = self.tick_room(width) + label_room(&self.x) + legend.height();
        2.0 * MARGIN + TOP_ROOM + plot_height + below
    }

    /// The length of the longest name on the x axis, if they must slant in a chart of this `width`.
    fn slanted_length(&self, width: f64) -> Option<f64> {
        let names = self.x.names();
        let longest = names.iter().map(|name| text_width(name)).reduce(f64::max)?;
        (longest * names.len() as f64 > width - BESIDE_PLOT).then(|| longest.min(LONGEST_SLANTED))
    }

    fn tick_room(&self, width: f64) -> f64 {
        TICK_ROOM + self.slanted_length(width).unwrap_or(0.0) * SLANT.to_radians().sin()
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) {
        let marks = colored(&self.marks);
        let area = Legend::new(&marks, Mark::swatch, area.width()).draw(canvas, area);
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
        let covered: Vec<[f64; 2]> = self
            .marks
            .iter()
            .flat_map(|mark| mark.shape.points_to_cover())
            .collect();
        let mut x = self.x.scale(covered.iter().map(|point| point[0]), false);
        let mut y = self.y.scale(covered.iter().map(|point| point[1]), true);
        let widest_tick = self
            .y
            .ticks(&y, TICKS)
            .iter()
            .map(|tick| text_width(&tick.1))
            .fold(0.0, f64::max);
        // Equal aspect may widen the range, and so the ticks.
        let slack = if self.equal_aspect { 16.0 } else { 8.0 };
        let beside_ticks = label_room(&self.y) + widest_tick.min(0.4 * area.width()) + slack;
        // The first slanted name hangs out to the left of its position.
        let overhang = self.slanted_length(area.width()).map_or(0.0, |length| {
            length * SLANT.to_radians().cos() - 0.4 * area.width() / self.x.names().len() as f64
        });
        let plot = Area {
            left: area.left + beside_ticks.max(overhang),
            top: area.top + TOP_ROOM,
            right: area.right - 12.0,
            bottom: area.bottom - label_room(&self.x) - self.tick_room(area.width()),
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
        let (mut x_ticks, y_ticks) = (self.x.ticks(x, TICKS), self.y.ticks(y, TICKS));
        let is_slanted = self.slanted_length(area.width()).is_some();
        if is_slanted {
            let room = plot.width() * SLANT.to_radians().sin() / FONT;
            let stride = (x_ticks.len() as f64 / room).ceil().max(1.0);
            x_ticks = x_ticks.into_iter().step_by(stride as usize).collect();
        }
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
            let at = [x.pixel(*value), plot.bottom + 11.0];
            if is_slanted {
                let text = fitted(text, LONGEST_SLANTED);
                canvas.turned_text(at, SLANT, Anchor::End, Color::MUTED, &text);
            } else {
                canvas.text(at, Anchor::Middle, Color::MUTED, &fitted(text, slot));
            }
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
            [middle_x, plot.bottom + self.tick_room(area.width()) + 8.0],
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

fn label_room(axis: &Axis) -> f64 {
    if axis.label.is_empty() { 0.0 } else { 18.0 }
}
