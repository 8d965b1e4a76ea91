//! Plots with the links that save them, tables, and guides.

use maud::{Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::lists::{MOST_ROWS, remainder};
use crate::contents::{Card, Plot};
use crate::tables::Grid;

/// Without scripts a link must hold its own copy of a file, so files of more bytes get none.
const MOST_LINKED: usize = 32 << 10;

/// What a browser would drop from a `data:` address, or read as something other than data.
const RESERVED: &AsciiSet = &CONTROLS
    .add(b'#')
    .add(b'%')
    .add(b'?')
    .add(b'<')
    .add(b'>')
    .add(b'"');

/// `description` goes into the metadata of a plot.
pub(super) fn card(card: &Card, description: &str) -> Markup {
    match card {
        Card::Plot(it) => plot(it, description),
        Card::Table {
            title,
            grid,
            footer,
        } => table(title, grid, footer),
        Card::Guide(text) => html! { aside.card { small { "How to read it" } p { (text) } } },
    }
}

/// A large plot is an image, which a browser's own menu can save from the page's only copy.
fn plot(plot: &Plot, description: &str) -> Markup {
    let (svg, csv) = (plot.svg(description), plot.numbers.csv());
    let image = address("image/svg+xml", &svg);
    let is_small = svg.len() <= MOST_LINKED;
    html! {
        figure.card.wide[plot.is_wide()] {
            figcaption { (plot.title) " " small { (plot.detail) } }
            @if is_small {
                (PreEscaped(&svg))
            } @else {
                img src=(image) alt=(plot.title) width=(plot.size[0]) height=(plot.size[1]);
            }
            small.save {
                @if is_small {
                    a download={ (plot.name) ".svg" } href=(image) { "Save SVG" }
                } @else {
                    "Right-click to save SVG"
                }
                " · "
                @if csv.len() <= MOST_LINKED {
                    a download={ (plot.name) ".csv" } href=(address("text/csv", &csv)) { "Save CSV" }
                } @else {
                    "CSV from " code { "--figures" } " or " code { "save_figures" }
                }
            }
        }
    }
}

fn address(media_type: &str, content: &str) -> String {
    let content = utf8_percent_encode(content, RESERVED);
    format!("data:{media_type};charset=utf-8,{content}")
}

fn table(title: &str, grid: &Grid, footer: &str) -> Markup {
    let classes = || grid.numeric.iter().map(|it| it.then_some("number"));
    html! {
        figure.card {
            figcaption { (title) }
            .scroll {
                table {
                    tr { @for (cell, class) in grid.headings.iter().zip(classes()) { th class=[class] { (cell) } } }
                    @for row in grid.rows.iter().take(MOST_ROWS) {
                        tr { @for (cell, class) in row.iter().zip(classes()) { td class=[class] { (cell) } } }
                    }
                }
            }
            small { (remainder(grid.rows.len(), MOST_ROWS)) (footer) }
        }
    }
}
