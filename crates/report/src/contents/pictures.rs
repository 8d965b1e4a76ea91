//! Pictures of the points, coloured by dimension, flag, kind of junction, rim or piece.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use conedim::{Cell, Column, ColumnKind, JunctionKind, Outcome};

use super::card::{NARROW, Plot};
use super::histogram::without_extremes;
use super::numbers::Numbers;
use crate::chart::{Axis, Chart, Cloud, Color, Mark, Panel, Scene, dot_diameter};
use crate::projection::{Projection, shown};
use crate::wording::thousands;

/// Pieces or rims past this many share one grey.
const COLORED_PIECES: usize = 9;
/// Local dimensions that round to more values than this are shown on a colour bar.
const COLORED_DIMENSIONS: usize = 6;
const UNFLAGGED: Color = Color(0x7f, 0xa3, 0xc0);
/// The dots of a class that holds few of the points are at least this many pixels across.
const RARE_DIAMETER: f64 = 4.0;

/// Points that are drawn alike: positions in a [`Projection`], and how to colour them.
struct Layer {
    members: Vec<usize>,
    paint: Paint,
}

enum Paint {
    Uniform {
        label: String,
        color: Color,
    },
    /// By local dimension.
    Shaded(Vec<f64>),
}

fn layers(projection: &Projection, column: Option<&Column>) -> Vec<Layer> {
    let all = || (0..projection.rows.len()).collect();
    let uniform = |label: &str, color, members| Layer {
        members,
        paint: Paint::Uniform {
            label: label.to_owned(),
            color,
        },
    };
    let Some(column) = column else {
        return vec![uniform("points", Color::BLUE, all())];
    };
    let values = without_extremes(
        projection
            .rows
            .iter()
            .map(|&row| column.values[row])
            .collect(),
        column.kind,
    );
    let mut classes = BTreeMap::<i64, Vec<usize>>::new();
    let mut others = Vec::new();
    for (at, value) in values.iter().enumerate() {
        if value.is_nan() {
            others.push(at);
        } else {
            classes.entry(value.round() as i64).or_default().push(at);
        }
    }
    let others = (!others.is_empty()).then(|| uniform("other points", UNFLAGGED, others));
    // The first colour of the series is too like that of the other points.
    let skipped = usize::from(others.is_some());
    let mut classes = Vec::from_iter(classes);
    let named = |noun: &str, classes: Vec<(i64, Vec<usize>)>| -> Vec<Layer> {
        let layer = |(rank, (class, members))| {
            uniform(
                &format!("{noun} {class}"),
                Color::series(rank + skipped),
                members,
            )
        };
        classes.into_iter().enumerate().map(layer).collect()
    };
    match column.kind {
        ColumnKind::Flag => {
            let layer = |(flag, members)| match flag {
                0 => uniform("other points", UNFLAGGED, members),
                _ => uniform(&column.name, Color::RED, members),
            };
            classes.into_iter().map(layer).collect()
        }
        ColumnKind::Junction => {
            let layer = |(kind, members): (i64, _)| {
                let color = [Color::RED, Color::GREEN, Color::INK][kind as usize];
                uniform(JunctionKind::ALL[kind as usize].as_str(), color, members)
            };
            others
                .into_iter()
                .chain(classes.into_iter().map(layer))
                .collect()
        }
        ColumnKind::Piece | ColumnKind::Rim => {
            let noun = &column.name;
            let rest = classes.split_off(classes.len().min(COLORED_PIECES - skipped));
            let rest: Vec<usize> = rest.into_iter().flat_map(|(_, members)| members).collect();
            let rest =
                (!rest.is_empty()).then(|| uniform(&format!("smaller {noun}s"), Color::GREY, rest));
            others
                .into_iter()
                .chain(named(noun, classes))
                .chain(rest)
                .collect()
        }
        ColumnKind::Dimension if classes.len() <= COLORED_DIMENSIONS => {
            // The rarer dimensions are drawn last, so that they show.
            classes.sort_by_key(|(_, members)| Reverse(members.len()));
            let are_whole = values.iter().all(|value| value.fract() == 0.0);
            named(if are_whole { "dimension" } else { "about" }, classes)
        }
        _ => {
            vec![Layer {
                members: all(),
                paint: Paint::Shaded(values),
            }]
        }
    }
}

/// The points in space if they have three axes, then seen along the last axis.
pub(super) fn views(projection: &Projection, outcome: &Outcome) -> Vec<Plot> {
    let column = shown(outcome);
    let name = |axis: usize| projection.axes.get(axis);
    let axis = |axis: usize| name(axis).map_or(Axis::hidden(), Axis::linear);
    let mut chart = Chart::new("", axis(0), axis(1)).equal_aspect();
    let mut scene = Scene::new(
        "",
        [0, 1, 2].map(|axis| name(axis).cloned().unwrap_or_default()),
    );
    let count = projection.positions.len();
    for Layer { members, paint } in layers(projection, column) {
        let positions = || members.iter().map(|&at| projection.positions[at]);
        let size = dot_diameter(count).max(if members.len() * 20 < count {
            RARE_DIAMETER
        } else {
            0.0
        });
        let mark = Mark::scatter(positions().map(|[x, y, _]| [x, y])).size(size);
        let cloud = Cloud::new(positions()).size(size);
        let (mark, cloud) = match paint {
            Paint::Uniform { label, color } => (
                mark.label(&label).color(color),
                cloud.label(label).color(color),
            ),
            Paint::Shaded(values) => (
                mark.shade("dimension", values.clone()),
                cloud.shade("dimension", values),
            ),
        };
        (chart, scene) = (chart.mark(mark), scene.cloud(cloud));
    }
    let title = if projection.exact {
        "The points"
    } else {
        "The points on their principal axes"
    };
    let detail = if projection.partial {
        format!("{} of them", thousands(count))
    } else {
        String::new()
    };
    let plot = |axes: usize, title: &str, panel: Panel| Plot {
        name: format!("scatter-{axes}d"),
        title: title.to_owned(),
        detail: detail.clone(),
        panel,
        size: [NARROW, 400],
        numbers: numbers(projection, axes, column),
    };
    match name(2) {
        Some(last) => vec![
            plot(3, title, scene.into()),
            plot(2, &format!("Seen along {last}"), chart.into()),
        ],
        None => vec![plot(2, title, chart.into())],
    }
}

/// Each point's input row, its position on the first `axes`, and the value that colours it.
fn numbers(projection: &Projection, axes: usize, column: Option<&Column>) -> Numbers {
    let names = &projection.axes[..axes.min(projection.axes.len())];
    let headings = names.iter().chain(column.map(|column| &column.name));
    let mut points: Vec<_> = projection.rows.iter().zip(&projection.positions).collect();
    points.sort_by_key(|(row, _)| **row);
    let rows = points.into_iter().map(|(&row, position)| {
        let value = column.map(|column| match column.values[row] {
            kind if column.kind == ColumnKind::Junction && kind.is_finite() => {
                JunctionKind::ALL[kind as usize].as_str().into()
            }
            _ if column.kind == ColumnKind::Junction => "".into(),
            value => value.into(),
        });
        let place = [row as f64].into_iter().chain(*position);
        place
            .take(1 + names.len())
            .map(Cell::from)
            .chain(value)
            .collect()
    });
    Numbers::new(
        ["row"].into_iter().chain(headings.map(String::as_str)),
        rows,
    )
}
