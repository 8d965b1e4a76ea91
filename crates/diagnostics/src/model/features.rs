//! What the profile says for and against each candidate, as numbers without units.
//!
//! Nothing here decides anything, and no feature knows a shape. Changing one means fitting again.

use conedim_profile::{Effort, Gaussian, Global, Profile, Window, typical};
use ndarray::Array2;

use super::candidate::{Candidate, Kind};
use super::summary::{Drops, Summary};

/// One row for each of the `candidates`.
pub fn features(profile: &Profile, candidates: &[Candidate]) -> Array2<f32> {
    let global = &profile.global;
    let views = profile.views.iter().zip([global.rank, global.axes()]);
    let summaries: Vec<Summary<'_>> = views.map(|(view, span)| Summary::of(view, span)).collect();
    let linear = Drops(
        global
            .shares
            .windows(2)
            .map(|pair| (pair[0] / pair[1]).ln() as f32)
            .collect(),
    );
    let curved = Drops::of(std::slice::from_ref(&global.curved));
    let shared: Vec<Row> = summaries
        .iter()
        .map(|summary| context(profile, summary, &linear))
        .collect();

    let mut row = Row::default();
    for candidate in candidates {
        let summary = &summaries[candidate.view];
        let whole = (candidate.value.round() as usize).clamp(1, summary.span);
        claim(&mut row, profile, candidate, summary);
        distance_ratios(&mut row, global, candidate, summary, whole);
        gaps(&mut row, global, summary, whole);
        shoulders(&mut row, summary, [&linear, &curved], whole);
        axes(&mut row, global, [&linear, &curved], whole);
        row.0.extend(&shared[candidate.view].0);
    }
    let shape = (candidates.len(), row.0.len() / candidates.len());
    Array2::from_shape_vec(shape, row.0).expect("the same features for each")
}

/// Features in the making. All are bounded, so that odd data cannot carry a score far away.
#[derive(Default)]
struct Row(Vec<f32>);

impl Row {
    /// A number of any size, compressed away from 0.
    fn soft(&mut self, value: impl Into<f64>) {
        let value = value.into() as f32;
        self.0.push(
            if value.is_nan() {
                0.0
            } else {
                value / (1.0 + value.abs().min(1e9) / 3.0)
            }
            .clamp(-3.0, 3.0),
        );
    }

    fn log(&mut self, ratio: f64) {
        self.soft(ratio.ln());
    }

    /// A ratio whose few percent either side of 1 matter.
    fn fine(&mut self, ratio: f64) {
        self.soft(12.0 * ratio.ln());
    }

    fn flag(&mut self, is_so: bool) {
        self.0.push(f32::from(is_so));
    }

    fn drop(&mut self, drops: Option<&Drops>, whole: usize, span: usize) {
        let drops = drops.filter(|_| whole < span);
        self.soft(drops.map_or(0.0, |drops| 2.0 * drops.after(whole)));
        self.soft(drops.map_or(0.0, |drops| 4.0 * drops.prominence(whole, span)));
    }
}

/// What the candidate claims.
fn claim(row: &mut Row, profile: &Profile, candidate: &Candidate, summary: &Summary<'_>) {
    let Candidate { kind, value, .. } = *candidate;
    for other in [Kind::Whole, Kind::Varying, Kind::Unresolved] {
        row.flag(kind == other);
    }
    row.flag(candidate.view > 0);
    row.soft(value.ln() / 2.0);
    row.soft(value.recip());
    for count in [summary.span, profile.global.axes()] {
        row.flag(value == count as f64);
        row.flag(value + 1.0 == count as f64);
        row.log(value / count as f64);
    }
    // How level the curve is where a fractal is read, how it goes on, and how far from whole it is.
    let (first, windows) = (
        if let Kind::Fractal(first) = kind {
            Some(first)
        } else {
            None
        },
        &summary.view.windows,
    );
    for step in [-2, 0, 2, 4] {
        let window =
            first.map(|first| &windows[first.saturating_add_signed(step).min(windows.len() - 1)]);
        row.fine(window.map_or(1.0, |window| window.dimension() / value));
    }
    row.log(first.map_or(1.0, |first| windows[first].neighbors()));
    row.log(first.map_or(1.0, |first| {
        windows[first].neighbors() / summary.view.population
    }));
    row.soft(first.map_or(0.0, |first| 30.0 * windows[first + 1].error));
    row.soft(first.map_or(0.0, |_| 4.0 * (value - value.round())));
}

