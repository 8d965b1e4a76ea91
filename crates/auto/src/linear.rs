//! How many principal components the data needs: the other number that people mean by its dimension.

use conedim_core::Linear;
use conedim_diagnostics::Reference;
use conedim_diagnostics::model::Kind;

/// A principal component stands above the scatter about the manifold if its variance is this many
/// times as large.
const ABOVE_SCATTER: f64 = 4.0;

pub fn components(reference: &Reference) -> Linear {
    let global = &reference.profile.global;
    let least = reference.dimension.round() as usize;
    let above = |share: f64| global.shares.partition_point(|&each| each > share);
    let above_noise = match (reference.likeliest.kind, global.signal, reference.gap()) {
        (Kind::Varying | Kind::Unresolved, ..) => above(global.shuffled_edge()),
        (_, Some(signal), _) if signal >= least => signal,
        (_, _, Some(gap)) => above(ABOVE_SCATTER * gap.residual).max(least.min(global.rank)),
        _ => global.rank,
    };
    // A sample cannot show more components than a fraction of its rows.
    let holding = |share: f64| {
        let sums = global
            .shares
            .iter()
            .scan(0.0, |sum, each| Some(std::mem::replace(sum, *sum + each)));
        Some(sums.take_while(|&before| before < share).count())
            .filter(|&count| global.span().is_some() || 4 * count <= global.rows)
    };
    Linear {
        above_noise,
        for_90_percent: holding(0.9),
        for_99_percent: holding(0.99),
    }
}
