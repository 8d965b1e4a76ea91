//! Dimension against scale, from distance ratios alone.

use conedim_core::{Axis, Curve, Series, SeriesStyle};
use conedim_profile::{View, Window};

use crate::Reference;

/// The windows that say something about the dimension.
fn untied(view: &View) -> impl Iterator<Item = &Window> + Clone {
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

/// The chart of dimension against scale, with the ends of `interval` drawn across it.
pub fn by_scale(reference: &Reference, interval: [f64; 2]) -> Curve {
    let views = reference
        .profile
        .views
        .iter()
        .zip(["distance ratios", "without the noise"]);
    let line = |(view, label)| {
        let values = untied(view).map(|window| (window.neighbors(), window.dimension()));
        Series::new(label, SeriesStyle::Line, values)
    };
    let mut series: Vec<Series> = views.map(line).collect();
    let sizes = [series[0].x[0], series[0].x[series[0].x.len() - 1]];
    series.push(Series {
        band: Some(vec![interval; 2]),
        ..Series::new(
            "the estimate and its interval",
            SeriesStyle::Line,
            sizes.map(|size| (size, reference.dimension)),
        )
    });
    Curve {
        name: "dimension-by-scale".into(),
        title: "Dimension against scale".into(),
        x: Axis::log("points in the neighbourhood"),
        y: Axis::linear("dimension"),
        series,
        region: reference
            .gap()
            .map(|gap| [gap.neighbors / 2.0, gap.neighbors]),
    }
}
