//! Local principal components.

mod sturm;

use conedim_core::{
    Analysis, Argument, Estimate, Estimator, Method, MethodInfo, Needs, Parameter, Parameters,
    Result, parameters,
};
use conedim_geometry::SymmetricEigen;
use conedim_profile::Cloud;

use crate::shared::measured::Measured;
use crate::shared::whole::whole_sample;
use crate::shared::{Choice, FEWEST_POINTS, Pointwise, nearest, require};

static INFO: MethodInfo = MethodInfo {
    name: "lpca",
    summary: "The number of principal components that matter in each neighbourhood",
    citation: "Fukunaga and Olsen (1971), An algorithm for finding intrinsic dimensionality of data",
    parameters: &[
        Parameter {
            name: "k",
            help: "The number of neighbours, or `all` for the components of the whole data",
        },
        Parameter {
            name: "rule",
            help: "How components are counted: threshold, share, gap or participation",
        },
        Parameter {
            name: "alpha",
            help: "The fraction of variance that the threshold and share rules neglect",
        },
    ],
    pointwise: true,
};

/// A variance this small beside the largest is rounding error.
const NEGLIGIBLE: f64 = 1e-12;
/// Up to this order, finding all the eigenvalues is as quick as counting them.
const SMALL_ORDER: usize = 4;

/// How [`Lpca`] turns variances into a dimension.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// The number of variances above alpha times the largest: Fukunaga and Olsen's rule.
    Threshold,
    /// The fewest components that hold more than 1 - alpha of the variance.
    Share,
    /// The place of the largest ratio of one variance to the next.
    Gap,
    /// The square of the variances' sum, over the sum of their squares.
    Participation,
}

impl Choice for Rule {
    const WORDS: &'static [(&'static str, Self)] = &[
        ("threshold", Self::Threshold),
        ("share", Self::Share),
        ("gap", Self::Gap),
        ("participation", Self::Participation),
    ];
}

/// Local principal component analysis (Fukunaga and Olsen, 1971): the mean over points of the
/// number of components that a [`Rule`] finds among the k neighbours.
#[derive(Debug, Clone, PartialEq)]
pub struct Lpca {
    k: Option<usize>,
    rule: Rule,
    alpha: f64,
}

impl Default for Lpca {
    fn default() -> Self {
        Self {
            k: Some(100),
            rule: Rule::Threshold,
            alpha: 0.05,
        }
    }
}

impl Lpca {
    /// Sets the number of neighbours. The default is 100.
    pub fn k(self, k: usize) -> Self {
        Self { k: Some(k), ..self }
    }

    /// Takes the components of the whole data, which measures its linear span.
    pub fn global(self) -> Self {
        Self { k: None, ..self }
    }

    /// Sets the rule. The default is the threshold.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Sets the fraction of variance that the rule neglects. The default is 0.05.
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    fn of_cloud(&self, cloud: &Cloud<'_>, scratch: &mut Vec<f64>) -> f64 {
        let moment = cloud.moment(scratch);
        if self.rule == Rule::Threshold && moment.nrows() > SMALL_ORDER {
            let count = sturm::count_above(moment.view(), self.alpha);
            return if count > 0 { count as f64 } else { f64::NAN };
        }
        let mut variances = SymmetricEigen::values_of(moment.view());
        // Centring takes one direction from the points, whatever the data.
        variances.truncate((cloud.points.len() - 1).max(1));
        self.count(&variances)
    }

    fn count(&self, variances: &[f64]) -> f64 {
        let (largest, total) = (variances[0], variances.iter().sum::<f64>());
        if largest <= 0.0 {
            return f64::NAN;
        }
        let counted = match self.rule {
            Rule::Threshold => variances.partition_point(|&each| each > self.alpha * largest),
            Rule::Share => {
                let remainders = variances.iter().scan(total, |rest, each| {
                    Some(std::mem::replace(rest, *rest - each))
                });
                remainders
                    .take_while(|&rest| rest >= self.alpha * total)
                    .count()
            }
            Rule::Gap => {
                let gap = |&at: &usize| variances[at - 1] / variances[at].max(NEGLIGIBLE * largest);
                (1..variances.len())
                    .max_by(|a, b| gap(a).total_cmp(&gap(b)))
                    .unwrap_or(1)
            }
            Rule::Participation => {
                return total * total / variances.iter().map(|each| each * each).sum::<f64>();
            }
        };
        counted as f64
    }

    fn of_whole(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        analysis.require_points(FEWEST_POINTS, "lpca")?;
        let points = whole_sample(analysis);
        let dimension = self.of_cloud(&Cloud::new(analysis.space(), &points), &mut Vec::new());
        Measured::of_directions(dimension).judge(self, analysis)
    }
}

fn is_fraction(alpha: &f64) -> bool {
    0.0 < *alpha && *alpha < 1.0
}

impl Method for Lpca {
    fn info(&self) -> &'static MethodInfo {
        &INFO
    }

    fn set(&mut self, argument: Argument<'_>) -> Result<()> {
        match argument.key {
            "k" if argument.value == "all" => self.k = None,
            "k" => self.k = Some(argument.parse("at least 2, or `all`", |&k| k >= 2)?),
            "rule" => self.rule = Rule::parse(argument)?,
            "alpha" => self.alpha = argument.parse("between 0 and 1", is_fraction)?,
            _ => return Err(argument.unknown(&INFO)),
        }
        Ok(())
    }

    fn parameters(&self) -> Parameters {
        parameters([
            ("k", self.k.map_or("all".into(), Into::into)),
            ("rule", self.rule.word().into()),
            ("alpha", self.alpha.into()),
        ])
    }

    fn needs(&self) -> Needs {
        self.k.map(nearest).unwrap_or_default()
    }
}

impl Estimator for Lpca {
    fn estimate(&self, analysis: &Analysis<'_>) -> Result<Estimate> {
        require(is_fraction(&self.alpha), "lpca needs alpha between 0 and 1")?;
        let Some(k) = self.k else {
            return self.of_whole(analysis);
        };
        require(k >= 2, "lpca needs k of at least 2")?;
        Pointwise::DIRECTIONS.estimate(self, analysis, |around, scratch| {
            let cloud = Cloud {
                space: around.space(),
                points: around.indices,
                origin: around.centre,
                length: around.radius(),
            };
            self.of_cloud(&cloud, scratch)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_counts_a_known_spectrum() {
        let variances = [6.0, 3.0, 0.6, 0.2, 0.2];
        let count = |rule| Lpca::default().rule(rule).count(&variances);
        assert_eq!(count(Rule::Threshold), 3.0);
        assert_eq!(count(Rule::Share), 3.0);
        assert_eq!(count(Rule::Gap), 2.0);
        assert!((count(Rule::Participation) - 100.0 / 45.44).abs() < 1e-12);
    }
}
