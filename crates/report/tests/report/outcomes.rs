//! Fixed results.

use conedim::{
    Axis, Column, ColumnKind, Curve, Dimensions, Estimate, Feature, Finding, Flags, Group, LeftOut,
    Note, NoteCode, Options, Outcome, Piece, Series, SeriesStyle, Source, Study, Task, Verdict,
};
use conedim_report::Projection;
use ndarray::Array2;
use serde_json::json;

const ROWS: usize = 24;

/// Text that is markup, a formula, two cells and a terminal command.
pub const AWKWARD: &str = "=1+1;</text><b>\"é\",#50%\n\u{1b}[31m";

/// Points on a lattice in space, with a finding on them.
fn on_points(rows: usize, finding: Finding, per_row: Vec<Column>) -> (Outcome, Option<Projection>) {
    let points = Array2::from_shape_fn((rows, 3), |(row, axis)| {
        [row % 7, row % 5, row / 4][axis] as f64 + (row % 4) as f64 / 4.0
    });
    let source = Source {
        array: Some("hidden".into()),
        names: Some(["x", "y", "depth <m>"].map(String::from).into()),
        left_out: vec![LeftOut {
            column: "site".into(),
            reason: "text".into(),
        }],
        ..Source::default()
    };
    let study = Study::new(points.view(), source, &Options::default()).unwrap();
    // Only the description of the input is kept.
    let mut outcome = study.run(&Task::estimate(&["twonn"]).unwrap()).unwrap();
    (outcome.finding, outcome.per_row) = (finding, per_row);
    outcome.verdict = Verdict::Reliable;
    outcome.notes = vec![Note::new(
        NoteCode::Reading,
        "Row 1 < row 2; see `--header`.",
    )];
    let projection = Projection::new(&study, &outcome);
    (outcome, projection)
}

fn column(name: &str, kind: ColumnKind, values: impl Iterator<Item = usize>) -> Column {
    Column {
        name: name.into(),
        kind,
        values: values.map(|value| value as f64).collect(),
    }
}

fn estimate(method: &str, dimension: f64, verdict: &str, curves: &[Curve]) -> Estimate {
    serde_json::from_value(json!({
        "method": method, "parameters": {"k": 20}, "dimension": dimension,
        "interval": [dimension - 0.125, dimension + 0.25], "verdict": verdict, "notes": [],
        "curves": curves,
    }))
    .unwrap()
}

fn dimensions(estimates: Vec<Estimate>) -> Finding {
    Finding::Dimensions(Dimensions {
        dimension: estimates[0].dimension,
        interval: estimates[0].interval,
        asked: estimates.len(),
        estimates,
        ..Dimensions::default()
    })
}

fn curve(name: &str, x: Axis, series: Vec<Series>) -> Curve {
    Curve {
        name: name.into(),
        title: name.replace('-', " "),
        x,
        y: Axis::linear("dimension"),
        series,
        region: None,
    }
}

fn with_intervals(label: &str, values: impl IntoIterator<Item = (f64, f64)>) -> Series {
    let mut series = Series::new(label, SeriesStyle::Line, values);
    series.band = Some(series.y.iter().map(|y| [y - 0.25, y + 0.5]).collect());
    series
}

/// Two runs of one method, with a curve each and a table.
pub fn estimates() -> (Outcome, Option<Projection>) {
    let series = with_intervals("local", [(4.0, 2.5), (16.0, 2.0), (64.0, 1.0 / 3.0)]);
    let mut curve = curve("dimension-by-scale", Axis::log("neighbours"), vec![series]);
    curve.region = Some([8.0, 32.0]);
    let curves = [curve];
    let mut first = estimate("mle", 2.0, "reliable", &curves);
    first.tables = serde_json::from_value(json!([{
        "name": "regression", "title": "The fit", "columns": ["term", "Pr(>|t|)"],
        "rows": [["slope", 0.000012], ["offset", null]], "footer": "On 3 points",
    }]))
    .unwrap();
    let finding = dimensions(vec![first, estimate("mle", 1.5, "lower-bound", &curves)]);
    let local = column(
        "mle",
        ColumnKind::Dimension,
        (0..ROWS).map(|row| 2 + row / 20),
    );
    on_points(ROWS, finding, vec![local])
}

/// Every sixth row is flagged.
pub fn boundary(rows: usize) -> (Outcome, Option<Projection>) {
    let finding = Finding::Flags(Flags {
        feature: Feature::Boundary,
        method: "auto".into(),
        parameters: Default::default(),
        dimension: Some(2.0),
        flagged: rows / 6,
        kinds: None,
        rims: None,
    });
    let per_row = vec![
        column(
            "boundary",
            ColumnKind::Flag,
            (0..rows).map(|row| row % 6 / 5),
        ),
        column("score", ColumnKind::Score, (0..rows).map(|row| row % 6)),
    ];
    on_points(rows, finding, per_row)
}

pub fn pieces() -> (Outcome, Option<Projection>) {
    let piece = |(dimension, size)| Piece { dimension, size };
    let finding = Finding::Pieces {
        parameters: Default::default(),
        pieces: [(2, 16), (1, 8)].map(piece).into(),
        junctions: Vec::new(),
    };
    let labels = column("piece", ColumnKind::Piece, (0..ROWS).map(|row| row / 16));
    (on_points(ROWS, finding, vec![labels]).0, None)
}

/// Groups with these labels, which are windows if `are_windows`.
pub fn groups(labels: [&str; 2], are_windows: bool) -> (Outcome, Option<Projection>) {
    let group = |at: usize| {
        let finding = dimensions(vec![estimate("mle", 2.0 + at as f64, "reliable", &[])]);
        Group {
            group: labels[at].into(),
            span: are_windows.then_some([12 * at, 12 * at + 11]),
            outcome: on_points(ROWS / 2, finding, Vec::new()).0,
        }
    };
    let finding = Finding::Groups {
        comparison: None,
        group_by: if are_windows { "window" } else { "site" }.into(),
        groups: vec![group(0), group(1)],
    };
    (on_points(ROWS, finding, Vec::new()).0, None)
}

/// A profile across these layers, and a curve against scale for each.
pub fn layers(names: &[String]) -> Outcome {
    let value = |layer: usize, step: u32| {
        let depth = layer as f64 / names.len() as f64;
        8.0 + 40.0 * depth * (1.3 - depth) * (1.0 - 0.06 * f64::from(step))
    };
    let across = (0..names.len()).map(|layer| (layer as f64, value(layer, 4)));
    let each = names.iter().enumerate().map(|(layer, name)| {
        with_intervals(
            name,
            (2..9).map(|step| (f64::from(1 << step), value(layer, step))),
        )
    });
    let profile = vec![with_intervals("estimate", across)];
    let curves = [
        curve("profile", Axis::categories("layer", names), profile),
        curve("by-scale", Axis::log("neighbours"), each.collect()),
    ];
    let finding = dimensions(vec![estimate("mle", 9.0, "reliable", &curves)]);
    on_points(ROWS, finding, Vec::new()).0
}
