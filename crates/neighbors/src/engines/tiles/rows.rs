//! Codes stored point by point, so that any sixteen can be fetched into a panel.

use rayon::prelude::*;

use super::codes::Codes;
use super::encoder::{Encoder, interleave};
use super::format::BLOCK;
use super::format::{Coder, Format, Scale};
use crate::buffer::Buffer;
use crate::engines::Context;
use crate::search::Queries;
use crate::simd::{Level, U32s, prefetch, with_isa};
use crate::{Result, Space};

pub(super) struct Rows {
    format: Format,
    /// The room of each code.
    vectors: usize,
    words: Buffer<U32s>,
    scales: Buffer<Scale>,
}

impl Rows {
    pub fn new(context: Context<'_>, coder: &Coder) -> Result<Self> {
        let encoder = || Encoder::new(context.space, coder, Queries::All, 0..coder.centre.len());
        let (vectors, count) = (encoder().vectors(), context.space.len());
        let (mut words, mut scales) = (Buffer::zeroed(count * vectors)?, Buffer::zeroed(count)?);
        let blocks = words
            .par_chunks_mut(BLOCK * vectors)
            .zip(scales.par_chunks_mut(BLOCK));
        blocks
            .enumerate()
            .try_for_each_init(encoder, |encoder, (block, (words, scales))| {
                with_isa!(context.level, |isa| {
                    for (at, (code, scale)) in words.chunks_mut(vectors).zip(scales).enumerate() {
                        *scale = encoder.encode(isa, block * BLOCK + at, code);
                    }
                });
                context.monitor.check()
            })?;
        Ok(Self {
            format: coder.format,
            vectors,
            words,
            scales,
        })
    }

    /// Panels for this many points.
    pub fn room(&self, space: &Space<'_>, points: usize) -> Result<Codes> {
        Codes::blank(
            space,
            self.format,
            vec![0; points],
            space.values().columns(),
        )
    }

    #[inline(always)]
    pub fn prefetch(&self, points: &[u32]) {
        for point in points.iter().map(|&point| point as usize) {
            prefetch(&self.words[point * self.vectors..][..self.vectors]);
            prefetch(&self.scales[point..][..1]);
        }
    }

    /// Fills a panel of `codes` with up to sixteen `members`. The last takes any lanes left over.
    pub fn load(&self, level: Level, members: &[u32], codes: &mut Codes, panel: usize) {
        let (member, (words, header)) = (
            |lane: usize| members[lane.min(members.len() - 1)] as usize,
            codes.panel_mut(panel),
        );
        let rows: [&[U32s]; 16] = std::array::from_fn(|lane| {
            header.set(lane, self.scales[member(lane)]);
            &self.words[member(lane) * self.vectors..][..self.vectors]
        });
        with_isa!(level, |isa| interleave(
            isa,
            #[inline(always)]
            |lane, at| rows[lane][at],
            words
        ));
    }
}
