//! Data that is too large for memory, analysed from a sample of rows and their exact neighbours.
//!
//! [`analyze`] reads the sampled rows, has the [`Blocks`] search for their nearest rows, and reads
//! those too. On what it gathers, a method that [streams](crate::Needs::streams) gives the same bits
//! as it does in memory with the same sample size and seed, if no rows are duplicates.

mod candidates;
mod gathered;
mod scan;
#[cfg(test)]
mod tests;
mod validate;

pub use candidates::Candidates;
use conedim_neighbors::{MAX_K, MAX_POINTS};
pub use scan::Scan;

use self::gathered::Gathered;
use self::validate::space_of;
use crate::{Analysis, Centres, Error, Needs, Points, Result, Settings, TIE_MARGIN};

/// The sample size when neither the user nor a method has chosen one.
const DEFAULT_SAMPLE: usize = 2_000;
/// Methods check their answers on a few hundred centres and a few dozen neighbours, whatever they
/// need for the answer itself.
const FEWEST_CENTRES: usize = 512;
const FEWEST_NEIGHBORS: usize = 64;
/// Near-copies may use up the places of so many neighbours that the search is repeated, at most
/// this many times as wide.
const MOST_WIDENING: usize = 32;

/// A data set that can be read in blocks of rows.
pub trait Blocks {
    /// Why reading or analysing failed.
    type Error: From<Error>;

    /// The number of rows.
    fn rows(&self) -> usize;

    /// These rows, which are distinct and ascending.
    fn gather(&mut self, rows: &[u32]) -> std::result::Result<Points<'static>, Self::Error>;

    /// The result of [`Scan::search`] on every row, once. Blocks may come in any order, and may be
    /// searched apart and then [merged](Candidates::merge).
    fn scan(&mut self, scan: &Scan<'_>) -> std::result::Result<Candidates, Self::Error>;
}

/// An analysis of `blocks` that can serve methods with these needs.
pub fn analyze<B: Blocks>(
    blocks: &mut B,
    needs: &[Needs],
    mut settings: Settings,
) -> std::result::Result<Analysis<'static>, B::Error> {
    let rows = blocks.rows();
    let wanted = needs.iter().filter_map(|needs| needs.sample);
    let sample = *settings
        .sample
        .get_or_insert(wanted.fold(DEFAULT_SAMPLE, usize::max));
    let widest = needs.iter().map(|needs| needs.neighbors);
    let neighbors = widest.fold(FEWEST_NEIGHBORS, usize::max);
    check(rows, needs, neighbors, &settings)?;

    let Centres::Chosen(centres) = Centres::sample(rows, sample.max(FEWEST_CENTRES), settings.seed)
    else {
        let everything = blocks.gather(&(0..rows as u32).collect::<Vec<_>>())?;
        return Ok(Analysis::with_settings(everything, settings)?);
    };
    let mut sorted = centres.to_vec();
    sorted.sort_unstable();
    let queries = blocks.gather(&sorted)?;
    let queries = space_of(queries, &settings, |query| sorted[query] as usize)?;

    // Each list also holds its own centre.
    let narrowest = 1 + neighbors + TIE_MARGIN;
    let mut keep = narrowest;
    loop {
        let candidates = blocks.scan(&Scan::new(queries.clone(), keep, &settings))?;
        let needed = candidates.rows_with(&sorted);
        let points = blocks.gather(&needed)?;
        let gathered = Gathered::new(points, needed, &sorted, &candidates, &settings)?;
        let wider = (2 * keep).min(MAX_K).min(MOST_WIDENING * narrowest);
        if wider == keep || gathered.short_share(neighbors) <= 0.02 {
            return Ok(gathered.into_analysis(&centres, neighbors, rows, settings)?);
        }
        keep = wider;
    }
}

fn check(rows: usize, needs: &[Needs], neighbors: usize, settings: &Settings) -> Result<()> {
    let most = MAX_K - TIE_MARGIN - 1;
    let problem = if needs.iter().any(|needs| !needs.streams) {
        "a chosen method needs all the data in memory, so it cannot stream; `auto`, `cdim` and \
         `mle` can"
            .to_owned()
    } else if settings.theiler > 0 {
        "streamed data cannot have a Theiler window".to_owned()
    } else if settings.sample == Some(0) {
        "the sample must hold at least 1 point".to_owned()
    } else if neighbors > most {
        format!("k = {neighbors} is too large: streamed data allows at most {most}")
    } else if rows > MAX_POINTS {
        return Err(Error::Data(format!(
            "the data has {rows} rows, above the limit of {MAX_POINTS}; use some of its shards"
        )));
    } else {
        return Ok(());
    };
    Err(Error::Usage(problem))
}
