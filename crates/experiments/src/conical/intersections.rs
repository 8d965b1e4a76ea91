//! Figures 10, 11 and 17 to 19: points whose cdim exceeds the rounded mean.

use conedim::Analysis;
use conedim::conical::{Cdim, CdimIntersections};
use conedim::local::Mean;
use conedim::synth::shapes::{CrossingCurve, CrossingPlanes, Roman, Steiner};
use conedim::synth::{Recipe, Sample, Shape};
use conedim_report::chart::{Axis, Chart, Color, Figure, Mark, Scene};
use ndarray::{Array2, ArrayView2, s};

use super::K;
use super::flags::{draw, rows, surface};
use crate::{
    Comparison, Data, Error, Experiment, Record, Result, Score, Section, Status, mean_radius,
};

pub const SECTION: Section = Section {
    name: "intersections",
    title: "Figures 10, 11 and 17 to 19: intersections",
    recipe: "The paper's rule (`intersections -m cdim`) flags the points whose cdim exceeds the rounded mean. With r \
             the mean radius of a neighbourhood, precision is the share of flags within 2r of a true crossing, and \
             recall the share of points within r/2 that are flagged. A picture counts as reproduced at 80% precision \
             and 50% recall, and as approximated at 50% precision. The curve has 400 points and the surfaces 2000. \
             The table shows the planes at other angles, with K = 20.",
    experiments: &[
        Experiment {
            name: "crossing_curve",
            run: crossing_curve,
        },
        Experiment {
            name: "crossing_planes",
            run: crossing_planes,
        },
        Experiment {
            name: "roman",
            run: roman,
        },
        Experiment {
            name: "steiner",
            run: steiner,
        },
        Experiment {
            name: "mnist",
            run: mnist,
        },
    ],
};

const SIDE: usize = 28;
const DIGITS: usize = 5;

fn crossing_curve(_: &Data) -> Result<Record> {
    let radius = 0.15;
    let Sample { points, truth } = Recipe::new(CrossingCurve::default())?
        .points(400)
        .generate()?;
    let flags = Analysis::new(&points)?
        .detect(&CdimIntersections(Cdim::default().radius(radius)))?
        .flags;
    let dots = |flagged| Mark::scatter(rows(&points, [0, 1], &flags, flagged));
    let chart = Chart::new(
        "A crossing curve, neighbours within 0.15",
        Axis::linear("x"),
        Axis::linear("y"),
    )
    .mark(dots(false).label("cdim 1").color(Color::BLUE))
    .mark(
        dots(true)
            .label("cdim 2: flagged as intersection")
            .color(Color::RED),
    )
    .equal_aspect();
    Ok(Score::new(
        &flags,
        truth.iter().map(|point| point.crossing_distance),
        radius,
    )
    .record("Figure 10, crossing curve", "the crossing is marked", "")
    .picture(
        "crossing-curve",
        "Flags on a figure of eight",
        &Figure::new(1).panel(chart),
    ))
}

/// The points of a surface, the rule's flags with `k` neighbours, and their score.
fn detect(shape: Shape, k: usize) -> Result<(Array2<f64>, Vec<bool>, Score)> {
    let Sample { points, truth } = Recipe::new(shape)?.points(2000).generate()?;
    let analysis = Analysis::new(&points)?;
    let flags = analysis
        .detect(&CdimIntersections(Cdim::default().k(k)))?
        .flags;
    let radius = mean_radius(&analysis, k)?;
    let score = Score::new(
        &flags,
        truth.iter().map(|point| point.crossing_distance),
        radius,
    );
    drop(analysis);
    Ok((points, flags, score))
}

fn crossing_planes(_: &Data) -> Result<Record> {
    let at_angle = |angle: f64| {
        let (_, _, score) = detect(CrossingPlanes::default().angle(angle).into(), K)?;
        Ok(vec![
            angle,
            100.0 * score.precision(),
            100.0 * score.recall(),
        ])
    };
    let by_angle = [90.0, 60.0, 45.0, 20.0]
        .into_iter()
        .map(at_angle)
        .collect::<Result<_>>()?;
    let (points, flags, score) = detect(CrossingPlanes::default().into(), 10)?;
    let scene = draw(
        Scene::new("Crossing planes, K = 10", ["x", "y", "z"]),
        &points,
        &flags,
        "intersection",
    );
    Ok(score
        .record(
            "Figure 11, crossing planes",
            "the crossing is marked",
            "Ten neighbours often miss the other plane.",
        )
        .table(
            [
                ("Angle between the planes", 0),
                ("Precision, %", 0),
                ("Recall, %", 0),
            ],
            by_angle,
        )
        .picture(
            "crossing-planes",
            "Flags on two planes at a right angle",
            &Figure::new(1).panel(scene),
        ))
}

