//! Whether angles are acute or obtuse, decided so that rounding cannot change the answer.

use crate::BitGraph;

/// The signs of the dot products among k vectors from one apex.
///
/// Right angles occur exactly on grids and in pixel data, and their computed dot products land on
/// either side of zero once the data is rotated or shifted. A dot product that is within its own
/// rounding error of zero therefore counts as zero: neither acute nor obtuse.
///
/// One value can be reloaded many times without allocating.
#[derive(Clone, Debug, Default)]
pub struct AngleSigns {
    /// Each vector's share of the error: the dot product of i and j may be off by the sum of theirs.
    margins: Vec<f64>,
    /// -1 for the vectors that are obtuse to the first, and 1 for the others.
    flips: Vec<f64>,
    obtuse: BitGraph,
}

impl AngleSigns {
    /// The size of the largest set of pairwise obtuse vectors, after negating those that are
    /// obtuse to the first.
    ///
    /// `gram` holds the k x k dot products, and each vector may be off by `length_error`.
    pub fn folded_obtuse_clique(&mut self, gram: &[f64], length_error: f64) -> usize {
        self.folded_obtuse_clique_unless(gram, length_error, &|| false)
    }

    /// As [`AngleSigns::folded_obtuse_clique`], which can take seconds for thousands of vectors. Once
    /// `stop` holds, it gives up with a size that may be too small.
    pub fn folded_obtuse_clique_unless(
        &mut self,
        gram: &[f64],
        length_error: f64,
        stop: &dyn Fn() -> bool,
    ) -> usize {
        let count = self.measure(gram, length_error);
        let Self {
            margins,
            flips,
            obtuse,
        } = self;
        flips.clear();
        flips.extend(gram.iter().zip(&*margins).map(|(dot, margin)| {
            if *dot < -(margins[0] + margin) {
                -1.0
            } else {
                1.0
            }
        }));
        obtuse.fill_words(count, |i, columns| {
            let dots = &gram[i * count..][columns.clone()];
            let others = flips[columns.clone()].iter().zip(&margins[columns]);
            dots.iter()
                .zip(others)
                .rev()
                .fold(0, |word, (dot, (flip, margin))| {
                    word << 1 | u64::from(dot * flip * flips[i] < -(margins[i] + margin))
                })
        });
        obtuse.clique_number_unless(stop)
    }

    /// How many of the vectors are acute to all the others. Arguments as for
    /// [`AngleSigns::folded_obtuse_clique`].
    pub fn acute_to_all(&mut self, gram: &[f64], length_error: f64) -> usize {
        let count = self.measure(gram, length_error);
        let margins = &self.margins;
        let is_acute = |i: usize, j: usize| i == j || gram[i * count + j] > margins[i] + margins[j];
        (0..count)
            .filter(|&i| (0..count).all(|j| is_acute(i, j)))
            .count()
    }

    fn measure(&mut self, gram: &[f64], length_error: f64) -> usize {
        let count = gram.len().isqrt();
        assert_eq!(count * count, gram.len(), "a Gram matrix is square");
        let squares = gram.iter().step_by(count + 1);
        self.margins.clear();
        self.margins
            .extend(squares.map(|square| square.max(0.0).sqrt() * length_error));
        count
    }
}
