//! The values for each row as a point cloud, which a viewer shows in colour.

use std::io::{self, Write};
use std::path::Path;

use conedim::{Column, ColumnKind, Options, Outcome, Points, Source};

use crate::failure::{Failure, Result};

const GREY: [u8; 3] = [170, 170, 170];
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLORS: [[u8; 3]; 7] = [
    [213, 94, 0],
    [0, 114, 178],
    [0, 158, 115],
    [230, 159, 0],
    [204, 121, 167],
    [86, 180, 233],
    [240, 228, 66],
];

pub fn is_cloud(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ply"))
}

/// Each row that was used, by its number in the input, with its position.
pub struct Positions(Vec<(usize, [f64; 3])>);

impl Positions {
    pub fn new(points: &Points<'_>, source: &Source, options: &Options) -> Result<Self> {
        if points.columns() > 3 || options.distances {
            return Err(Failure::Input(format!(
                "a .ply file holds positions in up to 3 columns, and the data has {}; write the values to a .csv file",
                if options.distances {
                    "none".to_owned()
                } else {
                    points.columns().to_string()
                }
            )));
        }
        let used = (0..).filter(|row| source.dropped_rows.binary_search(row).is_err());
        let position = |point: usize| {
            let mut position = [0.0; 3];
            points.read_row(point, &mut position);
            position
        };
        Ok(Self(used.zip((0..points.rows()).map(position)).collect()))
    }

    pub fn write(&self, outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
        let columns = &outcome.per_row;
        let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
        let vertex = |&(row, position): &(usize, [f64; 3])| {
            let values = columns.iter().map(|column| column.values[row] as f32);
            (
                position,
                columns.first().map_or(GREY, |column| color(column, row)),
                values.collect(),
            )
        };
        conedim_io::write_ply(out, &names, self.0.iter().map(vertex))
    }
}

/// Flags stand out from grey, and each piece or whole dimension has a colour.
fn color(column: &Column, row: usize) -> [u8; 3] {
    match (column.kind, column.values[row]) {
        (ColumnKind::Flag, 1.0) => COLORS[0],
        (ColumnKind::Flag, _) => GREY,
        (_, value) if value >= 0.0 => COLORS[value.round() as usize % COLORS.len()],
        _ => GREY,
    }
}
