//! The default boundary, intersections and separation beside the conical paper's rules, on shapes
//! whose truth is known.

mod rand_index;

use std::fmt::Write;

use anyhow::Result;
use conedim::conical::{CdimBoundary, CdimIntersections};
use conedim::structure::{Boundary, Intersections, Separate};
use conedim::synth::{Recipe, Truth};
use conedim::{Analysis, Detection, Detector, Feature};
use conedim_experiments::{Score, mean_radius};

use self::rand_index::adjusted_rand_index;

const POINTS: usize = 3000;
const DRAWS: u64 = 3;
/// The noise in each column, as a share of the mean distance to the 20th neighbour without it.
const NOISES: [f64; 2] = [0.0, 0.05];

const EDGED: &[&str] = &[
    "cube:dimension=2",
    "annulus",
    "cap",
    "swiss-roll",
    "sharp-cone",
    "incomplete-tire",
    "ball:dimension=3",
    "cube:dimension=4",
    "crossing-planes",
];
const CLOSED: &[&str] = &[
    "sphere:dimension=1",
    "sphere",
    "torus",
    "sphere:dimension=4",
];
const SEPARATE: &[&str] = &[
    "crossing-planes",
    "crossing-planes:angle=30",
    "crossing-spheres",
    "crossing-spheres:angle=30",
    "crossing-circles",
    "crossing-circles:angle=30",
    "line-through-plane",
    "line-through-plane:angle=30",
];
const SELF_CROSSING: &[&str] = &["crossing-curve", "roman", "steiner"];
const SMOOTH: &[&str] = &["helix", "swiss-roll", "torus", "sharp-cone"];

/// One sample of a shape, with the two lengths that the scores are measured in.
struct Draw {
    analysis: Analysis<'static>,
    truth: Vec<Truth>,
    /// The mean distances to the nearest and to the 20th neighbour.
    spacing: f64,
    radius: f64,
}

/// Three Markdown tables: boundaries, intersections and pieces.
pub fn tables(seed: u64) -> Result<String> {
    let mut text = String::new();
    let columns = "| Shape | Default | Paper's rule | Default, noisy | Paper's rule, noisy |\n\
                   | --- | ---: | ---: | ---: | ---: |";
    writeln!(
        text,
        "Boundary: found / right, or the share flagged where there is none.\n\n{columns}"
    )?;
    for shape in [EDGED, CLOSED].concat() {
        let row = detection_row(shape, seed, [&Boundary, &CdimBoundary::default()])?;
        writeln!(text, "{row}")?;
    }
    writeln!(text, "\nIntersections, in the same way.\n\n{columns}")?;
    for shape in [SEPARATE, SELF_CROSSING, SMOOTH].concat() {
        let row = detection_row(shape, seed, [&Intersections, &CdimIntersections::default()])?;
        writeln!(text, "{row}")?;
    }
    writeln!(
        text,
        "\nPieces: the lowest adjusted Rand index of {DRAWS} draws.\n"
    )?;
    writeln!(text, "| Shape | Clean | Noisy |\n| --- | ---: | ---: |")?;
    for shape in SEPARATE {
        write!(text, "| `{shape}` |")?;
        for noise in NOISES {
            let mut lowest = f64::INFINITY;
            for draw in draws(shape, noise, seed)? {
                let found = Separate.run(&draw.analysis)?.labels;
                let pairs = draw
                    .truth
                    .iter()
                    .zip(found)
                    .map(|(truth, label)| (truth.piece, label));
                lowest = lowest.min(adjusted_rand_index(pairs));
            }
            write!(text, " {lowest:.2} |")?;
        }
        writeln!(text)?;
    }
    Ok(text)
}

fn detection_row(shape: &str, seed: u64, detectors: [&dyn Detector; 2]) -> Result<String> {
    let mut row = format!("| `{shape}` |");
    for noise in NOISES {
        let draws = draws(shape, noise, seed)?;
        for detector in detectors {
            let mut score = Score::default();
            for draw in &draws {
                let Detection { feature, flags, .. } = draw.analysis.detect(detector)?;
                let (distance, unit): (fn(&Truth) -> f64, _) = match feature {
                    Feature::Boundary => (|it| it.boundary_distance, draw.spacing),
                    Feature::Intersection => (|it| it.crossing_distance, draw.radius),
                    _ => anyhow::bail!("no truth is known for `{}`", feature.name()),
                };
                score.add(&flags, draw.truth.iter().map(distance), unit);
            }
            let [found, right] = [score.recall(), score.precision()].map(|share| 100.0 * share);
            match score.false_alarms() {
                Some(share) => write!(row, " {:.1}% |", 100.0 * share)?,
                None => write!(row, " {found:.0}% / {right:.0}% |")?,
            }
        }
    }
    Ok(row)
}

fn draws(shape: &str, noise: f64, seed: u64) -> Result<Vec<Draw>> {
    let draws = (0..DRAWS).map(|draw| {
        let recipe = Recipe::new(shape)?
            .points(POINTS)
            .seed(seed.wrapping_mul(DRAWS).wrapping_add(draw));
        let clean = Draw::new(&recipe)?;
        if noise == 0.0 {
            Ok(clean)
        } else {
            Draw::new(&recipe.noise(noise * clean.radius))
        }
    });
    draws.collect()
}

impl Draw {
    fn new(recipe: &Recipe) -> Result<Self> {
        let sample = recipe.generate()?;
        let analysis = Analysis::new(sample.points)?;
        let (radius, spacing) = (mean_radius(&analysis, 20)?, mean_radius(&analysis, 1)?);
        Ok(Self {
            analysis,
            truth: sample.truth,
            spacing,
            radius,
        })
    }
}
