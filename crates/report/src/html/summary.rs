//! The top of the page: the answer, the data and the notes.

use conedim::{Finding, Input, NoteCode, Outcome, Verdict};
use maud::{Markup, html};

use super::lists::{MOST_NAMES, MOST_ROWS, remainder};
use crate::wording::{self, answer, data_summary, explanation, linear, qualifier};

pub(super) fn header(outcome: &Outcome, title: &str) -> Markup {
    // Groups have a verdict each.
    let verdict = (!matches!(
        outcome.finding,
        Finding::Groups { .. } | Finding::Comparison { .. }
    ))
    .then_some(outcome.verdict);
    html! {
        header class=[verdict] {
            p.source { (title) }
            h1 { (answer(outcome)) }
            @if let Some(qualifier) = qualifier(outcome) {
                p.qualifier { (qualifier) }
            }
            @if let Some(verdict) = verdict {
                p { span.verdict { (verdict) } " " (meaning(verdict)) }
            }
            @for sentence in [explanation(outcome), linear(outcome), wording::queries(outcome)].iter().flatten() {
                p.explanation { (prose(sentence)) }
            }
        }
    }
}

fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Reliable => "The data supports this answer.",
        Verdict::LowerBound => {
            "The method or the sample has hit a ceiling, so the truth may be higher."
        }
        Verdict::ScaleDependent => {
            "The answer depends on how closely one looks. The range is that of the chart below."
        }
        Verdict::Unreliable => "The data does not support an answer. The notes below say why.",
    }
}

pub(super) fn data(input: &Input, call: Option<&str>) -> Markup {
    let left_out: Vec<String> = input.left_out.iter().map(ToString::to_string).collect();
    html! {
        dl.card.wide {
            dt { "Data" } dd { (data_summary(input)) }
            (names("Array", input.array.as_slice()))
            (names("Columns used", input.column_names.as_deref().unwrap_or_default()))
            (names("Left out", &left_out))
            @if let Some(call) = call {
                dt { "Made by" } dd { code { (call) } }
            }
        }
    }
}

fn names(term: &str, names: &[String]) -> Markup {
    html! {
        @if !names.is_empty() {
            dt { (term) }
            dd {
                @for name in names.iter().take(MOST_NAMES) { span.name { (name) } " " }
                (remainder(names.len(), MOST_NAMES))
            }
        }
    }
}

pub(super) fn notes(outcome: &Outcome) -> Option<Markup> {
    let mut notes = wording::notes(outcome);
    // The columns that were left out are listed just above.
    notes.retain(|(_, note)| note.code != NoteCode::LeftOut);
    (!notes.is_empty()).then(|| {
        html! {
            ul.card.wide {
                @for (owner, note) in notes.iter().take(MOST_ROWS) {
                    li {
                        @if let Some(owner) = owner { span.name { (owner) } " " }
                        (prose(&note.message))
                    }
                }
                (remainder(notes.len(), MOST_ROWS))
            }
        }
    })
}

/// Text in which `backticks` mark code.
fn prose(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 0 { (part) } @else { code { (part) } }
        }
    }
}
