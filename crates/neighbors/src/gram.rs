//! The vectors from a point to its neighbours, and their dot products.

use std::cell::RefCell;
use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use pulp::Simd;

use crate::buffer::{Aligned, aligned};
use crate::points::with_values;
use crate::simd::{Isa, LANES, Level, U32s, vectorized, with_isa};
use crate::{Element, Space};

/// Up to this many columns, products run along the neighbours, and above it along the columns.
const FEW_COLUMNS: usize = 12;
/// The `f64` in a vector of the widest kind. Rows are padded to whole ones.
const PADDING: usize = 8;
/// The vectors of each row that are multiplied at a time, so that they stay in cache.
const SPAN: usize = 32;

thread_local! {
    static SCRATCH: RefCell<Aligned<U32s>> = RefCell::new(aligned(0));
}

impl Space<'_> {
    /// Fills `out` with the vectors from `centre` to each neighbour, one per row, measured in units
    /// of `length`. Under the cosine metric these join the points' unit vectors.
    ///
    /// # Panics
    /// On a distance matrix, which has no coordinates; [`gram`](Self::gram) works on both.
    pub fn offsets(&self, centre: usize, neighbors: &[u32], length: f64, out: &mut Vec<f64>) {
        let columns = self
            .columns()
            .expect("a distance matrix has no coordinates");
        out.resize(neighbors.len() * columns, 0.0);
        if self.values().is_sparse() {
            out.fill(0.0);
            return self.sparse_offsets(centre, neighbors, self.unit() / length, out);
        }
        if let Some(periods) = self.values().periods() {
            return self.wrapped_offsets(centre, neighbors, self.unit() / length, periods, out);
        }
        let offsets = Offsets {
            space: self,
            centre,
            neighbors,
            scale: self.unit() / length,
        };
        let all = 0..columns;
        match columns {
            // With the count known, the loop over the columns unrolls.
            2 => offsets.write(0..2, out, (2, 1)),
            3 => offsets.write(0..3, out, (3, 1)),
            ..=FEW_COLUMNS => offsets.write(all, out, (columns, 1)),
            _ => vectorized(
                #[inline(always)]
                || offsets.write(all, out, (columns, 1)),
            ),
        }
    }

    /// Fills `out` with the k x k dot products of the [offsets](Self::offsets), row by row. From a
    /// distance matrix they follow by the law of cosines.
    pub fn gram(&self, centre: usize, neighbors: &[u32], length: f64, out: &mut Vec<f64>) {
        out.clear();
        if self.columns().is_none() {
            let square = |a: usize, b: u32| (self.distance(a, b as usize) / length).powi(2);
            let squares: Vec<f64> = neighbors.iter().map(|&a| square(centre, a)).collect();
            for (&a, own) in neighbors.iter().zip(&squares) {
                let others = neighbors.iter().zip(&squares);
                out.extend(others.map(|(&b, other)| (own + other - square(a as usize, b)) / 2.0));
            }
        } else if self.values().is_sparse() {
            self.sparse_gram(centre, neighbors, self.unit() / length, out);
        } else if let Some(periods) = self.values().periods() {
            self.wrapped_gram(centre, neighbors, self.unit() / length, periods, out);
        } else if !neighbors.is_empty() {
            let offsets = Offsets {
                space: self,
                centre,
                neighbors,
                scale: self.unit() / length,
            };
            SCRATCH.with_borrow_mut(|scratch| {
                with_isa!(Level::best(), |isa| Gram {
                    offsets,
                    scratch,
                    out
                }
                .run(isa))
            });
        }
    }
}

struct Offsets<'o> {
    space: &'o Space<'o>,
    centre: usize,
    neighbors: &'o [u32],
    scale: f64,
}

