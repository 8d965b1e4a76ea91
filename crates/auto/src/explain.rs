//! A reading in words, curves and tables.

use conedim_core::{Axis, Curve, Estimate, Note, NoteCode, Series, SeriesStyle, Table, Verdict};

use crate::Auto;
use crate::evidence::Evidence;
use crate::parts::Part;
use crate::reading::{Basis, Reading};

/// The estimate for one or more `parts`. The largest gives the dimension and the curve.
pub fn estimate(method: &Auto, parts: &[Part]) -> Estimate {
    let largest = parts
        .iter()
        .max_by(|a, b| a.share.total_cmp(&b.share))
        .expect("a division has a part");
    let Part {
        evidence, reading, ..
    } = largest;
    let mut estimate = Estimate {
        interval: Some(reading.interval),
        verdict: reading.verdict,
        explanation: Some(sentence(evidence, reading)),
        curves: vec![curve(evidence, reading)],
        notes: notes(evidence, reading),
        ..Estimate::new(method, reading.dimension)
    };
    if let [lowest, .., highest] = parts {
        let describe = |part: &Part| {
            format!(
                "{} for {:.0}%",
                number(part.reading.dimension),
                100.0 * part.share
            )
        };
        let shares = parts.iter().map(describe).collect::<Vec<_>>().join(", ");
        estimate.explanation = Some(format!(
            "The data is made of parts with different dimensions: {shares} of the points."
        ));
        estimate.interval = Some([lowest.reading.interval[0], highest.reading.interval[1]]);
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
pub fn declined(method: &Auto, reason: Note) -> Estimate {
    Estimate {
        explanation: Some(reason.message.clone()),
        ..Estimate::declined(method, reason)
    }
}

/// A dimension with the digits that mean something.
pub fn number(dimension: f64) -> String {
    let digits = match dimension {
        _ if dimension.fract() == 0.0 || dimension >= 20.0 => 0,
        4.0.. => 1,
        _ => 2,
    };
    format!("{dimension:.digits$}")
}

fn sentence(evidence: &Evidence, reading: &Reading) -> String {
    let dimension = number(reading.dimension);
    let [low, high] = reading.interval.map(number);
    let directions = if reading.dimension == 1.0 {
        "1 direction".to_owned()
    } else {
        format!("{dimension} directions")
    };
    let place = |neighbors: usize, is_local: bool| {
        if is_local {
            format!("Neighbourhoods of {neighbors} points extend")
        } else {
            "The data extends".to_owned()
        }
    };
    match (reading.basis, reading.verdict) {
        (Basis::Gap(gap), Verdict::ScaleDependent | Verdict::LowerBound) => format!(
            "{} mostly in {directions}, but the drop after them is too faint to settle it: the dimension reads between {low} and {high}.",
            place(gap.neighbors, gap.is_local)
        ),
        (Basis::Gap(gap), _) => format!(
            "{} in {directions} once curvature is allowed for, and the spacing of the points agrees.",
            place(gap.neighbors, gap.is_local)
        ),
        (Basis::Noise(gap), Verdict::ScaleDependent) => format!(
            "{} in {directions}. What is left is thin, but uneven for noise: at the finest scale the dimension reads up to {high}.",
            place(gap.neighbors, gap.is_local)
        ),
        (Basis::Noise(gap), _) => format!(
            "{} in {directions}; what is left is thin enough to be noise.",
            place(gap.neighbors, gap.is_local)
        ),
        (Basis::Span, Verdict::Reliable) => {
            format!(
                "The data fills the {directions} that it spans: no scale shows anything thinner."
            )
        }
        (Basis::Span, _) => format!(
            "The data spans {directions} and no scale looks flatter, but the spacing of the points does not confirm that it fills them: it reads as low as {low}."
        ),
        (Basis::Equations { span }, Verdict::Reliable) => format!(
            "The data is too curved to look flat at any scale, but it obeys quadratic equations that leave {dimension} of the {span} directions it spans."
        ),
        (Basis::Equations { span }, _) => format!(
            "The data obeys quadratic equations that leave {dimension} of the {span} directions it spans, but the spacing of the points does not confirm that: it reads between {low} and {high}."
        ),
        (Basis::Shell { span }, _) => format!(
            "The points lie at one distance from their mean, as on a sphere or a torus, and are too few to show how much of their {span} directions they fill: between {low} and {high}."
        ),
        (Basis::Growth(_), Verdict::Reliable) => format!(
            "The number of neighbours grows steadily as distance to the power {dimension}. No flat patch pins that to a whole number: the set is fractal, rough or tightly curved."
        ),
        (Basis::Growth(_), Verdict::LowerBound) => format!(
            "{:.0} points are too few to resolve a dimension this high: they suggest {dimension}, and it may well be more.",
            evidence.growth.population
        ),
        (Basis::Growth(step), _) => format!(
            "No scale looks flat, and the dimension reads between {low} and {high} depending on the scale. The best-supported value is {dimension}, among {} neighbours.",
            evidence.growth.steps[step].window.outer()
        ),
    }
}

fn notes(evidence: &Evidence, reading: &Reading) -> Vec<Note> {
    let mut notes = Vec::new();
    if evidence.growth.clump > 0 {
        let message = format!(
            "The points come in small clumps, as repeated or augmented samples do, so the nearest {} neighbours of each were passed over.",
            evidence.growth.clump
        );
        notes.push(Note::new(NoteCode::Clumps, message));
    }
    if evidence.growth.has_ties {
        notes.push(Note::new(
            NoteCode::Ties,
            "The nearest distances are tied, as on a grid, so only wider neighbourhoods were used.",
        ));
    } else if let Basis::Noise(gap) = reading.basis {
        let thickness = gap.residual.sqrt();
        let message = format!(
            "Scatter of up to {:.2e} in each remaining direction ({:.1}% of the data's radius) was taken for noise. At finer scales the dimension reads higher.",
            thickness * evidence.whole.radius,
            100.0 * thickness
        );
        notes.push(Note::new(NoteCode::Noise, message));
    }
    notes
}

fn curve(evidence: &Evidence, reading: &Reading) -> Curve {
    let growth = &evidence.growth;
    let size = |step: usize| growth.steps[step].window.outer() as f64;
    let steps = 0..growth.steps.len();
    let measured = steps
        .clone()
        .map(|step| (size(step), growth.steps[step].raw));
    let band = |step: usize| {
        [-2.0, 2.0]
            .map(|errors| growth.steps[step].corrected * (errors * growth.steps[step].error).exp())
    };
    let corrected = Series {
        band: Some(steps.clone().map(band).collect()),
        ..Series::new(
            "growth, corrected for sample size",
            SeriesStyle::Line,
            steps.map(|step| (size(step), growth.steps[step].corrected)),
        )
    };
    let mut series = vec![
        corrected,
        Series::new("growth as measured", SeriesStyle::Points, measured),
    ];

    // Gaps far above the growth only mark the end of the cloud's span.
    let highest = 2.0
        * growth
            .steps
            .iter()
            .map(|step| step.calibrated)
            .fold(reading.dimension, f64::max);
    let mut clear: Vec<_> = evidence
        .gaps
        .iter()
        .filter(|gap| gap.is_clear() && gap.dimension as f64 <= highest)
        .collect();
    // Each scale shows its clear gap nearest to the answer.
    clear.sort_by_key(|gap| {
        (
            gap.neighbors,
            gap.dimension.abs_diff(reading.dimension.round() as usize),
        )
    });
    clear.dedup_by_key(|gap| gap.neighbors);
    if !clear.is_empty() {
        let gaps = clear
            .iter()
            .map(|gap| (gap.neighbors as f64, gap.dimension as f64));
        series.push(Series::new(
            "directions before a gap",
            SeriesStyle::Points,
            gaps,
        ));
    }
    let region = match reading.basis {
        Basis::Gap(gap) | Basis::Noise(gap) => {
            Some([gap.neighbors as f64 / 2.0, gap.neighbors as f64])
        }
        Basis::Growth(step) => Some([size(step), size((step + 1).min(growth.steps.len() - 1))]),
        Basis::Span | Basis::Equations { .. } | Basis::Shell { .. } => None,
    };
    Curve {
        name: "dimension-by-scale".into(),
        title: "Dimension against scale".into(),
        x: Axis::log("points in the neighbourhood"),
        y: Axis::linear("dimension"),
        series,
        region,
    }
}

fn table(parts: &[Part]) -> Table {
    let row = |Part { reading, share, .. }: &Part| {
        let [low, high] = reading.interval;
        vec![
            reading.dimension.into(),
            low.into(),
            high.into(),
            (*share).into(),
            reading.verdict.to_string().into(),
        ]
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
