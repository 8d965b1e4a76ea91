//! The charts of a report as files of their own.

use conedim::Outcome;

use crate::contents::{Card, sections};
use crate::projection::Projection;
use crate::provenance::Provenance;

/// One chart of a report, and the numbers that it shows.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FigureFiles {
    /// A name of lower-case letters, digits and hyphens that no other chart of the report has.
    pub name: String,
    /// The chart as a standalone SVG document.
    pub svg: String,
    /// Its numbers at full precision, as CSV with a header.
    pub csv: String,
}

impl FigureFiles {
    /// The name and the content of each of the two files.
    pub fn into_files(self) -> [(String, String); 2] {
        [("svg", self.svg), ("csv", self.csv)]
            .map(|(extension, content)| (format!("{}.{extension}", self.name), content))
    }
}

/// Every chart of the page that [`html`](crate::html()) makes from the same arguments, in its order.
pub fn figures<'a>(
    outcome: &Outcome,
    provenance: impl Into<Provenance<'a>>,
    projection: Option<&Projection>,
) -> Vec<FigureFiles> {
    let description = provenance.into().description(&outcome.input);
    let sections = sections(outcome, projection);
    let cards = sections.iter().flat_map(|section| &section.cards);
    cards
        .filter_map(|card| match card {
            Card::Plot(plot) => Some(FigureFiles {
                name: plot.name.clone(),
                svg: plot.svg(&description),
                csv: plot.numbers.csv(),
            }),
            _ => None,
        })
        .collect()
}
