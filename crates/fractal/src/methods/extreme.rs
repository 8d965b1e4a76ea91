use conedim_core::local::{Mean, mean_log_ratio};
use conedim_core::neighbors::MAX_K;
use conedim_core::{
    Analysis, Argument, Centres, Estimate, Estimator, LocalFormula, Method, MethodInfo, Needs,
    Neighborhood, Note, NoteCode, Parameter, Parameters, Request, Result, Table, parameters,
};
use conedim_diagnostics::Claim;

/// The mean is over this many rows, unless the user chooses a sample.
const CENTRES: usize = 2000;
/// The fewest exceedances that a law is fitted to.
const FEWEST_EXCEEDANCES: usize = 5;
/// The most neighbours held at once.
const BLOCK_ENTRIES: usize = 1 << 21;

static INFO: MethodInfo = MethodInfo {
    name: "extreme",
    summary: "Local dimension and persistence from the law of close returns",
    citation: "Faranda, Messori and Yiou (2017), Dynamical proxies of North Atlantic predictability and extremes",
    parameters: &[Parameter {
        name: "quantile",
        help: "the threshold on -ln distance: the nearest 1 - quantile of the rows are returns",
    }],
    pointwise: true,
};

/// The extreme-value estimate. Around each state, the values of `-ln distance` above a high quantile
/// exceed it by an exponential amount, whose mean is 1 / d. The dimension is the mean of d.
///
/// A state's persistence is 1 / θ, in rows, where θ is the extremal index of those returns by
/// Süveges's (2007) maximum likelihood.
///
/// Faranda, Messori and Yiou (2017), *Dynamical proxies of North Atlantic predictability and
/// extremes*, Scientific Reports 7.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Extreme {
    quantile: f64,
}

impl Default for Extreme {
    fn default() -> Self {
        Self { quantile: 0.98 }
    }
}

impl Extreme {
    /// Sets the quantile that is the threshold.
    pub fn quantile(self, quantile: f64) -> Self {
        Self { quantile }
    }

    /// The exceedances among `points`, and the neighbour that is their threshold.
    fn neighbors(&self, points: usize) -> usize {
        let exceedances = ((1.0 - self.quantile) * points as f64).round() as usize;
        exceedances.clamp(FEWEST_EXCEEDANCES, MAX_K - 2) + 1
    }
}

impl Method for Extreme {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "quantile" => {
                let is_high = |quantile: &f64| (0.5..1.0).contains(quantile);
                self.quantile = argument.parse("at least 0.5 and below 1", is_high)?;
            }
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("quantile", self.quantile.into())])
    }

    fn needs(&self) -> Needs {
        Needs {
            sample: Some(CENTRES),
            ..Needs::default()
        }
    }
}

impl Estimator for Extreme {
    fn local(&self, analysis: &Analysis<'_>, _: &Estimate) -> Result<Option<LocalFormula>> {
        let k = self.neighbors(analysis.len());
        let formula = LocalFormula::of_distances(k, |row| mean_log_ratio(row.distances).recip());
        Ok(Some(formula))
    }

    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        // Persistence is the clustering in time that a Theiler window hides and merged rows lose.
        let visits = match analysis.with_repeats() {
            Some(repeated) => repeated.with_theiler(0),
            None if analysis.settings().theiler > 0 => analysis.with_theiler(0),
            None => analysis.with_sample(analysis.settings().sample, analysis.settings().pointwise),
        };
        let [k, returns] = [analysis, &visits].map(|data| self.neighbors(data.len()));
        let measure = |size: Option<usize>| -> Result<_> {
            let [centres, states] = [analysis, &visits].map(|data| data.centres(size));
            let dimension = |around: Neighborhood<'_>| mean_log_ratio(around.distances).recip();
            let index = |around: Neighborhood<'_>| extremal_index(&visits, around);
            let (mut dimensions, mut indices) = (Vec::new(), Vec::new());
            // Block by block, so that both find the same search in the cache where they can.
            let mut state_blocks = blocks(&states, &visits, returns);
            for block in blocks(&centres, analysis, k) {
                dimensions.extend(analysis.neighborhoods(&block)?.map(dimension)?);
                if let Some(block) = state_blocks.next() {
                    indices.extend(visits.neighborhoods(&block)?.map(index)?);
                }
            }
            for block in state_blocks {
                indices.extend(visits.neighborhoods(&block)?.map(index)?);
            }
            Ok([(centres, dimensions), (states, indices)])
        };

        let sampled = measure(Some(CENTRES))?;
        let [dimension, index] = [0, 1].map(|which| Mean::of(&sampled[which].1));
        if dimension.count == 0 {
            let message = "The distances to the returns are all tied, so they follow no law.";
            return Ok(Estimate::declined(self, Note::new(NoteCode::Ties, message)));
        }
        let margin = 2.0 * dimension.standard_error;
        let claim = Claim {
            interval: margin
                .is_finite()
                .then_some([dimension.value - margin, dimension.value + margin]),
            ..Claim::new(dimension.value)
        };
        let mut estimate = claim.judge(self, analysis)?;
        if analysis.settings().pointwise {
            let is_whole = analysis.settings().sample.is_some() || visits.len() <= CENTRES;
            let [(centres, mut dimensions), (states, indices)] =
                if is_whole { sampled } else { measure(None)? };
            dimensions
                .iter_mut()
                .filter(|it| it.is_infinite())
                .for_each(|it| *it = f64::NAN);
            let persistence: Vec<f64> = indices.into_iter().map(f64::recip).collect();
            estimate.pointwise = analysis.pointwise(&centres, &dimensions);
            estimate.persistence = visits.pointwise(&states, &persistence);
        }
        estimate.tables.push(Table {
            name: "returns".to_owned(),
            title: "Close returns to each state".to_owned(),
            columns: ["returns", "mean dimension", "mean extremal index"]
                .map(String::from)
                .into(),
            rows: vec![
                [(k - 1) as f64, dimension.value, index.value]
                    .map(Into::into)
                    .into(),
            ],
            footer: None,
        });
        Ok(estimate)
    }
}

/// Requests for `k` neighbours that together cover `centres`, in order.
fn blocks(centres: &Centres, analysis: &Analysis<'_>, k: usize) -> impl Iterator<Item = Request> {
    let (count, size) = (centres.count(analysis.len()), BLOCK_ENTRIES / k);
    (0..count).step_by(size).map(move |first| {
        let points =
            (first..count.min(first + size)).map(|position| centres.point(position) as u32);
        Request::new(k).centres(points.collect::<Vec<_>>().into())
    })
}

/// θ from the waits between returns: a share 1 - θ of them are 0, and the rest are exponential.
fn extremal_index(visits: &Analysis<'_>, around: Neighborhood<'_>) -> f64 {
    // The last neighbour is the threshold, and the centre takes its place among the returns.
    let mut returns = around.indices.to_vec();
    returns.pop();
    returns.push(around.centre as u32);
    returns.sort_unstable();
    let time = |point: u32| visits.row_of(point as usize);
    let waits = || {
        returns
            .windows(2)
            .map(|pair| time(pair[1]) - time(pair[0]) - 1)
    };
    let (gaps, clusters) = (
        waits().count() as f64,
        waits().filter(|&wait| wait > 0).count() as f64,
    );
    if clusters == 0.0 {
        return (returns.len() as f64).recip();
    }
    let waited = waits().sum::<usize>() as f64 * returns.len() as f64 / visits.len() as f64;
    let sum = waited + gaps + clusters;
    ((sum - (sum * sum - 8.0 * clusters * waited).max(0.0).sqrt()) / (2.0 * waited)).min(1.0)
}
