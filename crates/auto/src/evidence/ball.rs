//! The points within some distance of a centre.

use conedim_core::Neighborhood;

use super::growth::first_void;
use super::sample::Sample;

/// Points in order of their distance from a centre.
pub struct Ball {
    pub members: Vec<u32>,
    pub distances: Vec<f64>,
}

impl Ball {
    /// The `size` nearest neighbours.
    pub fn nearest(around: &Neighborhood<'_>, size: usize) -> Self {
        Self {
            members: around.indices[..size].to_vec(),
            distances: around.distances[..size].to_vec(),
        }
    }

    /// All the `centres`, as seen from `hub`.
    pub fn among(sample: &Sample<'_>, hub: usize, centres: &[Neighborhood<'_>]) -> Self {
        let space = sample.analysis.space();
        let mut all: Vec<(f64, u32)> = centres
            .iter()
            .map(|other| (space.distance(hub, other.centre), other.centre as u32))
            .collect();
        // Distances are not negative, so their bits sort as they do.
        all.sort_by_key(|(distance, _)| distance.to_bits());
        let (distances, members) = all.into_iter().unzip();
        Self { members, distances }
    }

    /// `count` evenly spaced members of the nearest `size`.
    pub fn thinned(&self, size: usize, count: usize) -> Self {
        let ranks = (1..=count).map(|step| step * size / count - 1);
        let (members, distances) = ranks
            .map(|rank| (self.members[rank], self.distances[rank]))
            .unzip();
        Self { members, distances }
    }

    pub fn radius(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// Whether an empty shell parts the members. The directions between clusters then dwarf those
    /// within them, and would pass for a dimension.
    pub fn has_void(&self) -> bool {
        first_void(&self.distances, 0.12).is_some()
    }
}
