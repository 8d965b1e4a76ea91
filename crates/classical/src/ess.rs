//! Expected simplex skewness.

use std::f64::consts::FRAC_2_PI;

use conedim_core::{
    Argument, LocalFormula, Method, MethodInfo, Needs, Parameter, Parameters, Result, parameters,
};

use crate::shared::{Choice, K, Pointwise, nearest, pointwise_estimator, require};
use conedim_profile::centre_gram;

static INFO: MethodInfo = MethodInfo {
    name: "ess",
    summary: "Expected simplex skewness: how near to right angles the neighbours lie",
    citation: "Johnsson, Soneson and Fontes (2015), Low bias local intrinsic dimension estimation \
               from expected simplex skewness",
    parameters: &[
        K,
        Parameter {
            name: "version",
            help: "`a` measures the sines of the angles and `b` their cosines",
        },
    ],
    pointwise: true,
};

/// A neighbourhood that looks higher-dimensional than this is a regular simplex, and has no value.
const HIGHEST: u32 = 100_000;

/// What [`Ess`] measures of each pair of vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skewness {
    /// The area that they span: the paper's ESSa.
    Sine,
    /// The projection of one on the other: the paper's ESSb.
    Cosine,
}

impl Choice for Skewness {
    const WORDS: &'static [(&'static str, Self)] = &[("a", Self::Sine), ("b", Self::Cosine)];
}

/// The estimator of Johnsson, Soneson and Fontes (2015), on all pairs of neighbours.
///
/// With vectors taken from the neighbours' mean, the skewness is
///
/// ```text
/// sum of |u| |v| sin(u, v) / sum of |u| |v|
/// ```
///
/// and d is interpolated between the dimensions of the two balls that expect the nearest values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ess {
    k: usize,
    version: Skewness,
}

impl Default for Ess {
    fn default() -> Self {
        Self {
            k: 100,
            version: Skewness::Sine,
        }
    }
}

impl Ess {
    /// Sets the number of neighbours. The default is 100.
    pub fn k(self, k: usize) -> Self {
        Self { k, ..self }
    }

    /// Sets what is measured. The default is the sine.
    pub fn version(self, version: Skewness) -> Self {
        Self { version, ..self }
    }
}

impl Skewness {
    /// The skewness of `k` vectors, from their dot products.
    fn of(self, gram: &[f64], k: usize) -> f64 {
        let squares: Vec<f64> = (0..k).map(|u| gram[u * (k + 1)].max(0.0)).collect();
        // One sum for each second vector, so that the inner loop runs in SIMD lanes.
        let mut sums = vec![0.0; k];
        let (mut lengths, mut weight) = (0.0, 0.0);
        for (u, dots) in gram.chunks_exact(k).enumerate() {
            let own = squares[u];
            for (sum, (dot, square)) in sums[..u].iter_mut().zip(dots.iter().zip(&squares)) {
                *sum += match self {
                    Self::Sine => (own * square - dot * dot).max(0.0).sqrt(),
                    Self::Cosine => dot.abs(),
                };
            }
            weight += lengths * own.sqrt();
            lengths += own.sqrt();
        }
        sums.iter().sum::<f64>() / weight
    }

    /// The dimension of a ball with this skewness.
    ///
    /// The mean absolute cosine c(n) in n dimensions obeys `c(n) c(n + 1) = 2 / (pi n)`, and the
    /// mean sine is `c(n) / c(n - 1)`.
    fn dimension(self, skewness: f64) -> f64 {
        let mut cosine = 1.0;
        let mut below = f64::from(self == Self::Cosine);
        for n in (1..HIGHEST).map(f64::from) {
            let next = FRAC_2_PI / (n * cosine);
            let above = match self {
                Self::Sine => next / cosine,
                Self::Cosine => next,
            };
            let fraction = (skewness - below) / (above - below);
            if fraction <= 1.0 || fraction.is_nan() {
                return n + fraction;
            }
            (cosine, below) = (next, above);
        }
        f64::NAN
    }
}

impl Method for Ess {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "k" => self.k = argument.count(3)?,
            "version" => self.version = Skewness::parse(argument)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([
            ("k", self.k.into()),
            ("version", self.version.word().into()),
        ])
    }

    fn needs(&self) -> Needs {
        nearest(self.k)
    }
}

pointwise_estimator!(Ess, Pointwise::DIRECTIONS);

impl Ess {
    fn formula(&self) -> Result<LocalFormula> {
        require(self.k >= 3, "ess needs k of at least 3")?;
        let (k, version) = (self.k, self.version);
        Ok(LocalFormula::new(k, move |around, gram| {
            around.gram(gram);
            centre_gram(gram, k);
            version.dimension(version.of(gram, k))
        }))
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_4;

    use super::*;

    #[test]
    fn known_means_give_whole_dimensions() {
        for (version, skewness, dimension) in [
            (Skewness::Sine, 0.0, 1.0),
            (Skewness::Sine, FRAC_2_PI, 2.0),
            (Skewness::Sine, FRAC_PI_4, 3.0),
            (Skewness::Cosine, 0.5, 3.0),
            (Skewness::Cosine, 0.375, 5.0),
        ] {
            assert!((version.dimension(skewness) - dimension).abs() < 1e-12);
        }
    }
}
