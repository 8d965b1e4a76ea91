//! Grouping sheets by weighing the evidence for and against each merger.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// Disjoint sets of the numbers below some count.
#[derive(Debug, Clone)]
pub(crate) struct Groups {
    parents: Vec<u32>,
}

impl Groups {
    pub fn new(count: usize) -> Self {
        Self {
            parents: (0..count as u32).collect(),
        }
    }

    /// The member that stands for this one's group.
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// For each member, the one that stands for its group.
    pub fn into_labels(mut self) -> Vec<u32> {
        (0..self.parents.len() as u32)
            .map(|member| self.find(member))
            .collect()
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Repeatedly joins the two groups with the most evidence between them, while that is positive.
    ///
    /// Evidence adds up as groups grow, so one wrong link cannot join two large pieces.
    pub fn join_by_evidence(&mut self, links: impl IntoIterator<Item = (u32, u32, f64)>) {
        /// Whole numbers add up alike in any order.
        const STEPS: f64 = 1e4;
        let mut evidence: BTreeMap<u32, BTreeMap<u32, i64>> = BTreeMap::new();
        for (a, b, weight) in links {
            let (a, b) = (self.find(a), self.find(b));
            if a != b {
                add(&mut evidence, a, b, (STEPS * weight) as i64);
            }
        }
        let pairs = evidence.iter().flat_map(|(&a, row)| {
            row.range(..a)
                .map(move |(&b, &weight)| (weight, Reverse((a, b))))
        });
        let mut queue: BinaryHeap<_> = pairs.collect();
        while let Some((weight @ 1.., Reverse((mut kept, mut gone)))) = queue.pop() {
            let current = evidence.get(&kept).and_then(|row| row.get(&gone));
            if current != Some(&weight) {
                continue;
            }
            if evidence[&kept].len() < evidence[&gone].len() {
                (kept, gone) = (gone, kept);
            }
            self.parents[gone as usize] = kept;
            for (other, weight) in evidence.remove(&gone).unwrap_or_default() {
                evidence.entry(other).or_default().remove(&gone);
                if other != kept {
                    queue.push((
                        add(&mut evidence, kept, other, weight),
                        Reverse((kept, other)),
                    ));
                }
            }
        }
    }
}

/// Adds to the evidence between two groups, and returns the total.
fn add(evidence: &mut BTreeMap<u32, BTreeMap<u32, i64>>, a: u32, b: u32, weight: i64) -> i64 {
    let totals = [(a, b), (b, a)].map(|(from, to)| {
        let total = evidence.entry(from).or_default().entry(to).or_default();
        *total += weight;
        *total
    });
    totals[0]
}
