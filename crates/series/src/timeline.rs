//! When each row was recorded, so that a gap is never closed up.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime, Timelike};
use conedim_core::local::median;

/// The time across a break: longer than any embedding can span.
const BREAK: u64 = 1 << 32;
/// A step of the clock may be this share off a whole number of sampling intervals.
const JITTER: f64 = 0.2;

/// The time of each row, in sampling intervals.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Timeline {
    times: Vec<u64>,
}

impl Timeline {
    /// From the intervals between each row and the next: 1 where nothing is missing, more across
    /// missing rows, and `None` across a break of unknown length.
    pub fn of_steps(steps: impl IntoIterator<Item = Option<u64>>) -> Self {
        let later = steps.into_iter().scan(0, |time, step| {
            *time += step.map_or(BREAK, |step| step.clamp(1, BREAK));
            Some(*time)
        });
        Self {
            times: std::iter::once(0).chain(later).collect(),
        }
    }

    /// From a clock's reading at each row. Its median step is the sampling interval, and a step
    /// back or a jump that is no whole number of them is a break. `None` if the clock is too coarse
    /// to tell one row from the next.
    pub fn of_clock(readings: &[f64]) -> Option<Self> {
        let steps = || readings.windows(2).map(|pair| pair[1] - pair[0]);
        let interval = median(steps());
        let whole = |step: f64| match step / interval {
            0.0..1.5 => Some(1),
            ratio if ratio > 0.0 && (ratio - ratio.round()).abs() < JITTER => {
                Some(ratio.round() as u64)
            }
            _ => None,
        };
        interval
            .is_normal()
            .then(|| Self::of_steps(steps().map(whole)))
    }

    /// The cells of a time column as readings for [`of_clock`](Self::of_clock). `None` unless each
    /// is a number, a date that starts with its year, a time of day, or both of those.
    pub fn readings<'c>(cells: impl IntoIterator<Item = &'c str>) -> Option<Vec<f64>> {
        cells.into_iter().map(|cell| reading(cell.trim())).collect()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.times.len()
    }

    /// The number of places where rows are missing.
    pub fn gaps(&self) -> usize {
        self.steps().filter(|&step| step > 1).count()
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = u64> {
        self.times.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// Whether nothing is missing from `row` to `span` intervals later.
    pub(crate) fn is_unbroken(&self, row: usize, span: usize) -> bool {
        self.times.get(row + span) == Some(&(self.times[row] + span as u64))
    }

    /// The row that was recorded `lag` intervals after `row`, if there is one.
    pub(crate) fn after(&self, row: usize, lag: usize) -> Option<usize> {
        let later = &self.times[row..self.times.len().min(row + lag + 1)];
        let found = later.binary_search(&(self.times[row] + lag as u64));
        found.ok().map(|offset| row + offset)
    }
}

/// A number as it is, and a date or a time in seconds.
fn reading(cell: &str) -> Option<f64> {
    if let Ok(number) = cell.parse::<f64>() {
        return number.is_finite().then_some(number);
    }
    let fraction = |time: NaiveTime| f64::from(time.nanosecond()) / 1e9;
    if let Ok(time) = cell.parse::<NaiveTime>() {
        return Some(f64::from(time.num_seconds_from_midnight()) + fraction(time));
    }
    let text = Some(cell.replace('/', "-")).filter(|text| text.find('-') == Some(4))?;
    let moment = match text.parse::<DateTime<FixedOffset>>() {
        Ok(zoned) => zoned.naive_utc(),
        Err(_) => {
            let (date, time) = text.split_once([' ', 'T']).unwrap_or((&text, "00:00"));
            date.parse::<NaiveDate>().ok()?.and_time(time.parse().ok()?)
        }
    };
    Some(moment.and_utc().timestamp() as f64 + fraction(moment.time()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_unless_their_order_is_a_guess() {
        let cells = [
            "1970-01-02",
            "1970/01/02 00:01",
            "1970-01-02T01:00:00.5+01:00",
            "00:02:00",
            " 7e1",
        ];
        assert_eq!(
            Timeline::readings(cells).unwrap(),
            [86_400.0, 86_460.0, 86_400.5, 120.0, 70.0]
        );
        for cell in ["01/02/03", "1.2.2003", "", "nan"] {
            assert_eq!(Timeline::readings([cell]), None);
        }
    }

    #[test]
    fn a_clock_shows_missing_rows_and_breaks() {
        let readings = [0.0, 0.51, 1.0, 2.5, 3.0, 3.5, 4.75, 5.25, 0.0, 0.5];
        let timeline = Timeline::of_clock(&readings).unwrap();
        let steps: Vec<u64> = timeline.steps().collect();
        assert_eq!(steps, [1, 1, 3, 1, 1, BREAK, 1, BREAK, 1]);
        assert_eq!(
            [2, 3, 4].map(|lag| timeline.after(1, lag)),
            [None, None, Some(3)]
        );
        assert_eq!(Timeline::of_clock(&[1.0, 1.0, 1.0, 2.0]), None);
        assert_eq!(Timeline::of_clock(&[3.0, 2.0, 1.0]).unwrap().gaps(), 0);
    }
}
