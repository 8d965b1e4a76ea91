//! The page's pictures of the points, coloured by dimension, flag, kind of junction, rim or piece.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use conedim::{Column, ColumnKind, JunctionKind, Outcome};

use super::Projection;
use super::plots::without_extremes;
use crate::chart::{Axis, Chart, Cloud, Color, Mark, Panel, Scene, dot_diameter};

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
    Solid {
        label: String,
        color: Color,
    },
    /// By local dimension.
    Shaded(Vec<f64>),
}

/// The column that colours the points: the kinds or the rims say more than the flags do.
pub(super) fn shown(outcome: &Outcome) -> Option<&Column> {
    let is_detail = |it: &&Column| matches!(it.kind, ColumnKind::Junction | ColumnKind::Rim);
    let columns = &outcome.per_row;
    columns.iter().find(is_detail).or(columns.first())
}

fn layers(projection: &Projection, column: Option<&Column>) -> Vec<Layer> {
    let all = || (0..projection.rows.len()).collect();
    let solid = |label: &str, color, members| Layer {
        members,
        paint: Paint::Solid {
            label: label.to_owned(),
            color,
        },
    };
    let Some(column) = column else {
        return vec![solid("points", Color::BLUE, all())];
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
    let others = (!others.is_empty()).then(|| solid("other points", UNFLAGGED, others));
    // The first colour of the series is too like that of the other points.
    let skipped = usize::from(others.is_some());
    let mut classes = Vec::from_iter(classes);
    let named = |noun: &str, classes: Vec<(i64, Vec<usize>)>| -> Vec<Layer> {
        let layer = |(rank, (class, members))| {
            solid(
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
                0 => solid("other points", UNFLAGGED, members),
                _ => solid(&column.name, Color::RED, members),
            };
            classes.into_iter().map(layer).collect()
        }
        ColumnKind::Junction => {
            let layer = |(kind, members): (i64, _)| {
                let color = [Color::RED, Color::GREEN, Color::INK][kind as usize];
                solid(JunctionKind::ALL[kind as usize].as_str(), color, members)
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
                (!rest.is_empty()).then(|| solid(&format!("smaller {noun}s"), Color::GREY, rest));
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
        ColumnKind::Dimension | ColumnKind::Score | ColumnKind::Persistence | ColumnKind::Order => {
            vec![Layer {
                members: all(),
                paint: Paint::Shaded(values),
            }]
        }
    }
}

/// The points in space if they have three axes, then seen along the last axis, each with a title.
pub(super) fn views(projection: &Projection, column: Option<&Column>) -> Vec<(String, Panel)> {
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
            Paint::Solid { label, color } => (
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
    }
    .to_owned();
    match name(2) {
        Some(last) => vec![
            (title, scene.into()),
            (format!("Seen along {last}"), chart.into()),
        ],
        None => vec![(title, chart.into())],
    }
}
