//! Tiles of pairs, for data with many columns.
//!
//! Each point is rounded to a short integer code, and its distance from that code is recorded. By
//! the triangle inequality the distance of two codes, give or take those two errors, brackets the
//! distance of the points. The codes' products run several times faster than `f32` ones, and only
//! the few pairs that the bracket cannot settle get an exact distance. A coarse code therefore costs
//! time and never correctness.

mod approximate;
mod axes;
mod bounds;
mod candidates;
mod codes;
mod collector;
mod copies;
mod count;
mod encoder;
mod format;
mod nearest;
mod plan;
mod product;
mod rows;
mod sieve;
mod sweeper;
mod table;

use self::codes::Codes;
use self::format::Coder;
pub(crate) use self::plan::Purpose;
pub(crate) use self::table::Table;
use super::Context;
use crate::Result;
use crate::search::Queries;
use crate::simd::U32s;

#[derive(Debug)]
pub(crate) struct Tiles {
    coder: Coder,
    points: Codes,
    /// See [`copies::earlier_copies`].
    earlier_copies: Vec<U32s>,
}

impl Tiles {
    pub fn new(context: Context<'_>, purpose: Purpose) -> Result<Self> {
        let coder = plan::coder(context, purpose);
        let points = Codes::new(context, &coder, Queries::All)?;
        Ok(Self {
            coder,
            earlier_copies: copies::earlier_copies(context.space, &points.order),
            points,
        })
    }

    /// Whether these codes are fine enough for counting pairs.
    pub fn suit_counting(&self) -> bool {
        !matches!(self.coder.format, format::Format::Bytes(_))
    }

    /// The codes of the queries, unless they are the points' own.
    fn encode(&self, context: Context<'_>, queries: Queries<'_>) -> Result<Option<Codes>> {
        match queries {
            Queries::All => Ok(None),
            _ => Codes::new(context, &self.coder, queries).map(Some),
        }
    }
}
