//! The model's answer in words, curves and tables.

use conedim_core::{Estimate, Method, Note, NoteCode, Table, Verdict};
use conedim_diagnostics::model::Kind;
use conedim_diagnostics::{Reference, hull, number};

use crate::parts::Part;

/// The estimate for one or more `parts`. The largest gives the dimension and the curve.
pub fn estimate(method: &impl Method, parts: &[Part]) -> Estimate {
    let largest = parts.iter().max_by(|a, b| a.share.total_cmp(&b.share));
    let reference = &largest.expect("there is a part").reference;
    let interval = parts.iter().fold(reference.interval, |all, part| {
        hull(all, part.reference.interval)
    });
    let mut estimate = Estimate {
        interval: Some(interval),
        verdict: reference.verdict,
        explanation: Some(sentence(reference)),
        curves: vec![reference.curve(interval)],
        notes: notes(reference),
        ..Estimate::new(method, reference.dimension)
    };
    if parts.len() > 1 {
        let describe = |part: &Part| {
            format!(
                "{} for {:.0}%",
                number(part.reference.dimension),
                100.0 * part.share
            )
        };
        let shares = parts.iter().map(describe).collect::<Vec<_>>().join(", ");
        estimate.explanation = Some(format!(
            "The data is made of parts with different dimensions: {shares} of the points."
        ));
        estimate.tables.push(table(parts));
        let reason = "No one number describes this data. The dimension is that of the largest part, the interval spans all parts, and the values per point tell them apart.";
        estimate.doubt(
            Verdict::ScaleDependent,
            Note::new(NoteCode::MixedDimension, reason),
        );
    }
    estimate
}

/// No number, with `reason` as the explanation.
pub fn declined(method: &impl Method, reason: Note) -> Estimate {
    Estimate {
        explanation: Some(reason.message.clone()),
        ..Estimate::declined(method, reason)
    }
}

/// The plainest evidence for the likeliest candidate. It describes the answer, and plays no part in it.
fn sentence(reference: &Reference) -> String {
    let (global, likeliest) = (&reference.profile.global, reference.likeliest);
    let (value, [low, high]) = (number(likeliest.value), reference.interval.map(number));
    let directions = format!(
        "{value} direction{}",
        if likeliest.value == 1.0 { "" } else { "s" }
    );
    let (axes, left) = (global.axes(), likeliest.value as usize);
    let evidence = match (likeliest.kind, reference.gap()) {
        (Kind::Varying, _) => {
            return format!(
                "No one dimension fits at every scale: it reads between {low} and {high}, and {value} among the nearest neighbours."
            );
        }
        (Kind::Unresolved, _) => {
            let points = reference.profile.views[0].population;
            return format!(
                "{points:.0} points are too few to resolve a dimension this high: their distances suggest {value} or more."
            );
        }
        (Kind::Fractal(_), _) => format!(
            "The number of neighbours grows as distance to the power {value}, and no scale looks flat, as on a fractal"
        ),
        _ if left == global.rank => format!("The data fills the {directions} that it spans"),
        _ if left == axes => format!("The data fills {directions} above a floor of noise"),
        (_, Some(gap)) => format!(
            "Neighbourhoods of {:.0} points extend in {directions} once curvature is allowed for",
            gap.neighbors
        ),
        _ if global
            .equations
            .as_ref()
            .is_some_and(|it| it.codimension + left == axes) =>
        {
            format!(
                "The data is too curved to look flat, but obeys quadratic equations that leave {value} of its {axes} directions"
            )
        }
        _ => format!(
            "No scale is plainly flat, but the spacing of the points and their local variances fit {directions} best"
        ),
    };
    match reference.verdict {
        Verdict::Reliable => format!("{evidence}."),
        _ => format!(
            "{evidence}. That does not settle it: across scales, and allowing for curvature and edges, it reads between {low} and {high}."
        ),
    }
}

fn notes(reference: &Reference) -> Vec<Note> {
    let (profile, mut notes) = (&reference.profile, Vec::new());
    let view = &profile.views[0];
    if profile.hubs > 0 {
        let message = format!(
            "A few central points are the neighbours of many others. These {} hubs were set aside, and the other {} sampled points were read among themselves.",
            profile.hubs, view.population
        );
        notes.push(Note::new(NoteCode::Hubs, message));
    }
    if view.nearest_tied_share > 0.5 {
        let message = "The nearest distances are tied, as on a grid, so the answer rests on directions and wider neighbourhoods.";
        notes.push(Note::new(NoteCode::Ties, message));
    } else if view.jump > 2.0 {
        let message = "The points come in small clumps, as repeated or augmented samples do.";
        notes.push(Note::new(NoteCode::Clumps, message));
    } else if let Some(share) = reference.noise() {
        let message = format!(
            "Scatter of up to {:.2e} in each remaining direction ({:.1}% of the data's radius) was taken for noise. At finer scales the dimension reads higher.",
            share.sqrt() * (profile.global.log_variance / 2.0).exp(),
            100.0 * share.sqrt()
        );
        notes.push(Note::new(NoteCode::Noise, message));
    }
    notes
}

fn table(parts: &[Part]) -> Table {
    let row = |Part {
                   reference, share, ..
               }: &Part| {
        let [low, high] = reference.interval;
        let numbers = [reference.dimension, low, high, *share].map(Into::into);
        numbers
            .into_iter()
            .chain([reference.verdict.to_string().into()])
            .collect()
    };
    Table {
        name: "parts".into(),
        title: "Parts of different dimension".into(),
        columns: ["dimension", "low", "high", "share", "verdict"]
            .map(String::from)
            .into(),
        rows: parts.iter().map(row).collect(),
        footer: None,
    }
}
