//! The counts of a histogram.

use super::axis::extent;
use super::mark::Mark;

/// Counts in bins of one width.
pub(crate) struct Bins {
    start: f64,
    width: f64,
    counts: Vec<f64>,
}

impl Bins {
    /// See [`Mark::histogram`].
    pub fn new(values: &[f64], bins: usize) -> Self {
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let [low, high] = extent(finite()).unwrap_or_default();
        let per_value =
            low == high || (high - low < bins as f64 && finite().all(|value| value.fract() == 0.0));
        let (start, width, bins) = if per_value {
            (low - 0.5, 1.0, (high - low) as usize + 1)
        } else {
            (low, (high - low) / bins.max(1) as f64, bins.max(1))
        };
        let mut counts = vec![0.0; bins];
        for value in finite() {
            counts[(((value - start) / width) as usize).min(bins - 1)] += 1.0;
        }
        Self {
            start,
            width,
            counts,
        }
    }

    /// Each bin's two edges and its count.
    pub fn rows(&self) -> impl Iterator<Item = [f64; 3]> {
        let edge = |bin: usize| self.start + bin as f64 * self.width;
        (self.counts.iter().enumerate()).map(move |(bin, &count)| [edge(bin), edge(bin + 1), count])
    }

    pub fn mark(&self) -> Mark {
        let bars = (self.rows()).map(|[from, to, count]| [from.midpoint(to), count]);
        Mark::bars(bars, 0.88 * self.width)
    }
}

impl Mark {
    /// Counts of `values` in `bins` equal bins, or per value if they are whole and span fewer.
    pub fn histogram(values: &[f64], bins: usize) -> Self {
        Bins::new(values, bins).mark()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_values_get_a_bin_each() {
        let rows: Vec<_> = Bins::new(&[2.0, 4.0, 2.0, f64::NAN], 30).rows().collect();
        assert_eq!(rows, [[1.5, 2.5, 2.0], [2.5, 3.5, 0.0], [3.5, 4.5, 1.0]]);
    }
}
