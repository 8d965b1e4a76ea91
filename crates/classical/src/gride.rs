//! The generalised ratios estimator.

use conedim_core::{
    Analysis, Argument, Axis, Curve, Estimate, Estimator, Method, MethodInfo, Needs, Parameter,
    Parameters, Request, Result, Series, SeriesStyle, parameters,
};

use crate::shared::likelihood::most_likely;
use crate::shared::{FEWEST_POINTS, nearest, neighborhoods, require};

/// The centres behind the curve across scales.
const PROBES: usize = 400;

static INFO: MethodInfo = MethodInfo {
    name: "gride",
    summary: "Maximum likelihood from the ratio of two neighbours' distances, at a chosen scale",
    citation: "Denti et al. (2022), The generalized ratios intrinsic dimension estimator",
    parameters: &[
        Parameter {
            name: "n1",
            help: "The rank of the nearer neighbour; raise it to look past noise",
        },
        Parameter {
            name: "n2",
            help: "The rank of the farther neighbour, twice n1 unless given",
        },
    ],
    pointwise: false,
};

/// The curve of dimension against scale reaches at least this rank.
const CURVE_RANK: usize = 32;

/// GRIDE of Denti et al. (2022): the d under which the ratios `m = r_n2 / r_n1` are most likely,
/// given their density
///
/// ```text
/// d (m^d - 1)^(n2-n1-1) / (B(n2 - n1, n1) m^((n2-1) d + 1))
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gride {
    n1: usize,
    n2: Option<usize>,
}

impl Default for Gride {
    fn default() -> Self {
        Self { n1: 1, n2: None }
    }
}

impl Gride {
    /// Sets the rank of the nearer neighbour. The default is 1.
    pub fn n1(self, n1: usize) -> Self {
        Self { n1, ..self }
    }

    /// Sets the rank of the farther neighbour. The default is twice `n1`.
    pub fn n2(self, n2: usize) -> Self {
        Self {
            n2: Some(n2),
            ..self
        }
    }

    fn far(&self) -> usize {
        self.n2.unwrap_or(self.n1.saturating_mul(2))
    }

    /// The estimate at ranks (1, 2), (2, 4) and so on, around a sample of the points.
    fn by_scale(&self, analysis: &Analysis<'_>) -> Result<Curve> {
        let widest = CURVE_RANK.max(self.far()).min(analysis.len() - 1);
        let probes = analysis.sample(PROBES.min(analysis.settings().sample.unwrap_or(PROBES)));
        let around = analysis.neighborhoods(&Request::new(widest).centres(probes))?;
        let values = (1..=widest.ilog2()).map(|power| {
            let far = 1 << power;
            Ok((far as f64, most_likely(&around, far / 2, far)?.dimension))
        });
        let values: Vec<_> = values.collect::<Result<_>>()?;
        Ok(Curve {
            name: "dimension-by-scale".into(),
            title: "Dimension against scale".into(),
            x: Axis::log("rank of the farther neighbour"),
            y: Axis::linear("dimension"),
            series: vec![Series::new("gride", SeriesStyle::Line, values)],
            region: Some([self.n1 as f64, self.far() as f64]),
        })
    }
}

impl Method for Gride {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "n1" => self.n1 = argument.count(1)?,
            "n2" => self.n2 = Some(argument.count(2)?),
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("n1", self.n1.into()), ("n2", self.n2.into())])
    }

    fn needs(&self) -> Needs {
        nearest(self.far())
    }
}

impl Estimator for Gride {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let far = self.far();
        require(
            (1..far).contains(&self.n1),
            "gride needs n1 of at least 1, and n2 above it",
        )?;
        analysis.require_points(FEWEST_POINTS, "gride")?;
        let measured = most_likely(&neighborhoods(analysis, self.needs())?, self.n1, far)?;
        let curve = self.by_scale(analysis)?;
        let mut estimate = measured.judge(self, analysis)?;
        estimate.parameters.insert("n2".into(), far.into());
        estimate.curves = Vec::from_iter(estimate.dimension.map(|_| curve));
        Ok(estimate)
    }
}
