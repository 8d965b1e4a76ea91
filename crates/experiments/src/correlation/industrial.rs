//! The slides' industrial case, on another plant.

use conedim::fractal::{CorrelationIntegral, Intercept, Model, ScalingRegion, Slope, Spacing};
use conedim::{Analysis, ColumnScales};
use conedim_report::chart::{Axis, Chart, Figure, Mark};

use super::{chart_of, variance_shares};
use crate::{Comparison, Data, Error, Experiment, Record, Result, Section, Status};

pub const SECTION: Section = Section {
    name: "industrial",
    title: "The slides: an industrial plant",
    recipe: "The slides' glass melter data was not found in public. A distillation tower with 27 standardised sensors \
             stands in for it, so the steps can be repeated but the numbers cannot. The slides' radii hold almost no \
             pairs here, so the three fits use the scaling region (`radii=auto`). The polynomial's table follows.",
    experiments: &[Experiment {
        name: "tower",
        run: tower,
    }],
};

/// The melter's standard errors for r and for r^4.
const MELTER_ERRORS: [f64; 2] = [0.001576, 0.058397];

fn tower(data: &Data) -> Result<Record> {
    let sensors = data
        .tower
        .as_ref()
        .ok_or(Error::Missing("the distillation tower"))?;
    let standardized = ColumnScales::of(sensors).apply(sensors);
    let analysis = Analysis::new(&standardized)?;
    let (slope, intercept) = (
        analysis.run(&Slope::default())?,
        analysis.run(&Intercept::default())?,
    );
    let polynomial = |largest_radius: f64, unit: f64| {
        Model::Polynomial { degree: 4, unit }.fit(&CorrelationIntegral::count(
            &analysis,
            &Spacing::Equal.grid(0.0, largest_radius),
        )?)
    };
    let region = ScalingRegion::find(&analysis)?;
    let chosen = polynomial(region.ends()[1], region.unit())?;
    // The proportions of the standard errors follow from the grid alone, whatever the data.
    let published = polynomial(0.5, 1.0)?.regression;
    let proportion = published.map_or(f64::NAN, |fit| {
        fit.terms[3].standard_error / fit.terms[0].standard_error
    });
    let pairs = analysis.pair_counts(&[0.5])?.pairs[0];

    let shares = variance_shares(&(&standardized).into());
    let scree = (1..)
        .zip(&shares)
        .map(|(component, share)| [f64::from(component), 100.0 * share]);
    let scree = Chart::new(
        "Scree plot",
        Axis::whole("principal component"),
        Axis::linear("variance, %"),
    )
    .mark(Mark::line(scree).markers().label("standardised sensors"));
    let fits = [&intercept, &slope]
        .into_iter()
        .filter_map(|estimate| chart_of(estimate, "fit"));
    let figure = fits.fold(
        Figure::new(3).panel_size(340, 340).panel(scree),
        Figure::panel,
    );

    let ours = format!(
        "slope {:.2}, intercept {:.2}, polynomial {}",
        slope.dimension(),
        intercept.dimension(),
        chosen.dimension
    );
    let remark =
        format!("Another plant. Only {pairs} of its pairs lie within the slides' largest radius.");
    let record = Record::default()
        .value("slope", slope.dimension())
        .value("intercept", intercept.dimension())
        .value("polynomial", chosen.dimension)
        .value("variance_shares", shares)
        .compare(
            Comparison::claim(
                "Glass melter, dimension",
                "1 or 2",
                ours,
                Status::NotReproduced,
            )
            .remark(remark),
        )
        .compare(
            Comparison::number(
                "Melter table, last standard error over first",
                (MELTER_ERRORS[1] / MELTER_ERRORS[0], 2),
                proportion,
            )
            .remark("This ratio depends only on the radii, so it confirms the published grid."),
        )
        .picture(
            "industrial",
            "Scree plot, intercept fit and slope fit",
            &figure,
        );
    Ok(Record {
        regression: chosen.regression,
        ..record
    })
}
