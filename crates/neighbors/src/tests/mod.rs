//! Every engine, on every instruction set that this processor has, against plain brute force.

mod clouds;
mod input;
mod layouts;
mod nearest;
mod pairs;

use crate::simd::Level;
use crate::{Engine, Index, Metric, Space};

const METRICS: [Metric; 4] = [
    Metric::Euclidean,
    Metric::Cosine,
    Metric::Manhattan,
    Metric::Chebyshev,
];

/// An index for each way of answering that applies to this space, with a name for failures.
fn indexes<'a>(space: &Space<'a>) -> Vec<(String, Index<'a>)> {
    let mut ways = vec![(Engine::Auto, Level::best()), (Engine::Scan, Level::best())];
    for level in Level::available() {
        ways.push((Engine::Tiles, level));
        if space.columns() <= Some(32) {
            ways.push((Engine::Tree, level));
        }
    }
    if cfg!(feature = "linfa") && space.columns() <= Some(32) {
        ways.push((Engine::Linfa, Level::best()));
    }
    let index = |(engine, level)| {
        let mut index = Index::new(space.clone()).engine(engine);
        index.level = level;
        let level = format!("{level:?}");
        (
            format!("{engine:?} on {}", level.split('(').next().unwrap()),
            index,
        )
    };
    ways.into_iter().map(index).collect()
}
