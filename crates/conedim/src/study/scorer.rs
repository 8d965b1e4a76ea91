//! New rows, each judged against the data alone.

use super::estimate::{COMPARISON_SAMPLE, column_names};
use super::layout::Layout;
use super::task::{Job, PerRow};
use super::{Column, ColumnKind, Finding, Options, Outcome, Queries, Source, Study, Task};
use crate::diagnostics::Support;
use crate::{Analysis, ColumnScales, Error, LocalFormula, Points, Result, Space};

/// Scores batch after batch of queries against the data of a [`Study`], which is the *reference*.
/// A query's values do not depend on which others come with it.
pub struct Scorer<'a> {
    reference: Outcome,
    layout: Layout,
    /// The first also serves `support`.
    searches: Vec<Search<'a>>,
    /// Each method's column, its search and its formula.
    methods: Vec<(String, usize, LocalFormula)>,
    support: Support,
}

/// The reference as some of the methods see it.
struct Search<'a> {
    analysis: Analysis<'a>,
    /// Set if those methods chose to standardise it.
    scales: Option<ColumnScales>,
    beyond: Option<f64>,
    k: usize,
}

impl<'a> Study<'a> {
    /// Prepares to score queries with the methods of `task`. Unless the options give a sample, the
    /// reference's own dimension is taken at 2,000 of its points.
    pub fn scorer(&self, task: &Task) -> Result<Scorer<'a>> {
        let Job::Estimate(methods) = &task.job else {
            return Err(Error::Usage("only an estimate takes queries".into()));
        };
        if self.input.metric.is_none() || self.series.is_some() || self.input.theiler > 0 {
            return Err(Options::unfit_for_queries());
        }
        let asked = methods.asked(self.input.scale);
        let samples_itself = asked.iter().all(|method| method.needs().sample.is_some());
        let study = match self.input.sample {
            None if !samples_itself => self.sampled(Some(COMPARISON_SAMPLE)),
            sample => self.sampled(sample),
        };
        let mut reference = study.estimate(asked, &[], PerRow::None)?;
        reference.add_source(&self.source);

        let estimates = reference.estimates();
        let mut searches: Vec<Search<'a>> = Vec::new();
        let mut search_for = |analysis: Analysis<'a>, is_scaled: bool, beyond, k: usize| {
            let fits = |it: &Search<'_>| (it.scales.is_some(), it.beyond) == (is_scaled, beyond);
            let position = searches.iter().position(fits).unwrap_or_else(|| {
                let points = self.analysis.space().points();
                searches.push(Search {
                    analysis,
                    scales: points.filter(|_| is_scaled).map(ColumnScales::of),
                    beyond,
                    k,
                });
                searches.len() - 1
            });
            searches[position].k = searches[position].k.max(k);
            position
        };
        let first = study.seen_by(&estimates[0])?;
        let support = Support::of(&first)?;
        let is_scaled = study.was_standardized_for(&estimates[0]);
        search_for(first, is_scaled, None, support.neighbors());
        let mut methods = Vec::new();
        for ((method, estimate), name) in asked.iter().zip(estimates).zip(column_names(estimates)) {
            let analysis = study.seen_by(estimate)?;
            let Some(formula) = method.local(&analysis, estimate)? else {
                return Err(Error::Usage(format!(
                    "{name} gives no value from a fixed number of neighbours, so it cannot score \
                     queries; use a pointwise method, with `k` if it takes one"
                )));
            };
            let is_scaled = study.was_standardized_for(estimate);
            let search = search_for(analysis, is_scaled, formula.beyond(), formula.neighbors());
            methods.push((name, search, formula));
        }
        Ok(Scorer {
            reference,
            layout: self.layout.clone(),
            searches,
            methods,
            support,
        })
    }
}

impl Scorer<'_> {
    /// The outcome for one batch of queries: the reference's dimension, with the queries' values
    /// in place of its own rows'.
    pub fn run(&self, queries: &Points<'_>, source: &Source) -> Result<Outcome> {
        let (scores, mut total) = (self.score(queries, source)?, Queries::default());
        total.add(&scores);
        Ok(self.outcome(total, scores))
    }

    /// The outcome for any number of batches, with as many of their scores as the caller has kept.
    pub fn outcome(&self, total: Queries, per_row: Vec<Column>) -> Outcome {
        let mut outcome = Outcome {
            per_row,
            ..self.reference.clone()
        };
        if let Finding::Dimensions(found) = &mut outcome.finding {
            found.queries = Some(total);
        }
        outcome
    }

    /// A column of local dimensions for each method, then `distance` and `outside`. `source` gives
    /// the names by which the queries' columns are matched, and the rows that were dropped.
    pub fn score(&self, queries: &Points<'_>, source: &Source) -> Result<Vec<Column>> {
        let queries = self.layout.apply(queries.view(), source.names.as_deref())?;
        let mut values = vec![Vec::new(); self.methods.len()];
        let (mut distances, mut flags) = (Vec::new(), Vec::new());
        for (position, search) in self.searches.iter().enumerate() {
            let points = match &search.scales {
                Some(scales) => scales.apply_to_points(&queries)?,
                None => queries.view(),
            };
            let space = Space::new(points, search.analysis.settings().metric)?;
            let around = search
                .analysis
                .around_queries(&space, search.k, search.beyond)?;
            for ((_, own, formula), values) in self.methods.iter().zip(&mut values) {
                if *own == position {
                    *values = around.apply(formula)?;
                }
            }
            if position == 0 {
                distances = around.map_distances(Support::distance)?;
                flags = around.map_distances(|it| f64::from(self.support.excludes(it)))?;
            }
        }
        let dimensions = self.methods.iter().zip(values);
        let mut columns: Vec<Column> = dimensions
            .map(|((name, ..), values)| Column::new(name, ColumnKind::Dimension, values))
            .collect();
        columns.push(Column::new("distance", ColumnKind::Distance, distances));
        columns.push(Column::new("outside", ColumnKind::Outside, flags));
        columns.iter_mut().for_each(|it| it.restore_dropped(source));
        Ok(columns)
    }
}
