//! Bringing queries to the columns and the units of their reference.

use ndarray::Axis;

use super::{Options, Source};
use crate::{ColumnScales, Error, Points, Result};

/// How the reference's input became the columns of its study.
#[derive(Debug, Clone, Default)]
pub(super) struct Layout {
    names: Option<Vec<String>>,
    columns: usize,
    periods: Option<Vec<Option<f64>>>,
    scales: Option<ColumnScales>,
}

impl Layout {
    /// Scales the reference's `points`, whose columns are settled, as `options` say.
    pub fn scaling<'a>(
        points: Points<'a>,
        source: &Source,
        options: &Options,
    ) -> Result<(Points<'a>, Self)> {
        let (columns, periods) = (points.columns(), points.periods().map(<[_]>::to_vec));
        let (points, scales) = options.scaled(points)?;
        let layout = Self {
            names: source.names.clone(),
            columns,
            periods,
            scales,
        };
        Ok((points, layout))
    }

    /// `queries` with the reference's columns, wrapped and scaled as those were.
    pub fn apply<'q>(
        &self,
        mut queries: Points<'q>,
        names: Option<&[String]>,
    ) -> Result<Points<'q>> {
        let chosen = self.matching(queries.columns(), names)?;
        if !chosen.iter().copied().eq(0..queries.columns()) {
            if queries.is_sparse() {
                let message = "sparse queries need the reference's columns, in the same order";
                return Err(Error::Data(message.into()));
            }
            queries = queries.to_array().select(Axis(1), &chosen).into();
        }
        if let Some(periods) = &self.periods {
            queries = queries.wrapped(periods.clone())?;
        }
        match &self.scales {
            Some(scales) => scales.apply_to_points(&queries),
            None => Ok(queries),
        }
    }

    /// Where each of the reference's columns stands among the queries' `columns`.
    fn matching(&self, columns: usize, names: Option<&[String]>) -> Result<Vec<usize>> {
        let position_among = |names: &[String], wanted: &String| {
            names.iter().position(|name| name == wanted).ok_or_else(|| {
                Error::Data(format!(
                    "the queries have no numeric column `{wanted}`, which the reference has; add \
                     it, or choose the columns that both have with `columns`"
                ))
            })
        };
        let unequal = || {
            Error::Data(format!(
                "the queries have {columns} columns and the reference has {}; give both the same \
                 columns",
                self.columns
            ))
        };
        match (&self.names, names) {
            (Some(own), Some(names)) if own != names => {
                own.iter().map(|it| position_among(names, it)).collect()
            }
            _ if columns == self.columns => Ok((0..columns).collect()),
            // A reference without names that lost some columns names the rest by position.
            (Some(own), None) => {
                let position = |name: &String| name.parse().ok().filter(|&it| it < columns);
                let positions: Option<Vec<usize>> = own.iter().map(position).collect();
                positions.ok_or_else(unequal)
            }
            _ => Err(unequal()),
        }
    }
}
