//! A method's dimension around one point, apart from any data, so that it can be taken at a query
//! or with some neighbours left out.

use conedim_neighbors::Row;

use crate::Neighborhood;
use crate::local::Mean;

type OfRow = dyn Fn(Row<'_>) -> f64 + Send + Sync;
type OfNeighborhood = dyn Fn(Neighborhood<'_>, &mut Vec<f64>) -> f64 + Send + Sync;
type OfValues = dyn Fn(Vec<f64>) -> f64 + Send + Sync;

/// The dimension at a point, from a fixed number of its nearest neighbours.
pub struct LocalFormula {
    neighbors: usize,
    beyond: Option<f64>,
    reader: Reader,
    average: Box<OfValues>,
}

enum Reader {
    Row(Box<OfRow>),
    Neighborhood(Box<OfNeighborhood>),
}

impl LocalFormula {
    /// A formula that may read the directions to the neighbours. It is lent a scratch buffer.
    pub fn new(
        neighbors: usize,
        formula: impl Fn(Neighborhood<'_>, &mut Vec<f64>) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self::with_reader(neighbors, Reader::Neighborhood(Box::new(formula)))
    }

    /// A formula that reads only which the neighbours are and how far away, which is quicker.
    pub fn of_distances(
        neighbors: usize,
        formula: impl Fn(Row<'_>) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self::with_reader(neighbors, Reader::Row(Box::new(formula)))
    }

    fn with_reader(neighbors: usize, reader: Reader) -> Self {
        Self {
            neighbors,
            beyond: None,
            reader,
            average: Box::new(|values| Mean::of(&values).value),
        }
    }

    /// Takes only neighbours farther than `distance`, unless that is 0.
    pub fn skipping(self, distance: f64) -> Self {
        Self {
            beyond: (distance > 0.0).then_some(distance),
            ..self
        }
    }

    /// Sets how the points' values, some of them NaN, become one. The default is their mean.
    pub fn averaged_by(self, average: impl Fn(Vec<f64>) -> f64 + Send + Sync + 'static) -> Self {
        Self {
            average: Box::new(average),
            ..self
        }
    }

    /// How many neighbours it reads.
    pub fn neighbors(&self) -> usize {
        self.neighbors
    }

    /// The distance within which points are not neighbours.
    pub fn beyond(&self) -> Option<f64> {
        self.beyond
    }

    /// The dimension, or NaN if there are too few neighbours or it is not a positive number.
    pub fn at(&self, around: Neighborhood<'_>, scratch: &mut Vec<f64>) -> f64 {
        let around = around.prefix(self.neighbors);
        if around.len() < self.neighbors || around.radius() == 0.0 {
            return f64::NAN;
        }
        let value = match &self.reader {
            Reader::Row(formula) => formula(Row {
                indices: around.indices,
                distances: around.distances,
            }),
            Reader::Neighborhood(formula) => formula(around, scratch),
        };
        if value.is_finite() && value > 0.0 {
            value
        } else {
            f64::NAN
        }
    }

    pub(crate) fn reads_directions(&self) -> bool {
        matches!(self.reader, Reader::Neighborhood(_))
    }

    pub(crate) fn average(&self, values: Vec<f64>) -> f64 {
        (self.average)(values)
    }
}
