//! One smooth sheet: heights that are a quadratic in a few tangent coordinates.

use conedim_geometry::{Cholesky, SymmetricEigen, add_scaled, dot, quadratic_terms};
use ndarray::{Array2, ArrayView2};

use super::Frame;

/// The size of a second-order coefficient that a fit takes for ordinary.
const USUAL_BEND: f64 = 0.3;

/// A weighted fit to the points of a [`Frame`]. One value can be refitted many times.
#[derive(Debug, Default, Clone)]
pub(crate) struct Sheet {
    len: usize,
    dimension: usize,
    total_weight: f64,
    mean: Vec<f64>,
    /// The principal axes, as rows. The first `dimension` of them are the tangent.
    axes: Array2<f64>,
    variances: Vec<f64>,
    /// The points along each axis in turn.
    aligned: Vec<f64>,
    /// For each normal axis, the coefficient of each term.
    coefficients: Vec<f64>,
    /// The number of terms that the last fit used.
    terms: usize,
    /// Each point's squared distance from the sheet.
    squared_residuals: Vec<f64>,
    /// The weighted mean square of the residuals along the worst normal axis.
    worst_axis: f64,
    scratch: Scratch,
}

#[derive(Debug, Default, Clone)]
struct Scratch {
    columns: Vec<f64>,
    weighted: Vec<f64>,
    moments: Vec<f64>,
    normal: Cholesky,
}

impl Sheet {
    /// Finds the principal axes of the weighted points.
    pub fn align(&mut self, frame: &Frame, weights: &[f64]) {
        let (len, width) = (frame.len(), frame.width());
        self.len = len;
        self.total_weight = weights.iter().sum::<f64>().max(f64::EPSILON);
        self.mean.clear();
        self.mean.extend(
            frame
                .columns()
                .map(|column| dot(column, weights) / self.total_weight),
        );
        let scratch = &mut self.scratch;
        scratch.columns.clear();
        for (column, mean) in frame.columns().zip(&self.mean) {
            scratch
                .columns
                .extend(column.iter().map(|value| value - mean));
        }
        scratch.take_moments(weights);
        let scatter = ArrayView2::from_shape((width, width), &scratch.moments).expect("square");
        let SymmetricEigen { values, vectors } = SymmetricEigen::new(scatter);
        (self.variances, self.axes) = (values, vectors);
        self.variances
            .iter_mut()
            .for_each(|sum| *sum = sum.max(0.0) / self.total_weight);
        self.aligned.clear();
        self.aligned.resize(len * width, 0.0);
        for (aligned, axis) in self.aligned.chunks_exact_mut(len).zip(self.axes.rows()) {
            for (column, &share) in scratch.columns.chunks_exact(len).zip(axis) {
                add_scaled(aligned, share, column);
            }
        }
    }

    /// Fits the other axes on the first `dimension`, with the weights that were aligned.
    ///
    /// `noise` sets how firmly the second-order terms are held towards zero. Without that, a few
    /// noisy points would bend the sheet wildly where it has none.
    pub fn bend(&mut self, weights: &[f64], dimension: usize, noise: f64) {
        let len = self.len;
        self.dimension = dimension.min(self.variances.len());
        let (tangent, heights) = self.aligned.split_at(self.dimension * len);
        self.squared_residuals.clear();
        self.squared_residuals.resize(len, 0.0);
        self.coefficients.clear();
        (self.worst_axis, self.terms) = (0.0, self.dimension + 1);
        if heights.is_empty() {
            return;
        }
        let scratch = &mut self.scratch;
        scratch.columns.clear();
        scratch.columns.resize(len, 1.0);
        scratch.columns.extend_from_slice(tangent);
        // With hardly more points than terms, a quadratic would fit anything.
        if len >= 2 * quadratic_terms(self.dimension) {
            self.terms = quadratic_terms(self.dimension);
            for (i, first) in tangent.chunks_exact(len).enumerate() {
                for second in tangent.chunks_exact(len).take(i + 1) {
                    scratch
                        .columns
                        .extend(first.iter().zip(second).map(|(a, b)| a * b));
                }
            }
        }
        scratch.take_moments(weights);
        for term in self.dimension + 1..self.terms {
            scratch.moments[term * (self.terms + 1)] += (noise / USUAL_BEND).powi(2);
        }
        scratch.normal.factor(&scratch.moments, self.terms);
        for height in heights.chunks_exact(len) {
            let start = self.coefficients.len();
            scratch.weigh(height, weights);
            let terms = scratch.columns.chunks_exact(len);
            self.coefficients
                .extend(terms.clone().map(|term| dot(term, &scratch.weighted)));
            scratch.normal.solve(&mut self.coefficients[start..]);
            let residuals = &mut scratch.weighted;
            residuals.copy_from_slice(height);
            for (term, coefficient) in terms.zip(&self.coefficients[start..]) {
                add_scaled(residuals, -coefficient, term);
            }
            residuals
                .iter_mut()
                .for_each(|residual| *residual *= *residual);
            add_scaled(&mut self.squared_residuals, 1.0, residuals);
            self.worst_axis = self.worst_axis.max(dot(residuals, weights));
        }
        self.worst_axis /= self.degrees_of_freedom();
    }

