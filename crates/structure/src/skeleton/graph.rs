//! A graph of cells that runs along the middle of a curve, however thick its noise.

use std::collections::BTreeMap;

use conedim_core::{Analysis, Request, Result};

use crate::groups::Groups;
use crate::scale::Rung;
use crate::stage::sorted_sample;

/// The neighbours that link cells, and about the number of sampled points in one.
const NEIGHBORS: usize = 24;
/// A neighbourhood runs along the curve once it is at most this round.
const ELONGATED: f64 = 0.4;
/// A shorter cycle than this many cells lies within the thickness of the curve.
const SHORTEST_LOOP: usize = 7;

/// The cells, and which follow each other.
pub(super) struct Graph {
    /// Each cell's central point.
    pub centres: Vec<u32>,
    /// Each point's cell.
    pub cells: Vec<u32>,
    pub links: Vec<Vec<u32>>,
}

impl Graph {
    pub fn new(all: &Analysis<'_>) -> Result<Self> {
        // Cells must span the noise, or several chains of them would run side by side.
        let least = NEIGHBORS.min(all.len() / 2);
        let rungs = Rung::climb(all, least, all.len() / 16, |rung| {
            rung.roundness() <= ELONGATED
        })?;
        let kept = sorted_sample(all, all.len() * least / rungs[rungs.len() - 1].neighbors);
        let sample = all.select(&kept);
        let near = sample.neighborhoods(&Request::new(least.min(kept.len() - 1)))?;

        // The most crowded points lie on the middle line, so they are taken first.
        let mut order: Vec<usize> = (0..kept.len()).collect();
        order.sort_by(|&a, &b| near.get(a).radius().total_cmp(&near.get(b).radius()));
        let (mut is_covered, mut centres) = (vec![false; kept.len()], Vec::new());
        for point in order {
            let around = near.get(point).indices;
            let covered = around.iter().filter(|&&other| is_covered[other as usize]);
            if !is_covered[point] && 2 * covered.count() <= around.len() {
                centres.push(kept[point]);
                around
                    .iter()
                    .for_each(|&other| is_covered[other as usize] = true);
            }
        }
        let cells = all.nearest_among(&centres)?;

        let cell = |point: usize| cells[kept[point] as usize];
        let mut shared = BTreeMap::<(u32, u32), usize>::new();
        for point in 0..kept.len() {
            let others = near
                .get(point)
                .indices
                .iter()
                .map(|&other| cell(other as usize));
            for other in others.filter(|&other| other != cell(point)) {
                *shared
                    .entry((other.min(cell(point)), other.max(cell(point))))
                    .or_default() += 1;
            }
        }
        let mut shared = Vec::from_iter(shared);
        shared.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut groups = Groups::new(centres.len());
        let links = vec![Vec::new(); centres.len()];
        let mut graph = Self {
            centres,
            cells,
            links,
        };
        for ((a, b), count) in shared {
            let is_loop = || count >= least && !graph.around(&[a], SHORTEST_LOOP - 2).contains(&b);
            if groups.find(a) != groups.find(b) || is_loop() {
                groups.join(a, b);
                graph.links[a as usize].push(b);
                graph.links[b as usize].push(a);
            }
        }
        graph.prune();
        Ok(graph)
    }

    /// The cells within so many `steps` of `cells`, which come first.
    pub fn around(&self, cells: &[u32], steps: usize) -> Vec<u32> {
        let (mut found, mut done) = (cells.to_vec(), 0);
        for _ in 0..steps {
            for at in std::mem::replace(&mut done, found.len())..found.len() {
                for next in &self.links[found[at] as usize] {
                    if !found.contains(next) {
                        found.push(*next);
                    }
                }
            }
        }
        found
    }

    pub fn is_branching(&self, cell: u32) -> bool {
        self.links[cell as usize].len() > 2
    }

    /// A twig of one cell is a bulge. Its points go to the cell that it hangs from.
    fn prune(&mut self) {
        let mut heirs: Vec<u32> = (0..self.links.len() as u32).collect();
        for (twig, heir) in heirs.iter_mut().enumerate() {
            if let [stem] = self.links[twig][..]
                && self.is_branching(stem)
            {
                self.links[twig].clear();
                self.links[stem as usize].retain(|&other| other as usize != twig);
                *heir = stem;
            }
        }
        self.cells
            .iter_mut()
            .for_each(|cell| *cell = heirs[*cell as usize]);
    }
}
