//! Separating the data into smooth pieces.

use conedim_core::{Analysis, Centres, Junction, JunctionKind, Note, Piece, Result, Separation};

use crate::atlas::{Atlas, Links};
use crate::intersections::{forked, of_sheets};
use crate::local::MAX_DIMENSION;
use crate::method::method;
use crate::pieces::{Pieces, sizes};
use crate::stage::{Stage, reference, whole_dimension};
use crate::{seams, stability};

method!(
    /// Labels each point with the smooth piece that it lies on, and finds which pieces meet where.
    ///
    /// Each patch of the data is split into quadratic sheets. Sheets of overlapping patches that hold
    /// the same points are joined, which follows a piece through a crossing, and sheets that cross are
    /// kept apart. Pieces may differ in dimension. A curve is also cut at its forks.
    Separate,
    "The smooth pieces of the data, followed through their crossings"
);

/// Pieces whose numbers have gaps. The junctions name points, not rows.
struct Found {
    labels: Vec<u32>,
    dimensions: Vec<usize>,
    junctions: Vec<Junction>,
    diagnostic: Option<Note>,
    is_from_patches: bool,
}

impl Separate {
    /// Finds the pieces. Their notes come after those on the data.
    pub fn run(&self, analysis: &Analysis<'_>) -> Result<Separation> {
        analysis.require_geometry("separating")?;
        let stage = Stage::new(analysis, self.dimension)?;
        let mut found = Found::on(&stage)?;
        if self.dimension.is_none() {
            found.estimate_high_dimensions(stage.all())?;
        }
        let diagnostic = match found.diagnostic {
            None => {
                stability::of_labels(&stage, &found.labels, |half| Ok(Found::on(half)?.labels))?
            }
            diagnostic => diagnostic,
        };
        let (verdict, mut notes) = stage.judge(diagnostic, found.is_from_patches);
        analysis.add_notes(&mut notes);

        let mut labels = analysis.per_row(&Centres::All, &found.labels, 0);
        let sizes = sizes(&labels, found.dimensions.len());
        let mut order: Vec<usize> = (0..sizes.len()).filter(|&piece| sizes[piece] > 0).collect();
        order.sort_by_key(|&piece| std::cmp::Reverse(sizes[piece]));
        let mut ranks = vec![None; sizes.len()];
        order
            .iter()
            .zip(0..)
            .for_each(|(&piece, rank)| ranks[piece] = Some(rank));
        labels
            .iter_mut()
            .for_each(|label| *label = ranks[*label as usize].unwrap_or(0));
        let junctions = found.junctions.into_iter().filter_map(|junction| {
            let pieces = junction.pieces.iter().map(|&piece| ranks[piece as usize]);
            let mut pieces: Vec<u32> = pieces.collect::<Option<_>>()?;
            pieces.sort_unstable();
            pieces.dedup();
            Some(Junction {
                pieces,
                row: analysis.row_of(junction.row),
                ..junction
            })
        });
        let mut junctions: Vec<Junction> = junctions.collect();
        junctions.sort();
        let piece = |at: usize| Piece {
            dimension: found.dimensions[at],
            size: sizes[at],
        };
        Ok(Separation {
            parameters: stage.parameters(),
            verdict,
            notes,
            pieces: order.into_iter().map(piece).collect(),
            labels,
            junctions,
        })
    }
}

impl Found {
    fn on(stage: &Stage<'_>) -> Result<Self> {
        let atlas = Atlas::new(stage.points(), &stage.scale)?;
        let links = Links::new(&atlas);
        let skeleton = match stage.scale.dimension {
            1 => forked(
                stage,
                &atlas,
                &stage.spread(of_sheets(stage, &atlas, &links))?,
            )?,
            _ => None,
        };
        if let Some(skeleton) = skeleton {
            let junctions = skeleton.nodes.into_iter().map(|node| Junction {
                kind: node.kind,
                pieces: node.branches,
                row: node.points[0].0 as usize,
            });
            return Ok(Self {
                dimensions: vec![1; skeleton.labels.len()],
                labels: skeleton.labels,
                junctions: junctions.collect(),
                diagnostic: None,
                is_from_patches: false,
            });
        }
        let pieces = Pieces::new(&atlas, &links, &stage.scale);
        Ok(Self {
            diagnostic: seams::diagnose(stage, &atlas, &links, &pieces),
            junctions: meetings(stage, &atlas, &links, &pieces),
            labels: stage.spread(pieces.labels)?,
            dimensions: pieces.dimensions,
            is_from_patches: true,
        })
    }

    /// A patch has too few points to count many dimensions, so such a piece gets its own estimate.
    fn estimate_high_dimensions(&mut self, all: &Analysis<'_>) -> Result<()> {
        let mut members = vec![Vec::new(); self.dimensions.len()];
        for (&label, point) in self.labels.iter().zip(0..) {
            if self.dimensions[label as usize] > MAX_DIMENSION {
                members[label as usize].push(point);
            }
        }
        for (dimension, points) in self.dimensions.iter_mut().zip(members) {
            let reference = match points.len() {
                0 => None,
                count if count == all.len() => reference(all)?,
                _ => reference(&all.select(&points))?,
            };
            *dimension = reference.as_ref().map_or(*dimension, whole_dimension);
        }
        Ok(())
    }
}

/// One junction for each set of pieces that meet in one way, at the point that is nearest to it.
fn meetings(stage: &Stage<'_>, atlas: &Atlas, links: &Links, pieces: &Pieces) -> Vec<Junction> {
    let mut all = Vec::new();
    for (index, junction) in links.confirmed(atlas) {
        let patch = &atlas.patches[index];
        let sheets = match junction.kind {
            JunctionKind::Fork => (0..patch.sheet_count()).collect(),
            _ => junction.parts.to_vec(),
        };
        let piece = |sheet| pieces.of_sheets[links.number(index, sheet)];
        let mut met: Vec<u32> = sheets.into_iter().map(piece).collect();
        met.sort_unstable();
        let places = junction
            .distances
            .iter()
            .map(|it| it * patch.radius)
            .zip(&patch.points);
        let nearest = places.min_by(|a, b| a.0.total_cmp(&b.0));
        all.extend(nearest.map(|(distance, &point)| ((junction.kind, met), distance, point)));
    }
    all.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    // Two pieces that cross or fork look like a crease to a patch that holds only part of that.
    let mut kept: Vec<Junction> = Vec::new();
    for seen in all.chunk_by(|a, b| a.0 == b.0) {
        let ((kind, met), _, point) = seen[0].clone();
        if !kept
            .iter()
            .any(|other| met.iter().all(|piece| other.pieces.contains(piece)))
        {
            kept.push(Junction {
                kind,
                pieces: met,
                row: stage.original(point) as usize,
            });
        }
    }
    kept
}
