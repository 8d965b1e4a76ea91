//! The centres that `auto` examines and their neighbourhoods: all that it reads of the data.

use conedim_core::{Analysis, Neighborhood, Neighborhoods, Request, Result, Space};
use conedim_geometry::{Origin, PrincipalComponents};
use ndarray::{Array2, ArrayView2};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// The widest neighbourhood that is searched for.
pub const WIDEST: usize = 256;
/// The number of centres, unless the user chooses one.
pub const CENTRES: usize = 2000;
/// Up to this many points, wide data is cheaper to multiply out once than per neighbourhood.
const MULTIPLIED_ONCE: usize = 1200;

/// A seeded sample of centres with their neighbours among all the points.
pub struct Sample<'a> {
    pub analysis: &'a Analysis<'a>,
    neighborhoods: Neighborhoods<'a>,
    /// The dot products of all points, and their unit of length.
    gram: Option<(Array2<f64>, f64)>,
}

impl<'a> Sample<'a> {
    pub fn draw(analysis: &'a Analysis<'a>) -> Result<Self> {
        let (space, points) = (analysis.space(), analysis.population());
        // No neighbourhood that is read holds more than half of the points.
        let widest = (1 << (analysis.len() / 2).max(1).ilog2()).clamp(4, WIDEST);
        let request = Request::new(widest).centres(analysis.centres(Some(CENTRES)));
        let neighborhoods = analysis.neighborhoods(&request)?;
        let is_wide =
            points <= MULTIPLIED_ONCE && space.columns().is_some_and(|columns| columns > points);
        let first = neighborhoods.get(0);
        let gram = (is_wide && first.radius() > 0.0).then(|| {
            let all: Vec<u32> = (0..analysis.len() as u32).collect();
            (
                gram_of(space, first.centre, &all, first.radius()),
                first.radius(),
            )
        });
        Ok(Self {
            analysis,
            neighborhoods,
            gram,
        })
    }

    /// The neighbourhoods in random order, so that any prefix is a fair sample even of sorted rows.
    pub fn shuffled(&self) -> Vec<Neighborhood<'_>> {
        let positions = 0..self.neighborhoods.len();
        let mut all: Vec<_> = positions
            .map(|position| self.neighborhoods.get(position))
            .collect();
        all.shuffle(&mut ChaCha8Rng::seed_from_u64(
            self.analysis.settings().seed,
        ));
        all
    }

    /// How many neighbourhoods of this many `points` are worth waking another thread for.
    pub fn batch(&self, points: usize) -> usize {
        const WORK: usize = 1 << 14;
        let columns = self.analysis.space().columns().unwrap_or(points);
        (WORK / (points * columns * columns.min(points)).max(1)).max(1)
    }

    /// The principal components of `members` in units of `length`, which is positive.
    pub fn components(&self, members: &[u32], length: f64) -> PrincipalComponents {
        let (space, count, origin) = (self.analysis.space(), members.len(), members[0] as usize);
        let gram = match (&self.gram, space.columns()) {
            (Some((all, unit)), _) => Array2::from_shape_fn((count, count), |(a, b)| {
                all[[members[a] as usize, members[b] as usize]] * (unit / length).powi(2)
            }),
            (None, Some(columns)) if columns < count => {
                let mut offsets = Vec::new();
                space.offsets(origin, members, length, &mut offsets);
                let offsets =
                    ArrayView2::from_shape((count, columns), &offsets).expect("a row each");
                return PrincipalComponents::from_offsets(offsets, Origin::Mean);
            }
            _ => gram_of(space, origin, members, length),
        };
        PrincipalComponents::from_gram(gram.view(), Origin::Mean)
    }
}

fn gram_of(space: &Space<'_>, origin: usize, members: &[u32], length: f64) -> Array2<f64> {
    let mut products = Vec::new();
    space.gram(origin, members, length, &mut products);
    Array2::from_shape_vec((members.len(), members.len()), products).expect("a square matrix")
}
