//! What a column's name says about it.

/// Only `RowLabels` and `Date` remove a column by themselves. For the rest, the values must agree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hint {
    /// No name, or only a number.
    Nameless,
    /// The row labels that pandas and R write, under an empty name or a placeholder.
    RowLabels,
    /// `id`, `sensor_id`, `userId`
    Identifier,
    /// `index`, `row`, `frame`: these may also be the axes of a grid.
    Numbering,
    /// `date`, `timestamp`
    Date,
    /// `time`, `Time (s)`, `seconds`
    Time,
    /// `t`: time, or a curve's parameter.
    Parameter,
    /// `label`, `class`
    Label,
    /// `anomaly`, `is_valid`
    Flag,
    /// `x`, `y`, `x1`
    Coordinate,
    Other,
}

pub(super) fn hint(name: &str, position: usize) -> Hint {
    if (name.is_empty() && position == 0)
        || name.starts_with("Unnamed: 0")
        || name.starts_with("__index_level_")
        || name == "__null_dask_index__"
    {
        return Hint::RowLabels;
    }
    let words = words(name);
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => Hint::Nameless,
        ["id", ..] | [.., "id"] => Hint::Identifier,
        [
            "index" | "idx" | "row" | "rownames" | "no" | "nr" | "serial" | "sample" | "frame"
            | "step" | "obs",
        ]
        | [
            "row" | "serial" | "sample" | "frame",
            "index" | "number" | "no",
        ] => Hint::Numbering,
        ["date" | "datetime" | "timestamp", ..] | [.., "date" | "datetime" | "timestamp"] => {
            Hint::Date
        }
        ["time" | "ts" | "epoch" | "elapsed" | "unix", ..] => Hint::Time,
        ["seconds" | "sec" | "secs" | "ms" | "millis" | "minutes"] => Hint::Time,
        ["t"] if name == "t" => Hint::Parameter,
        ["t", "s" | "ms"] => Hint::Parameter,
        ["label" | "labels" | "class" | "target" | "category" | "cluster" | "group"] => Hint::Label,
        ["is" | "has", _, ..]
        | [
            ..,
            "anomaly" | "changepoint" | "outlier" | "fault" | "failure" | "attack" | "flag",
        ] => Hint::Flag,
        ["x" | "y" | "z"] => Hint::Coordinate,
        _ => Hint::Other,
    }
}

/// The runs of letters in lower case, with camel case split.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        after_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
