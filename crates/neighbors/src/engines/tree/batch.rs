//! The search for all sixteen points of a leaf at once, one query in each lane.
//!
//! One walk of the tree, in `f32`, fills a shortlist for each query that is a little longer than k.
//! Each list is then ranked by exact distance. A lane's result stands if its k-th distance is
//! provably below that of every point left off its list. Otherwise, which mostly means a tie, the
//! single search takes over.

use super::nodes::{Node, Tree};
use super::shortlists::{Shortlists, keys};
use crate::Search;
use crate::buffer::{Aligned, aligned};
use crate::distance::SHORTEST_MAGNIFIED;
use crate::graph::Batch;
use crate::norm::Norm;
use crate::search::Queries;
use crate::simd::{F32s, F64s, Isa, LANES, U32s, prefetch, set_bits};

/// A leaf that concerns no more queries than this is compared with each in turn.
const FEW_QUERIES: u32 = 6;

pub(super) struct BatchSearch<'t> {
    tree: &'t Tree,
    /// The tree's buffers, resolved once.
    leaves: &'t [F64s],
    boxes: &'t [f64],
    unit: f64,
    k: usize,
    lists: Shortlists,
    /// Coordinates become `f32` relative to the queries' own leaf, so a far offset costs nothing.
    /// Each column of the origin stands twice, to line up with the two ends of a span.
    origin: Aligned<F64s>,
    scale: f64,
    queries: Aligned<F32s>,
    local_leaf: Aligned<F32s>,
    local_boxes: Aligned<F32s>,
    /// The siblings of the queries' leaf and of its ancestors.
    siblings: Vec<Node>,
    /// The nodes in reach at one level of a subtree, and at the next.
    levels: [Vec<Node>; 2],
    /// The keys of the queries' distances from the nodes of the last level.
    level_keys: Aligned<U32s>,
    ranked: Vec<(f64, u32)>,
}

impl<'t> BatchSearch<'t> {
    pub fn suits(search: &Search<'_>, points: usize) -> bool {
        // An insertion costs in proportion to k, so the single search wins in the end.
        search.is_plain()
            && matches!(search.queries, Queries::All)
            && search.k <= 256
            && shortlist_length(search.k) < points
    }

    pub fn new(tree: &'t Tree, unit: f64, k: usize) -> Self {
        let box_vectors = (2 * tree.columns).div_ceil(LANES);
        Self {
            tree,
            leaves: &tree.leaves,
            boxes: tree.boxes.as_flattened(),
            unit,
            k,
            lists: Shortlists::new(shortlist_length(k)),
            origin: aligned(box_vectors),
            scale: 1.0,
            queries: aligned(tree.columns),
            local_leaf: aligned(tree.columns),
            local_boxes: aligned(0),
            siblings: Vec::new(),
            levels: Default::default(),
            level_keys: aligned(0),
            ranked: vec![(0.0, 0); shortlist_length(k)],
        }
    }

    /// Stores the neighbours of a leaf's points from row `first_row` on. For each lane that it
    /// could not settle, it returns a distance within which the neighbours lie.
    #[inline(always)]
    pub fn run<N: Norm, I: Isa>(
        &mut self,
        isa: I,
        leaf: usize,
        rows: &mut Batch<'_>,
        first_row: usize,
    ) -> [Option<f64>; LANES] {
        self.move_to(isa, leaf);
        let complete = self.walk::<N, I>(isa, leaf);
        let cutoffs = self.lists.cutoffs(isa);
        let mut open = [None; LANES];
        for (lane, open) in open
            .iter_mut()
            .enumerate()
            .take(self.tree.size(Node::leaf(leaf)))
        {
            // A list is left short only if distances overflowed an f32.
            if self.lists.is_short(cutoffs[lane]) {
                *open = Some(f64::INFINITY);
                continue;
            }
            let count = match self.tree.columns {
                // With the count known, the loop over the columns unrolls.
                2 => self.rank::<N>(leaf, lane, 2),
                3 => self.rank::<N>(leaf, lane, 3),
                columns => self.rank::<N>(leaf, lane, columns),
            };
            let farthest = self.ranked[self.k - 1].0;
            if complete && farthest < self.least_distance::<N>(cutoffs[lane]) {
                rows.set_from(first_row + lane, self.ranked[..count].iter().copied());
            } else {
                *open = Some(farthest);
            }
        }
        open
    }

