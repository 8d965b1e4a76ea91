//! The intrinsic dimension of discrete data.

use conedim_core::local::quantile;
use conedim_core::neighbors::{Index, Search, Window};
use conedim_core::{
    Analysis, Argument, Axis, CentreCounts, Curve, Estimate, Estimator, Method, MethodInfo, Metric,
    Note, NoteCode, Parameter, Parameters, Result, Series, SeriesStyle, Subject, Verdict,
    parameters,
};
use conedim_diagnostics::hull;

use crate::shared::measured::{Evidence, Measured};
use crate::shared::{FEWEST_POINTS, require};

static INFO: MethodInfo = MethodInfo {
    name: "i3d",
    summary: "For integers and categories: the points in two balls, against a lattice's sites",
    citation: "Macocco, Glielmo, Grilli and Laio (2023), Intrinsic dimension estimation for \
               discrete metrics",
    parameters: &[
        Parameter {
            name: "inner",
            help: "The radius of the inner ball; by default it holds about 4 neighbours",
        },
        Parameter {
            name: "outer",
            help: "The radius of the outer ball; by default it holds about 20 neighbours",
        },
    ],
    pointwise: false,
};

/// The centres that stand for larger data.
const SAMPLE: usize = 2_500;
/// The centres whose neighbours suggest the radii.
const PROBES: usize = 64;
/// The neighbours in the inner and the outer ball at each scale of the curve.
const SCALES: [[usize; 2]; 5] = [[1, 5], [2, 10], [4, 20], [8, 40], [16, 80]];
/// The scale that the estimate is read at, unless the user gives radii.
const USUAL: usize = 2;
/// A value needs this many pairs in the inner ball, and as many between the two.
const ENOUGH_PAIRS: f64 = 30.0;
/// Beyond this radius the sites in a ball are, to well under 0.1% of the dimension, its volume.
const CONTINUOUS: u64 = 4_096;
const HIGHEST: f64 = 1e6;

/// I3D of Macocco and others (2023). With n and k the mean numbers of other rows within two whole
/// radii, d solves `V(inner, d) / V(outer, d) = n / k`. V counts the sites of the d-dimensional
/// integer lattice within a Manhattan distance t:
///
/// ```text
/// V(t, d) = sum over j of 2^j binomial(d, j) binomial(t, j)
/// ```
///
/// Distances are Hamming under that metric, as given in a distance matrix, and otherwise Manhattan.
/// Rows that coincide are counted, even where the analysis has merged them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct I3d {
    inner: Option<u64>,
    outer: Option<u64>,
}

impl I3d {
    /// Sets the two radii. By default the balls hold about 4 and 20 neighbours.
    pub fn radii(self, inner: u64, outer: u64) -> Self {
        Self {
            inner: Some(inner),
            outer: Some(outer),
        }
    }

    /// The user's radii. One that is missing is half or twice the other.
    fn chosen(self) -> Option<[u64; 2]> {
        let outer = self
            .outer
            .or(self.inner.map(|it| it.saturating_mul(2).max(1)))?;
        Some([self.inner.unwrap_or(outer / 2), outer])
    }

    /// No reference estimate knows categories, so all that can be claimed is the range of the curve.
    fn of_categories(
        &self,
        measured: Measured,
        curve: &Curve,
        analysis: &Analysis<'_>,
    ) -> Estimate {
        let message = "Categories lie on no lattice, so this is the dimension of the lattice whose \
                       balls grow alike at these radii.";
        let mut estimate = Estimate::new(self, measured.dimension);
        estimate
            .notes
            .push(Note::new(NoteCode::Categorical, message));
        let columns = analysis.space().columns().expect("a metric has columns");
        if measured.dimension > columns as f64 {
            let message = format!(
                "The value is above the number of columns, {columns}: a column of many categories \
                 gives a row more neighbours than a direction does."
            );
            estimate.notes.push(Note::new(NoteCode::Overshoot, message));
        } else {
            let values = curve.series[0].y.iter();
            let range = values.fold(measured.interval(), |range, &value| hull(range, [value; 2]));
            (estimate.verdict, estimate.interval) = (Verdict::ScaleDependent, Some(range));
        }
        estimate
    }
}

