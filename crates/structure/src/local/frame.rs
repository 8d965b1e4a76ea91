//! A few coordinates for the points of one neighbourhood.

use conedim_core::Space;
use conedim_geometry::Origin;
use conedim_profile::Cloud;
use ndarray::ArrayView2;

/// A centre and its neighbours, with the centre first and at the origin.
///
/// Narrow data keeps its own coordinates. Wide data and distance matrices get the neighbourhood's
/// leading principal components, so nothing downstream depends on the number of columns.
#[derive(Debug, Default)]
pub(crate) struct Frame {
    len: usize,
    /// One column after another, so that sums over points run over contiguous memory.
    columns: Vec<f64>,
    buffer: Vec<f64>,
}

impl Frame {
    /// Loads at most `width` coordinates, in units of `radius`.
    pub fn load(
        &mut self,
        space: &Space<'_>,
        centre: usize,
        neighbors: &[u32],
        radius: f64,
        width: usize,
    ) {
        let k = neighbors.len();
        let unit = if radius > 0.0 { radius } else { 1.0 };
        let components;
        let coordinates = match space.columns().filter(|&columns| columns <= width) {
            _ if k == 0 => {
                ArrayView2::from_shape((0, space.columns().unwrap_or(0).min(width)), &[])
                    .expect("no rows")
            }
            Some(columns) => {
                space.offsets(centre, neighbors, unit, &mut self.buffer);
                ArrayView2::from_shape((k, columns), &self.buffer).expect("one row per neighbour")
            }
            None => {
                let cloud = Cloud {
                    space,
                    points: neighbors,
                    origin: centre,
                    length: unit,
                };
                components = cloud.components(Origin::Apex, &mut self.buffer);
                components.scores.view()
            }
        };
        self.len = k + 1;
        self.columns.clear();
        for column in coordinates.columns().into_iter().take(width) {
            self.columns.push(0.0);
            self.columns.extend((0..k).map(|neighbor| column[neighbor]));
        }
    }

    /// The frame with these columns, moved so that its first point is the origin.
    pub fn from_columns<'c>(len: usize, columns: impl Iterator<Item = &'c [f64]>) -> Self {
        let moved = columns.flat_map(|column| column.iter().map(|value| value - column[0]));
        Self {
            len,
            columns: moved.collect(),
            buffer: Vec::new(),
        }
    }

    /// The number of points, with the centre.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The number of coordinates.
    pub fn width(&self) -> usize {
        self.columns.len() / self.len
    }

    pub fn columns(&self) -> std::slice::ChunksExact<'_, f64> {
        self.columns.chunks_exact(self.len)
    }

    pub fn point(&self, index: usize) -> Vec<f64> {
        self.columns().map(|column| column[index]).collect()
    }

    /// The squared distance between two of the points.
    pub fn square_between(&self, a: usize, b: usize) -> f64 {
        self.columns()
            .map(|column| (column[a] - column[b]).powi(2))
            .sum()
    }
}
