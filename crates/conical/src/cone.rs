//! Definition 2.1 of the paper: the smallest cone that holds a point's neighbours.

use conedim_core::local::Mean;
use conedim_core::{
    Analysis, Argument, Error, Estimate, Estimator, LocalFormula, Method, MethodInfo, Needs,
    Neighborhood, Neighborhoods, Note, NoteCode, Parameter, Parameters, Result, Table, Verdict,
    parameters,
};
use conedim_diagnostics::Claim;
use conedim_geometry::{SmallestCone, SubspaceCone};
use ndarray::{ArrayView2, s};

use crate::CITATION;
use crate::cdim::DEFAULT_K;
use crate::limits::{degenerate, fills_columns};
use crate::opinion::{SecondOpinion, is_probed};
use crate::survey::{Extent, Selection};

/// The conical dimension as the paper defines it.
///
/// At each point, the smallest d for which some d-dimensional subspace lies within a given angle
/// of every neighbour vector. The search returns such a subspace and a proven lower bound on d.
/// The data's dimension is the mean over points of the subspace's.
///
/// Yang, Michea and Zha, *Conical dimension as an intrinsic dimension estimator and its
/// applications*, Definition 2.1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cone {
    k: usize,
    degrees: f64,
}

/// The evidence for one point's value of [`Cone`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Witness {
    /// The input row at the apex.
    pub row: usize,
    /// The input rows of its neighbours.
    pub neighbors: Vec<usize>,
    /// A cone that holds the vectors from the apex to all of them.
    pub cone: SubspaceCone,
    /// No cone of fewer dimensions does. The value is certified if this is the cone's dimension.
    pub lower_bound: usize,
}

static INFO: MethodInfo = MethodInfo {
    name: "cone",
    summary: "The smallest subspace whose cone holds every neighbour, with a proven lower bound",
    citation: CITATION,
    parameters: &[
        Parameter {
            name: "k",
            help: "the number of neighbours",
        },
        Parameter {
            name: "angle",
            help: "degrees from the subspace to the cone, from 1 to 89",
        },
    ],
    pointwise: true,
};

const DEGREES: std::ops::RangeInclusive<f64> = 1.0..=89.0;

impl Default for Cone {
    fn default() -> Self {
        Self {
            k: DEFAULT_K,
            degrees: 45.0,
        }
    }
}

impl Cone {
    /// Uses the `k` nearest neighbours. The default is 20.
    pub fn k(self, k: usize) -> Self {
        Self { k, ..self }
    }

    /// Sets the angle between the subspace and the cone's surface. The default is 45 degrees.
    /// A narrower cone resolves higher dimensions, and tolerates less curvature and noise.
    pub fn angle(self, degrees: f64) -> Self {
        Self { degrees, ..self }
    }

    /// The cone at each point that the estimate examines. It needs coordinates.
    pub fn witnesses(&self, analysis: &Analysis<'_>) -> Result<Vec<Witness>> {
        let columns = analysis.space().columns();
        let columns = columns.ok_or_else(|| Error::NeedsCoordinates("a witness".into()))?;
        self.neighborhoods(analysis)?
            .map_with(Vec::new, |buffer, around| {
                let smallest = self.search(&around, buffer);
                around.offsets(buffer);
                let vectors = matrix(buffer, around.len(), columns);
                Witness {
                    row: analysis.row_of(around.centre),
                    neighbors: around
                        .indices
                        .iter()
                        .map(|&at| analysis.row_of(at as usize))
                        .collect(),
                    cone: smallest.witness(vectors.slice(s![copies(&around).., ..])),
                    lower_bound: smallest.lower_bound(),
                }
            })
    }

    fn neighborhoods<'a>(&self, analysis: &'a Analysis<'_>) -> Result<Neighborhoods<'a>> {
        if !DEGREES.contains(&self.degrees) {
            let message = format!(
                "the angle must be from 1 to 89 degrees, not {:?}",
                self.degrees
            );
            return Err(Error::Usage(message));
        }
        let selection = Selection {
            extent: Extent::Count(self.k),
            epsilon: 0.0,
        };
        selection.neighborhoods(analysis, analysis.centres(None))
    }

    fn search(&self, around: &Neighborhood<'_>, buffer: &mut Vec<f64>) -> SmallestCone {
        // Copies of the apex lie in every cone.
        let (k, first, degrees) = (around.len(), copies(around), self.degrees);
        match around.space().columns() {
            Some(columns) if columns <= k => {
                around.offsets(buffer);
                SmallestCone::from_vectors(
                    matrix(buffer, k, columns).slice(s![first.., ..]),
                    degrees,
                )
            }
            _ => {
                around.gram(buffer);
                SmallestCone::from_gram(matrix(buffer, k, k).slice(s![first.., first..]), degrees)
            }
        }
    }

