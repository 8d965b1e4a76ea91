//! IDX, the format of MNIST: a type byte, an axis count and the lengths, then big-endian values.

use crate::array::{Layout, Scalar, expect_end};
use crate::error::{Result, error};
use crate::source::Source;
use crate::{Dataset, ReadOptions};

pub(super) fn read(mut source: Source, options: &ReadOptions) -> Result<Dataset> {
    let mut word = || {
        let mut bytes = [0; 4];
        source.reader.read_exact(&mut bytes).map(|()| bytes)
    };
    let [_, _, code, axes] = word()?;
    let scalar = match code {
        0x08 => Scalar::new('u', 1, true),
        0x09 => Scalar::new('i', 1, true),
        0x0B | 0x0C => Scalar::new('i', 2 << (code - 0x0B), true),
        0x0D | 0x0E => Scalar::new('f', 4 << (code - 0x0D), true),
        _ => None,
    };
    let scalar = scalar.ok_or_else(|| error!(Malformed, "IDX has no type {code:#04x}"))?;
    let shape = (0..axes).map(|_| Ok(u32::from_be_bytes(word()?) as usize));
    let layout = Layout::new(scalar, shape.collect::<Result<_>>()?, false);
    let header = 4 + 4 * u64::from(axes);
    let available = source.size.map(|size| size.saturating_sub(header));
    let dataset = layout.read(&mut source.reader, available, options)?;
    expect_end(&mut source.reader).map(|()| dataset)
}
