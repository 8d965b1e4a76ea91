//! Undirected graphs as bit sets, and their largest clique.

const WORD: usize = u64::BITS as usize;

/// An undirected graph without loops, with a bit for each pair. One value can be refilled many
/// times without allocating.
#[derive(Clone, Debug, Default)]
pub struct BitGraph {
    order: usize,
    words: usize,
    rows: Vec<u64>,
}

impl BitGraph {
    /// Becomes the graph on `order` vertices whose edges are the pairs for which `adjacent` holds.
    /// `adjacent` must be symmetric and false on the diagonal.
    pub fn fill(&mut self, order: usize, adjacent: impl Fn(usize, usize) -> bool) {
        self.fill_words(order, |i, columns| {
            columns
                .rev()
                .fold(0, |word, j| word << 1 | u64::from(adjacent(i, j)))
        });
    }

    /// As `fill`, from the bits of up to 64 `columns` of a row at a time.
    pub(crate) fn fill_words(
        &mut self,
        order: usize,
        word: impl Fn(usize, std::ops::Range<usize>) -> u64,
    ) {
        (self.order, self.words) = (order, order.div_ceil(WORD));
        self.rows.clear();
        if self.words == 1 {
            // The search within one word reads only each vertex's later neighbours.
            let later = |i: usize| word(i, i + 1..order) << 1 << i;
            self.rows.extend((0..order).map(later));
            return;
        }
        for i in 0..order {
            let starts = (0..self.words).map(|w| w * WORD);
            self.rows
                .extend(starts.map(|start| word(i, start..order.min(start + WORD))));
        }
    }

    /// The size of the largest set of pairwise adjacent vertices: exact, by branch and bound.
    pub fn clique_number(&self) -> usize {
        self.clique_number_unless(&|| false)
    }

    /// As [`clique_number`](Self::clique_number), but gives up with the best so far once `stop` holds.
    pub(crate) fn clique_number_unless(&self, stop: &dyn Fn() -> bool) -> usize {
        match self.words {
            0 => 0,
            1 => grow_in_word(&self.rows, u64::MAX >> (WORD - self.order), 0, 1),
            words => {
                let mut everyone = vec![u64::MAX; words];
                everyone[words - 1] >>= words * WORD - self.order;
                let mut search = ColouredSearch {
                    graph: self,
                    stop,
                    best: 1,
                    sets: everyone,
                    branches: Vec::new(),
                };
                search.grow(0);
                search.best
            }
        }
    }

    fn row(&self, vertex: usize) -> &[u64] {
        &self.rows[vertex * self.words..][..self.words]
    }
}

/// The larger of `best` and the largest clique that adds `candidates` to one of `size` vertices.
fn grow_in_word(rows: &[u64], mut candidates: u64, size: usize, mut best: usize) -> usize {
    if size + 1 == best {
        // Most searches end here, where one edge is all that is missing and nothing need be counted.
        let (mut rest, mut reached) = (candidates, 0);
        while rest != 0 {
            reached |= rows[rest.trailing_zeros() as usize];
            rest &= rest - 1;
        }
        if reached & candidates == 0 {
            return best;
        }
    }
    let mut left = candidates.count_ones() as usize;
    best = best.max(size + left.min(1));
    while size + left > best {
        let vertex = candidates.trailing_zeros() as usize;
        candidates &= candidates - 1;
        left -= 1;
        let common = candidates & rows[vertex];
        if size + 1 + common.count_ones() as usize > best {
            best = grow_in_word(rows, common, size + 1, best);
        }
    }
    best
}

/// Branch and bound for graphs of several words. A clique takes at most one vertex from each
/// class of a greedy colouring, which prunes far more than counting the candidates.
struct ColouredSearch<'a> {
    graph: &'a BitGraph,
    stop: &'a dyn Fn() -> bool,
    best: usize,
    /// A stack of vertex sets; the top one holds the current candidates.
    sets: Vec<u64>,
    /// A stack of (vertex, colour) still to branch on.
    branches: Vec<(usize, usize)>,
}

impl ColouredSearch<'_> {
    fn grow(&mut self, size: usize) {
        let top = self.sets.len() - self.graph.words;
        let floor = self.branches.len();
        self.best = self.best.max(size);
        self.colour(top, self.best - size);
        while self.branches.len() > floor {
            let (vertex, colour) = self.branches.pop().expect("the stack is above its floor");
            if size + colour <= self.best || (self.stop)() {
                break;
            }
            self.sets[top + vertex / WORD] &= !(1 << (vertex % WORD));
            for (w, adjacent) in self.graph.row(vertex).iter().enumerate() {
                self.sets.push(self.sets[top + w] & adjacent);
            }
            self.grow(size + 1);
            self.sets.truncate(top + self.graph.words);
        }
        self.branches.truncate(floor);
    }

    /// Colours the candidates, and stacks those whose colour exceeds `harmless`.
    fn colour(&mut self, top: usize, harmless: usize) {
        let words = self.graph.words;
        self.sets.extend_from_within(top..);
        self.sets.extend_from_within(top..);
        let (uncoloured, free) = self.sets[top + words..][..2 * words].split_at_mut(words);
        let mut colour = 0;
        while uncoloured.iter().any(|&word| word != 0) {
            colour += 1;
            free.copy_from_slice(uncoloured);
            for w in 0..words {
                while free[w] != 0 {
                    let bit = free[w] & free[w].wrapping_neg();
                    let vertex = w * WORD + bit.trailing_zeros() as usize;
                    uncoloured[w] ^= bit;
                    free[w] ^= bit;
                    free.iter_mut()
                        .zip(self.graph.row(vertex))
                        .for_each(|(f, a)| *f &= !a);
                    if colour > harmless {
                        self.branches.push((vertex, colour));
                    }
                }
            }
        }
        self.sets.truncate(top + words);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_is_told_to_stop_goes_no_deeper() {
        let mut graph = BitGraph::default();
        graph.fill(100, |i, j| i % 10 != j % 10);
        assert_eq!(graph.clique_number(), 10);
        assert_eq!(graph.clique_number_unless(&|| true), 1);
    }
}
