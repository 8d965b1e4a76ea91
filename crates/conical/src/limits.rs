//! Where conical methods fail, and how to notice.

use conedim_core::local::{Mean, is_two_valued};
use conedim_core::{Analysis, Note, NoteCode, Verdict};

use crate::opinion::SecondOpinion;
use crate::survey::{FEWEST_NEIGHBORS, Probe, Survey};

/// The highest dimension that cdim reads correctly on flat data: 1 with 5 neighbours, and one more
/// with each doubling.
fn ceiling(neighbors: f64) -> f64 {
    1.0 + (neighbors / FEWEST_NEIGHBORS as f64).log2()
}

/// The strongest reason not to take a survey's mean at face value.
pub(crate) fn diagnose(analysis: &Analysis<'_>, survey: &Survey) -> Option<(Verdict, Note)> {
    let probes = survey.probes();
    let fatal = degenerate(analysis, &survey.opinions()).or_else(|| isolated(survey));
    let scale = || {
        let saturated = saturation(analysis, survey).map(|note| (Verdict::LowerBound, note));
        saturated.or_else(|| Some((Verdict::Unreliable, overshoot(&probes)?)))
    };
    fatal.map(|note| (Verdict::Unreliable, note)).or_else(scale)
}

/// Data on which the angles between neighbours say nothing about the dimension.
pub(crate) fn degenerate(analysis: &Analysis<'_>, opinions: &[SecondOpinion]) -> Option<Note> {
    if is_two_valued(analysis.space()) {
        let message = "The data is two-valued: no column takes more than two values. No two \
                       neighbours then make an obtuse angle, so cones say nothing about the \
                       dimension, and cdim is 1 whatever it is.";
        return Some(Note::new(NoteCode::TwoValued, message));
    }
    let with_copies = opinions.iter().filter(|opinion| opinion.has_copy).count();
    (20 * with_copies > opinions.len()).then(|| {
        let message = "Many points have a copy among their neighbours, and a copy has no \
                       direction. Merge the duplicates, as the default does.";
        Note::new(NoteCode::CoincidentNeighbors, message)
    })
}

fn isolated(survey: &Survey) -> Option<Note> {
    let (count, total) = (
        survey.estimates.iter().filter(|it| it.cdim == 0).count(),
        survey.estimates.len(),
    );
    (10 * count > total).then(|| {
        let message = format!(
            "{count} of {total} points have no neighbour and count as 0. Choose a larger radius \
             or a smaller epsilon."
        );
        Note::new(NoteCode::IsolatedPoints, message)
    })
}

/// Whether a dimension is as high as the data's columns allow, so that no ceiling can have cut it.
pub(crate) fn fills_columns(analysis: &Analysis<'_>, dimension: f64) -> bool {
    let columns = analysis.space().columns();
    columns.is_some_and(|columns| dimension > columns as f64 - 0.25)
}

/// Whether the neighbourhoods are too small, or the dimension too high, for cdim to keep up.
pub(crate) fn saturation(analysis: &Analysis<'_>, survey: &Survey) -> Option<Note> {
    let opinions = survey.opinions();
    let sizes: Vec<f64> = opinions
        .iter()
        .map(|opinion| opinion.neighbors as f64)
        .collect();
    let neighbors = Mean::of(&sizes).value;
    let (cdim, ceiling) = (survey.mean(), ceiling(neighbors));
    let other = SecondOpinion::dimension(&opinions);
    let outrun = other > (ceiling + 0.5).min(cdim + 1.0);
    (!fills_columns(analysis, cdim) && (cdim > ceiling + 0.05 || outrun)).then(|| {
        let evidence = if other > cdim + 0.5 {
            format!(" The spread of the neighbours suggests {other:.0} or more.")
        } else {
            String::new()
        };
        let message = format!(
            "cdim is saturated: {neighbors:.0} neighbours resolve at most {:.0} dimensions, and \
             far past that cdim falls again.{evidence}",
            ceiling.floor().max(0.0)
        );
        Note::new(NoteCode::Saturated, message)
    })
}

/// Whether fewer neighbours already resolve a dimension, and the extra ones raise it.
fn overshoot(probes: &[&Probe]) -> Option<Note> {
    const RISE: f64 = 0.2;
    (1..)
        .map_while(|halvings| Halved::of(probes, halvings))
        .find_map(|halved| {
            let Halved {
                neighbors,
                cdim,
                whole,
            } = halved;
            let resolved = cdim <= ceiling(neighbors) + 0.1;
            (resolved && whole > cdim.max(cdim.round()) + RISE).then(|| {
                let message = format!(
                    "The neighbourhoods are too wide for the data's curvature, so cdim overshoots: \
                     with {neighbors:.0} neighbours it is {cdim:.1}. Try k=auto."
                );
                Note::new(NoteCode::Overshoot, message)
            })
        })
}

/// Means over the probes after halving their neighbourhoods some number of times.
struct Halved {
    neighbors: f64,
    cdim: f64,
    /// cdim of the same probes before halving.
    whole: f64,
}

impl Halved {
    /// `None` once most neighbourhoods are too small to be halved so often.
    fn of(probes: &[&Probe], halvings: usize) -> Option<Self> {
        let large: Vec<_> = probes
            .iter()
            .filter(|it| it.by_halving.len() > halvings)
            .collect();
        let mean = |value: &dyn Fn(&Probe) -> usize| {
            large.iter().map(|probe| value(probe)).sum::<usize>() as f64 / large.len() as f64
        };
        (2 * large.len() > probes.len()).then(|| Self {
            neighbors: mean(&|probe| probe.opinion.neighbors >> halvings),
            cdim: mean(&|probe| probe.by_halving[halvings]),
            whole: mean(&|probe| probe.by_halving[0]),
        })
    }
}
