//! A short cut for the numbers that large files consist of: a few digits, a point, a few more.

const POWERS: [u64; 9] = [
    1,
    10,
    100,
    1_000,
    10_000,
    100_000,
    1_000_000,
    10_000_000,
    100_000_000,
];
const ONES: u64 = u64::MAX / 255;
const TOP_BITS: u64 = 0x80 * ONES;

/// The value and length of the field at the start of `text`, if it is a plain decimal that ends at
/// `delimiter` within 16 bytes.
///
/// Fourteen digits are exact in an `f64`, and a quotient is rounded correctly, so the result is the
/// general parser's. This one is faster because it takes eight bytes at a time.
#[inline]
pub(super) fn short_decimal(text: &[u8; 24], delimiter: u8) -> Option<(f64, usize)> {
    let word = |at: usize| Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?));
    // The lowest set bit marks the first byte that equals `byte`.
    let marks = |word: u64, byte: u8| {
        let differences = word ^ (u64::from(byte) * ONES);
        differences.wrapping_sub(ONES) & !differences & TOP_BITS
    };
    let ends =
        u128::from(marks(word(0)?, delimiter)) | u128::from(marks(word(8)?, delimiter)) << 64;
    let len = ends.trailing_zeros() as usize / 8;
    let sign = usize::from(text[0] == b'-');
    let point = marks(word(0)?, b'.').trailing_zeros() as usize / 8;
    let places = len.wrapping_sub(point + 1);
    if len == 16 || point == 8 || point <= sign || !(1..=8).contains(&places) {
        return None;
    }
    let scaled =
        digits(word(sign)?, point - sign)? * POWERS[places] + digits(word(point + 1)?, places)?;
    let magnitude = scaled as i64 as f64 / POWERS[places] as i64 as f64;
    Some((
        f64::from_bits(magnitude.to_bits() | (sign as u64) << 63),
        len,
    ))
}

/// The number that the first `count` bytes of `word` spell, if they are all digits.
#[inline]
fn digits(word: u64, count: usize) -> Option<u64> {
    let values = (word ^ (u64::from(b'0') * ONES)) << (64 - 8 * count);
    // Adding 0x76 carries into a byte's top bit unless the byte is below 10.
    if (values.wrapping_add(0x76 * ONES) | values) & TOP_BITS != 0 {
        return None;
    }
    // Join the digits in pairs, then fours, then all eight.
    let pairs = (values.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn whatever_it_accepts_the_standard_parser_reads_alike() {
        const BYTES: &[u8] = b"01234567890123456789012345678901234567899..,,,--e /:\xFF";
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let mut accepted = 0;
        for _ in 0..300_000 {
            let text = [0; 24].map(|_| BYTES[random.random_range(0..BYTES.len())]);
            if let Some((value, len)) = short_decimal(&text, b',') {
                let field = text.split(|&byte| byte == b',').next().unwrap();
                let expected: f64 = str::from_utf8(field).unwrap().parse().unwrap();
                assert_eq!((value.to_bits(), len), (expected.to_bits(), field.len()));
                accepted += 1;
            }
        }
        assert!(accepted > 5000, "only {accepted} took the short cut");
    }
}
