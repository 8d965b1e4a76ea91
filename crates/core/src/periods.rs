//! Which columns wrap, as angles do.

use std::f64::consts::TAU;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Points, Result};

/// A column evidently wraps if it has this many distinct values...
const NEAR_SEAM: usize = 5;
/// ...within this share of the period on each side of the seam...
const SEAM_ZONE: f64 = 0.03;
/// ...and the gap across the seam is no wider than this many of the gaps between them.
const SEAM_GAP: f64 = 8.0;
/// Beside such a column, one that spans this share of the same range wraps too.
const SPAN_BESIDE: f64 = 0.9;
/// Wider data is pixels or an embedding.
const MOST_COLUMNS: usize = 4096;

/// Which columns wrap. As text it is `auto`, `none`, one period for all columns, or
/// `COLUMN=PERIOD,...`. A period is a number, which may end in `pi`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Periods {
    /// Those that evidently wrap at 360 or 2 pi.
    #[default]
    Auto,
    /// None, unless the points already say so.
    None,
    /// Every column, at this period.
    All(f64),
    /// These columns, by name or by position among those in use.
    Columns(Vec<(String, f64)>),
}

impl Periods {
    /// Whether the user said that columns wrap.
    pub fn is_given(&self) -> bool {
        matches!(self, Self::All(_) | Self::Columns(_))
    }

    /// The period of each column of `points` that wraps. Gaps in the values are passed over.
    pub fn of(&self, points: &Points<'_>, names: Option<&[String]>) -> Result<Vec<Option<f64>>> {
        let mut periods = vec![None; points.columns()];
        match self {
            Self::None => {}
            Self::Auto => recognize(points, names, &mut periods),
            Self::All(period) => periods.fill(Some(*period)),
            Self::Columns(chosen) => {
                for (name, period) in chosen {
                    let by_name =
                        names.and_then(|names| names.iter().position(|known| known == name));
                    // Nameless columns keep their positions in the file as names once one is left out.
                    let is_numbered = names.is_some_and(|names| {
                        names.iter().all(|name| name.parse::<usize>().is_ok())
                    });
                    let by_position = name
                        .parse()
                        .ok()
                        .filter(|&column| column < periods.len() && !is_numbered);
                    let column = by_name.or(by_position).ok_or_else(|| {
                        let known = names.map_or(
                            format!("0 to {}", periods.len().saturating_sub(1)),
                            |names| names.join(", "),
                        );
                        Error::Usage(format!(
                            "`period` names the column {name:?}, but those in use are {known}"
                        ))
                    })?;
                    periods[column] = Some(*period);
                }
            }
        }
        Ok(periods)
    }
}

/// A wrapped column stays within one turn, and comes up to both its ends with no gap between them.
fn recognize(points: &Points<'_>, names: Option<&[String]>, periods: &mut [Option<f64>]) {
    if points.is_sparse() || points.columns() > MOST_COLUMNS {
        return;
    }
    let is_position = |column: usize| {
        names.is_some_and(|names| ["x", "y", "z"].contains(&names[column].to_lowercase().as_str()))
    };
    // One pass over the rows, which ends once no column can be within a turn.
    let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; points.columns()];
    let mut row = vec![0.0; points.columns()];
    for point in 0..points.rows() {
        points.read_row(point, &mut row);
        for ([low, high], &value) in ranges.iter_mut().zip(&row) {
            (*low, *high) = (
                if value < *low { value } else { *low },
                if value > *high { value } else { *high },
            );
        }
        if point % 1024 == 0 && ranges.iter().all(|[low, high]| high - low > 361.0) {
            return;
        }
    }
    for (start, period) in [(0.0, 360.0), (-180.0, 360.0), (0.0, TAU), (-TAU / 2.0, TAU)] {
        // Pi may have been rounded to three decimals.
        let (first, last) = (start - 2e-4 * period, start + 1.0002 * period);
        let spans_turn = |&column: &usize| {
            let [low, high] = ranges[column];
            low >= first
                && high <= last
                && high - low >= SPAN_BESIDE * period
                && !is_position(column)
        };
        let columns: Vec<usize> = (0..points.columns()).filter(spans_turn).collect();
        let values = |column: usize| {
            (0..points.rows()).map(move |row| (points.get(row, column) - start) / period)
        };
        if columns.iter().any(|&column| crosses_seam(values(column))) {
            columns
                .iter()
                .for_each(|&column| periods[column] = Some(period));
        }
    }
}

