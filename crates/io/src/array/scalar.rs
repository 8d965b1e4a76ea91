//! Numbers as binary files store them.

use std::io::Read;

use half::{bf16, f16};

use crate::error::Result;
use crate::matrix::{Element, Precision};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Number {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    Bf16,
    F32,
    F64,
    /// x86's 80-bit long double, padded to 16 bytes.
    F80,
}

/// A number type with its byte order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scalar {
    pub number: Number,
    pub big_endian: bool,
}

impl Number {
    /// The type of this many bytes, of NumPy's kind `i`, `u`, `b` or `f`.
    pub fn of(kind: char, size: usize) -> Option<Self> {
        let by_size: &[Self] = match kind {
            'i' => &[Self::I8, Self::I16, Self::I32, Self::I64],
            'u' | 'b' => &[Self::U8, Self::U16, Self::U32, Self::U64],
            'f' => &[Self::F16, Self::F32, Self::F64, Self::F80],
            _ => &[],
        };
        by_size
            .iter()
            .copied()
            .find(|number| number.little_endian().size() == size)
    }

    pub fn little_endian(self) -> Scalar {
        Scalar {
            number: self,
            big_endian: false,
        }
    }
}

impl Scalar {
    pub fn size(self) -> usize {
        match self.number {
            Number::U8 | Number::I8 => 1,
            Number::U16 | Number::I16 | Number::F16 | Number::Bf16 => 2,
            Number::U32 | Number::I32 | Number::F32 => 4,
            Number::U64 | Number::I64 | Number::F64 => 8,
            Number::F80 => 16,
        }
    }

    /// The narrowest precision that holds every value of this type, or else the widest.
    pub fn precision(self) -> Precision {
        match self.number {
            Number::U8 => Precision::U8,
            Number::I8 | Number::U16 | Number::I16 | Number::F16 | Number::Bf16 | Number::F32 => {
                Precision::F32
            }
            Number::U32 | Number::I32 | Number::U64 | Number::I64 | Number::F64 | Number::F80 => {
                Precision::F64
            }
        }
    }

    /// Fills `values` from `reader`. Bytes that need no conversion go straight to their place.
    pub fn read<T: Element>(self, reader: &mut dyn Read, values: &mut [T]) -> Result<()> {
        const BATCH: usize = 1 << 14;
        let same_type = matches!(self.number, Number::U8 | Number::F32 | Number::F64)
            && self.precision() == T::PRECISION;
        if same_type && (self.size() == 1 || self.big_endian == cfg!(target_endian = "big")) {
            return Ok(reader.read_exact(bytemuck::cast_slice_mut(values))?);
        }
        let mut buffer = vec![0; values.len().min(BATCH) * self.size()];
        for batch in values.chunks_mut(BATCH) {
            let bytes = &mut buffer[..batch.len() * self.size()];
            reader.read_exact(bytes)?;
            self.decode(bytes, batch);
        }
        Ok(())
    }

    /// One value as text, with every digit of an integer.
    pub fn label(self, bytes: &[u8]) -> String {
        let word = bytes.first_chunk().map(|&word| {
            if self.big_endian {
                u64::from_be_bytes(word)
            } else {
                u64::from_le_bytes(word)
            }
        });
        let mut value = [0.0_f64];
        self.decode(bytes, &mut value);
        match (self.number, word) {
            (Number::I64, Some(word)) => (word as i64).to_string(),
            (Number::U64, Some(word)) => word.to_string(),
            _ => value[0].to_string(),
        }
    }

    pub fn decode<T: Element>(self, bytes: &[u8], values: &mut [T]) {
        macro_rules! convert {
            ($type:ty, $to_f64:expr) => {
                for (value, &item) in values.iter_mut().zip(bytes.as_chunks().0) {
                    let number = if self.big_endian {
                        <$type>::from_be_bytes(item)
                    } else {
                        <$type>::from_le_bytes(item)
                    };
                    *value = T::from_f64($to_f64(number));
                }
            };
        }
        match self.number {
            Number::U8 => convert!(u8, f64::from),
            Number::I8 => convert!(i8, f64::from),
            Number::U16 => convert!(u16, f64::from),
            Number::I16 => convert!(i16, f64::from),
            Number::U32 => convert!(u32, f64::from),
            Number::I32 => convert!(i32, f64::from),
            Number::U64 => convert!(u64, |number| number as f64),
            Number::I64 => convert!(i64, |number| number as f64),
            Number::F16 => convert!(f16, f16::to_f64_const),
            Number::Bf16 => convert!(bf16, |number: bf16| f64::from(number.to_f32())),
            Number::F32 => convert!(f32, f64::from),
            Number::F64 => convert!(f64, f64::from),
            Number::F80 => convert!(u128, long_double),
        }
    }
}

/// NumPy gives IEEE quadruple precision the same type code. Only x86's format always sets the top
/// bit of its significand, so most values of the other come out as NaN and the file is refused.
fn long_double(bits: u128) -> f64 {
    let (significand, exponent) = (bits as u64, (bits >> 64) as i32 & 0x7FFF);
    if exponent != 0 && significand >> 63 == 0 {
        return f64::NAN;
    }
    let magnitude = significand as f64 / 2f64.powi(63) * 2f64.powi(exponent - 16383);
    if bits >> 79 & 1 == 1 {
        -magnitude
    } else {
        magnitude
    }
}
