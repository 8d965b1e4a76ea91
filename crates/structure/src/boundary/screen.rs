//! A cheap test that rules most points out, and measures how evenly the data is sampled.

use conedim_core::local::quantile;
use conedim_core::{Analysis, Neighborhood, Request, Result};
use conedim_geometry::{add_scaled, dot};

use crate::atlas::visit;
use crate::scale::Scale;

const NEIGHBORS: usize = 20;
/// The density at a point is read from this many neighbours.
const NEAR: usize = 8;

/// How one-sided every point's neighbourhood is.
pub(super) struct Screen {
    points: Vec<Sidedness>,
    /// The number of neighbours within a point's near radius.
    pub near: usize,
    /// 1 for independent draws, and near 0 for a grid or a scan, where smaller holes mean something.
    pub randomness: f64,
}

struct Sidedness {
    /// The squared length of the summed neighbour vectors, over its mean if their directions were
    /// random. On a flat boundary it is about 12 / dimension.
    lopsidedness: f32,
    /// The mean square of how far the neighbours reach into a ball on the emptier side, which has
    /// the neighbourhood's radius and touches the point.
    intrusion: f32,
    near_radius: f64,
}

impl Screen {
    pub fn new(analysis: &Analysis<'_>, scale: &Scale) -> Result<Self> {
        /// Somewhat under the upper quartile of lopsidedness for independent draws, in any dimension.
        const RANDOM_QUARTILE: f64 = 1.2;
        let k = (NEIGHBORS * scale.widening).min(analysis.len() - 1);
        let near = (NEAR * scale.widening).min(k);
        let read = |reader: &mut Reader, around: Neighborhood<'_>| reader.read(around, near);
        let points = if scale.widening == 1 {
            analysis
                .neighborhoods(&Request::new(k))?
                .map_with(Reader::default, read)?
        } else {
            let everyone: Vec<u32> = (0..analysis.len() as u32).collect();
            visit(analysis, &everyone, k, Reader::default, read)?
        };
        let quartile = quantile(points.iter().map(|point| point.lopsidedness.into()), 0.75);
        Ok(Self {
            points,
            near,
            randomness: (quartile / RANDOM_QUARTILE).min(1.0),
        })
    }

    /// The distance from a point within which [`near`](Self::near) others lie.
    pub fn near_radius(&self, point: usize) -> f64 {
        self.points[point].near_radius
    }

    /// Whether a point on a piece of this dimension could be on its boundary. About 98% of such
    /// points pass, and in a random surface 1% of the others.
    pub fn passes(&self, point: usize, dimension: usize) -> bool {
        const LEAST_LOPSIDEDNESS: f64 = 4.0;
        const MOST_INTRUSION: f64 = 0.003;
        let Sidedness {
            lopsidedness,
            intrusion,
            ..
        } = self.points[point];
        let randomness = self.randomness.max(0.25);
        // In many dimensions, so few neighbours point out the emptier side only roughly.
        let slack = (dimension as f64 - 2.0).max(1.0).powi(2);
        f64::from(lopsidedness) * dimension as f64 * slack >= LEAST_LOPSIDEDNESS * randomness
            && f64::from(intrusion) * randomness.powi(2) <= MOST_INTRUSION * slack
    }
}

#[derive(Default)]
struct Reader {
    buffer: Vec<f64>,
    weights: Vec<f64>,
    /// The dot product of each neighbour vector with their weighted sum.
    leans: Vec<f64>,
}

impl Reader {
    fn read(&mut self, around: Neighborhood<'_>, near: usize) -> Sidedness {
        let Self {
            buffer,
            weights,
            leans,
        } = self;
        let (k, unit) = (around.len(), around.radius().max(f64::MIN_POSITIVE).recip());
        // The weights fall to 0 at the radius, so that ties there do not matter.
        weights.clear();
        weights.extend(
            around
                .distances
                .iter()
                .map(|distance| 1.0 - (distance * unit).powi(2)),
        );
        leans.clear();
        if let Some(columns) = around.space().columns() {
            around.offsets(buffer);
            buffer.resize((k + 1) * columns, 0.0);
            let (offsets, sum) = buffer.split_at_mut(k * columns);
            let rows = offsets.chunks_exact(columns);
            rows.clone()
                .zip(&*weights)
                .for_each(|(row, &weight)| add_scaled(sum, weight, row));
            leans.extend(rows.map(|row| dot(row, sum)));
        } else {
            around.gram(buffer);
            leans.extend(buffer.chunks_exact(k.max(1)).map(|row| dot(row, weights)));
        }
        let square = dot(leans, weights).max(f64::MIN_POSITIVE);
        let by_chance: f64 = weights
            .iter()
            .map(|weight| weight * weight * (1.0 - weight))
            .sum();
        let outwards = -square.sqrt().recip();
        let intrusions = leans
            .iter()
            .zip(&*weights)
            .map(|(lean, weight)| (lean * outwards - 0.5 * (1.0 - weight)).max(0.0).powi(2));
        Sidedness {
            lopsidedness: (square / by_chance.max(f64::EPSILON)) as f32,
            intrusion: (intrusions.sum::<f64>() / k.max(1) as f64) as f32,
            near_radius: around.prefix(near).radius(),
        }
    }
}
