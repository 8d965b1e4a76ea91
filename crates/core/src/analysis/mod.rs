//! One data set, validated once, with everything that methods compute from it in common.

mod cache;
mod categorical;
mod centres;
mod duplicates;
mod neighborhoods;
mod queries;
mod request;
mod run;
mod searches;
mod settings;
mod settled;
mod standardize;
mod subset;
mod ties;

use std::sync::{Arc, OnceLock};

pub use centres::Centres;
use conedim_neighbors::Index;
pub(crate) use duplicates::near_copy_radius;
pub use neighborhoods::{Neighborhood, Neighborhoods};
pub use queries::QueryNeighborhoods;
pub use request::Request;
pub use settings::{Duplicates, Settings};
pub use standardize::ColumnScales;
pub use ties::TIE_MARGIN;

use self::cache::Cache;
use self::duplicates::{LEFT_OUT, RowMap};
use crate::local::median;
use crate::{Error, Note, NoteCode, Points, Result, Space};

/// A data set that methods run on.
///
/// It tells *rows*, which are the input, from *points*, which are what is left once duplicates are
/// merged. Methods see points; [`per_row`](Self::per_row) takes their results back to rows.
#[derive(Debug)]
pub struct Analysis<'a> {
    index: Arc<Index<'a>>,
    settings: Settings,
    row_map: Option<Arc<RowMap>>,
    gathered: Option<Arc<Gathered>>,
    notes: Vec<Note>,
    cache: Arc<Cache>,
    typical_magnitude: OnceLock<f64>,
    standardized: Arc<OnceLock<Analysis<'static>>>,
}

/// Where the rows of a streamed analysis stand in the whole data set.
#[derive(Debug)]
struct Gathered {
    source_rows: Vec<u32>,
    total_rows: usize,
    centres: Arc<[u32]>,
    sorted_centres: Vec<u32>,
    /// How many of each centre's nearest neighbours are sure to be among the rows.
    neighbors: usize,
}

impl<'a> Analysis<'a> {
    /// An analysis of `points`, one per row, with the default settings.
    pub fn new(points: impl Into<Points<'a>>) -> Result<Self> {
        Self::with_settings(points, Settings::default())
    }

    /// An analysis of `points`, one per row.
    pub fn with_settings(points: impl Into<Points<'a>>, settings: Settings) -> Result<Self> {
        let points = points.into();
        if looks_like_distances(&points) {
            return Err(Error::LooksLikeDistances(points.rows()));
        }
        Self::of_space(Space::new(points, settings.metric)?, settings)
    }

    /// An analysis of the points that have these distances between them.
    pub fn from_distances(matrix: impl Into<Points<'a>>, settings: Settings) -> Result<Self> {
        Self::of_space(Space::from_distances(matrix)?, settings)
    }

    /// An analysis of a data set of `total_rows` rows from only the rows that streaming gathered:
    /// a sample of centres and the nearest `neighbors` of each.
    ///
    /// `points` holds the distinct rows `source_rows` of the data set, in ascending order, and
    /// `centres` are positions in it, in the order that [`Centres::sample`] drew them.
    pub(crate) fn from_gathered(
        points: impl Into<Points<'a>>,
        source_rows: Vec<u32>,
        centres: Vec<u32>,
        neighbors: usize,
        total_rows: usize,
        settings: Settings,
    ) -> Result<Self> {
        let index = index_of(Space::new(points, settings.metric)?, &settings);
        let mut sorted_centres = centres.clone();
        sorted_centres.sort_unstable();
        let gathered = Gathered {
            source_rows,
            total_rows,
            centres: centres.into(),
            sorted_centres,
            neighbors,
        };
        Ok(Self {
            gathered: Some(Arc::new(gathered)),
            ..Self::of_index(index, settings)
        })
    }

    fn of_space(space: Space<'a>, settings: Settings) -> Result<Self> {
        if settings.sample == Some(0) {
            return Err(Error::Usage("the sample must hold at least 1 point".into()));
        }
        if settings.duplicates == Duplicates::Keep {
            return Ok(Self::of_index(index_of(space, &settings), settings));
        }
        let (index, row_map, notes) = duplicates::merge(space, |space| index_of(space, &settings))?;
        Ok(Self {
            row_map: row_map.map(Arc::new),
            notes,
            ..Self::of_index(index, settings)
        })
    }

