//! The legend, laid out in rows below a plot.

use super::axis::even_ticks;
use super::canvas::{Anchor, Area, Canvas, fitted, text_width};
use super::color::Shade;
use super::{Color, Styled};

const ROW: f64 = 18.0;
const SWATCH: f64 = 18.0;
const GAP: f64 = 5.0;
const RAMP_WIDTH: f64 = 170.0;
const RAMP_HEIGHT: f64 = 32.0;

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
}

/// Draws the legend of `series` along the bottom of `area`, and returns what is left for the plot.
pub(super) fn draw<S>(
    canvas: &mut Canvas,
    area: Area,
    series: &[(&Styled<S>, Color)],
    swatch: impl Fn(&Styled<S>) -> Swatch,
) -> Area {
    let entries: Vec<Entry> = series
        .iter()
        .filter_map(|&(one, color)| {
            Some(Entry {
                label: one.label.as_deref()?,
                color,
                swatch: swatch(one),
            })
        })
        .collect();
    let shade = series.iter().find_map(|(one, _)| one.shade.as_ref());
    let rows = wrap(&entries, area.width());
    let height = rows.len() as f64 * ROW + shade.map_or(0.0, |_| RAMP_HEIGHT);
    let top = area.bottom - height;
    for (index, row) in rows.iter().enumerate() {
        let y = top + (index as f64 + 0.6) * ROW;
        let row_width: f64 = row.iter().map(|entry| entry.width(area.width())).sum();
        let mut x = area.centre()[0] - row_width / 2.0 + GAP;
        for entry in *row {
            entry.draw(canvas, [x, y], area.width());
            x += entry.width(area.width());
        }
    }
    if let Some(shade) = shade {
        draw_ramp(
            canvas,
            Area {
                top: area.bottom - RAMP_HEIGHT,
                ..area
            },
            shade,
        );
    }
    Area {
        bottom: top,
        ..area
    }
}

fn wrap<'a, 'b>(mut entries: &'a [Entry<'b>], width: f64) -> Vec<&'a [Entry<'b>]> {
    let mut rows = Vec::new();
    while !entries.is_empty() {
        let mut room = width;
        let fits = |entry: &&Entry| {
            room -= entry.width(width);
            room >= 0.0
        };
        let (row, rest) = entries.split_at(entries.iter().take_while(fits).count().max(1));
        rows.push(row);
        entries = rest;
    }
    rows
}

impl Entry<'_> {
    fn width(&self, limit: f64) -> f64 {
        (SWATCH + 3.0 * GAP + text_width(self.label)).min(limit)
    }

    fn draw(&self, canvas: &mut Canvas, [x, y]: [f64; 2], limit: f64) {
        match self.swatch {
            Swatch::Dot => canvas.dots([(self.color, [x + SWATCH - 5.0, y])], 8.0),
            Swatch::Line { dashed } => {
                canvas.strokes([[[x, y], [x + SWATCH, y]]], self.color, 2.0, dashed)
            }
            Swatch::Fill { opacity } => {
                canvas.tiles(
                    [(
                        self.color,
                        Area::between([x + 4.0, y - 5.0], [x + SWATCH, y + 5.0]),
                    )],
                    opacity,
                );
            }
        }
        let label = fitted(self.label, limit - SWATCH - 3.0 * GAP);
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
