//! What to search for, and the rules that every engine applies to a candidate.

use crate::error::{check_length, check_size};
use crate::space::sparse::Weighted;
use crate::{Error, Result, Space};

/// The most neighbours per query.
pub const MAX_K: usize = 10_000;
/// The most neighbours in one graph, at 12 bytes each.
pub const MAX_GRAPH_ENTRIES: usize = 1_500_000_000;

/// A Theiler window: points this close in time are neither neighbours nor a counted pair.
#[derive(Debug, Clone, Copy)]
pub struct Window<'s> {
    /// Points at most this many steps apart are left out.
    pub width: usize,
    /// The time of each point, in ascending order. Without it, a point's time is its index.
    pub times: Option<&'s [u32]>,
}

impl Window<'_> {
    #[inline]
    pub(crate) fn covers(&self, a: usize, b: usize) -> bool {
        let time = |point: usize| self.times.map_or(point, |times| times[point] as usize);
        time(a).abs_diff(time(b)) <= self.width
    }

    pub(crate) fn check(&self, points: usize) -> Result<()> {
        match self.times {
            Some(times) if times.len() != points || !times.is_sorted() => {
                Err(Error::Mismatch(format!(
                    "a window needs one time for each of the {points} points, in ascending order"
                )))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Queries<'s> {
    All,
    Chosen(&'s [u32]),
    Foreign(&'s Space<'s>),
}

impl<'s> Queries<'s> {
    pub fn count(&self, space: &Space<'_>) -> usize {
        match self {
            Self::All => space.len(),
            Self::Chosen(points) => points.len(),
            Self::Foreign(queries) => queries.len(),
        }
    }

    /// The query's own index in the searched space, if it has one.
    #[inline]
    pub fn own_point(&self, query: usize) -> Option<usize> {
        match self {
            Self::All => Some(query),
            Self::Chosen(points) => Some(points[query] as usize),
            Self::Foreign(_) => None,
        }
    }

    /// The space that stores a query, and its index there.
    #[inline(always)]
    pub fn locate(&self, space: &'s Space<'s>, query: usize) -> (&'s Space<'s>, usize) {
        match self {
            Self::Foreign(queries) => (queries, query),
            _ => (space, self.own_point(query).unwrap_or(query)),
        }
    }

    /// A query in the working units of `space`.
    #[inline(always)]
    pub fn weighted(&self, space: &'s Space<'s>, query: usize) -> Weighted<'s> {
        let (source, point) = self.locate(space, query);
        Weighted {
            space: source,
            point,
            weight: space.weight_for(source, point),
        }
    }

    /// Fills `out` with a query's values from `first_column` on, in the working units of `space`.
    #[inline(always)]
    pub fn load(&self, space: &Space<'_>, query: usize, first_column: usize, out: &mut [f64]) {
        let (source, point) = self.locate(space, query);
        source
            .values()
            .read_weighted(point, first_column, space.weight_for(source, point), out);
    }

    pub fn check(&self, space: &Space<'_>) -> Result<()> {
        let points = space.len();
        match self {
            Self::Chosen(chosen) => match chosen.iter().find(|&&query| query as usize >= points) {
                Some(query) => Err(Error::Mismatch(format!(
                    "query {query} does not exist: there are {points} points, counted from 0"
                ))),
                None => Ok(()),
            },
            Self::Foreign(queries)
                if space.columns().is_none()
                    || (queries.columns(), queries.metric())
                        != (space.columns(), space.metric()) =>
            {
                Err(Error::Mismatch(
                    "outside queries need coordinates, with the data's columns and metric".into(),
                ))
            }
            Self::Foreign(queries)
                if queries.values().is_sparse() != space.values().is_sparse()
                    || queries
                        .values()
                        .periods()
                        .is_some_and(|periods| Some(periods) != space.values().periods()) =>
            {
                Err(Error::Mismatch(
                    "outside queries must be sparse if the data is, and wrap as it does".into(),
                ))
            }
            Self::Foreign(queries) => space.check_reaches(queries),
            _ => Ok(()),
        }
    }
}

/// A request for the `k` nearest neighbours of every point, which the setters narrow.
#[derive(Debug, Clone, Copy)]
pub struct Search<'s> {
    pub(crate) k: usize,
    pub(crate) queries: Queries<'s>,
    pub(crate) beyond: Option<f64>,
    pub(crate) radius: Option<f64>,
    pub(crate) ceilings: Option<&'s [f64]>,
    pub(crate) window: Option<Window<'s>>,
    pub(crate) recall: Option<f64>,
}

impl<'s> Search<'s> {
    /// The `k` nearest other points.
    pub fn new(k: usize) -> Self {
        Self {
            k,
            queries: Queries::All,
            beyond: None,
            radius: None,
            ceilings: None,
            window: None,
            recall: None,
        }
    }

    /// Searches only from these points. Row `i` of the graph belongs to `points[i]`.
    pub fn queries(self, points: &'s [u32]) -> Self {
        Self {
            queries: Queries::Chosen(points),
            ..self
        }
    }

    /// Searches from points that are not part of the data. Nothing is left out as "itself", and
    /// `k` may exceed the number of points.
    pub fn outside_queries(self, queries: &'s Space<'s>) -> Self {
        Self {
            queries: Queries::Foreign(queries),
            ..self
        }
    }

    /// Takes only neighbours farther than `distance`.
    pub fn beyond(self, distance: f64) -> Self {
        Self {
            beyond: Some(distance),
            ..self
        }
    }

    /// Takes only neighbours at most `radius` away.
    pub fn within(self, radius: f64) -> Self {
        Self {
            radius: Some(radius),
            ..self
        }
    }

    /// As [`within`](Self::within), with one radius for each query. Infinity means no limit.
    pub fn within_each(self, radii: &'s [f64]) -> Self {
        Self {
            ceilings: Some(radii),
            ..self
        }
    }

    /// Leaves out the points that are close to the query in time.
    pub fn window(self, window: Option<Window<'s>>) -> Self {
        Self { window, ..self }
    }

    /// Allows a graph of all points that holds only this share of the true neighbours, where that is
    /// quicker. Its distances are still exact, and [`Graph::recall`](crate::Graph::recall) has the share.
    pub fn recall(self, recall: Option<f64>) -> Self {
        Self { recall, ..self }
    }

    /// Whether this asks for simply the k nearest.
    pub(crate) fn is_plain(&self) -> bool {
        !self.limits_distance() && self.window.is_none()
    }

    pub(crate) fn limits_distance(&self) -> bool {
        self.beyond.is_some() || self.radius.is_some() || self.ceilings.is_some()
    }

    /// The greatest distance at which `query` takes a neighbour.
    #[inline]
    pub(crate) fn ceiling(&self, query: usize) -> f64 {
        let own = self.ceilings.map_or(f64::INFINITY, |radii| radii[query]);
        self.radius.map_or(own, |radius| radius.min(own))
    }

    /// Whether `point` may be a neighbour of `query` at some distance.
    #[inline]
    pub(crate) fn allows(&self, query: usize, point: usize) -> bool {
        self.queries.own_point(query).is_none_or(|own| {
            own != point && !self.window.is_some_and(|window| window.covers(own, point))
        })
    }

    pub(crate) fn check(&self, space: &Space<'_>) -> Result<()> {
        self.queries.check(space)?;
        let (k, points, queries) = (self.k, space.len(), self.queries.count(space));
        let most = match self.queries {
            Queries::Foreign(_) => MAX_K,
            _ => MAX_K.min(points - 1),
        };
        if k == 0 || k > most {
            return Err(Error::KOutOfRange { k, points, most });
        }
        check_size(
            "the number of queries times k",
            queries.saturating_mul(k),
            MAX_GRAPH_ENTRIES,
            "use a smaller k or a sample of points",
        )?;
        self.beyond.map_or(Ok(()), |length| {
            check_length("the minimum distance", length)
        })?;
        self.radius
            .map_or(Ok(()), |length| check_length("the radius", length))?;
        let usable = |radii: &[f64]| radii.len() == queries && radii.iter().all(|&r| r >= 0.0);
        if !self.ceilings.is_none_or(usable) {
            return Err(Error::Mismatch(format!(
                "each of the {queries} queries needs one radius that is not negative"
            )));
        }
        if let Some(recall) = self
            .recall
            .filter(|&recall| !(recall > 0.0 && recall <= 1.0))
        {
            return Err(Error::Mismatch(format!(
                "the recall must be above 0 and at most 1, as in 0.95, but it is {recall:?}"
            )));
        }
        self.window.map_or(Ok(()), |window| window.check(points))
    }
}
