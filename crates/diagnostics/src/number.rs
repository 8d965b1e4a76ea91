//! How a dimension is written in a sentence.

/// A dimension with the digits that mean something.
pub fn number(dimension: f64) -> String {
    let digits = match dimension {
        _ if dimension.fract() == 0.0 || dimension >= 10.0 => 0,
        3.0.. => 1,
        _ => 2,
    };
    format!("{dimension:.digits$}")
}
