//! The report: one page with no scripts and nothing to fetch.

mod cards;
mod lists;
mod summary;

use conedim::Outcome;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::contents::sections;
use crate::markup::document;
use crate::projection::Projection;
use crate::provenance::{Provenance, made_with};
use crate::wording::answer;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// A self-contained page about `outcome`. `provenance` may be just the data's name. The histogram and
/// the colours of the projection need an outcome with [values per row](conedim::Task::per_row).
pub fn html<'a>(
    outcome: &Outcome,
    provenance: impl Into<Provenance<'a>>,
    projection: Option<&Projection>,
) -> String {
    let provenance = provenance.into();
    let title = provenance.title(&outcome.input);
    let description = provenance.description(&outcome.input);
    document(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) ": " (answer(outcome)) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body.conedim-page {
                main.conedim {
                    (summary::header(outcome, &title))
                    (section("What went in", [summary::data(&outcome.input, provenance.call)]))
                    (section("What to keep in mind", summary::notes(outcome)))
                    @for part in sections(outcome, projection) {
                        (section(part.heading, part.cards.iter().map(|it| cards::card(it, &description))))
                    }
                    footer { (made_with(&outcome.input)) "." }
                }
            }
        }
        "\n"
    })
}

/// A section, unless it has no cards.
fn section(heading: &str, cards: impl IntoIterator<Item = Markup>) -> Markup {
    let mut cards = cards.into_iter().peekable();
    html! {
        @if cards.peek().is_some() {
            section {
                h2 { (heading) }
                .cards { @for card in cards { (card) } }
            }
        }
    }
}
