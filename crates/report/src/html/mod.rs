//! The report: one page with no scripts and nothing to fetch.

mod guides;
mod pictures;
mod plots;
mod projection;

use conedim::{ColumnKind, Estimate, Finding, Input, NoteCode, Outcome, Verdict};
pub use projection::Projection;

use self::plots::Answer;
use crate::chart::{Chart, Figure, Panel};
use crate::markup::{Escaped, put};
use crate::tables::Grid;
use crate::wording::{
    answer, data_summary, explanation, linear, notes, qualifier, settings, thousands,
};

/// The most names, notes, table rows or chart rows in one list, which keeps the page small.
const MOST_NAMES: usize = 48;
const MOST_ROWS: usize = 1000;
const MOST_COMPARED: usize = 60;

/// A self-contained page about `outcome`. `title` names the data. The histogram and the colours of
/// the projection need an outcome with [values per row](conedim::Task::per_row).
pub fn html(outcome: &Outcome, title: &str, projection: Option<&Projection>) -> String {
    let mut page = Page(String::new());
    page.header(outcome, title);
    page.section("What went in", |page| page.data(&outcome.input));
    page.section("What to keep in mind", |page| page.notes(outcome));
    let (first, others) = outcome
        .estimates()
        .split_at(outcome.estimates().len().min(1));
    page.section("How the answer came about", |page| page.exhibits(first));
    page.section(parts_heading(outcome), |page| page.parts(outcome));
    page.section("What the other methods saw", |page| page.exhibits(others));
    page.section("Point by point", |page| page.points(outcome, projection));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{}: {}</title>\n<style>\n{}</style>\n</head>\n<body style=\"margin:0;background:#f5f7fa\">\n\
         <main class=\"conedim\">\n{}<footer>Made with conedim {}, seed {}.</footer>\n</main>\n</body>\n</html>\n",
        Escaped(title),
        Escaped(&answer(outcome)),
        include_str!("page.css"),
        page.0,
        env!("CARGO_PKG_VERSION"),
        outcome.input.seed,
    )
}

