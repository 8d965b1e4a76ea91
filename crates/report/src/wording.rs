//! The phrases and number formats that the text and the page have in common.

use conedim::auto::Scaling;
use conedim::{
    Comparison, Estimate, Feature, Finding, Input, Junction, Note, Outcome, Parameters, Value,
    Verdict,
};

/// The answer in a few words, such as "dimension 2.83".
pub(crate) fn answer(outcome: &Outcome) -> String {
    match &outcome.finding {
        Finding::Dimensions(found) => match found.estimates.first().and_then(value) {
            None => "no dimension can be given".to_owned(),
            Some(value) if outcome.verdict == Verdict::LowerBound => {
                format!("dimension {value} or more")
            }
            Some(value) => format!("dimension {value}"),
        },
        Finding::Flags(flags) => {
            let place = match flags.feature {
                Feature::Boundary => "on the boundary",
                Feature::Intersection => "at an intersection",
                _ => "flagged",
            };
            format!("{} {place}", counted(flags.flagged, "row"))
        }
        Finding::Pieces { pieces, .. } => counted(pieces.len(), "smooth piece"),
        Finding::Comparison { results, .. } => {
            format!("{} at one scale", counted(results.len(), "data set"))
        }
        Finding::Groups {
            group_by, groups, ..
        } => match groups.first().and_then(|first| first.span) {
            Some([first, last]) => format!(
                "{} of {}",
                counted(groups.len(), "window"),
                counted(last + 1 - first, "row")
            ),
            None => format!("{} by {group_by}", counted(groups.len(), "group")),
        },
        _ => "a result".to_owned(),
    }
}

/// What qualifies the answer, such as its interval.
pub(crate) fn qualifier(outcome: &Outcome) -> Option<String> {
    match &outcome.finding {
        // An interval would seem to cap a value that is only a floor.
        Finding::Dimensions(_) if outcome.verdict == Verdict::LowerBound => None,
        Finding::Dimensions(found) => found.interval.map(|ends| match outcome.verdict {
            Verdict::ScaleDependent => format!("{} across scales", span(ends)),
            _ => format!("interval {}", span(ends)),
        }),
        Finding::Flags(flags) => {
            let rows = outcome.input.rows;
            Some(format!(
                "{} of {}",
                percent(flags.flagged, rows),
                thousands(rows)
            ))
        }
        _ => None,
    }
}

/// How the answer was reached, in one sentence, if there is more to say than the tables show.
pub(crate) fn explanation(outcome: &Outcome) -> Option<String> {
    let method = |name: &str, parameters: &Parameters| match settings(parameters) {
        settings if settings.is_empty() => format!("Method: {name}"),
        settings => format!("Method: {name} ({settings})"),
    };
    match &outcome.finding {
        Finding::Dimensions(found) => found.explanation.clone(),
        Finding::Flags(flags) => {
            let taken = flags
                .dimension
                .map(|value| format!(", at dimension {}", number(value)));
            let rims = flags.rims.iter().filter(|rims| !rims.is_empty());
            let rims = rims.map(|rims| format!("They form {}. ", counted(rims.len(), "rim")));
            let kinds = flags.kinds.iter().flatten().filter(|(_, rows)| **rows > 0);
            let kinds = kinds
                .map(|(kind, &rows)| format!("At a {}: {}. ", kind.as_str(), counted(rows, "row")));
            Some(format!(
                "{}{}{}.",
                rims.chain(kinds).collect::<String>(),
                method(&flags.method, &flags.parameters),
                taken.unwrap_or_default()
            ))
        }
        Finding::Pieces { junctions, .. } => meetings(junctions),
        _ => None,
    }
}

/// The terms of a profile, and how to read its table.
pub(crate) fn terms(comparison: &Comparison) -> String {
    format!(
        "Each is read by {} ({}) at {} points. The error is that of sampling, and the change from the \
         line above has a 95% interval. A change marked * is more than sampling explains.",
        comparison.method,
        settings(&comparison.parameters),
        thousands(comparison.points)
    )
}