/// The values are in turns, from 0 to 1.
fn crosses_seam(turns: impl Iterator<Item = f64>) -> bool {
    let mut near: Vec<f64> = turns
        .filter(|turn| (turn - 0.5).abs() >= 0.5 - SEAM_ZONE)
        .collect();
    near.sort_unstable_by(f64::total_cmp);
    near.dedup();
    let (after, before) = near.split_at(near.partition_point(|&turn| turn < 0.5));
    let (Some(after), Some(before)) = (
        after.first_chunk::<NEAR_SEAM>(),
        before.last_chunk::<NEAR_SEAM>(),
    ) else {
        return false;
    };
    let spacing = (after[NEAR_SEAM - 1] - after[0] + before[NEAR_SEAM - 1] - before[0])
        / (2 * NEAR_SEAM - 2) as f64;
    after[0] + 1.0 - before[NEAR_SEAM - 1] <= SEAM_GAP * spacing
}

impl FromStr for Periods {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let period = |text: &str| {
            let value = match text
                .trim()
                .strip_suffix("pi")
                .map(|factor| factor.trim_end_matches([' ', '*']))
            {
                Some("") => Some(TAU / 2.0),
                Some(factor) => factor.parse().ok().map(|factor: f64| factor * (TAU / 2.0)),
                None => text.trim().parse().ok(),
            };
            value.filter(|value| value.is_normal() && *value > 0.0).ok_or_else(|| {
                Error::Usage(format!("a period must be a positive number such as 360 or 2pi, `none`, or COLUMN=PERIOD,..., not `{text}`"))
            })
        };
        let named = |entry: &str| match entry.rsplit_once('=') {
            Some((name, value)) => Ok((name.trim().to_owned(), period(value)?)),
            None => Err(Error::Usage(format!(
                "`{entry}` needs a period, as in {entry}=360"
            ))),
        };
        match text {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::None),
            _ if text.contains('=') => text
                .split(',')
                .map(named)
                .collect::<Result<_>>()
                .map(Self::Columns),
            _ => period(text).map(Self::All),
        }
    }
}

impl fmt::Display for Periods {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::None => f.write_str("none"),
            Self::All(period) => write!(f, "{period}"),
            Self::Columns(columns) => {
                let entries: Vec<_> = columns
                    .iter()
                    .map(|(name, period)| format!("{name}={period}"))
                    .collect();
                f.write_str(&entries.join(","))
            }
        }
    }
}

impl TryFrom<String> for Periods {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Periods> for String {
    fn from(periods: Periods) -> Self {
        periods.to_string()
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// The share of 200 seeded columns that are taken to wrap.
    fn share_recognized(rows: usize, draw: impl Fn(f64, f64) -> f64) -> f64 {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let is_recognized = |_: &usize| {
            let column = Array2::from_shape_simple_fn((rows, 1), || {
                let uniform: f64 = random.random();
                draw(
                    uniform,
                    (-2.0 * random.random::<f64>().ln()).sqrt() * (TAU * uniform).cos(),
                )
            });
            Periods::Auto.of(&column.into(), None).unwrap()[0].is_some()
        };
        (0..200).filter(is_recognized).count() as f64 / 200.0
    }

    #[test]
    fn angles_are_told_from_columns_of_a_similar_range() {
        assert!(share_recognized(600, |uniform, _| TAU * uniform) > 0.95);
        assert!(share_recognized(600, |uniform, _| (360.0 * uniform).floor()) > 0.95);
        assert!(
            share_recognized(300, |_, normal| (20.0 * normal).rem_euclid(360.0) - 180.0) > 0.95
        );
        for rows in [100, 500, 2000] {
            assert_eq!(share_recognized(rows, |_, normal| normal), 0.0);
            assert_eq!(share_recognized(rows, |uniform, _| 330.0 * uniform), 0.0);
            assert_eq!(
                share_recognized(rows, |uniform, _| 6.0 * uniform - 3.0),
                0.0
            );
        }
    }

    #[test]
    fn periods_are_read_from_text() {
        assert_eq!("2pi".parse(), Ok(Periods::All(TAU)));
        let named: Periods = "phi=360, hour=24".parse().unwrap();
        let (points, names) = (
            Points::from(Array2::<f64>::zeros((2, 3))),
            ["hour", "heat", "phi"].map(String::from),
        );
        assert_eq!(
            named.of(&points, Some(&names)).unwrap(),
            [Some(24.0), None, Some(360.0)]
        );
        assert!(named.of(&points, None).is_err());
        assert!(
            ["0", "-1", "nan", "a=", "a=1,b"]
                .iter()
                .all(|text| text.parse::<Periods>().is_err())
        );
    }
}
