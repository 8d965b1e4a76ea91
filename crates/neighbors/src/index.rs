//! The entry point: a space, and the engine that suits it.

use std::sync::OnceLock;

use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::distance::NARROW_COLUMNS;
use crate::engines::sparse::Sparse;
use crate::engines::tiles::{Purpose, Table, Tiles};
use crate::engines::tree::Tree;
use crate::engines::{Context, circles, scan};
use crate::error::check_size;
use crate::pairs::{Radii, add_counts};
use crate::search::Queries;
use crate::simd::Level;
use crate::{
    CentreCounts, Graph, MAX_GRAPH_ENTRIES, MAX_K, Monitor, PairCounts, Result, Search, Space,
    Window,
};

/// Counts take the engine that suits a search for this many neighbours.
const TYPICAL_K: usize = 20;

/// How an [`Index`] finds its answers. The answers are the same for all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// The tree or the tiles, whichever suits the data.
    #[default]
    Auto,
    /// A k-d tree that answers sixteen queries at once, for up to 32 columns.
    Tree,
    /// Tiles of pairs, filtered by a low-precision product and rechecked exactly.
    Tiles,
    /// The k-d tree of linfa-nn, with the cargo feature `linfa`. Pairs are counted by [`Scan`](Self::Scan).
    Linfa,
    /// Every distance in turn. A distance matrix and the Hamming metric always use this. Sparse
    /// rows and columns that wrap have engines of their own, which any other choice stands for.
    Scan,
}

impl std::str::FromStr for Engine {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "auto" => Ok(Self::Auto),
            "tree" => Ok(Self::Tree),
            "tiles" => Ok(Self::Tiles),
            "linfa" => Ok(Self::Linfa),
            "scan" => Ok(Self::Scan),
            _ => Err(crate::Error::UnknownName {
                what: "engine",
                name: name.to_owned(),
                choices: "auto, tree, tiles, linfa, scan",
            }),
        }
    }
}

/// Answers searches and pair counts on one [`Space`].
///
/// What the engine needs is built on first use and kept for later calls.
#[derive(Debug)]
pub struct Index<'a> {
    space: Space<'a>,
    engine: Engine,
    monitor: Monitor,
    pub(crate) level: Level,
    tree: OnceLock<Tree>,
    search_tiles: OnceLock<Tiles>,
    count_tiles: OnceLock<Tiles>,
    table: OnceLock<Table>,
    sparse: OnceLock<Sparse>,
    /// Of the points with their wrapped columns bent into circles.
    bent: OnceLock<Box<Index<'static>>>,
}

impl<'a> Index<'a> {
    /// An index that picks its engine from the data.
    pub fn new(space: Space<'a>) -> Self {
        Self {
            space,
            engine: Engine::Auto,
            monitor: Monitor::default(),
            level: Level::best(),
            tree: OnceLock::new(),
            search_tiles: OnceLock::new(),
            count_tiles: OnceLock::new(),
            table: OnceLock::new(),
            sparse: OnceLock::new(),
            bent: OnceLock::new(),
        }
    }

