//! The curves and tables that a result carries, shown without knowing what made them.

use conedim::{Axis, Cell, Curve, Series, Table};

use super::card::{Card, NARROW, Plot, WIDE};
use super::guides;
use super::numbers::{Numbers, ends};
use crate::chart::Chart;
use crate::tables::Grid;

/// With more series or categories than this, a plot takes a whole row of the page.
const MOST_IN_NARROW: usize = 8;
/// The height of the area between the axes, as a share of the width of a narrow and a wide plot.
const NARROW_ASPECT: f64 = 0.55;
const WIDE_ASPECT: f64 = 0.42;

/// `owner` is the method that they belong to, and may be empty.
pub(super) fn plots_and_tables(owner: &str, curves: &[Curve], tables: &[Table]) -> Vec<Card> {
    let plots = curves.iter().flat_map(|curve| {
        let guide = guides::of_curve(&curve.name).map(Card::Guide);
        [plot(owner, curve).into()].into_iter().chain(guide)
    });
    let tables = tables.iter().map(|table| Card::Table {
        title: table.title.clone(),
        grid: Grid::of_table(table),
        footer: table.footer.clone().unwrap_or_default(),
    });
    plots.chain(tables).collect()
}

fn plot(owner: &str, curve: &Curve) -> Plot {
    let chart = Chart::from(curve).title("");
    let (width, aspect) = if curve.series.len().max(curve.x.categories.len()) > MOST_IN_NARROW {
        (WIDE, WIDE_ASPECT)
    } else {
        (NARROW, NARROW_ASPECT)
    };
    let height = chart.height_around(f64::from(width), aspect * f64::from(width));
    Plot {
        name: format!("{owner}-{}", curve.name),
        title: curve.title.clone(),
        detail: owner.to_owned(),
        panel: chart.into(),
        size: [width, height as u32],
        numbers: numbers(curve),
    }
}

/// One row for each value of each series.
fn numbers(curve: &Curve) -> Numbers {
    let has_intervals = curve.series.iter().any(|series| series.band.is_some());
    let mut headings = vec!["series", heading(&curve.x, "x"), heading(&curve.y, "y")];
    if has_intervals {
        headings.extend(["low", "high"]);
    }
    headings.extend(curve.region.map(|_| "in range used"));
    let row = |series: &Series, at: usize, x: f64, y: f64| {
        let label = series.label.as_str().into();
        let mut row = vec![label, position(&curve.x, x), position(&curve.y, y)];
        if has_intervals {
            row.extend(ends(
                series.band.as_ref().and_then(|it| it.get(at).copied()),
            ));
        }
        let is_used = curve.region.map(|[from, to]| (from..=to).contains(&x));
        row.extend(is_used.map(|is_used| Cell::Number(is_used.into())));
        row
    };
    let rows = curve.series.iter().flat_map(|series| {
        let values = series.x.iter().zip(&series.y).enumerate();
        values.map(move |(at, (&x, &y))| row(series, at, x, y))
    });
    Numbers::new(headings, rows)
}

fn heading<'a>(axis: &'a Axis, unlabelled: &'a str) -> &'a str {
    if axis.label.is_empty() {
        unlabelled
    } else {
        &axis.label
    }
}

fn position(axis: &Axis, value: f64) -> Cell {
    let name = axis.categories.get(value as usize);
    name.map_or(value.into(), |name| name.as_str().into())
}
