//! The legend, laid out in rows below a plot.

use super::axis::even_ticks;
use super::canvas::{Anchor, Area, Canvas, fitted, text_width};
use super::color::{Color, Shade};
use super::styled::Styled;

const ROW: f64 = 18.0;
const SWATCH: f64 = 18.0;
const GAP: f64 = 5.0;
const RAMP_WIDTH: f64 = 170.0;
const RAMP_HEIGHT: f64 = 32.0;
/// More entries than this line up in columns.
const MOST_FLOWING: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Dot,
    Line { dashed: bool },
    Fill { opacity: f64 },
}

struct Entry<'a> {
    label: &'a str,
    color: Color,
    swatch: Swatch,
    width: f64,
}

/// The entries of a legend, wrapped to a width, and any colour bar.
pub(super) struct Legend<'a> {
    rows: Vec<Vec<Entry<'a>>>,
    is_grid: bool,
    shade: Option<&'a Shade>,
}

impl<'a> Legend<'a> {
    pub fn new<S>(
        series: &[(&'a Styled<S>, Color)],
        swatch: impl Fn(&Styled<S>) -> Swatch,
        width: f64,
    ) -> Self {
        let entry = |&(one, color): &(&'a Styled<S>, Color)| {
            let label = one.label.as_deref()?;
            Some(Entry {
                label,
                color,
                swatch: swatch(one),
                width: (SWATCH + 3.0 * GAP + text_width(label)).min(width),
            })
        };
        let mut entries: Vec<Entry> = series.iter().filter_map(entry).collect();
        let is_grid = entries.len() > MOST_FLOWING;
        if is_grid {
            let widest = entries.iter().map(|entry| entry.width).fold(0.0, f64::max);
            let column = widest.min(width / 2.0).floor();
            entries.iter_mut().for_each(|entry| entry.width = column);
        }
        let mut rows: Vec<Vec<Entry>> = Vec::new();
        for entry in entries {
            match rows.last_mut() {
                Some(row) if row_width(row) + entry.width <= width => row.push(entry),
                _ => rows.push(vec![entry]),
            }
        }
        Self {
            rows,
            is_grid,
            shade: series.iter().find_map(|(one, _)| one.shade.as_ref()),
        }
    }

    pub fn height(&self) -> f64 {
        self.rows.len() as f64 * ROW + self.shade.map_or(0.0, |_| RAMP_HEIGHT)
    }

    /// Draws it along the bottom of `area`, and returns what is left for the plot.
    pub fn draw(&self, canvas: &mut Canvas, area: Area) -> Area {
        let top = area.bottom - self.height();
        for (index, row) in self.rows.iter().enumerate() {
            let y = top + (index as f64 + 0.6) * ROW;
            let centred = if self.is_grid { &self.rows[0] } else { row };
            let mut x = area.centre()[0] - row_width(centred) / 2.0 + GAP;
            for entry in row {
                entry.draw(canvas, [x, y]);
                x += entry.width;
            }
        }
        if let Some(shade) = self.shade {
            let top = area.bottom - RAMP_HEIGHT;
            draw_ramp(canvas, Area { top, ..area }, shade);
        }
        Area {
            bottom: top,
            ..area
        }
    }
}

fn row_width(row: &[Entry]) -> f64 {
    row.iter().map(|entry| entry.width).sum()
}

impl Entry<'_> {
    fn draw(&self, canvas: &mut Canvas, [x, y]: [f64; 2]) {
        match self.swatch {
            Swatch::Dot => canvas.dots([(self.color, [x + SWATCH - 5.0, y])], 8.0),
            Swatch::Line { dashed } => {
                canvas.strokes([[[x, y], [x + SWATCH, y]]], self.color, 2.0, dashed)
            }
            Swatch::Fill { opacity } => {
                let patch = Area::between([x + 4.0, y - 5.0], [x + SWATCH, y + 5.0]);
                canvas.tiles([(self.color, patch)], opacity);
            }
        }
        // The spare pixel keeps rounding from cutting a label that just fits.
        let label = fitted(self.label, self.width - SWATCH - 3.0 * GAP + 1.0);
        canvas.text([x + SWATCH + GAP, y], Anchor::Start, Color::INK, &label);
    }
}

fn draw_ramp(canvas: &mut Canvas, area: Area, shade: &Shade) {
    const CELLS: u32 = 25;
    let label = fitted(&shade.label, area.width() - RAMP_WIDTH - 30.0);
    let left = area.centre()[0] + (text_width(&label) + 10.0 - RAMP_WIDTH) / 2.0;
    let (top, bottom) = (area.top + 7.0, area.top + 17.0);
    canvas.text([left - 10.0, top + 5.0], Anchor::End, Color::INK, &label);
    let edge = |cell: u32| left + RAMP_WIDTH * f64::from(cell) / f64::from(CELLS);
    let cells = (0..CELLS).map(|cell| {
        let color = Color::ramp(f64::from(cell) / f64::from(CELLS - 1));
        (
            color,
            Area::between([edge(cell), top], [edge(cell + 1), bottom]),
        )
    });
    canvas.tiles(cells, 1.0);
    let [low, high] = shade.range;
    for (value, text) in even_ticks(shade.range, 4, 0.0) {
        let x = left + RAMP_WIDTH * (value - low) / (high - low);
        canvas.text([x, bottom + 9.0], Anchor::Middle, Color::MUTED, &text);
    }
}
