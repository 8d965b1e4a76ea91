//! The tree's leaves and boxes, and how they are built.

use rayon::prelude::*;

use crate::buffer::Buffer;
use crate::engines::Context;
use crate::engines::order::spatial_order;
use crate::norm::Norm;
use crate::points::with_values;
use crate::simd::{F64s, LANES};
use crate::{Result, Space};

/// The least and greatest value of one column.
pub(super) type Span = [f64; 2];

#[derive(Debug)]
pub(crate) struct Tree {
    pub(super) columns: usize,
    /// The point at each position. Leaf `i` holds positions `16 i` to `16 i + 15`.
    pub(super) points: Vec<u32>,
    /// One vector per leaf and column, in working units. The last leaf repeats its last point.
    pub(super) leaves: Buffer<F64s>,
    /// One span per node and column, and padding for whole vectors to be read at the end.
    pub(super) boxes: Buffer<Span>,
    /// The least index in each node, which prunes ties among many duplicates.
    pub(super) least_points: Vec<u32>,
}

/// A node, as the range of leaves below it.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) first: usize,
    pub(super) end: usize,
}

impl Node {
    #[inline(always)]
    pub(super) fn leaf(leaf: usize) -> Self {
        Self {
            first: leaf,
            end: leaf + 1,
        }
    }

    #[inline(always)]
    pub(super) fn is_leaf(self) -> bool {
        self.end - self.first == 1
    }

    #[inline(always)]
    pub(super) fn children(self) -> [Self; 2] {
        let middle = (self.first + self.end) / 2;
        [
            Self {
                end: middle,
                ..self
            },
            Self {
                first: middle,
                ..self
            },
        ]
    }

    /// Nodes are numbered left to right, so a subtree is stored in one piece.
    #[inline(always)]
    pub(super) fn number(self) -> usize {
        (self.first + self.end) / 2 * 2 - usize::from(!self.is_leaf())
    }
}

impl Tree {
    pub fn new(Context { space, monitor, .. }: Context<'_>) -> Result<Self> {
        let columns = space.values().columns();
        let points = with_values!(space.values(), |values| {
            spatial_order(values, columns, |point| space.weight(point), LANES, monitor)
        });
        monitor.check()?;
        let leaf_count = points.len().div_ceil(LANES);
        let mut leaves = Buffer::zeroed(leaf_count * columns)?;
        (leaves.par_chunks_mut(columns), points.par_chunks(LANES))
            .into_par_iter()
            .with_min_len(128)
            .try_for_each(|(leaf, members)| {
                load_panel(space, members, leaf);
                monitor.check()
            })?;

        let nodes = 2 * leaf_count - 1;
        let mut boxes = Buffer::zeroed(nodes * columns + LANES)?;
        let mut least_points = vec![0; nodes];
        enclose(
            &points,
            &leaves,
            &mut boxes[..nodes * columns],
            &mut least_points,
        );
        Ok(Self {
            columns,
            points,
            leaves,
            boxes,
            least_points,
        })
    }

    #[inline(always)]
    pub(super) fn root(&self) -> Node {
        Node {
            first: 0,
            end: self.points.len().div_ceil(LANES),
        }
    }

    #[inline(always)]
    pub(super) fn size(&self, node: Node) -> usize {
        self.points.len().min(node.end * LANES) - node.first * LANES
    }

    #[inline(always)]
    pub(super) fn leaf(&self, leaf: usize) -> &[F64s] {
        &self.leaves[leaf * self.columns..][..self.columns]
    }

    #[inline(always)]
    pub(super) fn spans(&self, node: Node) -> &[Span] {
        &self.boxes[node.number() * self.columns..][..self.columns]
    }
}

/// The least total between a point of one box and a point of another.
#[inline(always)]
pub(super) fn least_total<N: Norm>(a: impl Iterator<Item = Span>, b: &[Span]) -> f64 {
    let mut total = 0.0;
    for (a, b) in a.zip(b) {
        total = N::step(total, larger(larger(a[0] - b[1], b[0] - a[1]), 0.0));
    }
    total
}

/// The greatest total between a point of one box and a point of another.
#[inline(always)]
pub(super) fn greatest_total<N: Norm>(a: impl Iterator<Item = Span>, b: &[Span]) -> f64 {
    let mut total = 0.0;
    for (a, b) in a.zip(b) {
        total = N::step(total, larger(a[1] - b[0], b[1] - a[0]));
    }
    total
}

/// `f64::max` without its handling of NaN, which takes three more instructions.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Writes up to sixteen points column by column, repeating the last to fill the lanes.
pub(super) fn load_panel(space: &Space<'_>, members: &[u32], panel: &mut [F64s]) {
    let mut row = [0.0; crate::distance::NARROW_COLUMNS];
    let row = &mut row[..panel.len()];
    for lane in 0..LANES {
        space.load(members[lane.min(members.len() - 1)] as usize, row);
        panel
            .iter_mut()
            .zip(&*row)
            .for_each(|(column, &value)| column[lane] = value);
    }
}

pub(super) fn span_of(column: &F64s) -> Span {
    column.iter().fold([column[0]; 2], |[low, high], &value| {
        [-larger(-low, -value), larger(high, value)]
    })
}

/// Fills in the boxes and least points of one subtree, and returns its root's place among them.
fn enclose(points: &[u32], leaves: &[F64s], boxes: &mut [Span], least: &mut [u32]) -> usize {
    let leaf_count = points.len().div_ceil(LANES);
    let columns = leaves.len() / leaf_count;
    if leaf_count == 1 {
        boxes
            .iter_mut()
            .zip(leaves)
            .for_each(|(span, column)| *span = span_of(column));
        least[0] = points.iter().copied().fold(u32::MAX, u32::min);
        return 0;
    }
    let middle = leaf_count / 2;
    let own = 2 * middle - 1;
    let (left_points, right_points) = points.split_at(middle * LANES);
    let (left_leaves, right_leaves) = leaves.split_at(middle * columns);
    let (left_boxes, rest) = boxes.split_at_mut(own * columns);
    let (own_box, right_boxes) = rest.split_at_mut(columns);
    let (left_least, rest) = least.split_at_mut(own);
    let (own_least, right_least) = rest.split_at_mut(1);
    let mut left = || enclose(left_points, left_leaves, left_boxes, left_least);
    let mut right = || enclose(right_points, right_leaves, right_boxes, right_least);
    let (left, right) = if leaf_count > 1024 {
        rayon::join(left, right)
    } else {
        (left(), right())
    };

    let children = left_boxes[left * columns..]
        .iter()
        .zip(&right_boxes[right * columns..]);
    for (span, (a, b)) in own_box.iter_mut().zip(children) {
        *span = [a[0].min(b[0]), a[1].max(b[1])];
    }
    own_least[0] = left_least[left].min(right_least[right]);
    own
}
