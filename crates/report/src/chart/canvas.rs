//! SVG elements in pixel coordinates.

use std::collections::BTreeMap;
use std::fmt;

use maud::{Markup, PreEscaped, Render, html};

use super::color::Color;
use crate::markup::document;

/// The size of all text but titles.
pub(super) const FONT: f64 = 12.0;

/// A generous estimate of how wide `text` is, since the viewer chooses the font.
pub(super) fn text_width(text: &str) -> f64 {
    let ems = |c: char| match c {
        ' ' | '.' | ',' | ':' | '(' | ')' | 'i' | 'j' | 'l' | 't' | 'f' | 'r' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' | '\u{2e80}'.. => 1.0,
        'A'..='Z' | '=' | '+' | '<' | '>' => 0.75,
        _ => 0.64,
    };
    text.chars().map(ems).sum::<f64>() * FONT
}

/// `text`, with an ellipsis for its middle if it is wider than `width`. Names such as those of layers
/// often differ only at the end.
pub(super) fn fitted(text: &str, width: f64) -> String {
    if text_width(text) <= width {
        return text.to_owned();
    }
    let bytes_that_fit = |chars: &mut dyn Iterator<Item = char>| -> usize {
        let mut room = (width - FONT) / 2.0;
        let fits = |c: &char| {
            room -= text_width(c.encode_utf8(&mut [0; 4]));
            room > 0.0
        };
        chars.take_while(fits).map(char::len_utf8).sum()
    };
    let head = bytes_that_fit(&mut text.chars());
    let tail = bytes_that_fit(&mut text.chars().rev());
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

/// A coordinate to a tenth of a pixel, without trailing zeros.
struct Px(f64);

impl fmt::Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        write!(
            f,
            "{}",
            (self.0.clamp(-1e5, 1e5) * 10.0).round() / 10.0 + 0.0
        )
    }
}

/// The space between a panel's edge and what it draws.
pub(super) const MARGIN: f64 = 8.0;

/// A rectangle in pixels, with y growing downwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub fn between([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> Self {
        Self {
            left: x0.min(x1),
            top: y0.min(y1),
            right: x0.max(x1),
            bottom: y0.max(y1),
        }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(&self) -> [f64; 2] {
        [
            self.left.midpoint(self.right),
            self.top.midpoint(self.bottom),
        ]
    }
}

/// Which part of a text lies at its position.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Anchor {
    /// SVG's word for it, unless it is the default.
    fn keyword(self) -> Option<&'static str> {
        match self {
            Self::Start => None,
            Self::Middle => Some("middle"),
            Self::End => Some("end"),
        }
    }
}

/// The elements drawn so far, one to a line.
#[derive(Default)]
pub(super) struct Canvas(String);

impl Canvas {
    fn add(&mut self, element: Markup) {
        element.render_to(&mut self.0);
        self.0.push('\n');
    }

    /// The document's title and description, which are not drawn.
    pub fn metadata(&mut self, title: &str, description: &str) {
        self.add(html! { title { (title) } desc { (description) } });
    }

