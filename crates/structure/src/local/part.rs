//! A candidate sheet as a statistical model, and the merit of explaining points by several.

use super::Sheet;

/// The spread of a shapeless neighbourhood along any one axis.
pub(super) const SHAPELESS: f64 = 0.4;
/// The gain of a point that lies on no sheet.
pub(super) const STRAY: f64 = -1.0;
/// The least price of each term of a sheet, in units of log-likelihood.
const PRICE: f64 = 2.0;
/// No sheet counts as thinner than this, or rounding would decide between exact fits.
pub(super) const THINNEST: f64 = 0.003;

/// The chance that a point of a shapeless cloud lies within a sheet of this thickness, up to even odds.
pub(crate) fn confusion(thickness: f64) -> f64 {
    (thickness.max(THINNEST) / SHAPELESS).min(0.5)
}

/// A sheet, and how well it explains each point.
#[derive(Debug, Default, Clone)]
pub(crate) struct Part {
    pub sheet: Sheet,
    /// The root mean square residual of its own points along one normal axis.
    pub thickness: f64,
    /// Each point's log-likelihood on this sheet, less that in a shapeless cloud.
    pub(super) gains: Vec<f64>,
    /// The log-likelihood that its terms would gain by chance.
    pub(super) price: f64,
}

impl Part {
    /// Sets the thickness, and from it each point's gain on the fitted sheet.
    pub(super) fn set_thickness(&mut self, thickness: f64) {
        self.thickness = thickness;
        let normals = self.sheet.normals() as f64;
        let peak = (SHAPELESS / self.thickness).ln() + 0.5;
        // A sheet fits as many points as it has terms for nothing, so those are no evidence.
        self.price = self.sheet.terms() as f64 * (peak - 0.5).max(PRICE);
        let decay = 0.5 / self.thickness.powi(2);
        self.gains.clear();
        self.gains.extend(
            self.sheet
                .squared_residuals()
                .iter()
                .map(|square| normals * peak - decay * square),
        );
    }

    /// Whether it fits so closely that it cannot be halves of two different sheets.
    pub fn is_exact(&self) -> bool {
        self.thickness <= 2.0 * THINNEST
    }
}

/// The part that explains a point best, and its gain.
pub(super) fn best<'p>(parts: impl Iterator<Item = &'p Part>, point: usize) -> (Option<u8>, f64) {
    let gains = parts
        .zip(0..)
        .map(|(part, index)| (Some(index), part.gains[point]));
    gains.fold(
        (None, STRAY),
        |best, next| if next.1 > best.1 { next } else { best },
    )
}

/// The log-likelihood of giving each point to the best of one to three parts, less their price.
pub(super) fn merit(parts: &[&Part]) -> f64 {
    // A part that is repeated wins no point the second time.
    let [first, second, third] = [0, 1, 2].map(|at| &parts[at.min(parts.len() - 1)].gains);
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    let (mut total, mut counts) = (0.0, [0u32; 3]);
    for ((&a, &b), &c) in first.iter().zip(second).zip(third) {
        let best = larger(larger(STRAY, a), larger(b, c));
        total += best;
        counts[0] += u32::from(a == best);
        counts[1] += u32::from((b == best) & (a < best));
        counts[2] += u32::from((c == best) & (larger(a, b) < best));
    }
    let costs = parts
        .iter()
        .zip(counts.map(f64::from))
        .map(|(part, count)| part.price - count * (count.max(1.0) / first.len() as f64).ln());
    total - costs.sum::<f64>()
}

/// What [`merit`] leaves out: a point where parts overlap is likelier than either alone makes it.
pub(super) fn shared_gain(parts: &[Part]) -> f64 {
    let gains = (0..parts[0].gains.len()).map(|point| {
        let (label, best) = best(parts.iter(), point);
        let relative = parts.iter().map(|part| (part.gains[point] - best).exp());
        label.map_or(0.0, |_| relative.sum::<f64>().ln())
    });
    gains.sum()
}
