//! Separating the data into smooth pieces.

use conedim_core::{Analysis, Piece, Result, Separation, Verdict};

use crate::atlas::{Atlas, Links};
use crate::method::without_settings;
use crate::pieces::{Pieces, sizes};
use crate::seams;
use crate::stage::Stage;

/// Labels each point with the smooth piece that it lies on, and finds how many there are.
///
/// Each patch of the data is split into quadratic sheets. Sheets of overlapping patches that hold
/// the same points are joined, which follows a piece through a crossing, and sheets that cross are
/// kept apart. Pieces may differ in dimension.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Separate;

without_settings!(
    Separate,
    "The smooth pieces of the data, followed through their crossings"
);

impl Separate {
    /// Finds the pieces. Their notes come after those on the data.
    pub fn run(&self, analysis: &Analysis<'_>) -> Result<Separation> {
        let stage = Stage::new(analysis)?;
        let atlas = Atlas::new(stage.points(), &stage.scale)?;
        let links = Links::new(&atlas);
        let found = Pieces::new(&atlas, &links, &stage.scale);

        let (mut verdict, mut notes) = (stage.verdict(), stage.notes());
        if let Some(reason) = seams::doubt(&stage, &atlas, &links, &found) {
            verdict = Verdict::Unreliable;
            notes.push(reason);
        }
        analysis.add_notes(&mut notes);

        let mut labels = stage.per_row(&found.labels)?;
        Ok(Separation {
            parameters: stage.parameters(),
            verdict,
            notes,
            pieces: number_by_size(&mut labels, &found.dimensions),
            labels,
        })
    }
}

/// Renumbers `labels` without gaps and from the largest piece down, and lists the pieces so.
fn number_by_size(labels: &mut [u32], dimensions: &[usize]) -> Vec<Piece> {
    let sizes = sizes(labels, dimensions.len());
    let mut order: Vec<usize> = (0..sizes.len()).filter(|&piece| sizes[piece] > 0).collect();
    order.sort_by_key(|&piece| std::cmp::Reverse(sizes[piece]));
    let mut ranks = vec![0; sizes.len()];
    for (&piece, rank) in order.iter().zip(0..) {
        ranks[piece] = rank;
    }
    for label in labels {
        *label = ranks[*label as usize];
    }
    let piece = |at: usize| Piece {
        dimension: dimensions[at],
        size: sizes[at],
    };
    order.into_iter().map(piece).collect()
}