    /// A whole document of the given size around what was drawn. `label` is for screen readers.
    pub fn finish(self, [width, height]: [f64; 2], label: &str) -> String {
        document(html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(label) font-size=(FONT)
                font-family="system-ui,Helvetica,Arial,sans-serif" stroke-linejoin="round" {
                "\n" rect width=(width) height=(height) fill="#fff" {}
                "\n" (PreEscaped(self.0))
            }
            "\n"
        })
    }

    /// Draws inside `area` only. A nested viewport clips without an id, which could collide in a page.
    pub fn clipped(&mut self, area: Area, draw: impl FnOnce(&mut Self)) {
        let [x, y, w, h] = [area.left, area.top, area.width(), area.height()].map(Px);
        let mut inner = Self::default();
        draw(&mut inner);
        self.add(html! {
            svg x=(x) y=(y) width=(w) height=(h) viewBox={ (x) " " (y) " " (w) " " (h) } {
                "\n" (PreEscaped(inner.0))
            }
        });
    }

    pub fn title(&mut self, [x, y]: [f64; 2], text: &str) {
        self.add(html! {
            text x=(Px(x)) y=(baseline(y)) fill=(Color::INK) font-size="13" font-weight="600" { (text) }
        });
    }

    /// Text whose middle is at height `at[1]`.
    pub fn text(&mut self, at: [f64; 2], anchor: Anchor, color: Color, text: &str) {
        self.turned_text(at, 0.0, anchor, color, text);
    }

    /// Text that reads upwards, centred on `at`.
    pub fn upright_text(&mut self, at: [f64; 2], text: &str) {
        self.turned_text(at, 90.0, Anchor::Middle, Color::INK, text);
    }

    /// Text that rises by `degrees` about its position.
    pub fn turned_text(
        &mut self,
        [x, y]: [f64; 2],
        degrees: f64,
        anchor: Anchor,
        color: Color,
        text: &str,
    ) {
        let turn = (degrees != 0.0).then(|| format!("rotate({} {} {})", -degrees, Px(x), Px(y)));
        self.add(html! {
            text x=(Px(x)) y=(baseline(y)) fill=(color) text-anchor=[anchor.keyword()] transform=[turn] {
                (text)
            }
        });
    }

    /// One stroke through each run of points.
    pub fn strokes<R: AsRef<[[f64; 2]]>>(
        &mut self,
        runs: impl IntoIterator<Item = R>,
        color: Color,
        width: f64,
        dashed: bool,
    ) {
        let path: String = runs.into_iter().map(|run| outline(run.as_ref())).collect();
        self.add(html! {
            path fill="none" stroke=(color) stroke-width=(Px(width))
                stroke-dasharray=[dashed.then_some("5 4")] d=(path) {}
        });
    }

    pub fn polygon(&mut self, corners: &[[f64; 2]], color: Color, opacity: f64) {
        self.add(html! { path fill=(color) opacity=(opacity) d=(outline(corners)) {} });
    }

    /// Filled rectangles, one path per colour, with no seams between neighbours.
    pub fn tiles(&mut self, tiles: impl IntoIterator<Item = (Color, Area)>, opacity: f64) {
        for (color, path) in paths_by_color(tiles, |area| {
            let [left, top, right, bottom] = [area.left, area.top, area.right, area.bottom].map(Px);
            format!("M{left} {top}H{right}V{bottom}H{left}")
        }) {
            self.add(html! {
                path fill=(color) opacity=(opacity) shape-rendering="crispEdges" d=(path) {}
            });
        }
    }

    /// Discs as zero-length round strokes: a third of the bytes of `<circle>` elements.
    pub fn dots(&mut self, dots: impl IntoIterator<Item = (Color, [f64; 2])>, diameter: f64) {
        for (color, path) in paths_by_color(dots, |[x, y]| format!("M{} {}h0", Px(x), Px(y))) {
            self.add(html! {
                path stroke=(color) stroke-width=(Px(diameter)) stroke-linecap="round" d=(path) {}
            });
        }
    }
}

fn baseline(middle: f64) -> Px {
    Px(middle + 0.35 * FONT)
}

fn outline(points: &[[f64; 2]]) -> String {
    let commands = std::iter::once('M').chain(std::iter::repeat('L'));
    commands
        .zip(points)
        .map(|(command, &[x, y])| format!("{command}{} {}", Px(x), Px(y)))
        .collect()
}

fn paths_by_color<T>(
    items: impl IntoIterator<Item = (Color, T)>,
    segment: impl Fn(T) -> String,
) -> BTreeMap<Color, String> {
    let mut paths = BTreeMap::<Color, String>::new();
    for (color, item) in items {
        paths.entry(color).or_default().push_str(&segment(item));
    }
    paths
}

/// A dot size at which `count` points neither vanish nor merge.
pub(crate) fn dot_diameter(count: usize) -> f64 {
    (14.0 / (count as f64).powf(0.18)).clamp(2.2, 6.5)
}