    /// Takes a leaf's points as the queries, and its box as the unit cube.
    #[inline(always)]
    fn move_to<I: Isa>(&mut self, isa: I, leaf: usize) {
        let mut extent = 0.0_f64;
        for (origin, span) in self
            .origin
            .as_flattened_mut()
            .chunks_mut(2)
            .zip(self.tree.spans(Node::leaf(leaf)))
        {
            origin.fill(span[0]);
            extent = extent.max(span[1] - span[0]);
        }
        self.scale = if extent > SHORTEST_MAGNIFIED {
            extent.recip()
        } else {
            1.0
        };
        self.localise(isa, leaf);
        self.queries.copy_from_slice(&self.local_leaf);
        self.lists.clear();
    }

    /// Fills the lists, walking outward from `leaf`. Returns false if they ran out of numbers.
    #[inline(always)]
    fn walk<N: Norm, I: Isa>(&mut self, isa: I, leaf: usize) -> bool {
        self.siblings.clear();
        let mut node = self.tree.root();
        while !node.is_leaf() {
            let [left, right] = node.children();
            let [own, other] = if leaf < left.end {
                [left, right]
            } else {
                [right, left]
            };
            self.siblings.push(other);
            node = own;
        }
        self.siblings.push(node);

        let mut cutoffs = self.lists.cutoffs(isa);
        while let Some(subtree) = self.siblings.pop() {
            let count = self.leaves_in_reach::<N, I>(isa, subtree, cutoffs);
            // The end of the subtree that faces the queries comes first.
            let place = |step: usize| {
                if subtree.first < leaf {
                    count - 1 - step
                } else {
                    step
                }
            };
            for step in 0..count {
                if step + 2 < count {
                    prefetch(
                        self.leaves[self.levels[0][place(step + 2)].first * self.tree.columns..]
                            [..self.tree.columns]
                            .as_flattened(),
                    );
                }
                let (node, concerned) = (
                    self.levels[0][place(step)],
                    isa.less(self.level_keys[place(step)], cutoffs),
                );
                if concerned == 0 {
                    continue;
                }
                if !self.lists.has_room() {
                    self.lists.insert(isa);
                    return false;
                }
                self.localise(isa, node.first);
                if concerned.count_ones() > FEW_QUERIES {
                    self.compare_with_all::<N, I>(isa, node, cutoffs);
                } else {
                    self.compare_with_each::<N, I>(isa, node, cutoffs, concerned);
                }
                cutoffs = self.lists.cutoffs(isa);
            }
        }
        self.lists.insert(isa);
        true
    }

    /// Puts the subtree's leaves that may hold a candidate first in `levels`, and counts them.
    ///
    /// It goes level by level, because then no box waits for the verdict on the one before.
    #[inline(always)]
    fn leaves_in_reach<N: Norm, I: Isa>(&mut self, isa: I, subtree: Node, cutoffs: U32s) -> usize {
        self.levels[1].clear();
        self.levels[1].push(subtree);
        // The leaves of a balanced tree are at most one level apart.
        let mut levels_left = (subtree.end - subtree.first)
            .next_power_of_two()
            .trailing_zeros();
        loop {
            let count = self.test_level::<N, I>(isa, cutoffs);
            if count == 0 || levels_left == 0 {
                return count;
            }
            levels_left -= 1;
            let [reached, next] = &mut self.levels;
            next.clear();
            for &node in &reached[..count] {
                if node.is_leaf() {
                    next.push(node)
                } else {
                    next.extend(node.children())
                }
            }
        }
    }

    #[inline(always)]
    fn localise<I: Isa>(&mut self, isa: I, leaf: usize) {
        let columns = self.leaves[leaf * self.tree.columns..]
            .iter()
            .zip(self.origin.as_flattened().chunks_exact(2));
        for (local, (&column, origin)) in self.local_leaf.iter_mut().zip(columns) {
            *local = to_local(isa, column, [origin[0]; LANES], self.scale);
        }
    }

    /// Moves the nodes of the next level whose boxes are in reach to the present one, and counts them.
    #[inline(always)]
    fn test_level<N: Norm, I: Isa>(&mut self, isa: I, cutoffs: U32s) -> usize {
        let ([reached, tested], origin, queries) =
            (&mut self.levels, &self.origin[..], &self.queries[..]);
        if reached.len() < tested.len() {
            reached.resize(2 * tested.len(), tested[0]);
            self.level_keys = aligned(reached.len());
            self.local_boxes = aligned(reached.len() * origin.len());
        }
        // In a loop of its own, so that no test waits for the store of its box.
        for (local, node) in self
            .local_boxes
            .chunks_exact_mut(origin.len())
            .zip(&*tested)
        {
            let ends = self.boxes[2 * node.number() * queries.len()..]
                .as_chunks()
                .0;
            for (local, (&ends, &origin)) in local.iter_mut().zip(ends.iter().zip(origin)) {
                *local = to_local(isa, ends, origin, self.scale);
            }
        }
        let (reached, level_keys, mut count) = (&mut reached[..], &mut self.level_keys[..], 0);
        for (local, &node) in self.local_boxes.chunks_exact(origin.len()).zip(&*tested) {
            let mut totals = [0.0; LANES];
            for (&query, &[low, high]) in queries.iter().zip(local.as_flattened().as_chunks().0) {
                let nearest = isa.max([low; LANES], isa.min([high; LANES], query));
                totals = isa.step::<N>(totals, isa.sub(query, nearest));
            }
            let keys = keys(isa, totals);
            (reached[count], level_keys[count]) = (node, keys);
            count += usize::from(isa.less(keys, cutoffs) != 0);
        }
        count
    }

