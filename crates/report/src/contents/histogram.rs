//! How the values per row are distributed.

use conedim::local::quantile;
use conedim::{Cell, Column, ColumnKind};

use super::card::{NARROW, Plot};
use super::numbers::Numbers;
use crate::chart::{Axis, Bins, Chart};

/// The histogram of a column that holds measurements and not labels.
pub(super) fn of_column(column: &Column) -> Option<Plot> {
    let finite = column.values.iter().copied().filter(|it| it.is_finite());
    let (title, across, up) = match column.kind {
        ColumnKind::Dimension => {
            let are_whole = finite.clone().all(|value| value.fract() == 0.0);
            let axis = if are_whole { Axis::whole } else { Axis::linear };
            let across = axis("local dimension").including(0.0);
            ("Local dimension", across, Axis::whole("rows"))
        }
        // Nearly all scores are low, and the few high ones are the point.
        ColumnKind::Score => (
            "Evidence",
            Axis::linear("score"),
            Axis::log("rows").including(0.7),
        ),
        ColumnKind::Persistence => (
            "Persistence",
            Axis::linear("persistence in rows").including(0.0),
            Axis::whole("rows"),
        ),
        ColumnKind::Distance => (
            "Distance from the data",
            Axis::linear("mean distance to the five nearest rows").including(0.0),
            Axis::log("queries").including(0.7),
        ),
        _ => return None,
    };
    let values = without_extremes(finite.collect(), column.kind);
    let bins = Bins::new(&values, values.len().isqrt().clamp(16, 40));
    let rows = bins.rows().map(|row| row.map(Cell::from).into());
    Some(Plot {
        name: format!("{}-histogram", column.name),
        title: title.into(),
        detail: column.name.clone(),
        panel: Chart::new("", across, up).mark(bins.mark()).into(),
        size: [NARROW, 300],
        numbers: Numbers::new(["from", "to", "rows"], rows),
    })
}

/// A few huge local dimensions would squeeze all the others into one bar and one colour.
pub(super) fn without_extremes(mut values: Vec<f64>, kind: ColumnKind) -> Vec<f64> {
    if kind == ColumnKind::Dimension {
        let cap = (1.5 * quantile(values.iter().copied(), 0.99)).ceil();
        values.iter_mut().for_each(|value| *value = value.min(cap));
    }
    values
}
