//! The norms, as types.

/// A metric as a type, so that kernels are compiled once for each.
///
/// A *total* is the distance before its last step: the sum of squares for [`L2`].
pub(crate) trait Norm: Send + Sync + 'static {
    /// Totals are sums of squares.
    const SQUARED: bool;
    /// Terms combine by taking the larger, not by adding.
    const LARGEST: bool;

    #[inline(always)]
    fn merge(a: f64, b: f64) -> f64 {
        if !Self::LARGEST {
            a + b
        } else if a > b {
            a
        } else {
            b
        }
    }

    #[inline(always)]
    fn step(total: f64, difference: f64) -> f64 {
        Self::merge(
            total,
            if Self::SQUARED {
                difference * difference
            } else {
                difference.abs()
            },
        )
    }

    #[inline(always)]
    fn finish(total: f64) -> f64 {
        if Self::SQUARED { total.sqrt() } else { total }
    }
}

macro_rules! norm {
    ($name:ident, squared: $squared:literal, largest: $largest:literal) => {
        pub(crate) struct $name;
        impl Norm for $name {
            const SQUARED: bool = $squared;
            const LARGEST: bool = $largest;
        }
    };
}
norm!(L2, squared: true, largest: false);
norm!(L1, squared: false, largest: false);
norm!(LInf, squared: false, largest: true);
