//! How much of the data a profile looks at.

use serde::{Deserialize, Serialize};

/// The size of a profile. Its cost beyond the neighbour search does not grow with the data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effort {
    /// A few milliseconds: enough to check another method's answer.
    Quick,
    /// Enough to give an answer.
    Full,
}

/// The counts behind an [`Effort`].
pub(crate) struct Budget {
    /// The centres whose nearest neighbours are read.
    pub centres: usize,
    /// How many of them have wider neighbourhoods read as well.
    pub probes: usize,
    /// Sizes of neighbourhood, each with how many spectra are taken. Large ones vary less.
    pub ladder: &'static [(usize, usize)],
    /// The points and the spectra of each still wider neighbourhood, which is thinned.
    pub thinned: (usize, usize),
    /// The order of the largest matrix that is decomposed for the whole cloud.
    pub order: usize,
    /// How many of its principal axes are kept.
    pub axes: usize,
    /// The most axes in which equations are fitted. The cost grows as the sixth power.
    pub equations: usize,
}

impl Effort {
    pub(crate) const fn budget(self) -> &'static Budget {
        match self {
            Self::Quick => &Budget {
                centres: 160,
                probes: 8,
                ladder: &[(16, 10), (32, 6), (64, 3)],
                thinned: (32, 3),
                order: 96,
                axes: 24,
                equations: 12,
            },
            Self::Full => &Budget {
                centres: 2000,
                probes: 32,
                ladder: &[(16, 64), (32, 40), (64, 24), (128, 12), (256, 4)],
                thinned: (64, 6),
                order: 800,
                axes: 72,
                equations: 48,
            },
        }
    }

    /// The number of centres on large data.
    pub const fn centres(self) -> usize {
        self.budget().centres
    }

    /// The most neighbours that are searched for among all the points.
    pub const fn neighbors(self) -> usize {
        let ladder = self.budget().ladder;
        ladder[ladder.len() - 1].0
    }
}
