//! The forks and branches of curves, such as the trajectories of differentiating cells.
//!
//! A patch cannot split a tube of noise into thin sheets. But the cells along it still form a graph,
//! and straight arms fitted around each of its nodes give the place and the nearby points' branches.

mod graph;

use conedim_core::{Analysis, JunctionKind, Result};
use conedim_geometry::{Cholesky, add_scaled, dot};
use conedim_profile::Cloud;

use self::graph::Graph;
use crate::groups::Groups;
use crate::local::{Frame, Sheet};

/// Arms are fitted over this many cells.
const ARM_CELLS: usize = 2;
/// The cosine beyond which two arms continue each other: within 25 degrees.
const STRAIGHT: f64 = -0.9;
/// A branch is a stub if the others at its node hold this many times its points.
const STUB: usize = 8;

/// The branches of a curve, and the nodes at which they meet.
pub(crate) struct Skeleton {
    /// Each point's branch. The numbers have gaps.
    pub labels: Vec<u32>,
    pub nodes: Vec<Node>,
}

/// A place that three or more arms leave.
pub(crate) struct Node {
    pub kind: JunctionKind,
    /// The branch of each arm.
    pub branches: Vec<u32>,
    /// The points around it, the nearest first, with their distances along their arms.
    pub points: Vec<(u32, f64)>,
    /// Their scatter about the arms along one axis.
    pub noise: f64,
}

impl Skeleton {
    pub fn new(all: &Analysis<'_>) -> Result<Self> {
        let graph = Graph::new(all)?;
        let cells = 0..graph.links.len() as u32;
        let mut is_core: Vec<bool> = cells.map(|cell| graph.is_branching(cell)).collect();
        let (skeleton, bridges) = Self::around(all, &graph, &is_core);
        if bridges.is_empty() {
            return Ok(skeleton);
        }
        // Curves that cross at a shallow angle run together for a while, and that is all one node.
        bridges
            .iter()
            .for_each(|&cell| is_core[cell as usize] = true);
        Ok(Self::around(all, &graph, &is_core).0)
    }

    /// The skeleton whose nodes are the runs of core cells, and the cells that bridge two halves of
    /// a crossing.
    fn around(all: &Analysis<'_>, graph: &Graph, is_core: &[bool]) -> (Self, Vec<u32>) {
        let count = graph.links.len() as u32;
        let is_core = |cell: u32| is_core[cell as usize];
        let next = |cell: u32| graph.links[cell as usize].iter().copied();
        // Core cells that touch are one node, and the other cells form chains.
        let mut groups = Groups::new(count as usize);
        for cell in 0..count {
            let alike = next(cell).filter(|&it| is_core(it) == is_core(cell));
            alike.for_each(|other| groups.join(cell, other));
        }
        let mut members = vec![Vec::new(); count as usize];
        graph
            .cells
            .iter()
            .zip(0..)
            .for_each(|(&cell, point)| members[cell as usize].push(point));
        let mut branching: Vec<_> = (0..count)
            .filter(|&it| is_core(it))
            .map(|it| (groups.find(it), it))
            .collect();
        branching.sort_unstable();

        let mut stems = Vec::new();
        let (mut labels, mut nodes) = (graph.cells.clone(), Vec::new());
        for core in branching.chunk_by(|a, b| a.0 == b.0) {
            let core: Vec<u32> = core.iter().map(|it| it.1).collect();
            let starts = graph.around(&core, 1).split_off(core.len());
            if starts.len() < 3 {
                starts.iter().for_each(|&start| groups.join(core[0], start));
                continue;
            }
            let mut points: Vec<(u32, Option<usize>)> = Vec::new();
            let mut add =
                |cell: u32, arm| points.extend(members[cell as usize].iter().map(|&it| (it, arm)));
            core.iter().for_each(|&cell| add(cell, None));
            for (arm, &start) in starts.iter().enumerate() {
                let cells = graph.around(&[start], ARM_CELLS - 1).into_iter();
                cells
                    .filter(|&it| !is_core(it))
                    .for_each(|cell| add(cell, Some(arm)));
            }
            let arms = Arms::fit(all, graph.centres[core[0] as usize], &points, starts.len());
            let pairs = arms.straight_pairs();
            pairs
                .iter()
                .flatten()
                .for_each(|&[a, b]| groups.join(starts[a], starts[b]));
            let mut near = Vec::new();
            for (&(point, _), &(arm, distance)) in points.iter().zip(&arms.places) {
                labels[point as usize] = starts[arm];
                near.push((point, distance));
            }
            near.sort_by(|a, b| a.1.total_cmp(&b.1));
            stems.push(arms.stem().map(|arm| starts[arm]));
            nodes.push(Node {
                kind: if pairs.is_some() {
                    JunctionKind::Crossing
                } else {
                    JunctionKind::Fork
                },
                branches: starts,
                points: near,
                noise: arms.noise,
            });
        }
        let branches = nodes.iter_mut().flat_map(|node| &mut node.branches);
        labels
            .iter_mut()
            .chain(branches)
            .for_each(|cell| *cell = groups.find(*cell));
        // Two forks are the halves of a shallow crossing if they lie back to back, or share only a stub.
        let stems: Vec<_> = stems
            .into_iter()
            .map(|stem| Some(groups.find(stem?)))
            .collect();
        let (mut sizes, mut ends) = (vec![0; count as usize], vec![0; count as usize]);
        labels
            .iter()
            .for_each(|&branch| sizes[branch as usize] += 1);
        let branches = nodes.iter().flat_map(|node| &node.branches);
        branches.for_each(|&branch| ends[branch as usize] += 1);
        let mut stubs = Vec::new();
        for Node { branches, .. } in &nodes {
            stubs.extend(branches.iter().copied().filter(|&stub| {
                let mut others = branches.iter().filter(|&&other| other != stub);
                ends[stub as usize] > 1
                    && others.all(|&other| sizes[other as usize] > STUB * sizes[stub as usize])
            }));
        }
        let shared = stems.iter().flatten();
        stubs.extend(
            shared.filter(|&&stem| stems.iter().filter(|it| **it == Some(stem)).count() > 1),
        );
        let bridges = (0..count).filter(|&cell| stubs.contains(&groups.find(cell)));
        (Self { labels, nodes }, bridges.collect())
    }
}

