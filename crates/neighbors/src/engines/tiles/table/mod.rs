//! All pairs at once, for few points with very many columns.
//!
//! A single such point can overflow the cache, so a pair at a time would read the data from memory
//! once for every neighbour. Here each pass takes a run of columns of all the points, and is done
//! with it before the next.

mod nearest;

use rayon::prelude::*;

use super::codes::Codes;
use super::format::MARGIN;
use super::format::PANELS;
use super::plan::{self, Purpose};
use super::product::Strip;
use crate::buffer::Buffer;
use crate::distance::{RUN, with_norm};
use crate::engines::{Context, SEARCHING};
use crate::norm::Norm;
use crate::search::Queries;
use crate::simd::{F32s, Isa, LANES, with_isa};
use crate::{Result, Search, Space};

/// The totals of the codes of all pairs.
#[derive(Debug)]
pub(crate) struct Table {
    /// Code units per working unit.
    gain: f64,
    /// The squares, errors and tags of the points' whole codes, which are never stored.
    points: Codes,
    /// By the rows' panel and the columns' panel, from the diagonal on.
    totals: Buffer<[F32s; LANES]>,
}

impl Table {
    pub fn suits(space: &Space<'_>, search: &Search<'_>) -> bool {
        // With more points, boxes begin to skip tiles, and the table has to make up for that.
        let least_columns = match space.len() {
            points @ ..3000 => points.max(4 * RUN),
            points @ ..=8192 => 4 * points,
            _ => usize::MAX,
        };
        space.values().columns() >= least_columns && !matches!(search.queries, Queries::Foreign(_))
    }

    pub fn new(context: Context<'_>) -> Result<Self> {
        let (space, coder) = (context.space, plan::coder(context, Purpose::Tabulating));
        let blank = |columns| {
            Codes::blank(
                space,
                coder.format,
                (0..space.len() as u32).collect(),
                columns,
            )
        };
        let (points, columns) = (blank(0)?, space.values().columns());
        let mut table = Self {
            gain: coder.gain,
            totals: Buffer::zeroed(points.headers.len().pow(2))?,
            points,
        };
        let mut wave = (0..wave_length())
            .map(|_| blank(RUN))
            .collect::<Result<Vec<_>>>()?;
        let mut sums = vec![[0.0; 2]; space.len()];
        context.monitor.begin(SEARCHING, columns.div_ceil(RUN));
        for first in (0..columns).step_by(wave.len() * RUN) {
            wave.truncate((columns - first).div_ceil(RUN));
            wave.par_iter_mut().enumerate().for_each(|(at, codes)| {
                let start = first + at * RUN;
                codes.fill(
                    context,
                    &coder,
                    Queries::All,
                    start..columns.min(start + RUN),
                );
            });
            with_norm!(space.metric().unwrap_or_default(), |N| table
                .add::<N>(context, &wave, &mut sums));
            context.monitor.advance(wave.len())?;
        }
        with_norm!(space.metric().unwrap_or_default(), |N| table
            .set_errors::<N>(&sums, columns.div_ceil(RUN)));
        Ok(table)
    }

    /// Adds some runs of columns to the totals, and to each point's square and total of errors.
    fn add<N: Norm>(&mut self, context: Context<'_>, wave: &[Codes], sums: &mut [[f64; 2]]) {
        let (stride, panels) = (self.points.headers.len(), sums.len().div_ceil(LANES));
        let rows = self
            .totals
            .par_chunks_mut(stride)
            .zip(sums.par_chunks_mut(LANES));
        rows.enumerate()
            .with_max_len(1)
            .for_each(|(panel, (totals, sums))| {
                let mut strip = Strip::new(context);
                for codes in wave {
                    let header = &codes.headers[panel];
                    for (lane, [square, errors]) in sums.iter_mut().enumerate() {
                        *square += f64::from(header.squares[lane]);
                        *errors = N::step(*errors, header.errors[lane].into());
                    }
                    // The product takes panels in twos.
                    for first in (panel / 2 * 2..panels).step_by(PANELS) {
                        let columns = first..panels.min(first + PANELS);
                        strip.compute(codes, panel, codes, columns.clone());
                        let totals = totals[columns].as_flattened_mut();
                        with_isa!(context.level, |isa| {
                            for (total, &part) in
                                totals.iter_mut().zip(strip.totals().as_flattened())
                            {
                                let merged = if N::LARGEST {
                                    isa.max(*total, part)
                                } else {
                                    isa.add(*total, part)
                                };
                                *total = isa.min(merged, [f32::MAX; LANES]);
                            }
                        });
                    }
                }
            });
    }

    fn set_errors<N: Norm>(&mut self, sums: &[[f64; 2]], runs: usize) {
        /// Beyond this, a total may have been cut short.
        const LARGEST_SQUARE: f64 = 1e36;
        for (point, &[square, errors]) in sums.iter().enumerate() {
            // Adding a run rounded each total once more.
            let error = if N::SQUARED {
                errors.sqrt() + runs as f64 * f64::from(f32::EPSILON) * square.sqrt()
            } else {
                errors * (1.0 + runs as f64 / RUN as f64)
            };
            let header = &mut self.points.headers[point / LANES];
            header.squares[point % LANES] = square.min(LARGEST_SQUARE) as f32;
            header.errors[point % LANES] = if square < LARGEST_SQUARE {
                error as f32 * (1.0 + MARGIN)
            } else {
                f32::INFINITY
            };
        }
        self.points.tag();
    }

    fn total(&self, a: usize, b: usize) -> f32 {
        let (row, column) = (a.min(b), a.max(b));
        self.totals[row / LANES * self.points.headers.len() + column / LANES][row % LANES]
            [column % LANES]
    }
}

/// How many runs of columns are worked on at a time.
fn wave_length() -> usize {
    (2 * rayon::current_num_threads()).clamp(4, 16)
}