    fn of_index(index: Index<'a>, settings: Settings) -> Self {
        Self {
            index: Arc::new(index),
            settings,
            row_map: None,
            gathered: None,
            notes: Vec::new(),
            cache: Arc::default(),
            typical_magnitude: OnceLock::new(),
            standardized: Arc::default(),
        }
    }

    /// Puts the notes on the data in front of a result's own, once.
    pub fn add_notes(&self, notes: &mut Vec<Note>) {
        notes.retain(|note| !self.notes.contains(note));
        notes.splice(..0, self.notes.iter().cloned());
    }

    /// Adds a note on the data, which every later result carries.
    pub fn with_note(mut self, note: Note) -> Self {
        self.notes.push(note);
        self
    }

    /// Asks for a value per row in [`Estimate::pointwise`](crate::Estimate::pointwise). A method that
    /// otherwise examines a sample then searches around every row.
    pub fn with_pointwise(mut self) -> Self {
        self.settings.pointwise = true;
        self
    }

    /// What was done to the data.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The settings.
    #[inline]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The distinct points.
    #[inline]
    pub fn space(&self) -> &Space<'a> {
        self.index.space()
    }

    /// The number of distinct points in [`space`](Self::space).
    #[inline]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.space().len()
    }

    /// The number of points that neighbours were found among, which is what statistics depend on.
    /// It exceeds [`len`](Self::len) only for streamed data.
    pub fn population(&self) -> usize {
        self.gathered
            .as_ref()
            .map_or(self.len(), |gathered| gathered.total_rows)
    }

    /// The number of input rows.
    pub fn rows(&self) -> usize {
        self.row_map
            .as_ref()
            .map_or(self.population(), |map| map.rows)
    }

    /// The first input row of a point, which in a series is its time.
    #[inline]
    pub fn row_of(&self, point: usize) -> usize {
        match (&self.row_map, &self.gathered) {
            (Some(map), _) => map.row_of_point[point] as usize,
            (_, Some(gathered)) => gathered.source_rows[point] as usize,
            _ => point,
        }
    }

    /// Whether only the sample and its neighbours are in memory.
    pub fn is_streamed(&self) -> bool {
        self.gathered.is_some()
    }

    /// Fails unless there are `needed` distinct points. `purpose` says what needs them.
    pub fn require_points(&self, needed: usize, purpose: &str) -> Result<()> {
        if self.len() < needed {
            return Err(Error::TooFewPoints {
                purpose: purpose.to_owned(),
                needed,
                found: self.len(),
            });
        }
        Ok(())
    }

    /// The centres to examine: a sample of the user's size, else of the method's, else all points.
    pub fn centres(&self, default_size: Option<usize>) -> Centres {
        self.sample(self.settings.sample.or(default_size).unwrap_or(usize::MAX))
    }

    /// As [`centres`](Self::centres), for work that visits every point within `radius` of each. Where
    /// that would grow with the square of the data, it is a sample, with a note that says so.
    pub fn affordable_centres(&self, radius: f64) -> Result<(Centres, Option<Note>)> {
        /// Up to this many points, all are centres. A larger sample would add nothing to a mean.
        const MOST: usize = 20_000;
        const FEWEST: usize = 2000;
        /// About a second of work.
        const VISITS: f64 = 5e7;
        /// With no more points within the radius, the work is like that of any search.
        const ORDINARY: f64 = 256.0;
        const PROBES: usize = 64;
        let points = self.len();
        if self.settings().sample.is_some() || points <= MOST {
            return Ok((self.centres(None), None));
        }
        let probed = self.counts_around(&[radius], &self.sample(PROBES))?;
        let each = probed.counts.iter().map(|&it| f64::from(it)).sum::<f64>() / PROBES as f64;
        let size = if each <= ORDINARY {
            points
        } else {
            ((VISITS / each) as usize).clamp(FEWEST, MOST)
        };
        let note = (size < points).then(|| {
            let message = format!(
                "About {each:.0} points lie within {radius} of each one, so a random {size} of the \
                 {points} were examined, each against all the data. Set `sample` for more."
            );
            Note::new(NoteCode::SampledPairs, message)
        });
        Ok((self.sample(size), note))
    }

    /// A seeded sample of `size` points, or all. A smaller one is a prefix of a larger one.
    pub fn sample(&self, size: usize) -> Centres {
        match &self.gathered {
            Some(gathered) => {
                Centres::Chosen(gathered.centres[..size.min(gathered.centres.len())].into())
            }
            None => Centres::sample(self.len(), size, self.settings.seed),
        }
    }

    /// Spreads one value per centre over the input rows, with `missing` for rows not examined.
    pub fn per_row<T: Copy>(&self, centres: &Centres, values: &[T], missing: T) -> Vec<T> {
        let mut by_row = vec![missing; self.rows()];
        for (position, &value) in values.iter().enumerate() {
            by_row[self.row_of(centres.point(position))] = value;
        }
        if let Some(map) = &self.row_map {
            for (row, &point) in map.point_of_row.iter().enumerate() {
                if point != LEFT_OUT {
                    by_row[row] = by_row[self.row_of(point as usize)];
                }
            }
        }
        by_row
    }

    /// One value per row for an [estimate](crate::Estimate::pointwise), if the settings ask for that.
    pub fn pointwise(&self, centres: &Centres, values: &[f64]) -> Option<Vec<f64>> {
        self.settings
            .pointwise
            .then(|| self.per_row(centres, values, f64::NAN))
    }

    /// The same data with another sample size or choice of pointwise values. It shares the cache.
    pub fn with_sample(&self, sample: Option<usize>, pointwise: bool) -> Self {
        Self {
            index: Arc::clone(&self.index),
            settings: Settings {
                sample,
                pointwise,
                ..self.settings.clone()
            },
            row_map: self.row_map.clone(),
            gathered: self.gathered.clone(),
            notes: self.notes.clone(),
            cache: Arc::clone(&self.cache),
            typical_magnitude: self.typical_magnitude.clone(),
            standardized: Arc::clone(&self.standardized),
        }
    }

    /// An analysis of only these distinct points, whose rows they become.
    ///
    /// # Panics
    /// If `points` is empty or names a point that does not exist.
    pub fn select(&self, points: &[u32]) -> Analysis<'static> {
        let settings = Settings {
            theiler: 0,
            ..self.settings.clone()
        };
        Analysis::of_index(index_of(self.space().select(points), &settings), settings)
    }

    /// The same data with another Theiler window. It shares the index, but no searches.
    pub fn with_theiler(&self, theiler: usize) -> Self {
        let mut twin = self.with_sample(self.settings.sample, self.settings.pointwise);
        twin.settings.theiler = theiler;
        Self {
            cache: Arc::default(),
            standardized: Arc::default(),
            ..twin
        }
    }

    /// The same points with each column at mean 0 and standard deviation 1. Made once and shared.
    pub fn standardized(&self) -> Result<Analysis<'static>> {
        self.require_whole("standardising")?;
        let twin = if let Some(twin) = self.standardized.get() {
            twin
        } else {
            let points = self.space().points();
            let points = points.ok_or_else(|| Error::NeedsCoordinates("standardising".into()))?;
            let space = Space::new(
                ColumnScales::of(points).apply_to_points(points)?,
                self.settings.metric,
            )?;
            self.standardized.get_or_init(|| Analysis {
                row_map: self.row_map.clone(),
                notes: self.notes.clone(),
                ..Analysis::of_index(index_of(space, &self.settings), self.settings.clone())
            })
        };
        Ok(twin.with_sample(self.settings.sample, self.settings.pointwise))
    }

    /// The median magnitude of a few sampled points, which streamed data also has.
    fn typical_magnitude(&self) -> f64 {
        *self.typical_magnitude.get_or_init(|| {
            let sample = self.sample(15);
            let magnitude = |position| self.space().magnitude(sample.point(position));
            median((0..sample.count(self.len())).map(magnitude))
        })
    }
}

pub(crate) fn index_of<'a>(space: Space<'a>, settings: &Settings) -> Index<'a> {
    Index::new(space)
        .engine(settings.engine)
        .monitor(settings.monitor.clone())
}

fn looks_like_distances(points: &Points<'_>) -> bool {
    let size = points.rows();
    size >= 3
        && size == points.columns()
        && (0..size).any(|column| points.get(0, column) > 0.0)
        && Space::from_distances(points.view()).is_ok()
}