    /// [`align`](Self::align), then [`bend`](Self::bend).
    pub fn fit(&mut self, frame: &Frame, weights: &[f64], dimension: usize, noise: f64) {
        self.align(frame, weights);
        self.bend(weights, dimension, noise);
    }

    /// Bends at the lowest dimension whose worst normal axis has at most `ratio` times the spread
    /// of its last tangent axis. That is the frame's width if no lower one will do.
    pub fn bend_lowest(&mut self, weights: &[f64], ratio: f64) {
        for dimension in 1..=self.variances.len() {
            self.bend(weights, dimension, 0.0);
            if self.worst_axis <= ratio * ratio * self.variances[dimension - 1] {
                return;
            }
        }
    }

    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The variance along each principal axis, largest first.
    pub fn variances(&self) -> &[f64] {
        &self.variances
    }

    /// The points' coordinates along one principal axis.
    pub fn along(&self, axis: usize) -> &[f64] {
        &self.aligned[axis * self.len..][..self.len]
    }

    /// Each point's squared distance from the sheet.
    pub fn squared_residuals(&self) -> &[f64] {
        &self.squared_residuals
    }

    /// The root mean square residual of the weighted points along one normal axis.
    pub fn thickness(&self, weights: &[f64]) -> f64 {
        let normals = self.normals().max(1) as f64;
        (dot(&self.squared_residuals, weights) / (normals * self.degrees_of_freedom())).sqrt()
    }

    /// The number of axes that are not tangent.
    pub fn normals(&self) -> usize {
        self.variances.len() - self.dimension
    }

    /// The root mean square residual along the worst normal axis.
    pub fn worst_thickness(&self) -> f64 {
        self.worst_axis.sqrt()
    }

    pub fn terms(&self) -> usize {
        self.terms
    }

    fn degrees_of_freedom(&self) -> f64 {
        (self.total_weight - self.terms as f64).max(1.0)
    }

    /// Moves `point` onto the sheet, along the normal axes.
    pub fn project(&self, point: &mut [f64], tangent: &mut Vec<f64>) {
        let along = |axis: usize, point: &[f64]| -> f64 {
            let axis = self.axis(axis);
            dot(axis, point) - dot(axis, &self.mean)
        };
        tangent.clear();
        tangent.push(1.0);
        tangent.extend((0..self.dimension).map(|axis| along(axis, point)));
        for i in 1..=self.dimension {
            for j in 1..=i {
                tangent.push(tangent[i] * tangent[j]);
            }
        }
        for (normal, coefficients) in (self.dimension..).zip(self.coefficients.chunks(self.terms)) {
            let shortfall = dot(coefficients, &tangent[..self.terms]) - along(normal, point);
            add_scaled(point, shortfall, self.axis(normal));
        }
    }

    /// The weighted mean of the points.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// A principal axis, as a unit vector in the frame.
    pub fn axis(&self, axis: usize) -> &[f64] {
        let width = self.mean.len();
        &self.axes.as_slice().expect("eigenvectors are row-major")[axis * width..][..width]
    }
}

impl Scratch {
    fn weigh(&mut self, column: &[f64], weights: &[f64]) {
        self.weighted.clear();
        self.weighted.extend(
            column
                .iter()
                .zip(weights)
                .map(|(value, weight)| value * weight),
        );
    }

    /// Fills the lower triangle of `moments` with the weighted products of the columns.
    fn take_moments(&mut self, weights: &[f64]) {
        let columns = std::mem::take(&mut self.columns);
        let count = columns.len() / weights.len();
        self.moments.clear();
        self.moments.resize(count * count, 0.0);
        for (i, column) in columns.chunks_exact(weights.len()).enumerate() {
            self.weigh(column, weights);
            for (j, other) in columns.chunks_exact(weights.len()).take(i + 1).enumerate() {
                self.moments[i * count + j] = dot(&self.weighted, other);
            }
        }
        self.columns = columns;
    }
}
