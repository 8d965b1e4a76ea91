//! Dimension against scale, from distance ratios alone.

use conedim_profile::{View, Window};

/// The windows that say something about the dimension.
pub fn untied(view: &View) -> impl Iterator<Item = &Window> + Clone {
    view.windows.iter().filter(|window| !window.is_tied())
}

/// The dimension that some windows give together.
pub fn pooled<'w>(windows: impl IntoIterator<Item = &'w Window>) -> f64 {
    let inverses: Vec<f64> = windows
        .into_iter()
        .map(|it| it.dimension().recip())
        .collect();
    inverses.len() as f64 / inverses.iter().sum::<f64>()
}

/// The dimension among the nearest few dozen neighbours, as the usual estimators read it.
pub fn finest(view: &View) -> f64 {
    pooled(untied(view).take(4))
}

/// The least and the greatest value on the curve.
pub fn range(view: &View) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    untied(view)
        .map(Window::dimension)
        .fold([f64::MAX, 0.0], widen)
}
