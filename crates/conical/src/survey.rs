//! One pass over the neighbourhoods, which the estimator and both detectors read.

use std::cell::Cell;

use conedim_core::local::Mean;
use conedim_core::{Analysis, Centres, Error, Neighborhood, Neighborhoods, Request, Result};
use conedim_geometry::AngleSigns;

use crate::opinion::{SecondOpinion, is_probed};

/// The dot products of one neighbourhood take 128 MB at this size.
const MAX_NEIGHBORS: usize = 4096;
/// Fewer neighbours than this do not resolve even a curve.
pub(crate) const FEWEST_NEIGHBORS: usize = 5;

/// How far a neighbourhood extends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Count(usize),
    Radius(f64),
}

/// Which points are a centre's neighbours.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Selection {
    pub extent: Extent,
    /// Points this close are skipped, unless it is 0.
    pub epsilon: f64,
}

impl Selection {
    pub fn neighborhoods<'a>(
        self,
        analysis: &'a Analysis<'_>,
        centres: Centres,
    ) -> Result<Neighborhoods<'a>> {
        let mut request = match self.extent {
            Extent::Count(k) => Request::new(within_limit(k)?),
            Extent::Radius(radius) => Request::within(radius),
        };
        if self.epsilon > 0.0 {
            request = request.beyond(self.epsilon);
        }
        let neighborhoods = analysis.neighborhoods(&request.centres(centres).settle_ties())?;
        within_limit(neighborhoods.k())?;
        Ok(neighborhoods)
    }
}

fn within_limit(neighbors: usize) -> Result<usize> {
    if neighbors > MAX_NEIGHBORS {
        return Err(Error::Usage(format!(
            "a neighbourhood of {neighbors} points is above the limit of {MAX_NEIGHBORS} for \
             conical methods; choose a smaller k or radius"
        )));
    }
    Ok(neighbors)
}

/// Refuses at once a clique search that would take hours. Its cost grows exponentially with the
/// dimension, so a few neighbourhoods are tried, with a limit on their steps and not on their time.
fn require_affordable(neighborhoods: &Neighborhoods<'_>, analysis: &Analysis<'_>) -> Result<()> {
    /// Up to this size a search takes microseconds, whatever the data.
    const ALWAYS_QUICK: usize = 64;
    const TRIED: usize = 3;
    /// The steps of a whole survey, times the neighbours that each passes over: about half an hour.
    const WORK: u64 = 2_000_000_000_000;
    /// One neighbourhood may always take a fiftieth of a second or so, and never over a few seconds.
    const EACH: [u64; 2] = [20_000_000, 3_000_000_000];
    let (k, centres) = (neighborhoods.k(), neighborhoods.len());
    if k <= ALWAYS_QUICK {
        return Ok(());
    }
    let most_steps = (WORK / centres as u64).clamp(EACH[0], EACH[1]) / k as u64;
    let monitor = &analysis.settings().monitor;
    let (mut signs, mut gram) = (AngleSigns::default(), Vec::new());
    let mut is_too_long = |position: usize| {
        let (around, steps) = (neighborhoods.get(position), Cell::new(0));
        around.gram(&mut gram);
        let stop = || steps.replace(steps.get() + 1) >= most_steps || monitor.check().is_err();
        signs.folded_obtuse_clique_unless(&gram, length_error(&around), &stop);
        steps.get() > most_steps
    };
    let mut too_long = 0;
    for trial in 0..TRIED {
        too_long += usize::from(is_too_long((2 * trial + 1) * centres / (2 * TRIED)));
        monitor.check()?;
        if 2 * too_long > TRIED {
            return Err(Error::Data(format!(
                "among {k} neighbours of this data, finding the largest obtuse set at {centres} \
                 points would take too long; choose a smaller k or radius, or a `sample`"
            )));
        }
    }
    Ok(())
}

/// What one neighbourhood shows.
pub(crate) struct LocalEstimate {
    pub cdim: u16,
    /// How many neighbour vectors are acute to all the others, if they were counted.
    pub acute: u16,
    probe: Option<Box<Probe>>,
}

/// The extra measurements that are taken at a few centres, for the verdict.
pub(crate) struct Probe {
    pub opinion: SecondOpinion,
    /// cdim of the whole neighbourhood, its nearer half, its nearest quarter and so on.
    pub by_halving: Vec<usize>,
}

/// The local estimates at a set of centres.
pub(crate) struct Survey {
    pub estimates: Vec<LocalEstimate>,
}

impl Survey {
    pub fn new(
        analysis: &Analysis<'_>,
        selection: Selection,
        centres: Centres,
        count_acute: bool,
    ) -> Result<Self> {
        let neighborhoods = selection.neighborhoods(analysis, centres)?;
        require_affordable(&neighborhoods, analysis)?;
        let scratch = <(AngleSigns, Vec<f64>)>::default;
        // An estimate that was cut short is never used, as the whole survey then fails.
        let stop = || analysis.settings().monitor.check().is_err();
        let estimates = neighborhoods.map_with(scratch, |(signs, gram), around| {
            around.gram(gram);
            let error = length_error(&around);
            let cdim = signs.folded_obtuse_clique_unless(gram, error, &stop);
            let acute = if count_acute {
                signs.acute_to_all(gram, error)
            } else {
                0
            };
            let probe = is_probed(&around, neighborhoods.len()).then(|| {
                let halves = (1..).map(|halvings| around.len() >> halvings);
                let smaller = halves.take_while(|&k| k >= FEWEST_NEIGHBORS).map(|k| {
                    let rows = gram.chunks(around.len()).take(k);
                    let corner: Vec<f64> = rows.flat_map(|row| &row[..k]).copied().collect();
                    signs.folded_obtuse_clique_unless(&corner, error, &stop)
                });
                Box::new(Probe {
                    opinion: SecondOpinion::new(&around, gram, selection.epsilon > 0.0),
                    by_halving: std::iter::once(cdim).chain(smaller).collect(),
                })
            });
            LocalEstimate {
                cdim: cdim as u16,
                acute: acute as u16,
                probe,
            }
        })?;
        Ok(Self { estimates })
    }

    pub fn values(&self) -> Vec<f64> {
        self.estimates
            .iter()
            .map(|local| local.cdim.into())
            .collect()
    }

    pub fn mean(&self) -> f64 {
        Mean::of(&self.values()).value
    }

    /// The commonest cdim, and the share of centres that have it.
    pub fn mode(&self) -> (u16, f64) {
        let mut values: Vec<u16> = self.estimates.iter().map(|local| local.cdim).collect();
        values.sort_unstable();
        let run = values.chunk_by(u16::eq).max_by_key(|run| run.len());
        run.map_or((0, 0.0), |run| {
            (run[0], run.len() as f64 / values.len() as f64)
        })
    }

    pub fn opinions(&self) -> Vec<SecondOpinion> {
        self.probes().iter().map(|probe| probe.opinion).collect()
    }

    pub fn probes(&self) -> Vec<&Probe> {
        self.estimates
            .iter()
            .filter_map(|local| local.probe.as_deref())
            .collect()
    }
}

/// The law of cosines brings in the error of a third distance.
pub(crate) fn length_error(around: &Neighborhood<'_>) -> f64 {
    let factor = if around.space().columns().is_some() {
        1.0
    } else {
        2.0
    };
    factor * around.rounding()
}