/// `V(outer, d) / V(inner, d)`, by Delannoy's recurrence. Its terms are positive for any real d,
/// where those of the sum would cancel.
fn growth([inner, outer]: [u64; 2], dimension: f64) -> f64 {
    let (mut step, mut ratio) = (1.0, 1.0);
    for radius in 0..outer.min(CONTINUOUS) {
        step = (2.0 * dimension + 1.0 + radius as f64 / step) / (radius + 1) as f64;
        ratio *= if radius >= inner { step } else { 1.0 };
    }
    let [near, far] = [inner, outer].map(|radius| radius.max(CONTINUOUS) as f64 + 0.5);
    ratio * (far / near).powf(dimension)
}

/// The dimension in which the outer ball has `ratio` times the sites of the inner, by bisection.
fn dimension(radii: [u64; 2], ratio: f64) -> f64 {
    let (mut low, mut high) = (0.0_f64, HIGHEST);
    while high - low > 1e-9 {
        let middle = low.midpoint(high);
        *if growth(radii, middle) < ratio {
            &mut low
        } else {
            &mut high
        } = middle;
    }
    low
}

/// The estimate from one pair of balls.
#[derive(Clone, Copy)]
struct Balls {
    radii: [u64; 2],
    dimension: f64,
    standard_error: f64,
    has_enough_pairs: bool,
}

impl Balls {
    /// From the counts in two columns, the first of which is `column`.
    fn new(radii: [u64; 2], counts: &CentreCounts, column: usize) -> Self {
        let [inner, outer] =
            [column, column + 1].map(|at| counts.counts.column(at).mapv(f64::from));
        let (near, all) = (inner.sum(), outer.sum());
        // The relative error of a ratio of two sums over the centres.
        let error = (inner / near - outer / all).pow2().sum().sqrt();
        let [value, raised] = match near > 0.0 && all > near {
            true => [1.0, 1.0 + error].map(|factor| dimension(radii, factor * all / near)),
            false => [f64::NAN; 2],
        };
        Self {
            radii,
            dimension: value,
            standard_error: raised - value,
            has_enough_pairs: near.min(all - near) >= ENOUGH_PAIRS,
        }
    }
}

/// The radii at each of the scales, or `None` if the distances are not whole numbers.
fn suggested_radii(
    rows: &Analysis<'_>,
    index: &Index<'_>,
    window: Option<Window<'_>>,
) -> Result<Option<[[u64; 2]; SCALES.len()]>> {
    let probes = rows.sample(PROBES);
    let widest = SCALES[SCALES.len() - 1][1].min(rows.len() / 2);
    let search = Search::new(widest).window(window);
    let graph = index.nearest(&probes.chosen().map_or(search, |it| search.queries(it)))?;
    // From 2^53 on, every number is whole.
    let is_whole = |distance: &f64| distance.fract() == 0.0 && *distance < 2f64.powi(53);
    if !graph.rows().flat_map(|row| row.distances).all(is_whole) {
        return Ok(None);
    }
    let radius = |rank: usize| {
        let distances = graph
            .rows()
            .filter_map(|row| row.distances.get(rank.min(widest) - 1));
        quantile(distances.copied(), 0.5) as u64
    };
    Ok(Some(SCALES.map(|[inner, outer]| {
        // Repeats have many causes, so the inner ball holds more than they do.
        let outer = radius(outer).max(2);
        [radius(inner).clamp(1, outer - 1), outer]
    })))
}

/// The estimate at the chosen radii and then at each scale, or `None` if `rows` is no lattice.
fn count(rows: &Analysis<'_>, chosen: Option<[u64; 2]>) -> Result<Option<Vec<Balls>>> {
    let settings = rows.settings();
    let metric = if rows.is_categorical() {
        Metric::Hamming
    } else {
        Metric::Manhattan
    };
    let index = Index::new(rows.space().with_metric(metric)?)
        .engine(settings.engine)
        .monitor(settings.monitor.clone());
    let times: Vec<u32> = (0..rows.len()).map(|it| rows.row_of(it) as u32).collect();
    let window = (settings.theiler > 0).then_some(Window {
        width: settings.theiler,
        times: Some(&times),
    });
    let Some(scales) = suggested_radii(rows, &index, window)? else {
        return Ok(None);
    };
    let pairs = [&[chosen.unwrap_or(scales[USUAL])], &scales[..]].concat();
    let radii: Vec<f64> = pairs.as_flattened().iter().map(|&it| it as f64).collect();
    let counts = index.count_around(&radii, rows.centres(Some(SAMPLE)).chosen(), window)?;
    let balls = pairs.iter().zip((0..).step_by(2));
    Ok(Some(
        balls
            .map(|(&radii, column)| Balls::new(radii, &counts, column))
            .collect(),
    ))
}