impl Offsets<'_> {
    /// Writes some columns of the offsets, with the given strides for rows and columns.
    #[inline(always)]
    fn write(&self, columns: Range<usize>, out: &mut [f64], strides: (usize, usize)) {
        with_values!(self.space.values(), |values| self
            .write_from(values, columns, out, strides));
    }

    #[inline(always)]
    fn write_from<T: Element>(
        &self,
        values: &[T],
        columns: Range<usize>,
        out: &mut [f64],
        strides: (usize, usize),
    ) {
        let part = |point: usize| &values[point * self.space.values().columns()..][columns.clone()];
        let (origin, origin_weight) = (part(self.centre), self.space.weight(self.centre));
        for (row, &neighbor) in self.neighbors.iter().enumerate() {
            if let Some(&next) = self
                .neighbors
                .get(row + 2)
                .filter(|_| columns.len() > FEW_COLUMNS)
            {
                crate::simd::prefetch(part(next as usize));
            }
            let (values, weight) = (
                part(neighbor as usize),
                self.space.weight(neighbor as usize),
            );
            let out = &mut out[row * strides.0..][..(columns.len() - 1) * strides.1 + 1];
            for column in 0..columns.len() {
                let offset = values[column].into() * weight - origin[column].into() * origin_weight;
                out[column * strides.1] = offset * self.scale;
            }
        }
    }
}

struct Gram<'g> {
    offsets: Offsets<'g>,
    scratch: &'g mut Aligned<U32s>,
    out: &'g mut Vec<f64>,
}

/// The first `vectors` vectors of the scratch, as any type.
#[inline(always)]
fn room<T: Pod>(scratch: &mut Aligned<U32s>, vectors: usize) -> &mut [T] {
    if scratch.len() < vectors {
        *scratch = aligned(vectors);
    }
    cast_slice_mut(&mut scratch[..vectors])
}

impl Gram<'_> {
    #[inline(always)]
    fn run<I: Isa>(mut self, isa: I) {
        let (space, k) = (self.offsets.space, self.offsets.neighbors.len());
        match (space.values().columns(), space.bytes()) {
            (2, _) => return self.along_neighbors(isa.simd(), 2),
            (3, _) => return self.along_neighbors(isa.simd(), 3),
            (columns @ ..=FEW_COLUMNS, _) => return self.along_neighbors(isa.simd(), columns),
            (columns, Some(bytes)) => self.of_bytes(isa, bytes, columns),
            (columns, None) => self.of_floats(isa, columns),
        }
        for row in 1..k {
            for column in 0..row {
                self.out[row * k + column] = self.out[column * k + row];
            }
        }
    }

    #[inline(always)]
    fn along_neighbors<S: Simd>(self, simd: S, columns: usize) {
        let k = self.offsets.neighbors.len();
        let stride = k.next_multiple_of(PADDING);
        let transposed: &mut [f64] = room(self.scratch, columns * stride / PADDING);
        transposed.fill(0.0);
        self.offsets.write(0..columns, transposed, (1, stride));
        let (vectors, per_row): (&[S::f64s], _) = (cast_slice(transposed), stride / S::F64_LANES);

        // Each row spills its padding into the next, which then overwrites it.
        self.out.resize(k * k + PADDING, 0.0);
        for row in 0..k {
            let out: &mut [S::f64s] = cast_slice_mut(&mut self.out[row * k..][..stride]);
            for (at, out) in out.iter_mut().enumerate() {
                let mut sum = simd.splat_f64s(0.0);
                for column in 0..columns {
                    let own = simd.splat_f64s(transposed[column * stride + row]);
                    sum = simd.add_f64s(sum, simd.mul_f64s(own, vectors[column * per_row + at]));
                }
                *out = sum;
            }
        }
        self.out.truncate(k * k);
    }

    #[inline(always)]
    fn of_floats<I: Isa>(&mut self, isa: I, columns: usize) {
        let (simd, k) = (isa.simd(), self.offsets.neighbors.len());
        self.out.resize(k * k, 0.0);
        for part in parts(columns, PADDING) {
            let stride = part.len().next_multiple_of(PADDING);
            let rows: &mut [f64] = room(self.scratch, k * stride / PADDING);
            rows.chunks_exact_mut(stride)
                .for_each(|row| row[stride - PADDING..].fill(0.0));
            self.offsets.write(part, rows, (stride, 1));
            let products = Products::new(
                #[inline(always)]
                |sum, a, b| {
                    if I::FUSED {
                        simd.mul_add_f64s(a, b, sum)
                    } else {
                        simd.add_f64s(sum, simd.mul_f64s(a, b))
                    }
                },
                #[inline(always)]
                |sum| simd.reduce_sum_f64s(sum),
            );
            if I::WIDE {
                products.add_upper::<_, 4>(cast_slice(rows), k, self.out);
            } else {
                products.add_upper::<_, 2>(cast_slice(rows), k, self.out);
            }
        }
    }

    /// Differences of bytes multiply exactly as `i16`, four times as many at once.
    #[inline(always)]
    fn of_bytes<I: Isa>(&mut self, isa: I, bytes: &[u8], columns: usize) {
        let Offsets {
            centre,
            neighbors,
            scale,
            ..
        } = self.offsets;
        let k = neighbors.len();
        self.out.resize(k * k, 0.0);
        for part in parts(columns, 2 * LANES) {
            let stride = part.len().next_multiple_of(2 * LANES);
            let rows: &mut [i16] = room(self.scratch, k * stride / (2 * LANES));
            let values = |point: usize| &bytes[point * columns..][part.clone()];
            neighbors
                .iter()
                .take(32)
                .for_each(|&neighbor| crate::simd::prefetch(values(neighbor as usize)));
            for (row, &neighbor) in rows.chunks_exact_mut(stride).zip(neighbors) {
                row[stride - 2 * LANES..].fill(0);
                for (offset, (&to, &from)) in row
                    .iter_mut()
                    .zip(values(neighbor as usize).iter().zip(values(centre)))
                {
                    *offset = i16::from(to) - i16::from(from);
                }
            }
            let products = Products::new(
                #[inline(always)]
                |sum, a, b| isa.dot_shorts(sum, a, b),
                #[inline(always)]
                |sum: U32s| f64::from(sum.into_iter().fold(0, u32::wrapping_add) as i32),
            );
            if I::WIDE {
                products.add_upper::<_, 4>(cast_slice(rows), k, self.out);
            } else {
                products.add_upper::<_, 1>(cast_slice(rows), k, self.out);
            }
        }
        self.out
            .iter_mut()
            .for_each(|product| *product *= scale * scale);
    }
}

