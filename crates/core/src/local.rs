//! Small statistics that several methods share.

use crate::Space;

/// The mean of `ln(r_k / r_j)` over the `k - 1` nearer neighbours, for ascending distances.
///
/// Where the density is locally even in d dimensions, its expectation is 1 / d. It is 0 if all the
/// distances are equal, and not finite if one is 0 or there are fewer than two.
pub fn mean_log_ratio(distances: &[f64]) -> f64 {
    let Some((&radius, nearer)) = distances.split_last() else {
        return f64::NAN;
    };
    // One logarithm of a product costs far less than one for each ratio.
    let logarithm = |run: &[f64]| match run.iter().map(|distance| distance / radius).product() {
        product @ 1e-280.. => f64::ln(product),
        _ => run.iter().map(|distance| (distance / radius).ln()).sum(),
    };
    nearer.chunks(32).map(logarithm).sum::<f64>().abs() / nearer.len() as f64
}

/// The mean of the finite values, with its standard error if they were independent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mean {
    /// The mean, or NaN if no value was finite.
    pub value: f64,
    /// Its standard error, or NaN with fewer than two values.
    pub standard_error: f64,
    /// How many values were finite.
    pub count: usize,
}

impl Mean {
    /// Sums in order, so that the result does not depend on threads.
    pub fn of(values: &[f64]) -> Self {
        let finite = || values.iter().filter(|value| value.is_finite());
        let count = finite().count();
        let value = finite().sum::<f64>() / count as f64;
        let squares: f64 = finite().map(|each| (each - value).powi(2)).sum();
        let standard_error = (squares / (count as f64 * (count as f64 - 1.0))).sqrt();
        Self {
            value,
            standard_error,
            count,
        }
    }
}

/// The value that a `share` of the values are below, or NaN if there are none. It is always one of
/// them: the nearest in rank, and the upper of two that are equally near.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else {
        return f64::NAN;
    };
    let rank = (share * last as f64).round() as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// The middle value or the mean of the middle two, or NaN if there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    let count = values.len();
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut upper, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    match below.iter().copied().reduce(f64::max) {
        Some(lower) if count.is_multiple_of(2) => lower.midpoint(upper),
        _ => upper,
    }
}

/// Whether no column takes more than two values, as in black-and-white images and bit vectors.
pub fn is_two_valued(space: &Space<'_>) -> bool {
    let Some(points) = space.points() else {
        return false;
    };
    let [mut first, mut row] = [(); 2].map(|()| vec![0.0; points.columns()]);
    points.read_row(0, &mut first);
    let mut second = first.clone();
    (1..points.rows()).all(|point| {
        points.read_row(point, &mut row);
        row.iter()
            .zip(&first)
            .zip(&mut second)
            .all(|((&value, &first), second)| {
                if *second == first {
                    *second = value;
                }
                value == first || value == *second
            })
    })
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::Metric;

    #[test]
    fn the_log_ratio_survives_a_product_that_underflows() {
        let expected = (4f64.ln() + 2f64.ln()) / 2.0;
        assert!((mean_log_ratio(&[1.0, 2.0, 4.0]) - expected).abs() < 1e-15);
        assert!((mean_log_ratio(&[1e-200, 1e-200, 1.0]) - 200.0 * 10f64.ln()).abs() < 1e-10);
    }

    #[test]
    fn a_quantile_is_one_of_the_values_and_the_median_may_lie_between_two() {
        let values = [4.0, 1.0, 8.0, 2.0];
        let quantiles = [0.0, 0.3, 0.5, 1.0].map(|share| quantile(values, share));
        assert_eq!(quantiles, [1.0, 2.0, 4.0, 8.0]);
        assert_eq!([median(values), median([4.0, 1.0, 2.0])], [3.0, 2.0]);
        assert!(median([]).is_nan() && quantile([], 0.5).is_nan());
    }

    #[test]
    fn each_column_may_have_its_own_two_values() {
        let two_valued = |points| is_two_valued(&Space::new(points, Metric::Euclidean).unwrap());
        assert!(two_valued(array![[0.0, 5.0], [1.0, 5.0], [0.0, 7.0]]));
        assert!(!two_valued(array![[0.0, 5.0], [1.0, 5.0], [2.0, 7.0]]));
    }
}
