//! Sweeping the tiles for pair counts. A pair is rechecked only if a radius falls in its bracket.

use bytemuck::cast;
use rayon::prelude::*;

use super::Tiles;
use super::codes::Codes;
use super::format::MARGIN;
use super::product::{Strip, bracket};
use crate::Result;
use crate::buffer::{Aligned, aligned};
use crate::engines::{COUNTING, Context};
use crate::pairs::{Radii, add_counts};
use crate::search::Queries;
use crate::simd::{F32s, Isa, LANES, U32s, set_bits, with_isa};

impl Tiles {
    /// The number of pairs of different points within each radius.
    pub fn count_pairs(&self, context: Context<'_>, radii: &Radii) -> Result<Vec<u64>> {
        let blocks = self.points.blocks();
        context.monitor.begin(COUNTING, blocks * (blocks + 1) / 2);
        let counts = (0..blocks).into_par_iter().with_max_len(1).map(|own| {
            let mut counter = Counter::new(context, self, Queries::All, &self.points, radii);
            let size = self.points.positions(own).len();
            let mut sum = |others| {
                let mut counts = vec![0; size * radii.len()];
                counter.run(own, others, &mut counts)?;
                let rows = counts
                    .chunks(radii.len())
                    .map(|row| row.iter().map(|&count| count.into()).collect());
                Ok(rows.fold(Vec::new(), add_counts))
            };
            let inside = sum(own..own + 1)?
                .iter()
                .map(|ordered| (ordered - size as u64) / 2)
                .collect();
            Ok(add_counts(inside, sum(own + 1..blocks)?))
        });
        counts.try_reduce(Vec::new, |sum, pairs| Ok(add_counts(sum, pairs)))
    }

    /// Fills row `i` of `counts` with the points within each radius of centre `order[i]`, itself
    /// included, and returns `order`.
    pub fn count_around(
        &self,
        context: Context<'_>,
        centres: Queries<'_>,
        radii: &Radii,
        counts: &mut [u32],
    ) -> Result<Vec<u32>> {
        let own_codes = self.encode(context, centres)?;
        let codes = own_codes.as_ref().unwrap_or(&self.points);
        context
            .monitor
            .begin(COUNTING, codes.blocks() * self.points.blocks());
        counts
            .par_chunks_mut(codes.block * radii.len())
            .enumerate()
            .try_for_each(|(own, counts)| {
                Counter::new(context, self, centres, codes, radii).run(
                    own,
                    0..self.points.blocks(),
                    counts,
                )
            })?;
        Ok(codes.order.clone())
    }
}

/// Counts around one block of centres, one in each lane.
struct Counter<'c> {
    context: Context<'c>,
    centres: Queries<'c>,
    codes: &'c Codes,
    points: &'c Codes,
    radii: &'c Radii,
    /// The radii in code units. A bracket's margin covers their rounding.
    limits: Vec<f32>,
    strip: Strip,
    /// By panel of centres and by radius, the points that were compared with it and lie within.
    compared: Aligned<U32s>,
    /// Likewise, the points that it is the first radius to hold without being compared.
    whole: Vec<u32>,
}

impl<'c> Counter<'c> {
    fn new(
        context: Context<'c>,
        tiles: &'c Tiles,
        centres: Queries<'c>,
        codes: &'c Codes,
        radii: &'c Radii,
    ) -> Self {
        let gain = tiles.coder.gain / context.space.unit();
        let limit = |radius: &f64| ((radius * gain) as f32).min(f32::MAX);
        let panels = codes.block / LANES;
        Self {
            context,
            centres,
            codes,
            points: &tiles.points,
            radii,
            limits: radii.ascending.iter().map(limit).collect(),
            strip: Strip::new(context),
            compared: aligned(panels * radii.len()),
            whole: vec![0; panels * (radii.len() + 1)],
        }
    }