/// Whether the data fills that many directions: distance ratios against the candidate, and against
/// what they would be on a Gaussian with the cloud's first variances.
fn distance_ratios(
    row: &mut Row,
    global: &Global,
    candidate: &Candidate,
    summary: &Summary<'_>,
    whole: usize,
) {
    let (value, view) = (candidate.value, summary.view);
    let population = view.population;
    for neighbors in [4.0, 16.0, 64.0, 256.0, population / 16.0, population / 4.0] {
        row.soft(3.0 * (summary.ratio_estimate_among(neighbors) / value).ln());
    }
    let all = view.windows.iter().map(Window::dimension);
    row.log(all.clone().fold(f64::MAX, f64::min) / value);
    row.log(all.clone().fold(0.0, f64::max) / value);
    let agreeing = all.map(|ratio_estimate| (-(8.0 * (ratio_estimate / value).ln()).powi(2)).exp());
    row.soft(agreeing.sum::<f64>() / 2.0);
    for calibrated in summary.calibrated {
        row.fine(calibrated / value);
    }
    let window = &view.windows[view.windows.len().min(2) - 1];
    let gaussian = Gaussian::with_variances(&global.shares[..whole]).reads(window.rank, population);
    row.fine(window.dimension() / gaussian);
    row.log(summary.ratio_estimate_among(64.0) / gaussian);
    row.log(gaussian / value);
    // The radius of a small neighbourhood against that of the whole. Bias grows with it.
    row.soft(3.0 * (8.0 / population).powf(value.recip()));
}

/// Whether neighbourhoods lie within that many directions.
fn gaps(row: &mut Row, global: &Global, summary: &Summary<'_>, whole: usize) {
    let span = summary.span;
    for sizes in [16..17, 32..33, 64..65, 128..129, 256..257, 0..0] {
        let level = summary.clearest(whole, |scale| {
            if scale.is_whole() {
                sizes.contains(&scale.points)
            } else {
                sizes.is_empty()
            }
        });
        row.flag(level.is_some());
        row.drop(level.map(|level| &level.drops), whole, span);
        if !(1..64).contains(&sizes.start) {
            row.drop(level.map(|level| &level.smoothed), whole, span);
        }
    }
    // A gap at a lower number speaks against the candidate, and so may one at a higher.
    let (below, rest) = summary.best.split_at((whole - 1).min(summary.best.len()));
    let above = rest.get(1..).unwrap_or(&[]);
    for stretch in [
        below,
        &below[below.len().saturating_sub(1)..],
        &rest[..rest.len().min(1)],
        &above[..above.len().min(1)],
        above,
    ] {
        for kind in 0..2 {
            row.soft(
                3.0 * stretch
                    .iter()
                    .fold(0.0_f32, |most, best| most.max(best[kind])),
            );
        }
    }

    // The scale at which the gap is clearest: what lies beyond it there, and whether it can be believed.
    let floor = global.signal.map(|axes| global.shares[axes].ln());
    let clearest = summary
        .clearest(whole, |_| true)
        .map_or([0.0; 10], |level| {
            let scale = level.scale;
            let variance = |index: usize| {
                let logs = scale
                    .spectra
                    .iter()
                    .filter_map(|spectrum| spectrum.0.get(index).copied());
                f64::from(typical(logs)) - global.log_variance
            };
            let [first, last, next] = [0, whole - 1, whole].map(variance);
            let drops = scale
                .spectra
                .iter()
                .map(|spectrum| spectrum.drop_after(whole));
            let drop = level.drops.after(whole);
            let scatter = typical(drops.map(|each| (each - drop).abs()));
            [
                next / 4.0,
                last - first,
                floor.map_or(0.0, |floor| last - floor),
                floor.map_or(0.0, |floor| next - floor),
                3.0 * (level.ratio_estimate / whole as f64).ln(),
                (scale.neighbors / summary.view.population).ln() / 2.0,
                (scale.neighbors / 64.0).ln(),
                f64::from(scatter / (drop + 0.2)),
                f64::from(scale.void) * (scale.points as f64).sqrt(),
                scale
                    .centre_residuals
                    .get(whole - 1)
                    .map_or(0.0, |&residual| residual.into()),
            ]
        });
    clearest.into_iter().for_each(|value| row.soft(value));
}