/// The columns in nearly equal runs of at most [`SPAN`] vectors.
#[inline(always)]
fn parts(columns: usize, per_vector: usize) -> impl Iterator<Item = Range<usize>> {
    let width = columns
        .div_ceil(columns.div_ceil(SPAN * per_vector))
        .next_multiple_of(per_vector);
    (0..columns)
        .step_by(width)
        .map(move |first| first..columns.min(first + width))
}

/// How two vectors add to a running sum, and how that becomes a number.
struct Products<Step, Total> {
    step: Step,
    total: Total,
}

impl<Step, Total> Products<Step, Total> {
    #[inline(always)]
    fn new(step: Step, total: Total) -> Self {
        Self { step, total }
    }

    /// Adds the products of `k` rows to the upper triangle of `out`, four rows by `WIDTH` at a time.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)] // Counted loops unroll, which keeps the sums in registers.
    fn add_upper<V: Pod, const WIDTH: usize>(&self, vectors: &[V], k: usize, out: &mut [f64])
    where
        Step: Fn(V, V, V) -> V,
        Total: Fn(V) -> f64,
    {
        let len = vectors.len() / k;
        let row = |at: usize| &vectors[at.min(k - 1) * len..][..len];
        for top in (0..k).step_by(4) {
            let own = [row(top), row(top + 1), row(top + 2), row(top + 3)];
            for left in (top..k).step_by(WIDTH) {
                let mut others = [own[0]; WIDTH];
                for j in 0..WIDTH {
                    others[j] = row(left + j);
                }
                let mut sums = [[V::zeroed(); WIDTH]; 4];
                for at in 0..len {
                    for i in 0..4 {
                        for j in 0..WIDTH {
                            sums[i][j] = (self.step)(sums[i][j], own[i][at], others[j][at]);
                        }
                    }
                }
                for i in 0..4 {
                    for j in 0..WIDTH {
                        if top + i < k && left + j < k {
                            out[(top + i) * k + left + j] += (self.total)(sums[i][j]);
                        }
                    }
                }
            }
        }
    }
}
