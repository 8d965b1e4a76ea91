//! The exact search for one query, with the points of a leaf in the lanes.

use super::nodes::{Node, Tree, greatest_total, least_total};
use crate::engines::Context;
use crate::engines::selection::Selection;
use crate::norm::Norm;
use crate::simd::{Isa, LANES, set_bits};
use crate::{Search, Space};

pub(super) struct SingleSearch<'s> {
    tree: &'s Tree,
    space: &'s Space<'s>,
    search: &'s Search<'s>,
    query: Vec<f64>,
    /// Nodes still to open, each with the least distance to it. The nearest is on top.
    stack: Vec<(Node, f64)>,
    pub selection: Selection,
}

impl<'s> SingleSearch<'s> {
    pub fn new(tree: &'s Tree, context: Context<'s>, search: &'s Search<'s>) -> Self {
        let query = vec![0.0; tree.columns];
        Self {
            tree,
            space: context.space,
            search,
            query,
            stack: Vec::new(),
            selection: Selection::new(context.level),
        }
    }

    /// Leaves the neighbours in the selection, given that they lie within `bound`. Returns the
    /// number of leaves opened.
    #[inline(always)]
    pub fn run<N: Norm, I: Isa>(&mut self, isa: I, query: usize, bound: f64) -> usize {
        let (tree, unit) = (self.tree, self.space.unit());
        self.search
            .queries
            .load(self.space, query, 0, &mut self.query);
        self.selection.start(self.search, query);
        self.selection.limit(bound);
        self.stack.push((tree.root(), 0.0));
        let mut opened = 0;
        while let Some((node, distance)) = self.stack.pop() {
            let own_box = || self.query.iter().map(|&value| [value; 2]);
            let too_near = |floor: f64| {
                distance <= floor
                    && N::finish(greatest_total::<N>(own_box(), tree.spans(node))) * unit <= floor
            };
            if !self
                .selection
                .could_take(distance, tree.least_points[node.number()])
                || self.search.beyond.is_some_and(too_near)
            {
                continue;
            }
            if node.is_leaf() {
                opened += 1;
                self.open_leaf::<N, I>(isa, query, node);
                continue;
            }
            let [left, right] = node.children();
            let left = (
                left,
                N::finish(least_total::<N>(own_box(), tree.spans(left))) * unit,
            );
            let right = (
                right,
                N::finish(least_total::<N>(own_box(), tree.spans(right))) * unit,
            );
            self.stack.extend(if right.1 < left.1 {
                [left, right]
            } else {
                [right, left]
            });
        }
        opened
    }

    #[inline(always)]
    fn open_leaf<N: Norm, I: Isa>(&mut self, isa: I, query: usize, leaf: Node) {
        let mut totals = [0.0; LANES];
        for (&own, &column) in self.query.iter().zip(self.tree.leaf(leaf.first)) {
            totals = isa.step_f64::<N>(totals, isa.sub_f64([own; LANES], column));
        }
        let (unit, bound) = (self.space.unit(), self.selection.bound());
        let mut near = 0;
        for (lane, total) in totals.iter_mut().enumerate() {
            *total = N::finish(*total) * unit;
            near |= u64::from(*total <= bound) << lane;
        }
        for lane in set_bits(near & ((1 << self.tree.size(leaf)) - 1)) {
            let point = self.tree.points[leaf.first * LANES + lane];
            if self.search.allows(query, point as usize) {
                self.selection.offer(totals[lane], point);
            }
        }
    }
}
