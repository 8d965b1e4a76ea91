//! The ways to answer a search or a count. All give the same answers.

pub(crate) mod circles;
#[cfg(feature = "linfa")]
pub(crate) mod linfa;
mod order;
mod ranks;
mod ruler;
pub(crate) mod scan;
mod selection;
mod sorter;
pub(crate) mod sparse;
pub(crate) mod tiles;
pub(crate) mod tree;

use crate::simd::Level;
use crate::{Monitor, Space};

/// What every engine works with.
#[derive(Clone, Copy)]
pub(crate) struct Context<'c> {
    pub space: &'c Space<'c>,
    pub monitor: &'c Monitor,
    pub level: Level,
}

const SEARCHING: &str = "finding neighbours";
const COUNTING: &str = "counting pairs";