fn roman(_: &Data) -> Result<Record> {
    let remark =
        "The printed formula crosses itself on the y axis only. Sharp folds are flagged too.";
    roman_surface(
        Roman.into(),
        "Roman surface as printed",
        remark,
        (30.0, 22.0),
    )
}

fn steiner(_: &Data) -> Result<Record> {
    let remark =
        "Its third coordinate is cos t sin t cos^2 s, and it crosses itself on all three axes.";
    roman_surface(
        Steiner.into(),
        "Steiner's Roman surface",
        remark,
        (45.0, 35.0),
    )
}

fn roman_surface(shape: Shape, title: &str, remark: &str, view: (f64, f64)) -> Result<Record> {
    let (points, flags, score) = detect(shape, K)?;
    let dense = Recipe::new(shape)?.points(6000).generate()?.points;
    let scene = |title: &str| Scene::new(title, ["x", "y", "z"]).view(view.0, view.1);
    let figure = Figure::new(2)
        .panel(surface(scene(title), &dense))
        .panel(draw(
            scene("2000 points, K = 20"),
            &points,
            &flags,
            "intersection",
        ));
    Ok(score
        .record(
            &format!("Figures 17 and 18, {title}"),
            "the crossings are marked",
            remark,
        )
        .picture(
            shape.info().name,
            &format!("{title}, and its flags"),
            &figure,
        ))
}

fn mnist(data: &Data) -> Result<Record> {
    let images = data
        .mnist
        .as_ref()
        .ok_or(Error::Missing("the MNIST images"))?;
    // The digits side by side, less the outermost pixels, which have no whole patch.
    let [mut shades, mut dimensions] =
        [(); 2].map(|()| Array2::zeros((SIDE - 2, DIGITS * (SIDE - 2))));
    let mut by_kind = [Vec::new(), Vec::new()];
    for digit in 0..DIGITS {
        let image = Array2::from_shape_fn((SIDE, SIDE), |(row, column)| {
            images.get(digit, row * SIDE + column)
        });
        let patches: Vec<ArrayView2<f64>> = image.windows((3, 3)).into_iter().collect();
        let points = Array2::from_shape_fn((patches.len(), 9), |(patch, at)| {
            patches[patch][[at / 3, at % 3]]
        });
        let cdim = Analysis::new(points)?
            .with_pointwise()
            .run(&Cdim::default().k(K))?
            .pointwise
            .unwrap_or_default();

        let place = s![.., digit * (SIDE - 2)..(digit + 1) * (SIDE - 2)];
        shades
            .slice_mut(place)
            .assign(&image.slice(s![1..SIDE - 1, 1..SIDE - 1]));
        dimensions
            .slice_mut(place)
            .iter_mut()
            .zip(&cdim)
            .for_each(|(pixel, &value)| *pixel = value);
        for (patch, &value) in patches.iter().zip(&cdim) {
            let on_edge = patch.iter().any(|&shade| shade < 128.0)
                && patch.iter().any(|&shade| shade >= 128.0);
            by_kind[usize::from(on_edge)].push(value);
        }
    }

    let [flat, edge] = by_kind.map(|values| Mean::of(&values).value);
    let picture = |title: &str, label: &str, values: &Array2<f64>| {
        let pixels = Mark::pixels(
            label,
            values.ncols(),
            &values.iter().copied().collect::<Vec<_>>(),
        );
        Chart::new(title, Axis::hidden(), Axis::hidden())
            .mark(pixels)
            .equal_aspect()
    };
    let figure = Figure::new(1)
        .panel_size(760, 230)
        .panel(picture(
            "The first five MNIST test images",
            "grey level",
            &shades,
        ))
        .panel(picture(
            "cdim of each pixel's 3 x 3 patch, K = 20",
            "cdim",
            &dimensions,
        ));
    let ours = format!("mean cdim {edge:.2} on edges, {flat:.2} elsewhere");
    let comparison =
        Comparison::claim("Figure 19, MNIST patches", "edges have a higher cdim", ours, Status::of(edge > flat + 0.5, edge > flat))
            .remark("Grey levels are kept: on the two-colour images that the paper describes, cdim is 1 everywhere.");
    let record = Record::default()
        .value("edge_cdim", edge)
        .value("other_cdim", flat);
    Ok(record
        .compare(comparison)
        .picture("mnist", "Digits, and the cdim of each pixel", &figure))
}