    /// Whether the cone is too wide, for this many neighbours, to need all the data's dimensions.
    fn saturation(&self, dimension: f64, other: f64) -> Option<Note> {
        // Even k orthogonal vectors fit a cone of this many dimensions.
        let ceiling = self.k as f64 * self.degrees.to_radians().cos().powi(2);
        let message = if dimension >= ceiling - 0.5 {
            format!(
                "The result is at the definition's ceiling: any {} vectors fit a cone of about {ceiling:.0} dimensions. Raise k or narrow the angle.",
                self.k
            )
        } else if other > dimension + 0.4 {
            format!(
                "The cone is saturated: the spread of the neighbours suggests {other:.1} dimensions or more. Raise k or narrow the angle."
            )
        } else {
            return None;
        };
        Some(Note::new(NoteCode::Saturated, message))
    }
}

fn copies(around: &Neighborhood<'_>) -> usize {
    around
        .distances
        .partition_point(|&distance| distance == 0.0)
}

fn matrix(values: &[f64], rows: usize, columns: usize) -> ArrayView2<'_, f64> {
    ArrayView2::from_shape((rows, columns), values).expect("one row per neighbour")
}

impl Method for Cone {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "k" => self.k = argument.count(1)?,
            "angle" => self.degrees = argument.parse("from 1 to 89", |it| DEGREES.contains(it))?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([("k", self.k.into()), ("angle", self.degrees.into())])
    }

    fn needs(&self) -> Needs {
        Needs {
            neighbors: self.k,
            sample: None,
            streams: true,
        }
    }
}

impl Estimator for Cone {
    fn local(&self, _: &Analysis<'_>, _: &Estimate) -> Result<Option<LocalFormula>> {
        let cone = *self;
        Ok(Some(LocalFormula::new(self.k, move |around, buffer| {
            cone.search(&around, buffer).dimension() as f64
        })))
    }

    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        let neighborhoods = self.neighborhoods(analysis)?;
        let results = neighborhoods.map_with(Vec::new, |buffer, around| {
            let smallest = self.search(&around, buffer);
            let opinion = is_probed(&around, neighborhoods.len()).then(|| {
                around.gram(buffer);
                SecondOpinion::new(&around, buffer, false)
            });
            (
                smallest.dimension() as f64,
                smallest.lower_bound() as f64,
                opinion,
            )
        })?;
        let (found, bounds, opinions): (Vec<_>, Vec<_>, Vec<_>) = results.into_iter().collect();
        let opinions: Vec<SecondOpinion> = opinions.into_iter().flatten().collect();

        let mut claim = Claim::new(Mean::of(&found).value);
        if let Some(reason) = degenerate(analysis, &opinions) {
            claim.limit(Verdict::Unreliable, reason);
        } else if !fills_columns(analysis, claim.dimension)
            && let Some(reason) =
                self.saturation(claim.dimension, SecondOpinion::dimension(&opinions))
        {
            claim.limit(Verdict::LowerBound, reason);
        }
        let mut estimate = claim.judge(self, analysis)?;
        estimate.tables.push(certificate(&found, &bounds));
        estimate.pointwise = analysis.pointwise(neighborhoods.centres(), &found);
        Ok(estimate)
    }
}

/// How many points have each pair of a lower bound and a cone found.
fn certificate(found: &[f64], bounds: &[f64]) -> Table {
    let mut counts = std::collections::BTreeMap::new();
    for (&found, &bound) in found.iter().zip(bounds) {
        *counts.entry((found as usize, bound as usize)).or_insert(0) += 1;
    }
    let certified = found
        .iter()
        .zip(bounds)
        .filter(|(found, bound)| found == bound)
        .count();
    let row = |((found, bound), points)| [found, bound, points].map(|n| (n as f64).into()).to_vec();
    Table {
        name: "certificate".into(),
        title: "Cones found and proven lower bounds".into(),
        columns: ["cone found", "lower bound", "points"]
            .map(String::from)
            .to_vec(),
        rows: counts.into_iter().map(row).collect(),
        footer: Some(format!(
            "The two meet at {certified} of {} points. The mean lower bound is {:.2}.",
            found.len(),
            Mean::of(bounds).value
        )),
    }
}
