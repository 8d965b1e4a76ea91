//! What all the data sets of a comparison are held to.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::auto::Scaling;
use crate::classical::Mle;
use crate::jackknife::GROUPS;
use crate::profile::Effort;
use crate::study::{Options, Study};
use crate::{Note, NoteCode, Result};

/// One number of points and one preparation of the columns. An estimate from k neighbours among more
/// points would look at a smaller scale.
pub(in crate::study) struct Terms {
    pub points: usize,
    /// Whether any data set has more.
    is_cut: bool,
    standardize: bool,
    /// Each row's place in a random order. Data sets with corresponding rows keep the same ones.
    rank_of_row: Vec<u32>,
}

/// Which rows the jackknife leaves out together.
#[derive(Clone, Copy)]
pub(in crate::study) enum Resampling {
    /// Rows at random.
    Rows,
    /// Stretches of a series, which are nearly independent where its rows are not. They are counted
    /// from the start of the whole series, so that overlapping windows share them.
    Stretches { first_row: usize, rows: usize },
}

impl Resampling {
    /// For data sets of at most `rows` rows.
    pub fn of(options: &Options, rows: usize) -> Self {
        if options.embed.is_some() || options.theiler.is_some_and(|width| width > 0) {
            Self::Stretches { first_row: 0, rows }
        } else {
            Self::Rows
        }
    }
}

impl Terms {
    /// A data set with fewer distinct points takes no part.
    pub const FEWEST_POINTS: usize = 50;

    /// For data sets of these `sizes` in points and at most `rows` rows. `None` unless two take part.
    pub fn new(
        sizes: impl Iterator<Item = usize>,
        rows: usize,
        standardize: bool,
        seed: u64,
    ) -> Option<Self> {
        let sizes: Vec<usize> = sizes.filter(|&size| size >= Self::FEWEST_POINTS).collect();
        let &points = sizes.iter().min().filter(|_| sizes.len() >= 2)?;
        let mut rank_of_row: Vec<u32> = (0..rows as u32).collect();
        rank_of_row.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Some(Self {
            points,
            is_cut: sizes.iter().any(|&size| size > points),
            standardize,
            rank_of_row,
        })
    }

    /// The method where the user leaves that open. Its neighbourhoods hold a fiftieth of the points,
    /// so that they keep their radius in a sample of another size. Fewer than 20 neighbours would be
    /// noisy, and more than 64 slow.
    pub fn method(&self) -> Mle {
        Mle::default().k((self.points / 50).clamp(20, 64))
    }

    /// How many points that method examines, each against all the others. As for `auto`, it is a
    /// sample of large data, so that the time grows only as the rows do.
    pub fn default_sample(&self) -> Option<usize> {
        const CENTRES: usize = Effort::Full.centres();
        (self.points > 2 * CENTRES).then_some(CENTRES)
    }

    /// What they do to the data.
    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let cut = self.is_cut.then(|| {
            let message = format!(
                "For the comparison each data set was cut to a random {} distinct points, as many as \
                 the smallest has, so that all are read at one scale.",
                self.points
            );
            Note::new(NoteCode::CommonSize, message)
        });
        let standardized = self.standardize.then(|| {
            let message = "The columns of most data sets are in different units, so for the \
                           comparison all were standardised. Set scale to `none` to use them as given.";
            Note::new(NoteCode::Standardized, message)
        });
        cut.into_iter().chain(standardized)
    }

    /// `study` on these terms. No method may scale it further. `sample` applies unless it has one.
    pub fn impose<'a>(&self, study: &Study<'a>, sample: Option<usize>) -> Result<Study<'a>> {
        let mut held = study.sampled(study.input.sample.or(sample));
        if held.analysis.len() > self.points {
            let mut kept: Vec<u32> = (0..held.analysis.len() as u32).collect();
            let rank = |&point: &u32| self.rank_of_row[study.input_row(point as usize)];
            kept.select_nth_unstable_by_key(self.points, rank);
            kept.truncate(self.points);
            kept.sort_unstable();
            held.analysis = held.analysis.subset(&kept)?;
        }
        held.input.points = Some(self.points);
        if self.standardize {
            held.analysis = held.analysis.standardized()?;
            held.input.scale = Scaling::Standard;
        } else if held.input.scale == Scaling::Auto {
            held.input.scale = Scaling::None;
        }
        Ok(held)
    }

    /// The jackknife group of an input row.
    pub fn group_of(&self, row: usize, resampling: Resampling) -> usize {
        match resampling {
            Resampling::Rows => self.rank_of_row[row] as usize % GROUPS,
            Resampling::Stretches { first_row, rows } => (first_row + row) * GROUPS / rows % GROUPS,
        }
    }
}
