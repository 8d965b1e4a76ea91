//! The outcomes of the tasks that label every row.

use super::{Column, ColumnKind, Finding, Flags, Outcome, Study};
use crate::structure::Separate;
use crate::{Detection, Detector, JunctionKind, Result};

impl Study<'_> {
    pub(super) fn detect(&self, detector: &dyn Detector, per_row: bool) -> Result<Outcome> {
        let found = self.analysis.detect(detector)?;
        let columns = if per_row { columns(&found) } else { Vec::new() };
        let count = |kinds: &[Option<JunctionKind>], kind| {
            (kind, kinds.iter().filter(|&&it| it == Some(kind)).count())
        };
        let flags = Flags {
            flagged: found.flagged(),
            feature: found.feature,
            method: found.method,
            parameters: found.parameters,
            dimension: found.dimension,
            kinds: found
                .kinds
                .map(|all| JunctionKind::ALL.map(|kind| count(&all, kind)).into()),
            rims: found.rims.map(|rims| rims.iter().map(Vec::len).collect()),
        };
        Ok(self.outcome(Finding::Flags(flags), found.verdict, found.notes, columns))
    }

    pub(super) fn separate(&self, method: &Separate, per_row: bool) -> Result<Outcome> {
        let found = method.run(&self.analysis)?;
        let labels = per_row.then(|| found.labels.into_iter().map(f64::from).collect());
        let columns = labels.map(|labels| Column::new("piece", ColumnKind::Piece, labels));
        let pieces = Finding::Pieces {
            parameters: found.parameters,
            pieces: found.pieces,
            junctions: found.junctions,
        };
        Ok(self.outcome(pieces, found.verdict, found.notes, Vec::from_iter(columns)))
    }
}

fn columns(found: &Detection) -> Vec<Column> {
    let name = found.feature.name();
    let flags = found.flags.iter().copied().map(f64::from);
    let mut columns = vec![
        Column::new(name, ColumnKind::Flag, flags.collect()),
        Column::new("score", ColumnKind::Score, found.scores.clone()),
    ];
    if let Some(kinds) = &found.kinds {
        let codes = kinds
            .iter()
            .map(|it| it.map_or(f64::NAN, |kind| f64::from(kind as u8)));
        columns.push(Column::new("kind", ColumnKind::Junction, codes.collect()));
    }
    if let Some(rims) = &found.rims {
        let [mut numbers, mut places] = [(); 2].map(|()| vec![f64::NAN; found.flags.len()]);
        for (number, rim) in rims.iter().enumerate() {
            for (place, &row) in rim.iter().enumerate() {
                numbers[row] = number as f64;
                if found.dimension == Some(2.0) {
                    places[row] = place as f64;
                }
            }
        }
        columns.push(Column::new("rim", ColumnKind::Rim, numbers));
        columns.push(Column::new("order", ColumnKind::Order, places));
    }
    columns
}
