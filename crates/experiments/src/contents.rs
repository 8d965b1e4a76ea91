//! The order of the page.

use crate::{Section, conical, correlation};

/// Every section, in the order of the page.
pub static SECTIONS: &[Section] = &[
    conical::table1::SECTION,
    conical::intersections::SECTION,
    conical::boundaries::SECTION,
    conical::noise::SECTION,
    conical::saturation::SECTION,
    correlation::spiral::SECTION,
    correlation::simulation::SECTION,
    correlation::industrial::SECTION,
];