/// The same for gaps that are spread out. Neighbourhoods of a body are rounder than the whole, and
/// those of a curved sheet are flatter.
fn shoulders(row: &mut Row, summary: &Summary<'_>, [linear, curved]: [&Drops; 2], whole: usize) {
    for points in [32, 64, 128, 256] {
        let level = summary
            .levels
            .iter()
            .rfind(|level| level.scale.is_whole() && level.scale.points <= points);
        let drops = level.map(|level| &level.drops);
        let last = whole.min(drops.map_or(1, |drops| drops.0.len() + 1));
        row.soft(drops.map_or(0.0, |drops| drops.fall_to(last) - linear.fall_to(last)));
        row.soft(drops.map_or(0.0, |drops| drops.fall_to(last) / 2.0));
        if points >= 128 {
            drops
                .map_or([0.0; 3], |drops| drops.shoulder(whole))
                .into_iter()
                .for_each(|fall| row.soft(2.0 * fall));
        }
    }
    for drops in [linear, curved] {
        drops
            .shoulder(whole)
            .into_iter()
            .for_each(|fall| row.soft(2.0 * fall));
    }
    row.soft(curved.fall_to(whole) - linear.fall_to(whole.min(curved.0.len() + 1)));
}

/// What the whole cloud says about that many directions.
fn axes(row: &mut Row, global: &Global, [linear, curved]: [&Drops; 2], whole: usize) {
    let (rank, last) = (global.rank, global.shares[whole - 1]);
    row.drop(Some(linear), whole, rank);
    row.drop(Some(linear), whole + 1, rank);
    row.drop(Some(curved), whole, rank);
    for drops in [linear, curved] {
        row.soft(
            2.0 * drops
                .0
                .iter()
                .take(whole - 1)
                .fold(0.0_f32, |most, &drop| most.max(drop)),
        );
    }
    row.soft((last / global.shares[0]).ln() / 2.0);
    row.log(last / global.shuffled_edge());
    row.soft((global.left_after(whole) + 1e-6).ln() / 2.0);
    // How much of the last direction and of the next is only the bending of those before.
    for index in [whole - 1, whole] {
        let pair = global.curved.0.get(index).zip(global.shares.get(index));
        row.soft(pair.map_or(0.0, |(&left, share)| {
            3.0 * (f64::from(left) - global.log_variance - share.ln())
        }));
        row.log(
            global
                .inner_spread
                .get(index)
                .map_or(1.0, |spread| spread + 0.01),
        );
        row.log(
            global
                .kurtosis
                .get(index)
                .map_or(1.0, |kurtosis| kurtosis / 3.0),
        );
    }
    row.log(
        global
            .outer_spread
            .get(whole - 1)
            .map_or(1.0, |spread| spread + 0.01),
    );

    let left = |taken: f64| (global.axes() as f64 - taken).max(0.5) / whole as f64;
    let by_equations = global
        .equations
        .as_ref()
        .map(|it| it.codimension)
        .filter(|&taken| taken > 0)
        .map(|taken| left(taken as f64));
    row.flag(by_equations == Some(1.0));
    row.fine(by_equations.unwrap_or(1.0));
    row.fine(global.spheres.map_or(1.0, left));
    // How well the last equation that the candidate needs holds, and how well one more would.
    let needed = global.axes().saturating_sub(whole);
    for index in [needed.wrapping_sub(1), needed] {
        row.log(
            global
                .equations
                .as_ref()
                .and_then(|it| it.residuals.get(index).copied())
                .unwrap_or(1.0),
        );
    }
}