    /// Uses the given engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Reports progress to `monitor`, and stops when it is cancelled.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// The data.
    #[inline]
    pub fn space(&self) -> &Space<'a> {
        &self.space
    }

    /// The nearest neighbours that `search` asks for.
    pub fn nearest(&self, search: &Search<'_>) -> Result<Graph> {
        search.check(&self.space)?;
        let context = self.context();
        if let Some(sparse) = self.sparse()? {
            return sparse.nearest(context, search);
        }
        if self.engine != Engine::Scan && circles::suits(&self.space, search) {
            let bend = || {
                Ok(Box::new(
                    Index::new(circles::bend(&self.space)?).monitor(self.monitor.clone()),
                ))
            };
            let bent = built_once(&self.bent, bend)?;
            return circles::nearest(context, search, |search| bent.nearest(search));
        }
        if matches!(search.queries, Queries::All)
            && !search.limits_distance()
            && self.approximates(search.k)?
        {
            let tiles = self.tiles(Purpose::Searching)?;
            return match search.recall {
                Some(recall @ ..1.0) => tiles.approximate(context, search, recall),
                _ => self.monitor.forecasting(|| tiles.nearest(context, search)),
            };
        }
        match self.choose_engine(search.k)? {
            Engine::Tree => self.tree()?.nearest(context, search),
            Engine::Tiles if Table::suits(&self.space, search) => {
                built_once(&self.table, || Table::new(context))?.nearest(context, search)
            }
            Engine::Tiles => self.tiles(Purpose::Searching)?.nearest(context, search),
            #[cfg(feature = "linfa")]
            Engine::Linfa => crate::engines::linfa::nearest(context, search),
            #[cfg(not(feature = "linfa"))]
            Engine::Linfa => Err(crate::Error::Mismatch(
                "the linfa engine needs the cargo feature `linfa`".into(),
            )),
            Engine::Scan | Engine::Auto => scan::nearest(context, search),
        }
    }

    /// Whether a search for the `k` nearest of every point would make use of a [recall](Search::recall).
    /// It does not on small, sparse or narrow data, where the exact search is as quick.
    pub fn approximates(&self, k: usize) -> Result<bool> {
        Ok(self.space.len() > Tiles::FEWEST_APPROXIMATED
            && self.choose_engine(k)? == Engine::Tiles
            && self.tiles(Purpose::Searching)?.suit_approximating(k))
    }

    /// The size of the fullest neighbourhood of this radius, around `centres` or all points. A
    /// search for that many neighbours [within](Search::within) the radius misses none.
    pub fn most_within(&self, radius: f64, centres: Option<&[u32]>) -> Result<usize> {
        let counts = self.count_around(&[radius], centres, None)?.counts;
        let most = counts.iter().max().map_or(0, |&most| most as usize);
        check_size(
            "the number of neighbours within the radius",
            most,
            MAX_K,
            "use a smaller radius",
        )?;
        Ok(most)
    }

    /// All neighbours of every point that are at most `radius` away.
    pub fn within(&self, radius: f64) -> Result<Graph> {
        self.nearest(&Search::new(self.most_within(radius, None)?.max(1)).within(radius))
    }

    /// Counts the pairs within each radius, in one pass.
    pub fn count_pairs(&self, radii: &[f64], window: Option<Window<'_>>) -> Result<PairCounts> {
        let (sorted, points) = (Radii::new(radii)?, self.space.len());
        window.map_or(Ok(()), |window| window.check(points))?;
        let mut counts = match self.choose_engine(TYPICAL_K)? {
            Engine::Tree => self.tree()?.count_pairs(self.context(), &sorted)?,
            Engine::Tiles => self
                .tiles(Purpose::Counting)?
                .count_pairs(self.context(), &sorted)?,
            _ => match self.sparse()? {
                Some(sparse) => sparse.count_pairs(self.context(), &sorted)?,
                None => scan::count_pairs(self.context(), &sorted)?,
            },
        };
        counts.push(points as u64 * (points as u64 - 1) / 2);
        if let Some(window) = window {
            let excluded = (0..points)
                .into_par_iter()
                .map(|centre| sorted.excluded(&self.space, window, centre, true))
                .reduce(Vec::new, add_counts);
            counts
                .iter_mut()
                .zip(excluded)
                .for_each(|(count, excluded)| *count -= excluded);
        }
        Ok(PairCounts {
            radii: radii.to_vec(),
            pairs: radii
                .iter()
                .map(|&radius| counts[sorted.first_holding(radius)])
                .collect(),
            total: counts[sorted.len()],
        })
    }

    /// Counts the other points within each radius of each of `centres`, or of every point.
    pub fn count_around(
        &self,
        radii: &[f64],
        centres: Option<&[u32]>,
        window: Option<Window<'_>>,
    ) -> Result<CentreCounts> {
        let (sorted, points) = (Radii::new(radii)?, self.space.len());
        window.map_or(Ok(()), |window| window.check(points))?;
        let centres = centres.map_or(Queries::All, Queries::Chosen);
        centres.check(&self.space)?;
        let (around, slots) = self.count_with_self(centres, &sorted)?;

        let positions: Vec<usize> = radii
            .iter()
            .map(|&radius| sorted.first_holding(radius))
            .collect();
        let mut counts = vec![0; slots.len() * radii.len()];
        let rows = counts
            .par_chunks_mut(radii.len())
            .enumerate()
            .with_min_len(256);
        let partners = rows
            .map(|(row, counts)| {
                let excluded = window.zip(centres.own_point(row));
                let excluded =
                    excluded.map(|(window, own)| sorted.excluded(&self.space, window, own, false));
                let left_out =
                    |at: usize| 1 + excluded.as_ref().map_or(0, |counts| counts[at] as u32);
                for (count, &at) in counts.iter_mut().zip(&positions) {
                    *count = around[slots[row] as usize * sorted.len() + at] - left_out(at);
                }
                points as u32 - left_out(sorted.len())
            })
            .collect();
        let counts =
            Array2::from_shape_vec((slots.len(), radii.len()), counts).expect("one per radius");
        Ok(CentreCounts {
            radii: radii.to_vec(),
            counts,
            partners,
        })
    }

    /// The points within each radius of each centre, the centre included, and the row of each centre.
    fn count_with_self(&self, centres: Queries<'_>, radii: &Radii) -> Result<(Vec<u32>, Vec<u32>)> {
        let size = centres.count(&self.space) * radii.len();
        let remedy = "count around a sample of centres";
        check_size(
            "the number of centres times radii",
            size,
            MAX_GRAPH_ENTRIES,
            remedy,
        )?;
        let (context, mut counts) = (self.context(), vec![0; size]);
        if let Some(sparse) = self.sparse()? {
            sparse.count_around(context, centres, radii, &mut counts)?;
            return Ok((counts, (0..centres.count(&self.space) as u32).collect()));
        }
        let order = match self.choose_engine(TYPICAL_K)? {
            Engine::Tree => self
                .tree()?
                .count_around(context, centres, radii, &mut counts)?,
            Engine::Tiles => {
                self.tiles(Purpose::Counting)?
                    .count_around(context, centres, radii, &mut counts)?
            }
            _ => scan::count_around(context, centres, radii, &mut counts)?,
        };
        Ok((counts, crate::graph::inverse(&order)))
    }

    fn context(&self) -> Context<'_> {
        Context {
            space: &self.space,
            monitor: &self.monitor,
            level: self.level,
        }
    }

    fn choose_engine(&self, k: usize) -> Result<Engine> {
        /// With this few columns the tree always wins.
        const FEW_COLUMNS: usize = 6;
        /// The tiles win once a search has to open this share of the tree's leaves.
        const BREAK_EVEN: f64 = 0.02;
        Ok(match (self.space.columns(), self.engine) {
            (None, _) => Engine::Scan,
            _ if !self.space.values().is_plain() => Engine::Scan,
            _ if self.space.metric() == Some(crate::Metric::Hamming) => Engine::Scan,
            (Some(..=FEW_COLUMNS), Engine::Auto) => Engine::Tree,
            (Some(..=NARROW_COLUMNS), Engine::Auto)
                if self.tree()?.share_visited(self.context(), k) < BREAK_EVEN =>
            {
                Engine::Tree
            }
            (Some(_), Engine::Auto) => Engine::Tiles,
            (_, engine) => engine,
        })
    }

    /// The engine for sparse rows, if it applies.
    fn sparse(&self) -> Result<Option<&Sparse>> {
        let applies = self.engine != Engine::Scan && Sparse::suits(&self.space);
        applies
            .then(|| built_once(&self.sparse, || Ok(Sparse::new(&self.space))))
            .transpose()
    }

    fn tree(&self) -> Result<&Tree> {
        let (columns, remedy) = (self.space.values().columns(), "use the tiles engine");
        check_size(
            "the number of columns for the tree engine",
            columns,
            NARROW_COLUMNS,
            remedy,
        )?;
        built_once(&self.tree, || Tree::new(self.context()))
    }

    fn tiles(&self, purpose: Purpose) -> Result<&Tiles> {
        let cell = match purpose {
            Purpose::Counting if !self.search_tiles.get().is_some_and(Tiles::suit_counting) => {
                &self.count_tiles
            }
            _ => &self.search_tiles,
        };
        built_once(cell, || Tiles::new(self.context(), purpose))
    }
}

/// Builds outside the cell's lock, because a parallel build may run other jobs on this thread.
fn built_once<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(built) = cell.get() {
        return Ok(built);
    }
    let built = build()?;
    Ok(cell.get_or_init(|| built))
}
