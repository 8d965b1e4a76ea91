//! Whether the columns of a table are in one unit.
//!
//! Rescaling columns cannot change the dimension of exact data. It matters because a column of small
//! numbers looks like noise beside one of large numbers, and true noise looks like a dimension once
//! it is scaled up. So the question is whether the small columns are measurements or noise.

use std::fmt;
use std::str::FromStr;

use conedim_core::local::quantile;
use conedim_core::{ColumnScales, Error, Points};
use conedim_geometry::{Cholesky, Origin, PrincipalComponents, product, square_of};
use ndarray::{Array1, Array2, ArrayView1, Axis};
use serde::{Deserialize, Serialize};

/// Columns whose spreads are within this factor all count in a distance.
const ALIKE: f64 = 10.0;
/// Spreads this far apart do not come from the shape of an object.
const FAR_APART: f64 = 50.0;
/// More columns than this are one kind of measurement: pixels, spectra or an embedding.
const WIDEST_TABLE: usize = 256;
/// So are this many columns that have something in common.
const MANY: usize = 16;

/// Whether [`Auto`](crate::Auto) standardises the columns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scaling {
    /// When they are evidently in different units, such as metres beside kilograms.
    #[default]
    Auto,
    /// Never.
    None,
    /// Always.
    Standard,
}

impl fmt::Display for Scaling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::None => "none",
            Self::Standard => "standard",
        })
    }
}

impl FromStr for Scaling {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [Self::Auto, Self::None, Self::Standard]
            .into_iter()
            .find(|scaling| scaling.to_string() == name)
            .ok_or_else(|| {
                Error::Usage(format!(
                    "scale must be `auto`, `none` or `standard`, not `{name}`"
                ))
            })
    }
}

/// What the numbers say about their units. Each `spread` is the ratio of the largest standard
/// deviation of a column to the smallest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Units {
    /// One unit, as in coordinates, pixels and embeddings.
    Shared,
    /// The columns differ in size, but as they might in a long, thin or noisy object.
    Unclear { spread: f64 },
    /// Evidently different units.
    Mixed { spread: f64 },
}

impl Units {
    /// Judges `points` by the given `rows`.
    pub fn of(points: &Points<'_>, rows: &[u32]) -> Self {
        if points.columns() > WIDEST_TABLE
            || points
                .periods()
                .is_some_and(|all| all.iter().all(Option::is_some))
        {
            return Self::Shared;
        }
        let rows = points.select(rows);
        let scales = ColumnScales::of(&rows);
        let deviations = &scales.deviations;
        let largest = deviations.iter().copied().fold(0.0, f64::max);
        // A column that varies only by rounding is constant.
        let varies =
            |&column: &usize| deviations[column] > 1e-14 * scales.means[column].abs().max(largest);
        let varying: Vec<usize> = (0..deviations.len()).filter(varies).collect();
        let (small, large): (Vec<usize>, Vec<usize>) = varying
            .iter()
            .partition(|&&column| ALIKE * deviations[column] < largest);
        if small.is_empty() || are_one_kind(&rows, &scales, &varying) {
            return Self::Shared;
        }

        let standard = scales.apply(&rows);
        let spread = largest / quantile(small.iter().map(|&column| deviations[column]), 0.0);
        let correlations =
            product(standard.select(Axis(1), &small).t(), standard.view()) / rows.rows() as f64;
        let chance = 0.1 + 4.0 / (rows.rows() as f64).sqrt();
        let is_related = correlations.iter().filter(|r| r.abs() > chance).count() > small.len();
        let is_off_centre = small
            .iter()
            .any(|&column| scales.means[column].abs() > deviations[column]);
        if is_thickness(&standard, &small, &large) {
            Self::Shared
        } else if spread >= FAR_APART && is_off_centre {
            Self::Mixed { spread }
        } else if has_even_floor(
            &standard * &(Array1::from(deviations.clone()) / largest),
            varying.len(),
        ) {
            Self::Shared
        } else if spread >= FAR_APART && is_related {
            Self::Mixed { spread }
        } else {
            Self::Unclear { spread }
        }
    }
}

/// Whether many columns have what the channels of a network, counts and principal components have in
/// common, and sensors do not: a size, a floor at 0, or a centre at 0.
fn are_one_kind(rows: &Points<'_>, scales: &ColumnScales, varying: &[usize]) -> bool {
    let sizes = varying.iter().map(|&column| scales.deviations[column]);
    let [low, high, largest] = [0.25, 0.75, 1.0].map(|share| quantile(sizes.clone(), share));
    let is_centred =
        |&column: &usize| ALIKE * scales.means[column].abs() < scales.deviations[column];
    let starts_at_zero = |&&column: &&usize| {
        let least = (0..rows.rows())
            .map(|row| rows.get(row, column))
            .fold(f64::MAX, f64::min);
        (0.0..scales.deviations[column] / ALIKE).contains(&least)
    };
    varying.len() >= MANY
        && (sizes.filter(|size| 3.0 * size >= largest).count() >= MANY
            || (varying.len() >= 2 * MANY && high < 3.0 * low && largest < FAR_APART * low)
            || varying.iter().all(is_centred)
            || 4 * varying.iter().filter(starts_at_zero).count() >= 3 * varying.len())
}

/// Whether the `small` columns are only the thickness of an object that the `large` ones place: they
/// are fewer, and what the large ones leave of them is bell-shaped, which those are not.
fn is_thickness(standard: &Array2<f64>, small: &[usize], large: &[usize]) -> bool {
    let places = standard.select(Axis(1), large);
    if small.len() >= large.len() || places.columns().into_iter().any(is_bell_shaped) {
        return false;
    }
    let mut normal = Cholesky::default();
    normal.factor(
        square_of(places.view()).as_slice().expect("row-major"),
        large.len(),
    );
    small.iter().all(|&column| {
        let mut slopes = places.t().dot(&standard.column(column));
        normal.solve(slopes.as_slice_mut().expect("a vector"));
        is_bell_shaped((&standard.column(column) - places.dot(&slopes)).view())
    })
}

/// Whether centred `values` have tails at least about as heavy as a Gaussian's, whose kurtosis is 3.
fn is_bell_shaped(values: ArrayView1<'_, f64>) -> bool {
    values.powi(4).sum() * values.len() as f64 > 2.5 * values.dot(&values).powi(2)
}

/// Whether the least third of the principal variances are more than rounding, and as equal as the
/// Marchenko-Pastur law allows. That is noise of one size in all the `varying` directions, which only
/// columns in one unit have.
fn has_even_floor(points: Array2<f64>, varying: usize) -> bool {
    let variances = PrincipalComponents::variances_of_offsets(points.view(), Origin::Mean);
    let count = variances.partition_point(|&variance| variance > 1e-7 * variances[0]);
    if count < varying.max(3) {
        return false;
    }
    let floor = &variances[count - (count / 3).max(2)..count];
    let width = (floor.len() as f64 / points.nrows() as f64).sqrt().min(0.5);
    floor[0] / floor[floor.len() - 1] <= ((1.0 + width) / (1.0 - width)).powi(2)
}
