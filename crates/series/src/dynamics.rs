//! What kind of process made a series.

use conedim_core::local::Mean;
use conedim_core::{Result, Settings};

use crate::TimeSeries;
use crate::record::Record;
use crate::recurrence::Recurrence;
use crate::surrogate_test::SurrogateTest;

/// The most values that are searched for returns.
const TIMES: usize = 32_768;
/// What a cycle leaves unexplained is noise, unless neighbours forecast it to within this share.
const FORECAST: f64 = 0.4;

/// What made a series.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dynamics {
    /// One period, with or without noise.
    Periodic,
    /// Several periods that never fall into step.
    QuasiPeriodic,
    /// More than filtered noise can explain.
    Nonlinear,
    /// Nothing that filtered noise cannot explain.
    Noise,
    /// The surrogates differ from the series, but they do from any series that drifts.
    Drifting,
    /// The series is too short to tell.
    Unknown,
}

impl Dynamics {
    pub fn of(
        series: &TimeSeries<'_>,
        test: Option<&SurrogateTest>,
        settings: &Settings,
    ) -> Result<Self> {
        let Some(test) = test else {
            return Ok(Self::Unknown);
        };
        let record = Record::of(series, TIMES);
        let otherwise = match (test.rejects_noise(), series.lags.drifts) {
            (false, _) => Self::Noise,
            (true, false) => Self::Nonlinear,
            (true, true) => Self::Drifting,
        };
        let Some(returns) = Recurrence::of(&record) else {
            return Ok(otherwise);
        };
        // Chaos in narrow bands, or under a periodic force, keeps its phase too.
        let may_be_chaos = test.rejects_noise() && returns.floor > 1e-6;
        Ok(
            if may_be_chaos && forecast_error(&record, settings)? < FORECAST * returns.floor {
                if returns.is_exact && !returns.is_cycle {
                    Self::QuasiPeriodic
                } else {
                    otherwise
                }
            } else if returns.is_cycle {
                Self::Periodic
            } else {
                Self::QuasiPeriodic
            },
        )
    }
}

/// How far a point and its nearest neighbour have parted a little later, on the scale of
/// [`Recurrence::floor`].
fn forecast_error(record: &Record, settings: &Settings) -> Result<f64> {
    let (copies, ahead) = (4_usize.div_ceil(record.columns()), 2 * record.delay);
    let found = record
        .analogues(copies, ahead, (512, 1), settings)?
        .unwrap_or_default();
    let errors = found.iter().filter_map(|point| {
        Some(record.separation(point.time + ahead, point.times.first()? + ahead) / 2.0)
    });
    Ok(Mean::of(&errors.collect::<Vec<_>>()).value)
}
