//! The answers that the model chooses among.

use conedim_profile::{Gaussian, Profile, Window};

use crate::curve;

/// Whole numbers up to this are all candidates. Above it only the span of the data can be told.
const MOST_WHOLE: usize = 100;
/// No sample of a practical size tells a fraction from a whole number above this.
const MOST_FRACTIONAL: f64 = 4.5;

/// What a candidate claims.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The data lies on a manifold of this whole dimension.
    Whole,
    /// The data is a fractal, whose dimension the distance ratios give from this window on.
    Fractal(usize),
    /// No one dimension describes the data: it depends on the scale.
    Varying,
    /// The dimension is higher than the sample can resolve.
    Unresolved,
}

/// One possible answer.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Candidate {
    /// What it claims.
    pub kind: Kind,
    /// Which of the profile's views it rests on.
    pub view: usize,
    /// Its dimension.
    pub value: f64,
    /// The dimensions that it stands for.
    pub range: [f64; 2],
}

impl Candidate {
    /// Every candidate for a profile.
    pub fn all(profile: &Profile) -> Vec<Self> {
        let (global, given) = (&profile.global, &profile.views[0]);
        let mut all = Vec::new();
        for (view, local) in profile.views.iter().enumerate() {
            let axes = if view == 0 {
                global.rank
            } else {
                global.axes()
            };
            let fastest = local
                .windows
                .iter()
                .take(4)
                .map(Window::dimension)
                .fold(0.0, f64::max);
            // Distance ratios read low in high dimension and on unequal axes, but not by this much.
            let most = ((4.0 * fastest) as usize + 4).min(MOST_WHOLE).min(axes);
            let mut wholes: Vec<usize> = (1..=most).collect();
            let beyond = [global.signal, global.span().filter(|_| view == 0)]
                .into_iter()
                .flatten();
            wholes.extend(beyond.filter(|&count| count > most));
            all.extend(wholes.into_iter().map(|whole| Self {
                kind: Kind::Whole,
                view,
                value: whole as f64,
                range: [whole as f64; 2],
            }));
        }
        for (first, run) in given.windows.windows(3).enumerate() {
            let value = curve::pooled(run);
            // Lacunarity ripples the curve by a few percent, which no standard error shows.
            let margin = 2.5 * run[1].error + 0.04;
            if value < MOST_FRACTIONAL.min(global.rank as f64) {
                let range = [-margin, margin].map(|shift| value * shift.exp());
                all.push(Self {
                    kind: Kind::Fractal(first),
                    view: 0,
                    value,
                    range,
                });
            }
        }
        let value = curve::finest(given);
        let ceiling = Gaussian::calibrate(&given.windows[0], given.population).max(value);
        all.extend(
            [
                (Kind::Varying, curve::range(given)),
                (Kind::Unresolved, [value, ceiling]),
            ]
            .map(|(kind, range)| Self {
                kind,
                view: 0,
                value,
                range,
            }),
        );
        all
    }
}
