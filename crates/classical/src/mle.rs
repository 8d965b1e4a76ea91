//! The maximum-likelihood estimator of Levina and Bickel.

use conedim_core::local::mean_log_ratio;
use conedim_core::{
    Analysis, Argument, Estimate, Estimator, LocalFormula, Method, MethodInfo, Needs, Parameter,
    Parameters, Result, parameters,
};

use crate::shared::{Average, Choice, Pointwise, nearest, require};

static INFO: MethodInfo = MethodInfo {
    name: "mle",
    summary: "Maximum likelihood from the distances to the k nearest neighbours",
    citation: "Levina and Bickel (2004), Maximum likelihood estimation of intrinsic dimension",
    parameters: &[
        Parameter {
            name: "k",
            help: "The number of neighbours, or a range LOW..HIGH to average over",
        },
        Parameter {
            name: "unbiased",
            help: "`true` puts k - 2 in the numerator in place of k - 1",
        },
        Parameter {
            name: "average",
            help: "How the points' values are combined: harmonic, mean or median",
        },
    ],
    pointwise: true,
};

/// Levina and Bickel's (2004) estimator. At a point with neighbour distances `r_1..r_k`,
///
/// ```text
/// d = (k - 1) / sum over j < k of ln(r_k / r_j)
/// ```
///
/// By default k is 20 and the points are combined by their harmonic mean.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mle {
    low: usize,
    high: usize,
    unbiased: bool,
    average: Average,
}

impl Default for Mle {
    fn default() -> Self {
        Self {
            low: 20,
            high: 20,
            unbiased: false,
            average: Average::Harmonic,
        }
    }
}

impl Mle {
    /// The form in Table 1 of the conical dimension paper: unbiased, and averaged over points and
    /// over k from 10 to 20.
    pub fn table1() -> Self {
        Self::default()
            .k_range(10, 20)
            .unbiased(true)
            .average(Average::Mean)
    }

    /// Sets the number of neighbours.
    pub fn k(self, k: usize) -> Self {
        self.k_range(k, k)
    }

    /// Averages each point's value over every k from `low` to `high`.
    pub fn k_range(self, low: usize, high: usize) -> Self {
        Self { low, high, ..self }
    }

    /// Puts k - 2 in the numerator, which makes the value at a single point unbiased.
    pub fn unbiased(self, unbiased: bool) -> Self {
        Self { unbiased, ..self }
    }

    /// Sets how the points' values are combined.
    pub fn average(self, average: Average) -> Self {
        Self { average, ..self }
    }

    fn formula(&self) -> Result<LocalFormula> {
        require(
            (2 + usize::from(self.unbiased)..=self.high).contains(&self.low),
            "mle needs k of at least 2, or 3 if unbiased, and a range that runs upwards",
        )?;
        let (mle, average) = (self.clone(), self.average);
        let formula = LocalFormula::of_distances(self.high, move |row| mle.at(row.distances));
        Ok(formula.averaged_by(move |values| average.of(values).value))
    }

    fn at(&self, distances: &[f64]) -> f64 {
        let lost = 1 + usize::from(self.unbiased);
        let mut logs = mean_log_ratio(&distances[..self.low]) * (self.low - 1) as f64;
        let mut sum = (self.low - lost) as f64 / logs;
        for k in self.low + 1..=self.high {
            logs += (k - 1) as f64 * (distances[k - 1] / distances[k - 2]).ln();
            sum += (k - lost) as f64 / logs;
        }
        sum / (self.high - self.low + 1) as f64
    }
}

impl Method for Mle {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "k" => (self.low, self.high) = argument.range(2)?,
            "unbiased" => self.unbiased = argument.parse("true or false", |_| true)?,
            "average" => self.average = Average::parse(argument)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        let k = if self.low == self.high {
            self.low.into()
        } else {
            format!("{}..{}", self.low, self.high).into()
        };
        parameters([
            ("k", k),
            ("unbiased", self.unbiased.into()),
            ("average", self.average.word().into()),
        ])
    }

    fn needs(&self) -> Needs {
        nearest(self.high)
    }
}

impl Estimator for Mle {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let frame = Pointwise {
            average: self.average,
            ..Pointwise::DISTANCES
        };
        frame.estimate(self, analysis, &self.formula()?)
    }

    fn local(&self, _: &Analysis<'_>, _: &Estimate) -> Result<Option<LocalFormula>> {
        self.formula().map(Some)
    }
}
