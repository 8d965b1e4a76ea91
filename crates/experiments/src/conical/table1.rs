//! Table 1: three estimators on four data sets.

use conedim::Analysis;
use conedim::classical::Mle;
use conedim::conical::Cdim;
use conedim::fractal::{CorrelationIntegral, Model};
use conedim::synth::Recipe;
use conedim::synth::shapes::{EightLoop, SwissRoll};

use super::{K, mean_over_seeds};
use crate::{Comparison, Data, Error, Experiment, Record, Result, Section};

pub const SECTION: Section = Section {
    name: "table1",
    title: "Table 1: cdim, MLE and correlation dimension",
    recipe: "cdim uses K = 20 neighbours, or 15 on the 8-loop. The paper does not describe its other two columns. \
             They match the recipes of Levina and Bickel: the MLE with k - 2 in the numerator, averaged over points \
             and then over k = 10 to K (`mle:k=10..20,unbiased=true,average=mean`), and the slope of ln rank on ln \
             distance over the 10th to 100th closest pairs (`slope:ranks=10..100`). The swiss roll is the mean of 100 \
             draws of 1000 points. The 8-loop is `conedim synth eight-loop -n 62`: two-colour frames of 64 x 64 with \
             a disc of radius 8.",
    experiments: &[
        Experiment {
            name: "swiss_roll",
            run: swiss_roll,
        },
        Experiment {
            name: "hand",
            run: hand,
        },
        Experiment {
            name: "faces",
            run: faces,
        },
        Experiment {
            name: "eight_loop",
            run: eight_loop,
        },
    ],
};

/// The key and the name of each estimator.
const COLUMNS: [(&str, &str); 3] = [
    ("cdim", "cdim"),
    ("mle", "MLE"),
    ("correlation", "correlation"),
];

fn swiss_roll(_: &Data) -> Result<Record> {
    let ours = mean_over_seeds(100, |seed| {
        measure(
            &Analysis::new(
                Recipe::new(SwissRoll)?
                    .points(1000)
                    .seed(seed)
                    .generate()?
                    .points,
            )?,
            K,
        )
    })?;
    let remarks = [
        "",
        "The recipe that matches the hand and the faces does not give 1.84.",
        "",
    ];
    Ok(row(
        "Swiss roll",
        [(2.00, 2), (1.84, 2), (1.96, 2)],
        ours,
        remarks,
    ))
}

fn hand(data: &Data) -> Result<Record> {
    let frames = data
        .hand
        .as_ref()
        .ok_or(Error::Missing("the hand frames"))?;
    let ours = measure(&Analysis::new(frames.view())?, K)?;
    let remarks = [
        "",
        "",
        "Levina and Bickel report 19.7, so 1.97 looks like a slipped decimal point.",
    ];
    Ok(row("Hand", [(2.0, 1), (2.88, 2), (1.97, 2)], ours, remarks))
}

fn faces(data: &Data) -> Result<Record> {
    let faces = data.faces.as_ref().ok_or(Error::Missing("the faces"))?;
    let ours = measure(&Analysis::new(&faces.images)?, K)?;
    Ok(row(
        "Faces",
        [(2.83, 2), (3.98, 2), (3.52, 2)],
        ours,
        [&faces.difference(); 3],
    ))
}

fn eight_loop(_: &Data) -> Result<Record> {
    let ours = measure(
        &Analysis::new(
            Recipe::new(EightLoop::default())?
                .points(62)
                .generate()?
                .points,
        )?,
        15,
    )?;
    let unstated = "It depends on the frame and the disc, whose sizes the paper does not give.";
    let remarks = [
        "cdim is 1 on any two-colour images, whatever their dimension.",
        unstated,
        unstated,
    ];
    Ok(row(
        "8-loop",
        [(1.00, 2), (3.49, 2), (8.60, 2)],
        ours,
        remarks,
    ))
}

fn measure(analysis: &Analysis<'_>, k: usize) -> Result<[f64; 3]> {
    Ok([
        analysis.run(&Cdim::default().k(k))?.dimension(),
        analysis.run(&Mle::table1().k_range(10, k))?.dimension(),
        Model::Slope
            .fit(&CorrelationIntegral::at_ranks(analysis, 10..=100)?)?
            .dimension,
    ])
}

fn row(data: &str, paper: [(f64, usize); 3], ours: [f64; 3], remarks: [&str; 3]) -> Record {
    COLUMNS
        .iter()
        .enumerate()
        .fold(Record::default(), |record, (at, (key, name))| {
            let comparison = Comparison::number(format!("{data}, {name}"), paper[at], ours[at]);
            record
                .value(key, ours[at])
                .compare(comparison.remark(remarks[at]))
        })
}
