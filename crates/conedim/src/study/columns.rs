//! What is settled once for all the rows: which columns wrap, and what stands in the gaps.

use super::{Options, Source};
use crate::periods::Periods;
use crate::{Metric, Points, Result, gaps};

impl Options {
    /// The period of each column of `points` that these options would wrap.
    pub fn periods(
        &self,
        points: &Points<'_>,
        names: Option<&[String]>,
    ) -> Result<Vec<Option<f64>>> {
        let can_wrap = !self.distances
            && self.embed.is_none()
            && !matches!(self.metric, Metric::Cosine | Metric::Hamming);
        let is_settled = points.periods().is_some() && !self.period.is_given();
        if can_wrap && !is_settled {
            self.period.of(points, names)
        } else {
            Periods::None.of(points, names)
        }
    }

    /// Wraps the columns and fills the gaps of `points`, and tells `source` what was done. Gives the
    /// options that leave the result, or any of its rows, as it is.
    ///
    /// A [`Study`](crate::Study) does this itself. Call it before a plain search, which has no source
    /// to take names from or to add notes to.
    pub fn settle_columns<'a>(
        &self,
        mut points: Points<'a>,
        source: &mut Source,
    ) -> Result<(Points<'a>, Self)> {
        self.check()?;
        let mut periods = self.periods(&points, source.names.as_deref())?;
        if self.period == Periods::Auto {
            source
                .notes
                .extend(wrapping_note(&periods, source.names.as_deref()));
        }
        if let (Some(own), false) = (points.periods(), self.period.is_given()) {
            periods = own.to_vec();
        }
        if self.fill_gaps && !points.is_sparse() {
            let in_row = |row: usize| {
                (0..points.columns())
                    .filter(|&column| points.get(row, column).is_nan())
                    .count()
            };
            if let count @ 1.. = (0..points.rows()).map(in_row).sum::<usize>() {
                let share = 100.0 * count as f64 / (points.rows() * points.columns()) as f64;
                source.notes.push(format!(
                    "Gaps filled from the rows around them: {count} cells, {share:.1}% of all."
                ));
                points = gaps::fill(&points, &periods, &self.monitor)?.into();
            }
        }
        if periods.iter().any(Option::is_some) {
            points = points.wrapped(periods)?;
        }
        Ok((
            points,
            Self {
                period: Periods::None,
                fill_gaps: false,
                ..self.clone()
            },
        ))
    }
}

fn wrapping_note(periods: &[Option<f64>], names: Option<&[String]>) -> Option<String> {
    const NAMED: usize = 12;
    let described = periods.iter().enumerate().filter_map(|(column, period)| {
        let name = names.map_or(column.to_string(), |names| names[column].clone());
        Some(format!(
            "{name} ({})",
            if (*period)? == 360.0 { "360" } else { "2 pi" }
        ))
    });
    let mut list: Vec<String> = described.collect();
    if list.len() > NAMED {
        let more = list.split_off(NAMED).len();
        list.push(format!("and {more} more"));
    }
    (!list.is_empty()).then(|| {
        format!(
            "Columns read as angles that wrap: {}. Set `period` to `none` to read them as plain numbers.",
            list.join(", ")
        )
    })
}