/// What the queries come to.
pub(crate) fn queries(outcome: &Outcome) -> Option<String> {
    let Finding::Dimensions(found) = &outcome.finding else {
        return None;
    };
    let queries = found.queries.as_ref()?;
    let mean = |(method, mean): (&String, &f64)| format!(" Their mean by {method} is {mean:.2}.");
    Some(format!(
        "{} scored against the data, whose own dimension is the one above. Of those, {} ({}) lie off it.{}",
        counted(queries.rows, "row"),
        thousands(queries.outside),
        percent(queries.outside, queries.rows.max(1)),
        queries.mean.iter().map(mean).collect::<String>()
    ))
}

/// Which pieces meet where, for the first few junctions.
fn meetings(junctions: &[Junction]) -> Option<String> {
    const LISTED: usize = 6;
    let sentences = junctions.iter().take(LISTED).map(|junction| {
        let names: Vec<String> = junction.pieces.iter().map(u32::to_string).collect();
        let who = match names.split_last() {
            Some((last, rest @ [_, ..])) => format!("Pieces {} and {last} meet", rest.join(", ")),
            _ => format!("Piece {} meets itself", names.concat()),
        };
        format!(
            "{who} in a {} at row {}.",
            junction.kind.as_str(),
            junction.row
        )
    });
    let more = (junctions.len() > LISTED)
        .then(|| format!("There are {} in all.", counted(junctions.len(), "junction")));
    (!junctions.is_empty()).then(|| sentences.chain(more).collect::<Vec<_>>().join(" "))
}

/// The count of principal components, and which of the two numbers to use for what.
pub(crate) fn linear(outcome: &Outcome) -> Option<String> {
    let Finding::Dimensions(found) = &outcome.finding else {
        return None;
    };
    let linear = found.linear?;
    let holding = [(linear.for_90_percent, 90), (linear.for_99_percent, 99)];
    let holding = holding.into_iter().filter_map(|(count, percent)| {
        Some(format!("; {} for {percent}% of the variance", count?))
    });
    Some(format!(
        "{} above the noise{}. Use these for PCA and linear models, and the dimension for the number of free factors or the bottleneck of a nonlinear model.",
        counted(linear.above_noise, "principal component"),
        holding.collect::<String>()
    ))
}

/// The outcome's notes, then those of its groups or of the other methods that were asked for, each
/// with whose it is.
pub(crate) fn notes(outcome: &Outcome) -> Vec<(Option<&str>, &Note)> {
    let explained = explanation(outcome);
    let unsaid = outcome
        .notes
        .iter()
        .filter(|note| Some(&note.message) != explained.as_ref());
    let mut all: Vec<_> = unsaid.map(|note| (None, note)).collect();
    let asked = match &outcome.finding {
        Finding::Dimensions(found) => &found.estimates[..found.asked],
        _ => &[],
    };
    for estimate in asked {
        let own = estimate
            .notes
            .iter()
            .filter(|note| !outcome.notes.contains(note));
        all.extend(own.map(|note| (Some(estimate.method.as_str()), note)));
    }
    // Windows and compared data sets have much the same notes, so each kind is shown where it begins.
    let parts: Vec<(&String, &Outcome, bool)> = match &outcome.finding {
        Finding::Groups { groups, .. } => groups
            .iter()
            .map(|it| (&it.group, &it.outcome, it.span.is_some()))
            .collect(),
        Finding::Comparison { results, .. } => results
            .iter()
            .map(|it| (&it.name, &it.outcome, true))
            .collect(),
        _ => Vec::new(),
    };
    let mut before: &[Note] = &[];
    for (name, part, is_in_sequence) in parts {
        let earlier = std::mem::replace(&mut before, &part.notes);
        let is_new =
            |note: &&Note| !is_in_sequence || earlier.iter().all(|it| it.code != note.code);
        all.extend(
            part.notes
                .iter()
                .filter(is_new)
                .map(|note| (Some(name.as_str()), note)),
        );
    }
    all
}

