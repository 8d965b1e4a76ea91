//! Points as short codes with known errors, packed for the product.
//!
//! Lengths here are in *code units*: working units less the centre, times the gain.

use std::ops::Range;

use rayon::prelude::*;

use super::bounds::Bounds;
use super::candidates::{Candidate, tag};
use super::encoder::Encoder;
use super::format::BLOCK;
use super::format::{AXES, Coder, Format, Header};
use crate::buffer::Buffer;
use crate::engines::Context;
use crate::engines::order::spatial_order;
use crate::search::Queries;
use crate::simd::{LANES, U32s, with_isa};
use crate::{Result, Space};

/// Work on this many values is not worth a thread of its own.
const FEW_VALUES: usize = 1 << 15;

#[derive(Debug)]
pub(super) struct Codes {
    pub format: Format,
    /// The query or point at each position.
    pub order: Vec<u32>,
    /// Points per block: a multiple of sixteen.
    pub block: usize,
    words_per_code: usize,
    /// For each panel of sixteen positions, one vector per word.
    words: Buffer<U32s>,
    pub headers: Buffer<Header>,
    /// What a candidate holds of the point at each position, and then a block's worth of padding.
    pub tags: Vec<Candidate>,
    /// One per block, or none without axes.
    pub bounds: Vec<Bounds>,
}

impl Codes {
    pub fn new(context: Context<'_>, coder: &Coder, queries: Queries<'_>) -> Result<Self> {
        let count = queries.count(context.space);
        let encoder = || Encoder::new(context.space, coder, queries, 0..coder.centre.len());
        let mut projections = vec![[0.0; AXES]; if coder.axes.is_empty() { 0 } else { count }];
        projections
            .par_chunks_mut(BLOCK)
            .enumerate()
            .try_for_each_init(encoder, |encoder, (run, projections)| {
                with_isa!(context.level, |isa| {
                    for (at, projection) in projections.iter_mut().enumerate() {
                        *projection = encoder.project(isa, run * BLOCK + at);
                    }
                });
                context.monitor.check()
            })?;
        let order = if projections.is_empty() {
            scattered(count)
        } else {
            spatial_order(
                projections.as_flattened(),
                AXES,
                |_| 1.0,
                block_size(context.space, count).min(4 * LANES),
                context.monitor,
            )
        };

        let mut codes = Self::blank(context.space, coder.format, order, coder.centre.len())?;
        context.monitor.check()?;
        codes.fill(context, coder, queries, 0..coder.centre.len());
        context.monitor.check()?;
        codes.tag();
        if !projections.is_empty() {
            codes.place(&projections);
        }
        Ok(codes)
    }

    /// Room for codes of up to this many columns.
    pub fn blank(
        space: &Space<'_>,
        format: Format,
        order: Vec<u32>,
        columns: usize,
    ) -> Result<Self> {
        // The product takes panels in twos.
        let panels = order.len().div_ceil(LANES).next_multiple_of(2);
        let words_per_code = columns.div_ceil(format.columns_per_word());
        Ok(Self {
            format,
            block: block_size(space, order.len()),
            order,
            words_per_code,
            words: Buffer::zeroed(panels * words_per_code)?,
            headers: Buffer::zeroed(panels)?,
            tags: Vec::new(),
            bounds: Vec::new(),
        })
    }

    /// Encodes these columns of the queries.
    pub fn fill(
        &mut self,
        context: Context<'_>,
        coder: &Coder,
        queries: Queries<'_>,
        columns: Range<usize>,
    ) {
        self.words_per_code = columns.len().div_ceil(self.format.columns_per_word());
        let encoder = || Encoder::new(context.space, coder, queries, columns.clone());
        (
            self.words.par_chunks_mut(self.words_per_code),
            self.headers.par_iter_mut(),
            self.order.par_chunks(LANES),
        )
            .into_par_iter()
            .with_min_len(FEW_VALUES.div_ceil(LANES * columns.len()))
            .for_each_init(encoder, |encoder, (words, header, members)| {
                with_isa!(context.level, |isa| encoder
                    .encode_panel(isa, members, words, header));
            });
    }

    /// Makes the tags, once the errors are final.
    pub fn tag(&mut self) {
        let errors = self.headers.iter().flat_map(|header| header.errors);
        self.tags = self
            .order
            .iter()
            .zip(errors)
            .map(|(&point, error)| tag(point, error))
            .collect();
        self.tags.resize(self.order.len() + BLOCK, 0);
    }

    /// Records where each query lies along the axes, and boxes the blocks.
    fn place(&mut self, projections: &[[f32; AXES]]) {
        let panels = self
            .headers
            .par_iter_mut()
            .zip(self.order.par_chunks(LANES));
        panels.with_min_len(1024).for_each(|(header, members)| {
            for (lane, &member) in members.iter().enumerate() {
                for (along, value) in header
                    .projections
                    .iter_mut()
                    .zip(projections[member as usize])
                {
                    along[lane] = value;
                }
            }
        });
        let blocks = (0..self.blocks()).into_par_iter().with_min_len(64);
        self.bounds = blocks.map(|block| self.enclose(block)).collect();
    }

    pub fn blocks(&self) -> usize {
        self.order.len().div_ceil(self.block)
    }

    /// The positions in a block.
    #[inline(always)]
    pub fn positions(&self, block: usize) -> Range<usize> {
        block * self.block..self.order.len().min((block + 1) * self.block)
    }

    /// The panels that hold a block.
    #[inline(always)]
    pub fn panels(&self, block: usize) -> Range<usize> {
        let positions = self.positions(block);
        positions.start / LANES..positions.end.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn words(&self, panel: usize) -> &[U32s] {
        &self.words[panel * self.words_per_code..][..self.words_per_code]
    }

    pub fn panel_mut(&mut self, panel: usize) -> (&mut [U32s], &mut Header) {
        let words = &mut self.words[panel * self.words_per_code..][..self.words_per_code];
        (words, &mut self.headers[panel])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.headers) + size_of_val(&*self.tags)
    }

    fn enclose(&self, block: usize) -> Bounds {
        let mut bounds = Bounds {
            low: [f32::INFINITY; AXES],
            high: [f32::NEG_INFINITY; AXES],
        };
        for position in self.positions(block) {
            let (header, lane) = (&self.headers[position / LANES], position % LANES);
            for (axis, projections) in header.projections.iter().enumerate() {
                bounds.low[axis] = bounds.low[axis].min(projections[lane] - header.errors[lane]);
                bounds.high[axis] = bounds.high[axis].max(projections[lane] + header.errors[lane]);
            }
        }
        bounds
    }
}

/// Blocks are smaller where there would be too few to share among the threads, unless the work is
/// so little that waking them would take longer.
fn block_size(space: &Space<'_>, count: usize) -> usize {
    if space.len() <= BLOCK && space.len() * space.values().columns() <= FEW_VALUES {
        return BLOCK;
    }
    (count / (4 * rayon::current_num_threads()))
        .next_power_of_two()
        .clamp(2 * LANES, BLOCK)
}

/// An order in which every run is spread evenly over the input, however that was sorted.
fn scattered(count: usize) -> Vec<u32> {
    // Steps of the golden ratio around a power of two, leaving out the places past the end.
    let circle = count.next_power_of_two();
    let step = (circle as f64 * 0.618_033_988_749_895) as usize | 1;
    let places = (0..circle).map(|at| at.wrapping_mul(step) % circle);
    places
        .filter(|&place| place < count)
        .map(|place| place as u32)
        .collect()
}