fn by_radius(all: &[Balls]) -> Curve {
    let mut shown: Vec<&Balls> = all.iter().filter(|it| it.has_enough_pairs).collect();
    shown.sort_by_key(|it| it.radii[1]);
    shown.dedup_by_key(|it| it.radii[1]);
    let values = shown.iter().map(|it| (it.radii[1] as f64, it.dimension));
    Curve {
        name: "dimension-by-radius".into(),
        title: "Dimension against the outer radius".into(),
        x: Axis::linear("outer radius"),
        y: Axis::linear("dimension"),
        series: vec![Series::new("i3d", SeriesStyle::Line, values)],
        region: None,
    }
}

impl Method for I3d {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "inner" => self.inner = Some(argument.count(0)? as u64),
            "outer" => self.outer = Some(argument.count(1)? as u64),
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("inner", self.inner.into()), ("outer", self.outer.into())])
    }
}

impl Estimator for I3d {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        require(
            self.chosen().is_none_or(|[inner, outer]| inner < outer),
            "i3d needs `outer` above `inner`",
        )?;
        analysis.require_points(FEWEST_POINTS, "i3d")?;
        let repeated = analysis.with_repeats();
        let Some(all) = count(repeated.as_ref().unwrap_or(analysis), self.chosen())? else {
            let message = "The distances are not whole numbers. `i3d` needs integers in steps of \
                           1, or codes of categories under the Hamming metric.";
            return Ok(Estimate::declined(
                self,
                Note::new(NoteCode::NotIntegers, message),
            ));
        };
        let (balls, curve) = (all[0], by_radius(&all));
        let measured = Measured {
            dimension: balls.dimension,
            standard_error: balls.standard_error,
            defined_share: 1.0,
            evidence: Evidence::Directions,
        };
        let mut estimate = if !balls.has_enough_pairs {
            let message = format!(
                "Fewer than {ENOUGH_PAIRS} pairs lie in the inner ball, or between the two. Choose \
                 other radii, or divide the data by its step if that is not 1."
            );
            let mut estimate = Estimate::new(self, balls.dimension);
            estimate.doubt(Verdict::Unreliable, Note::new(NoteCode::FewPairs, message));
            estimate
        } else if analysis.is_categorical() {
            self.of_categories(measured, &curve, analysis)
        } else {
            measured.judge(self, analysis)?
        };
        if repeated.is_some() {
            let message = "`i3d` counts every row, since repeats are part of a lattice's sample.";
            estimate
                .notes
                .insert(0, Note::new(NoteCode::Duplicates, message));
        }
        estimate.parameters = self.radii(balls.radii[0], balls.radii[1]).parameters();
        estimate.curves.extend(estimate.dimension.map(|_| curve));
        Ok(estimate)
    }

    fn subject(&self) -> Subject {
        Subject::Lattice
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_counts_the_sites_of_a_lattice() {
        let sites = |radius: i64| {
            let span = || -radius..=radius;
            let norms = span().flat_map(|x| {
                span().flat_map(move |y| span().map(move |z| x.abs() + y.abs() + z.abs()))
            });
            norms.filter(|&norm| norm <= radius).count() as f64
        };
        for [inner, outer] in [[0, 1], [1, 2], [3, 10]] {
            let ratio = sites(outer as i64) / sites(inner as i64);
            assert!((dimension([inner, outer], ratio) - 3.0).abs() < 1e-8);
        }
        // The plane has 2t(t + 1) + 1 sites within t.
        let plane = |radius: f64| 2.0 * radius * (radius + 1.0) + 1.0;
        assert!((dimension([3_000, 9_000], plane(9e3) / plane(3e3)) - 2.0).abs() < 1e-6);
    }
}
