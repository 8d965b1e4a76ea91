//! Which plots and tables an outcome's report holds. The page and the saved figures both read this.

mod card;
mod curves;
mod dimensions;
mod guides;
mod histogram;
mod numbers;
mod pictures;

use std::collections::BTreeSet;

use conedim::{Estimate, Finding, Outcome};

pub(crate) use self::card::{Card, Plot};
use crate::projection::Projection;
use crate::tables::Grid;
use crate::wording::{settings, terms};

/// Cards under one heading. There may be none.
pub(crate) struct Section {
    pub heading: &'static str,
    pub cards: Vec<Card>,
}

/// The sections that follow the summary, in order.
pub(crate) fn sections(outcome: &Outcome, projection: Option<&Projection>) -> Vec<Section> {
    let estimates = outcome.estimates();
    let (first, others) = estimates.split_at(estimates.len().min(1));
    let sections = [
        ("How the answer came about", of_estimates(first)),
        ("At one scale", profile(outcome)),
        (parts_heading(outcome), parts(outcome)),
        ("What the other methods saw", of_estimates(others)),
        ("Point by point", points(outcome, projection)),
    ];
    let mut sections = Vec::from(sections.map(|(heading, cards)| Section { heading, cards }));
    give_file_names(&mut sections);
    sections
}

fn of_estimates(estimates: &[Estimate]) -> Vec<Card> {
    let cards = |it: &Estimate| curves::plots_and_tables(&it.method, &it.curves, &it.tables);
    estimates.iter().flat_map(cards).collect()
}

fn profile(outcome: &Outcome) -> Vec<Card> {
    let Some(comparison) = outcome.comparison() else {
        return Vec::new();
    };
    let mut cards = curves::plots_and_tables(&comparison.method, &comparison.curves, &[]);
    cards.push(Card::Table {
        title: "Changes".to_owned(),
        grid: Grid::of_profile(comparison),
        footer: terms(comparison),
    });
    cards
}

fn parts_heading(outcome: &Outcome) -> &'static str {
    match outcome.finding {
        Finding::Pieces { .. } => "The pieces",
        Finding::Groups { ref groups, .. } if groups.iter().any(|it| it.span.is_some()) => {
            "Window by window"
        }
        Finding::Comparison { .. } => "Each on its own, across scales",
        Finding::Groups { .. } => "The groups side by side",
        _ if outcome.estimates().len() > 1 => "The methods side by side",
        _ => "The method",
    }
}

/// The methods, pieces or groups: as a plot if they have dimensions to compare, and as a table.
fn parts(outcome: &Outcome) -> Vec<Card> {
    let plot = dimensions::over_time(outcome).or_else(|| dimensions::side_by_side(outcome));
    let settings: Vec<String> = (outcome.estimates().iter())
        .map(|it| format!("{}: {}", it.method, settings(&it.parameters)))
        .collect();
    let table = Grid::of_outcome(outcome).map(|grid| Card::Table {
        title: String::new(),
        grid,
        footer: settings.join(" · "),
    });
    plot.map(Card::from).into_iter().chain(table).collect()
}

fn points(outcome: &Outcome, projection: Option<&Projection>) -> Vec<Card> {
    let pictures = (projection.into_iter()).flat_map(|placed| pictures::views(placed, outcome));
    let columns = outcome.per_row.iter();
    let plots = pictures.chain(columns.clone().filter_map(histogram::of_column));
    let guide = columns.rev().find_map(|it| guides::of_column(it.kind));
    plots
        .map(Card::from)
        .chain(guide.map(Card::Guide))
        .collect()
}

/// Makes each plot's name safe for a file, and numbers those that repeat, as when a method runs twice.
fn give_file_names(sections: &mut [Section]) {
    let mut taken = BTreeSet::new();
    for card in sections.iter_mut().flat_map(|section| &mut section.cards) {
        let Card::Plot(plot) = card else { continue };
        let words = plot.name.split(|c: char| !c.is_ascii_alphanumeric());
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let stem = words.join("-").to_ascii_lowercase();
        plot.name.clone_from(&stem);
        for repeat in 2.. {
            if taken.insert(plot.name.clone()) {
                break;
            }
            plot.name = format!("{stem}-{repeat}");
        }
    }
}