/// Rays from one place.
#[derive(Default)]
struct Arms {
    directions: Vec<Vec<f64>>,
    /// Each point's nearest ray, and how far along that it lies, in the data's units.
    places: Vec<(usize, f64)>,
    noise: f64,
}

impl Arms {
    /// Alternates between fitting a line to each arm's `points`, finding the place that is nearest
    /// to all the lines, and giving each point to the nearest ray from there.
    fn fit(all: &Analysis<'_>, centre: u32, points: &[(u32, Option<usize>)], count: usize) -> Self {
        const ROUNDS: usize = 4;
        /// Holds the place near the centre where the lines are all but parallel.
        const RIDGE: f64 = 1e-3;
        let members: Vec<u32> = points.iter().map(|it| it.0).collect();
        let (space, mut frame) = (all.space(), Frame::default());
        let length = Cloud::new(space, &members).length;
        frame.load(space, centre as usize, &members, length, count + 1);
        let width = frame.width();
        let mut labels: Vec<Option<usize>> = points.iter().map(|it| it.1).collect();
        let (mut sheet, mut solver) = (Sheet::default(), Cholesky::default());
        let mut arms = Self::default();
        let mut place = vec![0.0; width];
        for _ in 0..ROUNDS {
            let (mut normal, mut target) = (vec![0.0; width * width], vec![0.0; width]);
            arms.directions.clear();
            arms.noise = 0.0;
            for arm in 0..count {
                let own = labels.iter().map(|&label| f64::from(label == Some(arm)));
                sheet.align(&frame, &Vec::from_iter([0.0].into_iter().chain(own)));
                let (mean, mut direction) = (sheet.mean(), sheet.axis(0).to_vec());
                if dot(mean, &direction) < dot(&place, &direction) {
                    direction.iter_mut().for_each(|it| *it = -*it);
                }
                for (axis, row) in normal.chunks_exact_mut(width).enumerate() {
                    row[axis] += 1.0 + RIDGE;
                    add_scaled(row, -direction[axis], &direction);
                }
                add_scaled(&mut target, 1.0, mean);
                add_scaled(&mut target, -dot(mean, &direction), &direction);
                let across = sheet.variances().get(1).map_or(0.0, |it| it.sqrt());
                arms.noise += across * length / count as f64;
                arms.directions.push(direction);
            }
            solver.factor(&normal, width);
            solver.solve(&mut target);
            place = target;
            let nearest = (1..frame.len()).map(|at| {
                let mut offset = frame.point(at);
                add_scaled(&mut offset, -1.0, &place);
                let alongs = arms
                    .directions
                    .iter()
                    .map(|it| dot(it, &offset) * length)
                    .enumerate();
                alongs
                    .max_by(|a, b| a.1.total_cmp(&b.1))
                    .expect("there are arms")
            });
            arms.places = nearest.collect();
            labels = arms.places.iter().map(|it| Some(it.0)).collect();
        }
        arms
    }

    /// The arm that all the others continue, as in a narrow Y.
    fn stem(&self) -> Option<usize> {
        let all = &self.directions;
        let opposite = |arm: &Vec<f64>| all.iter().filter(|it| dot(it, arm) < STRAIGHT).count();
        all.iter().position(|arm| opposite(arm) + 1 == all.len())
    }

    /// If every arm continues another, as at a crossing, those pairs.
    fn straight_pairs(&self) -> Option<Vec<[usize; 2]>> {
        let arms = 0..self.directions.len();
        let cosine = |a: usize, b: usize| dot(&self.directions[a], &self.directions[b]);
        let opposite = |a: usize| {
            arms.clone()
                .min_by(|&b, &c| cosine(a, b).total_cmp(&cosine(a, c)))
        };
        let pair = |a| {
            opposite(a)
                .filter(|&b| opposite(b) == Some(a) && cosine(a, b) < STRAIGHT)
                .map(|b| [a, b])
        };
        arms.clone().map(pair).collect()
    }
}
