//! What the neighbourhoods show, before any conclusion is drawn.

mod ball;
mod equations;
mod gaps;
mod growth;
mod reference;
mod regression;
mod sample;
mod scales;
mod shell;
mod spectrum;
mod whole;

use conedim_core::Neighborhood;
pub use equations::{Codimension, codimension};
pub use gaps::{Dissent, Gap, SHEER};
pub use growth::Growth;
pub use reference::Reference;
pub use sample::{CENTRES, Sample, WIDEST};
pub use shell::Shell;
pub use spectrum::{Spectrum, is_even};
pub use whole::Whole;

/// The two kinds of evidence on the dimension around a set of centres.
#[derive(Debug)]
pub struct Evidence {
    pub growth: Growth,
    /// Finest scale first.
    pub gaps: Vec<Gap>,
    pub whole: Whole,
    /// A sheer gap that only some of the neighbourhoods have.
    pub dissent: Option<Dissent>,
}

impl Evidence {
    /// Examines `centres`, which stand for `population` points. `None` if their distances all tie.
    pub fn gather(
        sample: &Sample<'_>,
        centres: &[Neighborhood<'_>],
        population: usize,
    ) -> Option<Self> {
        let distances: Vec<&[f64]> = centres.iter().map(|around| around.distances).collect();
        let growth = Growth::measure(&distances, population as f64)?;
        let (scales, whole) = scales::survey(sample, centres, &growth)?;
        let gaps = gaps::find(&scales, whole.span());
        Some(Self {
            growth,
            gaps,
            whole,
            dissent: Dissent::find(&scales),
        })
    }
}
