//! The default boundary detector.

mod edge;
mod hole;
mod random;
mod rims;
mod scan;
mod screen;

use conedim_core::{Analysis, Centres, Detection, Detector, Feature, Result};

use self::edge::Edge;
use self::rims::Rim;
use crate::method::{detection, method};
use crate::stability;
use crate::stage::Stage;

method!(
    /// Flags the points at the edge of the data: outer rims, the rims of holes and the ends of curves.
    ///
    /// In a point's tangent space it looks for an empty ball, up to a half space, that is too large
    /// for chance, a change of density or the gaps of a scan to explain. With h the mean distance
    /// to the nearest neighbour, a point at distance t from such a ball is flagged within b, about
    /// 3/4 h, and scores b / (b + t). Points with no such ball nearby score 0.
    ///
    /// This develops Definition 3.1 of Yang, Michea and Zha, which asks for an empty half cone.
    Boundary,
    "Points beside an empty region of their own tangent space"
);

impl Detector for Boundary {
    fn detect(&self, analysis: &Analysis<'_>) -> Result<Detection> {
        let stage = Stage::new(analysis, self.dimension)?;
        let is_surface = stage.scale.dimension == 2;
        let (scores, places, diagnostic) = if stage.is_scan {
            let (edges, rims, diagnostic) = scan::boundary(stage.all(), &stage.scale)?;
            (
                scores(stage.all(), &edges),
                places(stage.all(), &rims),
                diagnostic,
            )
        } else {
            let points = stage.points();
            let edges = random::edges(points, &stage.scale)?;
            let rims = rims::trace(points, &edges, is_surface)?;
            let all = stage.spread(scores(points, &edges))?;
            let diagnostic = stability::of_flags(&stage, &all, |half| {
                let edges = random::edges(half.points(), &half.scale)?;
                half.spread(scores(half.points(), &edges))
            })?;
            (all, stage.spread(places(points, &rims))?, diagnostic)
        };

        let places = analysis.per_row(&Centres::All, &places, None).into_iter();
        let mut rows: Vec<_> = places
            .zip(0..)
            .filter_map(|(place, row)| Some((place?, row)))
            .collect();
        rows.sort_unstable();
        let rims = rows.chunk_by(|a, b| a.0.0 == b.0.0);
        let mut rims: Vec<Vec<usize>> = rims
            .map(|rim| rim.iter().map(|it| it.1).collect())
            .collect();
        rims.sort_by_key(|rim| std::cmp::Reverse(rim.len()));
        Ok(Detection {
            rims: Some(rims),
            ..detection(
                (self, Feature::Boundary),
                (analysis, &stage),
                &scores,
                diagnostic,
                !stage.is_scan,
            )
        })
    }
}

fn scores(analysis: &Analysis<'_>, edges: &[Edge]) -> Vec<f64> {
    let mut scores = vec![0.0; analysis.len()];
    edges
        .iter()
        .for_each(|edge| scores[edge.point as usize] = edge.score);
    scores
}

/// Each point's rim, and its place along that.
fn places(analysis: &Analysis<'_>, rims: &[Rim]) -> Vec<Option<(u32, u32)>> {
    let mut places = vec![None; analysis.len()];
    for (rim, number) in rims.iter().zip(0..) {
        for (edge, place) in rim.edges.iter().filter(|it| it.is_flagged()).zip(0..) {
            places[edge.point as usize] = Some((number, place));
        }
    }
    places
}