/// The size of the data and how it was treated, such as "698 rows, 1,024 columns".
pub(crate) fn data_summary(input: &Input) -> String {
    let shape = match input.metric {
        Some(_) => format!(
            "{}, {}",
            counted(input.rows, "row"),
            counted(input.columns, "column")
        ),
        None => format!("distances between {}", counted(input.rows, "point")),
    };
    let treatment = [
        input
            .metric
            .filter(|metric| *metric != Default::default())
            .map(|metric| format!("{metric} metric")),
        (input.scale == Scaling::Standard).then(|| "standardised".to_owned()),
        (input.theiler > 0).then(|| format!("Theiler window {}", input.theiler)),
        input
            .sample
            .filter(|&size| size < input.rows)
            .map(|size| format!("a sample of {}", thousands(size))),
        input.streamed.then(|| "streamed".to_owned()),
    ];
    [shape]
        .into_iter()
        .chain(treatment.into_iter().flatten())
        .collect::<Vec<_>>()
        .join(", ")
}

/// The parameters that have a value, as `k=20, epsilon=0.1`.
pub(crate) fn settings(parameters: &Parameters) -> String {
    fn shown(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(shown).collect::<Vec<_>>().join(","),
            other => other.as_f64().map_or_else(|| other.to_string(), number),
        }
    }
    let set = parameters.iter().filter(|(_, value)| !value.is_null());
    set.map(|(key, value)| format!("{key}={}", shown(value)))
        .collect::<Vec<_>>()
        .join(", ")
}

/// The decimals that mean something in an interval this wide.
fn decimals([low, high]: [f64; 2]) -> usize {
    match high - low {
        3.0.. if low >= 1.0 => 0,
        0.5.. => 1,
        _ => 2,
    }
}

/// An interval, without zeros that neither end needs.
pub(crate) fn span(ends: [f64; 2]) -> String {
    let is_exact = |&digits: &usize| {
        ends.iter()
            .all(|end| (end - rounded(*end, digits)).abs() < 1e-9)
    };
    let digits = (0..decimals(ends)).find(is_exact).unwrap_or(decimals(ends));
    format!("{:.digits$} to {:.digits$}", ends[0], ends[1])
}

fn rounded(value: f64, digits: usize) -> f64 {
    let unit = 10_f64.powi(digits as i32);
    (value * unit).round() / unit
}

/// A named method's value has two decimals, as in papers. That of `auto` has those that its interval suits.
pub(crate) fn value(estimate: &Estimate) -> Option<String> {
    let value = estimate.dimension?;
    let digits = match estimate.interval.filter(|_| estimate.method == "auto") {
        None => 2,
        Some(_) if value.fract() == 0.0 => 0,
        Some(ends) => decimals(ends).max(usize::from(value < 5.0)),
    };
    Some(format!("{value:.digits$}"))
}

/// A whole number as it is, and any other to four significant digits, or three with an exponent.
pub(crate) fn number(value: f64) -> String {
    let size = value.abs();
    if size < 1e9 && value.fract() == 0.0 {
        format!("{value}")
    } else if (1e-4..1e6).contains(&size) {
        format!("{value:.*}", (3.0 - size.log10().floor()).max(0.0) as usize)
    } else {
        format!("{value:.2e}")
    }
}

pub(crate) fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole as f64)
}

pub(crate) fn thousands(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        thousands(count),
        if count == 1 { "" } else { "s" }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_has_the_digits_that_suit_its_width() {
        let shown = [
            [10.02, 18.92],
            [1.9, 2.1],
            [3.0, 4.0],
            [1.514, 1.657],
            [0.67, 4.0],
        ]
        .map(span);
        assert_eq!(
            shown,
            [
                "10 to 19",
                "1.9 to 2.1",
                "3 to 4",
                "1.51 to 1.66",
                "0.7 to 4.0"
            ]
        );
    }

    #[test]
    fn numbers_keep_four_digits_at_any_size() {
        let shown = [26.0, 2.829_51, -0.001_576_2, 12_345.6, 3.2e-17].map(number);
        assert_eq!(shown, ["26", "2.830", "-0.001576", "12346", "3.20e-17"]);
        assert_eq!(thousands(1_002_030), "1,002,030");
    }
}
