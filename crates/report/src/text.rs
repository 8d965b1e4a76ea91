//! The summary for a terminal.

use anstyle::{AnsiColor, Style};
use conedim::{Finding, Outcome, Verdict};

use crate::tables::Grid;
use crate::wording::{
    answer, data_summary, explanation, linear, notes, qualifier, queries, settings, terms,
};

const WIDTH: usize = 100;

/// `write!` to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {
        $out.push_str(&format!($($format)*))
    };
}

/// A summary that starts with the answer, or with the verdict if that is not `reliable`.
pub fn text(outcome: &Outcome) -> String {
    Summary {
        out: String::new(),
        colored: false,
    }
    .of(outcome)
}

/// As [`text`], with ANSI colours.
pub fn colored_text(outcome: &Outcome) -> String {
    Summary {
        out: String::new(),
        colored: true,
    }
    .of(outcome)
}

struct Summary {
    out: String,
    colored: bool,
}

impl Summary {
    fn of(mut self, outcome: &Outcome) -> String {
        self.headline(outcome);
        if let Some(explanation) = explanation(outcome) {
            self.paragraph("", &explanation);
        }
        let is_comparison = matches!(outcome.finding, Finding::Comparison { .. });
        if is_comparison {
            self.profile(outcome);
        }
        if let Some(grid) = Grid::of_outcome(outcome) {
            self.out.push('\n');
            let settings = outcome
                .estimates()
                .iter()
                .map(|estimate| settings(&estimate.parameters));
            self.grid(&grid.with_column("settings", settings.collect()));
        }
        if !is_comparison {
            self.profile(outcome);
        }
        if let Finding::Dimensions(found) = &outcome.finding {
            for table in found.estimates[..found.asked]
                .iter()
                .flat_map(|estimate| &estimate.tables)
            {
                self.out.push('\n');
                self.paragraph("", &table.title);
                self.grid(&Grid::of_table(table));
                table
                    .footer
                    .iter()
                    .for_each(|footer| self.paragraph("", footer));
            }
        }
        self.out.push('\n');
        if let Some(linear) = linear(outcome) {
            self.paragraph("linear: ", &linear);
        }
        if let Some(queries) = queries(outcome) {
            self.paragraph("queries: ", &queries);
        }
        if !is_comparison {
            let array = outcome
                .input
                .array
                .iter()
                .map(|name| format!(", array {name}"));
            self.paragraph(
                "data: ",
                &(data_summary(&outcome.input) + &array.collect::<String>()),
            );
        }
        for (owner, note) in notes(outcome) {
            let owner = owner.map(|owner| format!("[{owner}] ")).unwrap_or_default();
            self.paragraph("note: ", &format!("{owner}{}", note.message));
        }
        self.out
    }

    fn profile(&mut self, outcome: &Outcome) {
        if let Some(comparison) = outcome.comparison() {
            self.out.push('\n');
            self.paragraph("", &terms(comparison));
            self.grid(&Grid::of_profile(comparison));
        }
    }

    fn style(&self, style: Style) -> Style {
        if self.colored { style } else { Style::new() }
    }

    fn headline(&mut self, outcome: &Outcome) {
        let color = match outcome.verdict {
            Verdict::Reliable => AnsiColor::Green,
            Verdict::LowerBound | Verdict::ScaleDependent => AnsiColor::Yellow,
            Verdict::Unreliable => AnsiColor::Red,
        };
        let (bold, colored) = (
            self.style(Style::new().bold()),
            self.style(color.on_default().bold()),
        );
        let verdict = format!("{colored}{}{colored:#}", outcome.verdict);
        let qualifier = qualifier(outcome)
            .map(|text| format!(" ({text})"))
            .unwrap_or_default();
        let answer = format!("{bold}{}{bold:#}{qualifier}", printable(&answer(outcome)));
        match (&outcome.finding, outcome.verdict) {
            (Finding::Groups { .. } | Finding::Comparison { .. }, _) => {
                put!(self.out, "{answer}\n")
            }
            (_, Verdict::Reliable) => put!(self.out, "{answer}: {verdict}\n"),
            _ => put!(self.out, "{verdict}: {answer}\n"),
        }
    }

    /// Wrapped text that hangs from `label`.
    fn paragraph(&mut self, label: &str, text: &str) {
        let indent = " ".repeat(label.len());
        let options = textwrap::Options::new(WIDTH)
            .initial_indent(label)
            .subsequent_indent(&indent);
        let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
        put!(self.out, "{}\n", textwrap::fill(&printable(text), options));
    }

    fn grid(&mut self, grid: &Grid) {
        let lines = || [&grid.headings].into_iter().chain(&grid.rows);
        let width = |column: usize| {
            lines()
                .map(|line| line[column].chars().count())
                .max()
                .unwrap_or(0)
                .min(WIDTH)
        };
        let widths: Vec<usize> = (0..grid.headings.len()).map(width).collect();
        for (index, line) in lines().enumerate() {
            let cells =
                line.iter()
                    .zip(&widths)
                    .zip(&grid.numeric)
                    .map(|((cell, &width), &numeric)| {
                        let cell = printable(cell);
                        if numeric {
                            format!("{cell:>width$}")
                        } else {
                            format!("{cell:<width$}")
                        }
                    });
            let style = self.style(if index == 0 {
                Style::new().dimmed()
            } else {
                Style::new()
            });
            put!(
                self.out,
                "{style}{}{style:#}\n",
                cells.collect::<Vec<_>>().join("  ").trim_end()
            );
        }
    }
}

/// Labels come from the user's file, and must not be able to steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