    /// Counts the points of the blocks `others` around the centres of block `own`.
    fn run(
        &mut self,
        own: usize,
        others: std::ops::Range<usize>,
        counts: &mut [u32],
    ) -> Result<()> {
        // A radius too long for an f32 was cut short, and then nothing may be skipped.
        let reach = self.limits[self.limits.len() - 1] * (1.0 + MARGIN);
        self.compared.fill([0; LANES]);
        self.whole.fill(0);
        let panels = self.codes.panels(own);
        for other in others {
            self.context.monitor.advance(1)?;
            let bounds = self.points.bounds.get(other);
            if bounds.is_some_and(|bounds| bounds.farther_than(&self.codes.bounds[own], reach)) {
                continue;
            }
            for at in self.points.panels(other) {
                self.strip
                    .compute(self.points, at, self.codes, panels.clone());
                with_isa!(self.context.level, |isa| {
                    for panel in 0..panels.len() {
                        self.count_square(isa, at, panels.start, panel);
                    }
                });
            }
        }
        let radii = self.limits.len();
        for (row, counts) in counts.chunks_mut(radii).enumerate() {
            let (panel, mut whole) = (row / LANES, 0);
            for (radius, count) in counts.iter_mut().enumerate() {
                whole += self.whole[panel * (radii + 1) + radius];
                *count = whole + self.compared[panel * radii + radius][row % LANES];
            }
        }
        Ok(())
    }

    /// Counts the points of panel `at` around the centres of panel `first + panel`.
    #[inline(always)]
    fn count_square<I: Isa>(&mut self, isa: I, at: usize, first: usize, panel: usize) {
        const FAR: F32s = [f32::INFINITY; LANES];
        let (rows, centres) = (&self.points.headers[at], &self.codes.headers[first + panel]);
        let size = (self.points.order.len() - at * LANES).min(LANES);
        let (mut lows, mut highs) = ([FAR; LANES], [FAR; LANES]);
        // Lengths are not negative, so their bits compare as they do.
        let (mut least, mut greatest) = ([u32::MAX; LANES], [0; LANES]);
        for (row, &totals) in self.strip.totals()[panel].iter().enumerate().take(size) {
            let squares = isa.add([rows.squares[row]; LANES], centres.squares);
            let errors = isa.add([rows.errors[row]; LANES], centres.errors);
            [lows[row], highs[row]] =
                bracket(isa, self.codes.format.squares(), totals, squares, errors);
            least = isa.min_u32(least, cast(lows[row]));
            greatest = isa.max_u32(greatest, cast(highs[row]));
        }
        let below = |bits: u32| self.limits.partition_point(|limit| limit.to_bits() < bits);
        let cutting = below(least.into_iter().fold(u32::MAX, u32::min))
            ..below(greatest.into_iter().fold(0, u32::max));
        let radii = self.limits.len();
        self.whole[panel * (radii + 1) + cutting.end] += size as u32;

        let together = if I::WIDE { 8 } else { 2 };
        let mut undecided = [0; LANES];
        for top in (0..LANES / together).map(|group| group * together) {
            // The greatest radius that each pair was not counted in.
            let mut missed = [cast([-1.0_f32; LANES]); 8];
            let counts = &mut self.compared[panel * radii..][cutting.clone()];
            for (counts, limit) in counts.iter_mut().zip(&self.limits[cutting.clone()]) {
                let (limit, mut sums) = (
                    [limit.to_bits(); LANES],
                    [isa.add_u32(*counts, [together as u32; LANES]), [0; LANES]],
                );
                for row in 0..together {
                    let (high, sum) = (cast(highs[top + row]), sums[row % 2]);
                    sums[row % 2] =
                        isa.if_less(limit, high, isa.add_u32(sum, [u32::MAX; LANES]), sum);
                    missed[row] = isa.if_less(limit, high, limit, missed[row]);
                }
                *counts = isa.add_u32(sums[0], sums[1]);
            }
            for row in 0..together {
                undecided[top + row] = isa.at_most(lows[top + row], cast(missed[row]));
            }
        }
        for (word, bits) in cast::<_, [[u16; 4]; 4]>(undecided).into_iter().enumerate() {
            let bits = bits
                .iter()
                .rev()
                .fold(0, |bits, &row| bits << LANES | u64::from(row));
            for pair in set_bits(bits).map(|bit| 64 * word + bit) {
                let (row, lane) = (pair / LANES, pair % LANES);
                let Some(&centre) = self.codes.order.get((first + panel) * LANES + lane) else {
                    continue;
                };
                let (space, point) = (self.context.space, self.points.order[at * LANES + row]);
                let distance = space.distance(
                    self.centres.locate(space, centre as usize).1,
                    point as usize,
                );
                for radius in self.radii.first_holding(distance)..cutting.end {
                    if self.limits[radius] >= highs[row][lane] {
                        break;
                    }
                    self.compared[panel * radii + radius][lane] += 1;
                }
            }
        }
    }
}
