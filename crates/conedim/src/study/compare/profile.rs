//! The dimension of each data set in turn, with the errors that say whether it changes.

use super::{Resampling, Terms};
use crate::jackknife::Replicates;
use crate::local::{Mean, mean_log_ratio};
use crate::study::{Comparison, Difference, ProfileEntry, Study};
use crate::{Analysis, Axis, Curve, Estimate, Estimator, Request, Result, Series, SeriesStyle};

/// A chart of more data sets against scale than this could not be read.
const MOST_CURVES: usize = 60;
/// That chart is measured around this many points, out to this many neighbours.
const CURVE_CENTRES: usize = 500;
const CURVE_NEIGHBORS: usize = 128;

/// One data set, measured.
pub(in crate::study) struct Measured {
    entry: ProfileEntry,
    replicates: Option<Replicates>,
    by_scale: Option<Series>,
}

impl Measured {
    pub fn standard_error(&self) -> Option<f64> {
        self.entry.standard_error
    }
}

/// Measures data sets on the same terms.
pub(in crate::study) struct Profiler<'p> {
    method: &'p dyn Estimator,
    terms: &'p Terms,
    draws_scales: bool,
}

impl<'p> Profiler<'p> {
    pub fn new(method: &'p dyn Estimator, terms: &'p Terms, sets: usize) -> Self {
        Self {
            method,
            terms,
            draws_scales: sets <= MOST_CURVES,
        }
    }

    /// Makes one search for the estimate and its error.
    pub fn prepare(&self, study: &Study<'_>) -> Result<()> {
        Replicates::prepare(&study.analysis, self.method)
    }

    /// Adds the error to the method's `estimate` of a study that has the terms imposed.
    pub fn measure(
        &self,
        name: &str,
        study: &Study<'_>,
        estimate: &Estimate,
        resampling: Resampling,
    ) -> Result<Measured> {
        let group_of = |row| self.terms.group_of(study.source.input_row(row), resampling);
        let replicates = estimate
            .dimension
            .map(|_| Replicates::of(&study.analysis, self.method, estimate, group_of))
            .transpose()?;
        let is_drawn = self.draws_scales && estimate.dimension.is_some();
        Ok(Measured {
            entry: ProfileEntry {
                name: name.to_owned(),
                dimension: estimate.dimension,
                standard_error: replicates.and_then(|it| it.standard_error()),
            },
            replicates,
            by_scale: is_drawn
                .then(|| by_scale(name, &study.analysis))
                .transpose()?,
        })
    }

    pub fn comparison(&self, measured: Vec<Measured>) -> Comparison {
        let differences = measured.windows(2).map(|it| difference(&it[0], &it[1]));
        let differences = differences.collect();
        let mut curves = vec![self.profile_curve(&measured)];
        let (profile, by_scale): (Vec<_>, Vec<_>) = measured
            .into_iter()
            .map(|it| (it.entry, it.by_scale))
            .unzip();
        if self.draws_scales {
            curves.push(Curve {
                name: "profile-by-scale".into(),
                title: "Dimension against scale".into(),
                x: Axis::log("neighbours"),
                y: Axis::linear("dimension by mle"),
                series: by_scale.into_iter().flatten().collect(),
                region: None,
            });
        }
        Comparison {
            method: self.method.info().name.to_owned(),
            parameters: self.method.parameters(),
            points: self.terms.points,
            profile,
            differences,
            curves,
        }
    }

    fn profile_curve(&self, measured: &[Measured]) -> Curve {
        let with_interval = measured.iter().enumerate().filter_map(|(position, it)| {
            let dimension = it.entry.dimension?;
            Some((
                (position as f64, dimension),
                it.replicates?.interval(dimension)?,
            ))
        });
        let (values, band): (Vec<_>, Vec<_>) = with_interval.unzip();
        let label = format!("{}, with its sampling error", self.method.info().name);
        Curve {
            name: "profile".into(),
            title: "The profile".into(),
            x: Axis::categories("", measured.iter().map(|it| it.entry.name.clone())),
            y: Axis::linear("dimension"),
            series: vec![Series {
                band: Some(band),
                ..Series::new(label, SeriesStyle::Line, values)
            }],
            region: None,
        }
    }
}

fn difference(earlier: &Measured, later: &Measured) -> Difference {
    let change = later.entry.dimension.zip(earlier.entry.dimension);
    let change = change.map(|(later, earlier)| later - earlier);
    let interval = || {
        later
            .replicates?
            .minus(&earlier.replicates?)
            .interval(change?)
    };
    Difference {
        from: earlier.entry.name.clone(),
        to: later.entry.name.clone(),
        difference: change,
        interval: interval(),
    }
}

/// The maximum-likelihood estimate from 4, 8, 16... neighbours.
fn by_scale(name: &str, analysis: &Analysis<'_>) -> Result<Series> {
    let widest = CURVE_NEIGHBORS.min(analysis.len() / 3);
    let request = Request::new(widest).centres(analysis.sample(CURVE_CENTRES));
    let neighborhoods = analysis.neighborhoods(&request)?;
    let sizes = (2..).map(|power| 1 << power).take_while(|&k| k <= widest);
    let values = sizes.map(|k| {
        let ratios = neighborhoods.map(|around| mean_log_ratio(around.prefix(k).distances))?;
        Ok((k as f64, Mean::of(&ratios).value.recip()))
    });
    let values = values.collect::<Result<Vec<_>>>()?;
    Ok(Series::new(name, SeriesStyle::Line, values))
}
