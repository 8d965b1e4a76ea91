//! Generated points, and the truth about them.

use ndarray::Array2;

/// Generated points and what is known about each.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// One row per point. A trajectory's rows are in time order.
    pub points: Array2<f64>,
    /// One entry per row, describing the point before noise was added.
    pub truth: Vec<Truth>,
}

impl Sample {
    /// The true dimension, averaged over points where the pieces differ.
    pub fn dimension(&self) -> f64 {
        self.truth.iter().map(|point| point.dimension).sum::<f64>() / self.truth.len() as f64
    }

    /// The truth as a table, with one row per point and the columns [`Truth::COLUMNS`].
    pub fn truth_table(&self) -> Array2<f64> {
        let row = |truth: &Truth| {
            [
                truth.dimension,
                truth.piece as f64,
                truth.boundary_distance,
                truth.crossing_distance,
            ]
        };
        self.truth.iter().map(row).collect::<Vec<_>>().into()
    }

    /// Names for the columns: `x`, `y`, `z` for up to three, otherwise `x0`, `x1` and so on.
    pub fn column_names(&self) -> Vec<String> {
        match ["x", "y", "z"].get(..self.points.ncols()) {
            Some(names) => names.iter().map(|&name| name.to_owned()).collect(),
            None => (0..self.points.ncols())
                .map(|column| format!("x{column}"))
                .collect(),
        }
    }
}

/// The ground truth at one point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Truth {
    /// The dimension of the point's piece. For a fractal, its correlation dimension.
    pub dimension: f64,
    /// The distance to the boundary of the point's own piece; infinite if it has none.
    pub boundary_distance: f64,
    /// The distance to the nearest place where the shape crosses itself; infinite if it never does.
    pub crossing_distance: f64,
    /// The smooth piece that the point lies on, from 0.
    pub piece: usize,
}

impl Truth {
    /// The names of the columns of [`Sample::truth_table`].
    pub const COLUMNS: [&str; 4] = [
        "dimension",
        "piece",
        "boundary_distance",
        "crossing_distance",
    ];

    /// A point of a single piece with no boundary and no crossing.
    pub(crate) fn of_dimension(dimension: f64) -> Self {
        Self {
            dimension,
            boundary_distance: f64::INFINITY,
            crossing_distance: f64::INFINITY,
            piece: 0,
        }
    }

    pub(crate) fn boundary(self, boundary_distance: f64) -> Self {
        Self {
            boundary_distance,
            ..self
        }
    }

    pub(crate) fn crossing(self, crossing_distance: f64) -> Self {
        Self {
            crossing_distance,
            ..self
        }
    }

    pub(crate) fn piece(self, piece: usize) -> Self {
        Self { piece, ..self }
    }
}