    /// Each point of the local leaf against all the queries.
    #[inline(always)]
    fn compare_with_all<N: Norm, I: Isa>(&mut self, isa: I, leaf: Node, cutoffs: U32s) {
        self.lists.insert(isa);
        let (size, together) = (self.tree.size(leaf), I::SUMS.min(8));
        for first in (0..LANES / together).map(|group| group * together) {
            let mut totals = [[0.0; LANES]; 8];
            for (&query, column) in self.queries.iter().zip(self.local_leaf.iter()) {
                for at in 0..together {
                    totals[at] =
                        isa.step::<N>(totals[at], isa.sub(query, [column[first + at]; LANES]));
                }
            }
            for (at, &totals) in (first..first + together).zip(&totals) {
                let keys = keys(isa, totals);
                self.lists.offer_to_all(
                    keys,
                    leaf.first * LANES + at,
                    (isa.less(keys, cutoffs) != 0) & (at < size),
                );
            }
        }
        self.lists.insert(isa);
    }

    /// Each of the `concerned` queries against all the points of the local leaf.
    #[inline(always)]
    fn compare_with_each<N: Norm, I: Isa>(
        &mut self,
        isa: I,
        leaf: Node,
        cutoffs: U32s,
        concerned: u16,
    ) {
        let present = (1 << self.tree.size(leaf)) - 1;
        for lane in set_bits(concerned.into()).map(|lane| lane % LANES) {
            let mut totals = [0.0; LANES];
            for (query, &column) in self.queries.iter().zip(self.local_leaf.iter()) {
                totals = isa.step::<N>(totals, isa.sub([query[lane]; LANES], column));
            }
            let keys = keys(isa, totals);
            for at in set_bits(u64::from(isa.less(keys, [cutoffs[lane]; LANES])) & present) {
                self.lists
                    .offer_to_one(lane, keys[at % LANES], leaf.first * LANES + at);
            }
        }
        if self.lists.has_full_group() {
            self.lists.insert(isa);
        }
    }

    /// Sorts a lane's shortlist, without the query itself, by exact distance. Returns its length.
    #[inline(always)]
    fn rank<N: Norm>(&mut self, leaf: usize, lane: usize, columns: usize) -> usize {
        let own = &self.leaves[leaf * columns..][..columns];
        let (ranked, mut count, mut farthest) = (&mut self.ranked[..], 0, -1.0);
        for position in self
            .lists
            .positions(lane % LANES)
            .filter(|&position| position != leaf * LANES + lane)
        {
            let mut total = 0.0;
            for (own, other) in own
                .iter()
                .zip(&self.leaves[position / LANES * columns..][..columns])
            {
                total = N::step(total, own[lane % LANES] - other[position % LANES]);
            }
            let found = (N::finish(total) * self.unit, self.tree.points[position]);
            ranked[count] = found;
            // The keys have put nearly everything in its place already.
            if found.0 > farthest {
                farthest = found.0;
            } else {
                let mut place = count;
                while place > 0 && ranked[place - 1] > found {
                    ranked.swap(place - 1, place);
                    place -= 1;
                }
            }
            count += 1;
        }
        count
    }

    /// A lower bound on the true distance of every point whose key is at least `key`.
    #[inline(always)]
    fn least_distance<N: Norm>(&self, key: u32) -> f64 {
        // A query's local coordinates lie in [0, 1], so a difference d is off by at most
        // epsilon (1 + |d|), and adding up the terms costs half an epsilon for each.
        let error = (self.tree.columns + 4) as f64 * f64::from(f32::EPSILON);
        (N::finish(Shortlists::total(key).into()) * (1.0 - error) - error) / self.scale * self.unit
    }
}

#[inline(always)]
fn to_local<I: Isa>(isa: I, values: F64s, origin: F64s, scale: f64) -> F32s {
    isa.narrow(isa.mul_f64(isa.sub_f64(values, origin), [scale; LANES]))
}

/// The query itself, its k neighbours, and enough spares that the keys' coarse bits seldom leave
/// the k-th undecided.
fn shortlist_length(k: usize) -> usize {
    k + 3 + k / 24
}
