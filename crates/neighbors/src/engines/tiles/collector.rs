//! The candidate lists of one block of queries, from the first offer to the exact neighbours.

use super::candidates::{Candidate, candidate, point_of};
use super::format::{BLOCK, PANELS};
use super::sieve::{List, Sieve, Task};
use crate::Row;
use crate::buffer::{Aligned, aligned};
use crate::engines::ruler::Ruler;
use crate::engines::sorter::Sorter;
use crate::graph::Batch;
use crate::simd::{F32s, LANES, U64s, lanewise, prefetch, vectorized};

/// The room in one query's list, in vectors. An odd number spreads the lists over the cache.
pub(super) fn list_vectors(k: usize) -> usize {
    (2 * k + 64).div_ceil(LANES) | 1
}

/// What one thread needs in order to work on any list.
pub(super) struct Tools<'t> {
    task: Task<'t>,
    sieve: Sieve<'t>,
    ruler: Ruler<'t>,
    sorter: Sorter,
    points: Vec<u32>,
    /// Room for a list of a whole block.
    block: Aligned<U64s>,
}

impl<'t> Tools<'t> {
    pub fn new(task: Task<'t>) -> Self {
        Self {
            task,
            sieve: Sieve::new(task, list_vectors(task.search.k).max(PANELS)),
            ruler: Ruler::new(task.context, task.search.queries),
            sorter: Sorter::new(task.context.level),
            points: Vec::new(),
            block: aligned(PANELS),
        }
    }

    /// The best k of a sifted list's candidates, by exact distance.
    fn measure(&mut self, list: &List<'_>) -> Row<'_> {
        let search = self.task.search;
        self.points.clear();
        self.points.extend(
            list.candidates()
                .iter()
                .map(|&candidate| point_of(candidate)),
        );
        let sorted = self
            .sorter
            .sort(self.ruler.distances(list.query, &self.points), &self.points);
        let up_to = |length: f64| {
            sorted
                .distances
                .partition_point(|&distance| distance <= length)
        };
        let first = search.beyond.map_or(0, up_to);
        sorted.part(first..up_to(search.ceiling(list.query)).clamp(first, first + search.k))
    }

    /// Sifts a list that goes on to grow in `room` places.
    fn thin(&mut self, list: &mut List<'_>, expected: usize, room: usize) {
        self.sieve.sift(list, expected, expected / 8 + 1);
        if list.len > room / 4 * 3 {
            self.settle(list);
        }
    }

    /// Cuts a list to its best k, for when the brackets are too wide to tell them apart.
    #[cold]
    fn settle(&mut self, list: &mut List<'_>) {
        let (task, best) = (self.task, self.measure(list));
        if let Some(&distance) = best.distances.get(task.search.k - 1) {
            list.limit = list.limit.min(task.above(distance));
        }
        let mut kept = best.indices.to_vec();
        kept.sort_unstable();
        list.retain(|point| kept.binary_search(&point).is_ok());
    }
}

pub(super) struct Collector<'c> {
    task: Task<'c>,
    /// The position of the first query among the task's codes.
    first: usize,
    /// The lists, one row each.
    lists: &'c mut [U64s],
    /// For each row, the place in `lists` of its next candidate, and the place at which it is next
    /// sifted.
    places: [[u32; 2]; BLOCK],
    limits: [F32s; PANELS],
    /// The rows that are due to be sifted, and on their way into the cache.
    waiting: Vec<u8>,
    /// The points swept so far.
    seen: usize,
    /// How many neighbours among those a limit has to hold.
    expected: usize,
}

impl<'c> Collector<'c> {
    /// A collector whose lists go in `lists`, which has [`list_vectors`] for each query.
    pub fn new(task: Task<'c>, block: usize, lists: &'c mut [U64s]) -> Self {
        let positions = task.queries.positions(block);
        let mut collector = Self {
            task,
            first: positions.start,
            lists,
            places: [[0; 2]; BLOCK],
            limits: [[0.0; LANES]; PANELS],
            waiting: Vec::new(),
            seen: 0,
            expected: task.search.k,
        };
        collector.expect(0);
        for (row, &query) in task.queries.order[positions].iter().enumerate() {
            collector.store(row, 0, task.above(task.search.ceiling(query as usize)));
        }
        collector
    }

    /// The limits of one panel of rows.
    #[inline(always)]
    pub fn limits(&self, panel: usize) -> F32s {
        self.limits[panel]
    }

    pub fn greatest_limit(&self) -> f32 {
        // Limits are not negative, so their bits compare as they do, and that loop vectorises.
        f32::from_bits(
            self.limits
                .as_flattened()
                .iter()
                .fold(0, |most, limit| most.max(limit.to_bits())),
        )
    }

    /// Announces the next block of points.
    ///
    /// Most candidates that a proven limit lets in are beaten later. When points come in scattered
    /// order, a share f of them holds about f k of the final neighbours, so a much nearer candidate
    /// can set the limit. [`finish`](Self::finish) catches the rare row where that was wrong.
    pub fn expect(&mut self, points: usize) {
        self.seen += points;
        if self.task.guessing && self.task.points.bounds.is_empty() {
            let (k, share) = (
                self.task.search.k,
                self.seen as f64 / self.task.points.order.len() as f64,
            );
            let mean = share * k as f64;
            self.expected = k.min((mean + 2.5 * (mean * (1.0 - share)).sqrt() + 2.5) as usize);
        }
    }

