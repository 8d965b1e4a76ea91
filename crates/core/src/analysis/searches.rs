//! Searches and counts, each made once and shared by every method that can use it.

use std::sync::Arc;

use conedim_neighbors::{Graph, Search, Window};

use super::cache::{cached, lock};
use super::settled::Settled;
use super::{Neighborhoods, Request, ties};
use crate::{Analysis, CentreCounts, Centres, Error, Needs, PairCounts, Result};

impl Analysis<'_> {
    /// The neighbourhoods that `request` asks for, from the cache if a search so far covers them.
    pub fn neighborhoods(&self, request: &Request) -> Result<Neighborhoods<'_>> {
        self.require_gathered(request)?;
        let mut request = request.clone();
        if let Some(radius) = request.within {
            self.require_points(2, "a neighbourhood")?;
            request.k = self
                .index
                .most_within(radius, request.centres.chosen())?
                .max(1);
        } else if request.k == 0 {
            return Err(Error::Usage("k must be at least 1".into()));
        } else {
            self.require_points(request.k.saturating_add(1), &format!("k = {}", request.k))?;
        }
        let wide = Request {
            k: self.with_spare(request.k),
            ..request.clone()
        };
        let (made_for, graph) = cached(
            &self.cache.graphs,
            |(made_for, _)| made_for.covers(&wide),
            || {
                lock(&self.cache.graphs).retain(|(narrower, _)| !wide.covers(narrower));
                Ok((wide.clone(), Arc::new(self.search(&wide)?)))
            },
        )?;
        if let Some(recall) = graph.recall() {
            self.settings.monitor.record_recall(recall);
        }
        let mut neighborhoods = Neighborhoods {
            analysis: self,
            graph,
            of_all_points: made_for.centres == Centres::All,
            centres: wide.centres,
            k: wide.k,
            settled: Settled::default(),
        };
        if request.settle_ties {
            neighborhoods.settled = ties::settle(self, &request, &neighborhoods)?;
        }
        neighborhoods.k = request.k;
        Ok(neighborhoods)
    }

    /// Whatever else methods compute from the data in common: the value for `key`, computed once.
    pub fn shared<K, T>(&self, key: K, compute: impl FnOnce() -> Result<T>) -> Result<T>
    where
        K: PartialEq + Send + Sync + 'static,
        T: Clone + Send + Sync + 'static,
    {
        let entry = {
            let entries = lock(&self.cache.shared);
            let mut typed = entries
                .iter()
                .filter_map(|entry| entry.downcast_ref::<(K, T)>());
            typed
                .find(|entry| entry.0 == key)
                .map(|entry| entry.1.clone())
        };
        if let Some(value) = entry {
            return Ok(value);
        }
        let value = compute()?;
        lock(&self.cache.shared).push(Arc::new((key, value.clone())));
        Ok(value)
    }

    /// Makes the searches that these methods will need, widest first, so that they share them.
    pub fn prepare(&self, needs: impl IntoIterator<Item = Needs>) -> Result<()> {
        let mut requests: Vec<Request> = needs
            .into_iter()
            .filter(|needs| (1..self.len()).contains(&needs.neighbors))
            .map(|needs| Request::new(needs.neighbors).centres(self.centres(needs.sample)))
            .collect();
        // A method on its own knows best what to search for.
        if requests.len() == 1 {
            return Ok(());
        }
        requests.sort_by_key(|request| {
            std::cmp::Reverse((request.k, request.centres.count(self.len())))
        });
        requests
            .iter()
            .try_for_each(|request| self.neighborhoods(request).map(drop))
    }

    /// The exact number of pairs within each radius, outside the Theiler window.
    pub fn pair_counts(&self, radii: &[f64]) -> Result<PairCounts> {
        self.require_whole("counting pairs")?;
        let count = || Ok(self.index.count_pairs(radii, self.window())?);
        cached(&self.cache.pairs, |counts| counts.radii == radii, count)
    }

    /// The points within each radius of each centre, outside the Theiler window. Sums over groups
    /// of its rows give a jackknife.
    pub fn counts_around(&self, radii: &[f64], centres: &Centres) -> Result<Arc<CentreCounts>> {
        self.require_whole("counting pairs")?;
        let (_, counts) = cached(
            &self.cache.counts,
            |(around, counts)| around == centres && counts.radii == radii,
            || {
                let counts = self
                    .index
                    .count_around(radii, centres.chosen(), self.window())?;
                Ok((centres.clone(), Arc::new(counts)))
            },
        )?;
        Ok(counts)
    }

    /// One neighbour more than asked for shows whether the k-th is tied. Taking it always lets
    /// methods that settle ties share a graph with those that do not.
    fn with_spare(&self, k: usize) -> usize {
        if k >= conedim_neighbors::MAX_K {
            k
        } else {
            (k + 1).min(self.len() - 1)
        }
    }

    pub(super) fn search(&self, request: &Request) -> Result<Graph> {
        let mut search = Search::new(request.k)
            .window(self.window())
            .recall(self.settings.recall);
        if let Some(points) = request.centres.chosen() {
            search = search.queries(points);
        }
        if let Some(distance) = request.beyond {
            search = search.beyond(distance);
        }
        if let Some(radius) = request.within {
            search = search.within(radius);
        }
        Ok(self.index.nearest(&search)?)
    }

    fn window(&self) -> Option<Window<'_>> {
        let times = self.row_map.as_ref().map(|map| map.row_of_point.as_slice());
        (self.settings.theiler > 0).then_some(Window {
            width: self.settings.theiler,
            times,
        })
    }

    /// Fails if the answer to `request` could include rows that streaming did not gather. The spare
    /// neighbour and the searches that settle ties are not checked: they draw on the tie margin.
    fn require_gathered(&self, request: &Request) -> Result<()> {
        let Some(gathered) = &self.gathered else {
            return Ok(());
        };
        let known = |point: &u32| gathered.sorted_centres.binary_search(point).is_ok();
        let centres = request.centres.chosen();
        if !centres.is_some_and(|points| points.iter().all(known)) {
            self.require_whole("a search from points outside the sample")
        } else if request.within.is_some() || request.beyond.is_some() {
            self.require_whole("a search by distance")
        } else if request.k > gathered.neighbors {
            Err(Error::Usage(format!(
                "k = {} is more than the {} neighbours that were gathered from the streamed data; \
                 stream it again with this method among those chosen",
                request.k, gathered.neighbors
            )))
        } else {
            Ok(())
        }
    }

    pub(super) fn require_whole(&self, purpose: &str) -> Result<()> {
        if self.is_streamed() {
            return Err(Error::Usage(format!(
                "{purpose} needs all the data in memory, so it cannot stream"
            )));
        }
        Ok(())
    }
}
