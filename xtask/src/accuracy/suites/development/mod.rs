//! The families on which the rules and thresholds of `auto` were worked out.

mod bodies;
mod curved;
mod generated;

use super::Family;

pub const GROUPS: &[&[Family]] = &[bodies::FAMILIES, curved::FAMILIES, generated::FAMILIES];
