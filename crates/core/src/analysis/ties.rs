//! Choosing by index among neighbours whose distances differ only by rounding.

use conedim_neighbors::Row;

use super::settled::Settled;
use super::{Neighborhood, Neighborhoods, Request};
use crate::{Analysis, Result};

/// How many neighbours past the k-th a streamed search keeps, so that a tie there can be settled.
pub const TIE_MARGIN: usize = 8;

enum Finding {
    InOrder,
    Reorder,
    /// The tie at the k-th neighbour runs past the end of the row.
    SearchWider,
}

/// Settles the first `request.k` neighbours. `wide` holds one more wherever there is one.
pub(super) fn settle(
    analysis: &Analysis<'_>,
    request: &Request,
    wide: &Neighborhoods<'_>,
) -> Result<Settled> {
    let k = request.k;
    let findings = wide.map(|around| inspect(&around, k))?;
    let mut settled = Settled::new(k);
    let mut open = Vec::new();
    for (position, finding) in findings.iter().enumerate() {
        match finding {
            Finding::InOrder => {}
            Finding::Reorder => {
                let around = wide.get(position);
                let row = Row {
                    indices: around.indices,
                    distances: around.distances,
                };
                settled.insert(position, wide.len(), row, tolerance(&around, k));
            }
            Finding::SearchWider => open.push(position),
        }
    }

    // A tie longer than this is no lattice shell but data with hardly any distinct distances,
    // where following it would cost n x n. The nearest by exact distance then stand in for it.
    let widest = (8 * k + 64)
        .min(analysis.len() - 1)
        .min(conedim_neighbors::MAX_K);
    let mut width = k;
    while !open.is_empty() {
        width = (2 * width + TIE_MARGIN).min(widest);
        for positions in std::mem::take(&mut open).chunks((4 << 20) / width) {
            let points: Vec<u32> = positions
                .iter()
                .map(|&at| wide.centres.point(at) as u32)
                .collect();
            let graph = analysis.search(&Request {
                k: width,
                centres: points.into(),
                ..request.clone()
            })?;
            for (&position, row) in positions.iter().zip(graph.rows()) {
                let tolerance = tolerance(&wide.get(position), k);
                let still_tied = row.distances.len() == width
                    && row.distances[k - 1..]
                        .windows(2)
                        .all(|pair| pair[1] - pair[0] <= tolerance);
                if still_tied && width < widest {
                    open.push(position);
                } else {
                    settled.insert(position, wide.len(), row, tolerance);
                }
            }
        }
    }
    Ok(settled)
}

fn tolerance(around: &Neighborhood<'_>, k: usize) -> f64 {
    let nearest = around.prefix(k);
    nearest.rounding() * nearest.radius()
}

fn inspect(around: &Neighborhood<'_>, k: usize) -> Finding {
    let tolerance = tolerance(around, k);
    let tied = |at: usize| around.distances[at] - around.distances[at - 1] <= tolerance;
    if around.len() > k && tied(k) {
        Finding::SearchWider
    } else if (1..around.len()).any(|at| tied(at) && around.indices[at] < around.indices[at - 1]) {
        Finding::Reorder
    } else {
        Finding::InOrder
    }
}