    /// Whether no block of points has been announced.
    pub fn is_new(&self) -> bool {
        self.seen == 0
    }

    /// Starts the lists of one panel of rows from their totals with a whole block of points.
    ///
    /// Nothing limits a new list, so offers would take in all of these one by one.
    pub fn start(
        &mut self,
        panel: usize,
        totals: &[[F32s; LANES]],
        tags: &[Candidate],
        tools: &mut Tools<'_>,
    ) {
        let mut block = std::mem::replace(&mut tools.block, aligned(0));
        let (expected, rows) = (self.expected, self.task.queries.order.len() - self.first);
        for row in panel * LANES..rows.min((panel + 1) * LANES) {
            vectorized(
                #[inline(always)]
                || {
                    let (whole, rest) = tags.as_chunks::<LANES>();
                    for (out, (tags, totals)) in block.iter_mut().zip(whole.iter().zip(totals)) {
                        *out = lanewise(|lane| candidate(tags[lane], totals[row % LANES][lane]));
                    }
                    for (lane, &tag) in rest.iter().enumerate() {
                        block[whole.len()][lane] =
                            candidate(tag, totals[whole.len()][row % LANES][lane]);
                    }
                },
            );
            let own = self.list(row);
            let mut list = List {
                room: &mut block,
                len: tags.len(),
                ..own
            };
            tools.thin(&mut list, expected, own.room.len() * LANES);
            let vectors = list.len.div_ceil(LANES);
            own.room[..vectors].copy_from_slice(&list.room[..vectors]);
            self.store(row, list.len, list.limit);
        }
        tools.block = block;
    }

    #[inline(always)]
    pub fn offer(&mut self, row: usize, candidate: Candidate, tools: &mut Tools<'_>) {
        let [next, due] = &mut self.places[row % BLOCK];
        self.lists.as_flattened_mut()[*next as usize] = candidate;
        *next += 1;
        if next == due {
            self.fall_due(row, tools);
        }
    }

    #[inline(never)]
    fn fall_due(&mut self, row: usize, tools: &mut Tools<'_>) {
        let end = ((row + 1) * list_vectors(self.task.search.k) * LANES) as u32;
        if std::mem::replace(&mut self.places[row][1], end) == end {
            self.make_room(row, tools);
        } else {
            prefetch(self.list(row).candidates());
            self.waiting
                .push(u8::try_from(row).expect("a block has at most 256 rows"));
        }
    }

    /// Sifts the lists that have fallen due, which lowers their limits.
    pub fn catch_up(&mut self, tools: &mut Tools<'_>) {
        for at in 0..self.waiting.len() {
            self.make_room(self.waiting[at].into(), tools);
        }
        self.waiting.clear();
    }

    fn make_room(&mut self, row: usize, tools: &mut Tools<'_>) {
        let expected = self.expected;
        let mut list = self.list(row);
        let room = list.room.len() * LANES;
        tools.thin(&mut list, expected, room);
        let List { len, limit, .. } = list;
        self.store(row, len, limit);
    }

    /// Stores the neighbours, and returns the queries for which a guessed limit was too tight.
    pub fn finish(mut self, mut rows: Batch<'_>, tools: &mut Tools<'_>) -> Vec<u32> {
        let (task, mut misjudged) = (self.task, Vec::new());
        for row in 0..rows.queries.len() {
            if row + 1 < rows.queries.len() {
                prefetch(self.list(row + 1).candidates());
            }
            let mut list = self.list(row);
            tools
                .sieve
                .sift(&mut list, task.search.k, task.search.k / 32);
            let neighbors = tools.measure(&list);
            rows.set(row, neighbors);
            // Then nothing nearer than the k-th neighbour was turned away.
            let within = |distance: &f64| distance * task.gain * (1.0 + 1e-9) <= list.limit.into();
            if task.guessing
                && !neighbors
                    .distances
                    .get(task.search.k - 1)
                    .is_some_and(within)
            {
                misjudged.push(list.query as u32);
            }
        }
        misjudged
    }

    fn list(&mut self, row: usize) -> List<'_> {
        let vectors = list_vectors(self.task.search.k);
        List {
            query: self.task.queries.order[self.first + row] as usize,
            position: self.first + row,
            room: &mut self.lists[row * vectors..][..vectors],
            len: self.places[row][0] as usize - row * vectors * LANES,
            limit: self.limits.as_flattened()[row],
        }
    }

    fn store(&mut self, row: usize, len: usize, limit: f32) {
        // Sifting sooner would let fewer candidates in, but each pass reads the whole list.
        let settled = len.max(self.expected);
        let room = list_vectors(self.task.search.k) * LANES;
        let due = room.min(settled + (settled * 3 / 2).max(LANES));
        self.places[row] = [len, due].map(|place| (row * room + place) as u32);
        self.limits.as_flattened_mut()[row] = limit;
    }
}
