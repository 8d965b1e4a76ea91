//! The parser of options that count something.

use clap::builder::RangedU64ValueParser;

pub fn count(most: usize) -> RangedU64ValueParser<usize> {
    (1..=most as u64).into()
}
