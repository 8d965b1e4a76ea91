//! The curves that show how an estimate came about.

use conedim_core::regression::Regression;
use conedim_core::{Axis, Curve, Series, SeriesStyle};

use crate::line::{Line, logarithms};
use crate::model::interval_around;
use crate::{CorrelationIntegral, Model, ScalingRegion};

/// A local slope is fitted to this many radii.
const SMOOTHING: usize = 5;

pub(crate) fn curve(name: &str, title: &str, x: Axis, y: Axis, series: Vec<Series>) -> Curve {
    Curve {
        name: name.to_owned(),
        title: title.to_owned(),
        x,
        y,
        series,
        region: None,
    }
}

/// C(r) with its power law, and the local slope, over all surveyed radii.
pub(crate) fn of_region(region: &ScalingRegion) -> [Curve; 2] {
    let (survey, line) = (region.survey(), region.line());
    let measured = survey.radii().iter().copied().zip(survey.values());
    let law = region
        .ends()
        .map(|radius| (radius, line.at(radius.ln()).exp()));
    let label = match region.noise() {
        Some(_) => "share of pairs, corrected for noise",
        None => "share of pairs",
    };
    let series = vec![
        Series::new(label, SeriesStyle::Points, measured),
        Series::new("power law", SeriesStyle::Line, law),
    ];
    let radius = || Axis::log("radius r");
    [
        curve(
            "correlation-integral",
            "Correlation integral",
            radius(),
            Axis::log("C(r)"),
            series,
        ),
        curve(
            "local-slope",
            "Local slope of ln C(r)",
            radius(),
            Axis::linear("slope"),
            vec![local_slope(survey)],
        ),
    ]
    .map(|curve| Curve {
        region: Some(region.ends()),
        ..curve
    })
}

fn local_slope(survey: &CorrelationIntegral) -> Series {
    let x = logarithms(survey.radii());
    let (mut points, mut band) = (Vec::new(), Vec::new());
    for (start, x) in x.windows(SMOOTHING).enumerate() {
        let nearby = survey.select(start..start + SMOOTHING);
        let slope_of = |values: &[f64]| Line::through(x, &logarithms(values)).slope;
        let (slope, margin) = (slope_of(&nearby.values()), nearby.margin(slope_of));
        if let Some(interval) = interval_around(slope, margin) {
            points.push((nearby.radii()[SMOOTHING / 2], slope));
            band.push(interval);
        }
    }
    Series {
        band: Some(band),
        ..Series::new("local slope", SeriesStyle::Line, points)
    }
}

/// The points that `model` was fitted to, and the fitted curve.
pub(crate) fn of_regression(
    model: Model,
    integral: &CorrelationIntegral,
    regression: &Regression,
) -> Curve {
    let [equation, x, y] = labels(model);
    let measured = Series::new(
        "measured",
        SeriesStyle::Points,
        model.plotted(integral.radii(), &integral.values()),
    );
    // The intercept is read off at r = 0, so its line is drawn that far.
    let origin = matches!(model, Model::Intercept { .. }).then_some(0.0);
    let fitted = origin
        .into_iter()
        .chain(measured.x.iter().copied())
        .map(|x| (x, model.predict(regression, x)));
    let fitted = Series::new("fitted", SeriesStyle::Line, fitted);
    curve(
        "fit",
        equation,
        Axis::linear(x),
        Axis::linear(y),
        vec![measured, fitted],
    )
}

/// The model's equation and the labels of its two axes.
pub(crate) fn labels(model: Model) -> [&'static str; 3] {
    match model {
        Model::Slope | Model::Takens => ["ln C(r) = a + b ln r", "ln r", "ln C(r)"],
        Model::Intercept { .. } => ["ln C(r) / ln r = a + c r", "r", "ln C(r) / ln r"],
        Model::Polynomial { .. } => ["C(r) = a1 r + ... + ap r^p", "r", "C(r)"],
    }
}