fn parts_heading(outcome: &Outcome) -> &'static str {
    match outcome.finding {
        Finding::Pieces { .. } => "The pieces",
        Finding::Groups { ref groups, .. } if groups.iter().any(|it| it.span.is_some()) => {
            "Window by window"
        }
        Finding::Groups { .. } => "The groups side by side",
        _ if outcome.estimates().len() > 1 => "The methods side by side",
        _ => "The method",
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

struct Page(String);

impl Page {
    /// A section, unless `fill` leaves it empty.
    fn section(&mut self, heading: &str, fill: impl FnOnce(&mut Self)) {
        let mut inner = Self(String::new());
        fill(&mut inner);
        if !inner.0.is_empty() {
            put!(
                self.0,
                "<section>\n<h2>{heading}</h2>\n<div class=\"cards\">\n{}</div>\n</section>\n",
                inner.0
            );
        }
    }

    fn header(&mut self, outcome: &Outcome, title: &str) {
        let verdict = outcome.verdict;
        let grouped = matches!(outcome.finding, Finding::Groups { .. });
        let class = if grouped {
            "groups".to_owned()
        } else {
            verdict.to_string()
        };
        put!(
            self.0,
            "<header class=\"{class}\">\n<p class=\"source\">{}</p>\n",
            Escaped(title)
        );
        put!(self.0, "<h1>{}</h1>\n", Escaped(&answer(outcome)));
        if let Some(qualifier) = qualifier(outcome) {
            put!(
                self.0,
                "<p class=\"qualifier\">{}</p>\n",
                Escaped(&qualifier)
            );
        }
        if !grouped {
            put!(
                self.0,
                "<p><span class=\"verdict\">{verdict}</span> {}</p>\n",
                meaning(verdict)
            );
        }
        for explanation in [explanation(outcome), linear(outcome)]
            .into_iter()
            .flatten()
        {
            put!(
                self.0,
                "<p class=\"explanation\">{}</p>\n",
                prose(&explanation)
            );
        }
        self.0.push_str("</header>\n");
    }

    fn data(&mut self, input: &Input) {
        put!(
            self.0,
            "<dl class=\"card wide\">\n<dt>Data</dt><dd>{}</dd>\n",
            Escaped(&data_summary(input))
        );
        self.names(
            "Columns used",
            input.column_names.iter().flatten().cloned().collect(),
        );
        self.names(
            "Left out",
            input.left_out.iter().map(ToString::to_string).collect(),
        );
        self.0.push_str("</dl>\n");
    }

    fn names(&mut self, term: &str, names: Vec<String>) {
        if names.is_empty() {
            return;
        }
        put!(self.0, "<dt>{term}</dt><dd>");
        for name in names.iter().take(MOST_NAMES) {
            put!(self.0, "<span class=\"name\">{}</span> ", Escaped(name));
        }
        put!(self.0, "{}</dd>\n", remainder(names.len(), MOST_NAMES));
    }

    fn notes(&mut self, outcome: &Outcome) {
        // The columns that were left out are listed just above.
        let notes: Vec<_> = notes(outcome)
            .into_iter()
            .filter(|(_, note)| note.code != NoteCode::LeftOut)
            .collect();
        if notes.is_empty() {
            return;
        }
        self.0.push_str("<ul class=\"card wide\">\n");
        for (owner, note) in notes.iter().take(MOST_ROWS) {
            let owner =
                owner.map(|owner| format!("<span class=\"name\">{}</span> ", Escaped(owner)));
            put!(
                self.0,
                "<li>{}{}</li>\n",
                owner.unwrap_or_default(),
                prose(&note.message)
            );
        }
        put!(self.0, "{}</ul>\n", remainder(notes.len(), MOST_ROWS));
    }

    /// The curves and tables of these estimates.
    fn exhibits(&mut self, estimates: &[Estimate]) {
        for estimate in estimates {
            for curve in &estimate.curves {
                self.figure(
                    &curve.title,
                    &estimate.method,
                    Chart::from(curve).title(""),
                    320,
                );
                self.guide(guides::of_curve(&curve.name));
            }
            for table in &estimate.tables {
                self.table(
                    &table.title,
                    table.footer.as_deref().unwrap_or(""),
                    &Grid::of_table(table),
                );
            }
        }
    }

    /// The methods, pieces or groups: as a chart if they have dimensions to compare, and as a table.
    fn parts(&mut self, outcome: &Outcome) {
        fn of<'a>(name: &'a str, estimate: &Estimate) -> Answer<'a> {
            Answer {
                name,
                dimension: estimate.dimension,
                interval: estimate.interval,
                verdict: estimate.verdict,
            }
        }
        let answers: Vec<Answer> = match &outcome.finding {
            Finding::Groups { groups, .. } => groups
                .iter()
                .filter_map(|group| Some(of(&group.group, group.outcome.estimates().first()?)))
                .collect(),
            _ => outcome
                .estimates()
                .iter()
                .map(|estimate| of(&estimate.method, estimate))
                .collect(),
        };
        if let Some(chart) = plots::over_time(outcome) {
            self.figure("Dimension over time", "", chart, 320);
        } else if (2..=MOST_COMPARED).contains(&answers.len()) {
            self.figure(
                "Dimension and interval",
                "",
                plots::comparison(&answers),
                110 + 24 * answers.len() as u32,
            );
        }
        if let Some(grid) = Grid::of_outcome(outcome) {
            let settings = outcome
                .estimates()
                .iter()
                .map(|one| format!("{}: {}", one.method, settings(&one.parameters)));
            self.table("", &settings.collect::<Vec<_>>().join(" · "), &grid);
        }
    }

    fn points(&mut self, outcome: &Outcome, projection: Option<&Projection>) {
        if let Some(projection) = projection {
            let share = if projection.partial {
                format!("{} of them", thousands(projection.positions.len()))
            } else {
                String::new()
            };
            for (title, view) in pictures::views(projection, pictures::shown(outcome)) {
                self.figure(&title, &share, view, 400);
            }
        }
        for column in &outcome.per_row {
            let title = match column.kind {
                ColumnKind::Dimension => "Local dimension",
                ColumnKind::Score => "Evidence",
                ColumnKind::Persistence => "Persistence",
                _ => continue,
            };
            self.figure(title, &column.name, plots::histogram(column), 300);
        }
        self.guide(
            outcome
                .per_row
                .iter()
                .rev()
                .find_map(|column| guides::of_column(column.kind)),
        );
    }

    fn guide(&mut self, text: Option<&str>) {
        if let Some(text) = text {
            put!(
                self.0,
                "<aside class=\"card\"><small>How to read it</small><p>{text}</p></aside>\n"
            );
        }
    }

    fn figure(&mut self, title: &str, detail: &str, panel: impl Into<Panel>, height: u32) {
        let svg = Figure::new(1).panel_size(420, height).panel(panel).to_svg();
        let (title, detail) = (Escaped(title), Escaped(detail));
        put!(
            self.0,
            "<figure class=\"card\">\n<figcaption>{title} <small>{detail}</small></figcaption>\n{svg}</figure>\n"
        );
    }

    fn table(&mut self, title: &str, footer: &str, grid: &Grid) {
        put!(
            self.0,
            "<figure class=\"card\">\n<figcaption>{}</figcaption>\n<div class=\"scroll\"><table>\n",
            Escaped(title)
        );
        let rows = grid.rows.iter().take(MOST_ROWS).map(|row| ("td", row));
        for (tag, cells) in [("th", &grid.headings)].into_iter().chain(rows) {
            self.0.push_str("<tr>");
            for (cell, &numeric) in cells.iter().zip(&grid.numeric) {
                let class = if numeric { " class=\"number\"" } else { "" };
                put!(self.0, "<{tag}{class}>{}</{tag}>", Escaped(cell));
            }
            self.0.push_str("</tr>\n");
        }
        put!(
            self.0,
            "</table></div>\n<small>{}{}</small>\n</figure>\n",
            remainder(grid.rows.len(), MOST_ROWS),
            Escaped(footer)
        );
    }
}

/// What stands for the items of a list that are not shown.
fn remainder(count: usize, shown: usize) -> String {
    if count > shown {
        format!("and {} more", thousands(count - shown))
    } else {
        String::new()
    }
}

/// Escaped text in which `backticks` mark code.
fn prose(text: &str) -> String {
    let part = |(index, part)| match index % 2 {
        0 => Escaped(part).to_string(),
        _ => format!("<code>{}</code>", Escaped(part)),
    };
    text.split('`').enumerate().map(part).collect()
}