/// What is the same for every candidate of a view: the sample, its regularity, and its noise.
fn context(profile: &Profile, summary: &Summary<'_>, linear: &Drops) -> Row {
    let (mut row, global, view) = (Row::default(), &profile.global, summary.view);
    row.flag(profile.effort == Effort::Full);
    row.flag(profile.is_two_valued);
    row.flag(profile.hubs > 0);
    row.flag(profile.views.len() > 1);
    row.flag(view.is_settled);
    row.log(view.population.min(3e4) / 1000.0);
    row.log(view.centres.min(2000) as f64 / 500.0);
    row.soft(3.0 * view.tied_share);
    row.log(view.jump);
    row.soft(view.unevenness * summary.calibrated[1].min(30.0) / 2.0);
    for index in [0, 3] {
        let window = &view.windows[index.min(view.windows.len() - 1)];
        row.soft(3.0 * window.dispersion.ln());
    }
    row.fine(summary.ratio_estimate_among(32.0) / summary.ratio_estimate_among(4.0));
    row.fine(summary.ratio_estimate_among(256.0) / summary.ratio_estimate_among(32.0));
    let finest = summary.levels.first().map(|level| level.scale);
    row.soft(finest.map_or(0.0, |scale| scale.centre_residuals[0]));
    row.soft(
        summary
            .levels
            .iter()
            .fold(0.0_f32, |most, level| most.max(4.0 * level.scale.void)),
    );
    row.soft(view.log_spacing - global.log_variance / 2.0);

    let participation = global
        .shares
        .iter()
        .map(|share| share * share)
        .sum::<f64>()
        .recip();
    row.log(participation / summary.calibrated[0]);
    row.log(global.rank as f64 / participation);
    row.flag(global.span().is_some());
    // Noise reaches every column.
    row.fine(
        global
            .span()
            .zip(global.columns)
            .map_or(1.0, |(span, columns)| span as f64 / columns as f64),
    );
    row.flag(global.equations.is_some());
    row.flag(
        global
            .equations
            .as_ref()
            .is_some_and(|it| it.codimension > 0),
    );
    row.log(global.equations.as_ref().map_or(1.0, |it| it.residuals[0]));
    row.flag(global.spheres.is_some());
    let axes = global.axes();
    row.log(
        global
            .inner_spread
            .get(axes - 1)
            .map_or(1.0, |spread| spread + 0.01),
    );
    // How the spectrum ends: in a floor, and how even, or in a steady decay.
    let rest = &global.shares[global.signal.unwrap_or(0)..];
    row.flag(global.signal.is_some());
    row.soft(global.signal.map_or(0.0, |axes| linear.after(axes)));
    row.soft((global.left_after(axes) + 1e-6).ln() / 2.0);
    row.log(
        global
            .outer_spread
            .get(axes - 1)
            .map_or(1.0, |spread| spread + 0.01),
    );
    row.soft((rest.len() as f64).ln() / 2.0);
    let chance = (1.0 + (rest.len() as f64 / global.rows as f64).sqrt()).powi(2);
    row.log(rest[0] / rest[rest.len() / 2] / chance);
    row.log(rest[rest.len() / 4] / rest[rest.len() * 3 / 4] / chance);
    row
}
