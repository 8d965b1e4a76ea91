//! Which neighbourhoods to search for.

use crate::Centres;

/// Which neighbourhoods a method wants from [`Analysis::neighborhoods`](crate::Analysis::neighborhoods).
#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub(super) k: usize,
    pub(super) centres: Centres,
    pub(super) beyond: Option<f64>,
    pub(super) within: Option<f64>,
    pub(super) settle_ties: bool,
}

impl Request {
    /// The `k` nearest neighbours of every point.
    pub fn new(k: usize) -> Self {
        Self {
            k,
            centres: Centres::All,
            beyond: None,
            within: None,
            settle_ties: false,
        }
    }

    /// All neighbours within `radius` of every point, however many or few.
    pub fn within(radius: f64) -> Self {
        Self {
            within: Some(radius),
            ..Self::new(0)
        }
    }

    /// Only around these centres, which usually come from
    /// [`Analysis::centres`](crate::Analysis::centres).
    pub fn centres(self, centres: Centres) -> Self {
        Self { centres, ..self }
    }

    /// Only neighbours farther than `distance`. A neighbourhood may then hold fewer than `k`.
    pub fn beyond(self, distance: f64) -> Self {
        Self {
            beyond: Some(distance),
            ..self
        }
    }

    /// Treats distances within rounding error as tied, and orders tied neighbours by index.
    ///
    /// For methods that care which points the neighbours are: on a grid, rounding would otherwise
    /// choose them, and a rotation would change the answer.
    pub fn settle_ties(self) -> Self {
        Self {
            settle_ties: true,
            ..self
        }
    }

    /// Whether a graph made for this request also answers `other`.
    pub(super) fn covers(&self, other: &Self) -> bool {
        self.k >= other.k
            && (self.beyond, self.within) == (other.beyond, other.within)
            && self.centres.covers(&other.centres)
    }
}
