//! A picture of the points in up to three dimensions.

use conedim::geometry::{Origin, PrincipalComponents};
use conedim::{Centres, Column, ColumnKind, Outcome, Space, Study};
use ndarray::Array2;
use rayon::prelude::*;

/// The most points drawn when their coordinates are at hand, and when they must be computed.
const MOST_PLOTTED: usize = 20_000;
const MOST_PROJECTED: usize = 4_000;
/// The principal axes are found from this many points.
const LANDMARKS: usize = 96;

/// Some of the points of a study, placed in up to three dimensions for the [page](crate::html()).
#[derive(Debug, Clone)]
pub struct Projection {
    /// The names of the one to three axes.
    pub(crate) axes: Vec<String>,
    /// The position of each point. Unused axes are 0.
    pub(crate) positions: Vec<[f64; 3]>,
    /// Where each point stands in the outcome's columns.
    pub(crate) rows: Vec<usize>,
    /// Whether the axes are the data's own columns.
    pub(crate) exact: bool,
    /// Whether some points were left out.
    pub(crate) partial: bool,
}

impl Projection {
    /// Places the points that `outcome` describes. Data with up to three columns is shown as it is,
    /// and other data along its leading principal axes. `None` if there are too few points.
    pub fn new(study: &Study<'_>, outcome: &Outcome) -> Option<Self> {
        let analysis = study.analysis_behind(outcome).ok()?;
        let space = analysis.space();
        if space.len() < 4 {
            return None;
        }
        let narrow = space.points().filter(|points| points.columns() <= 3);
        let most = if narrow.is_some() {
            MOST_PLOTTED
        } else {
            MOST_PROJECTED
        };
        let chosen = choose(study, outcome, most);
        let (axes, positions) = match narrow {
            Some(points) => {
                let names = outcome
                    .input
                    .column_names
                    .clone()
                    .filter(|_| outcome.input.embedding.is_none());
                let axes = names.unwrap_or_else(|| {
                    (0..points.columns())
                        .map(|at| format!("column {at}"))
                        .collect()
                });
                let position = |&point: &usize| {
                    let mut position = [0.0; 3];
                    points.read_row(point, &mut position);
                    position
                };
                (axes, chosen.iter().map(position).collect())
            }
            None => (
                (1..=3).map(|axis| format!("PC {axis}")).collect(),
                principal_positions(space, &chosen),
            ),
        };
        Some(Self {
            axes,
            positions,
            rows: chosen.iter().map(|&point| study.input_row(point)).collect(),
            exact: narrow.is_some(),
            partial: chosen.len() < analysis.population(),
        })
    }
}

/// The column that colours the points: the kinds or the rims say more than the flags do.
pub(crate) fn shown(outcome: &Outcome) -> Option<&Column> {
    let is_detail = |it: &&Column| matches!(it.kind, ColumnKind::Junction | ColumnKind::Rim);
    let columns = &outcome.per_row;
    columns.iter().find(is_detail).or(columns.first())
}

/// Up to `most` points that have a value. Flagged ones, which may be rare, get up to half the places.
fn choose(study: &Study<'_>, outcome: &Outcome, most: usize) -> Vec<usize> {
    let column = outcome.per_row.first();
    let value = |point: usize| column.map_or(0.0, |column| column.values[study.input_row(point)]);
    let are_flags = column.is_some_and(|column| column.kind == ColumnKind::Flag);
    let kinds = shown(outcome).filter(|it| it.kind == ColumnKind::Junction);
    let has_kind = |point| kinds.is_some_and(|it| it.values[study.input_row(point)].is_finite());
    let valued = (0..study.analysis().len()).filter(|&point| value(point).is_finite());
    let (flagged, plain): (Vec<usize>, Vec<usize>) =
        valued.partition(|&point| are_flags && value(point) == 1.0 || has_kind(point));
    let mut chosen = sample(&flagged, most / 2);
    chosen.extend(sample(&plain, most - chosen.len()));
    chosen
}

fn sample(points: &[usize], size: usize) -> Vec<usize> {
    let centres = Centres::sample(points.len(), size, 0);
    (0..centres.count(points.len()))
        .map(|position| points[centres.point(position)])
        .collect()
}

/// Landmark scaling (de Silva and Tenenbaum, 2004): classical scaling of a few points, then every
/// point placed by its distances to them. It needs distances alone, so it serves any metric, a
/// distance matrix, and images too large for a covariance matrix.
fn principal_positions(space: &Space<'_>, points: &[usize]) -> Vec<[f64; 3]> {
    let landmarks = sample(points, LANDMARKS);
    // Squares of the data's own distances may overflow.
    let unit = landmarks
        .iter()
        .map(|&other| space.distance(landmarks[0], other))
        .fold(0.0, f64::max);
    if unit == 0.0 {
        return vec![[0.0; 3]; points.len()];
    }
    let product = |a: usize, b: usize| -0.5 * (space.distance(a, b) / unit).powi(2);
    let products = |&point: &usize| {
        landmarks
            .iter()
            .map(|&landmark| product(point, landmark))
            .collect::<Vec<_>>()
    };
    let among: Vec<Vec<f64>> = landmarks.par_iter().map(products).collect();
    let count = landmarks.len();
    let gram = Array2::from_shape_fn((count, count), |(a, b)| among[a][b]);
    let PrincipalComponents { variances, scores } =
        PrincipalComponents::from_gram(gram.view(), Origin::Mean);
    let means: Vec<f64> = among
        .iter()
        .map(|row| row.iter().sum::<f64>() / count as f64)
        .collect();
    let place = |products: Vec<f64>| {
        [0, 1, 2].map(|axis| match variances.get(axis) {
            Some(&variance) if variance > 1e-10 * variances[0] => {
                let along: f64 = (0..count)
                    .map(|at| scores[[at, axis]] * (products[at] - means[at]))
                    .sum();
                unit * along / (variance * count as f64)
            }
            _ => 0.0,
        })
    };
    points.par_iter().map(products).map(place).collect()
}

#[cfg(test)]
mod tests {
    use conedim::Metric;
    use conedim::synth::Recipe;

    use super::*;

    #[test]
    fn a_three_dimensional_shape_in_a_wide_space_keeps_its_distances() {
        let points = Recipe::new("swiss-roll")
            .unwrap()
            .points(300)
            .columns(12)
            .generate()
            .unwrap()
            .points;
        let space = Space::new(points.view(), Metric::Euclidean).unwrap();
        let placed = principal_positions(&space, &(0..300).collect::<Vec<_>>());
        for point in 1..300 {
            let squares =
                (0..3).map(|axis| (placed[point][axis] - placed[point - 1][axis]).powi(2));
            assert!((squares.sum::<f64>().sqrt() - space.distance(point, point - 1)).abs() < 1e-8);
        }
    }
}
