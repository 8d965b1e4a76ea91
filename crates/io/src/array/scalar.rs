//! Numbers as binary files store them.

use std::io::Read;

use half::{bf16, f16};

use crate::error::Result;
use crate::matrix::{Element, Precision};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scalar {
    /// NumPy's `i`, `u` or `f`, or `B` for bfloat16.
    kind: char,
    /// In bytes.
    pub size: usize,
    big_endian: bool,
}

impl Scalar {
    /// `None` if no such type can be read.
    pub fn new(kind: char, size: usize, big_endian: bool) -> Option<Self> {
        let sizes: &[usize] = match kind {
            'i' | 'u' => &[1, 2, 4, 8],
            'f' => &[2, 4, 8, 16],
            'B' => &[2],
            _ => &[],
        };
        sizes.contains(&size).then_some(Self {
            kind,
            size,
            big_endian,
        })
    }

    /// The narrowest precision that holds every value of this type, or else the widest.
    pub fn precision(self) -> Precision {
        match (self.kind, self.size) {
            ('u', 1) => Precision::U8,
            (_, 1 | 2) | ('f', 4) => Precision::F32,
            _ => Precision::F64,
        }
    }

    /// Whether an `f64` would round some of its whole values.
    pub fn is_long_integer(self) -> bool {
        self.kind != 'f' && self.size == 8
    }

    /// Fills `values` from `reader`. Bytes that need no conversion go straight to their place.
    pub fn read<T: Element>(self, reader: &mut dyn Read, values: &mut [T]) -> Result<()> {
        const BATCH: usize = 1 << 14;
        let is_native = self.kind == 'f' && self.big_endian == cfg!(target_endian = "big");
        if self.size == size_of::<T>() && (is_native || self.size == 1) {
            return Ok(reader.read_exact(bytemuck::cast_slice_mut(values))?);
        }
        let mut buffer = vec![0; values.len().min(BATCH) * self.size];
        for batch in values.chunks_mut(BATCH) {
            let bytes = &mut buffer[..batch.len() * self.size];
            reader.read_exact(bytes)?;
            self.decode(bytes, batch);
        }
        Ok(())
    }

    pub fn value(self, bytes: &[u8]) -> f64 {
        let mut value = [0.0];
        self.decode(bytes, &mut value);
        value[0]
    }

    /// One value as text, with every digit of an integer.
    pub fn label(self, bytes: &[u8]) -> String {
        match (self.kind, self.big_endian, bytes.first_chunk()) {
            ('i', true, Some(&word)) => i64::from_be_bytes(word).to_string(),
            ('i', false, Some(&word)) => i64::from_le_bytes(word).to_string(),
            ('u', true, Some(&word)) => u64::from_be_bytes(word).to_string(),
            ('u', false, Some(&word)) => u64::from_le_bytes(word).to_string(),
            _ => self.value(bytes).to_string(),
        }
    }

    pub fn decode<T: Element>(self, bytes: &[u8], values: &mut [T]) {
        macro_rules! convert {
            ($type:ty, $to_f64:expr) => {
                for (value, &item) in values.iter_mut().zip(bytes.as_chunks().0) {
                    *value = T::from_f64($to_f64(match self.big_endian {
                        true => <$type>::from_be_bytes(item),
                        false => <$type>::from_le_bytes(item),
                    }));
                }
            };
        }
        match (self.kind, self.size) {
            ('u', 1) => convert!(u8, f64::from),
            ('i', 1) => convert!(i8, f64::from),
            ('u', 2) => convert!(u16, f64::from),
            ('i', 2) => convert!(i16, f64::from),
            ('u', 4) => convert!(u32, f64::from),
            ('i', 4) => convert!(i32, f64::from),
            ('u', _) => convert!(u64, |number| number as f64),
            ('i', _) => convert!(i64, |number| number as f64),
            ('B', _) => convert!(bf16, |number: bf16| f64::from(number.to_f32())),
            (_, 2) => convert!(f16, f16::to_f64_const),
            (_, 4) => convert!(f32, f64::from),
            (_, 8) => convert!(f64, f64::from),
            _ => convert!(u128, long_double),
        }
    }
}

/// x86's 80-bit float, padded to 16 bytes. NumPy gives IEEE quadruple precision the same type code.
/// Only x86's format always sets the top bit of its significand, so most values of the other come
/// out as NaN and the file is refused.
fn long_double(bits: u128) -> f64 {
    let (significand, exponent) = (bits as u64, (bits >> 64) as i32 & 0x7FFF);
    if exponent != 0 && significand >> 63 == 0 {
        return f64::NAN;
    }
    let sign = if bits >> 79 & 1 == 1 { -1.0 } else { 1.0 };
    sign * significand as f64 / 2f64.powi(63) * 2f64.powi(exponent - 16383)
}
