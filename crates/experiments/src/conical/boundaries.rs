//! Figures 20 to 22: the boundary rule of Figure 14.

use conedim::Analysis;
use conedim::conical::{Cdim, CdimBoundary};
use conedim::synth::shapes::{IncompleteTire, SwissRoll};
use conedim::synth::{Recipe, Sample, Shape};
use conedim_report::chart::{Figure, Scene};
use ndarray::{Array2, Axis};

use super::K;
use super::flags::draw;
use crate::{Data, Error, Experiment, Record, Result, Score, Section, mean_radius};

pub const SECTION: Section = Section {
    name: "boundaries",
    title: "Figures 20 to 22: boundaries",
    recipe: "The paper's rule (`boundary -m cdim:k=20`) flags a point if cdim - 1 of its neighbour vectors, and at \
             least one, are acute to all the others. Precision and recall are as for intersections, with r the mean \
             distance to the nearest neighbour. The surfaces have 2000 points. The true boundary of the faces is \
             taken to be the box that their three parameters fill, each scaled to unit length.",
    experiments: &[
        Experiment {
            name: "swiss_roll",
            run: swiss_roll,
        },
        Experiment {
            name: "incomplete_tire",
            run: incomplete_tire,
        },
        Experiment {
            name: "faces",
            run: faces,
        },
    ],
};

const CLAIM: &str = "the boundary is marked";

fn swiss_roll(_: &Data) -> Result<Record> {
    on_surface(
        SwissRoll.into(),
        "Figure 20, swiss roll",
        "The flags are right, but the rule misses many edge points.",
        Scene::new("Swiss roll, K = 20", ["x", "y", "z"]).view(9.0, 7.0),
    )
}

fn incomplete_tire(_: &Data) -> Result<Record> {
    let scene = Scene::new("Incomplete tire, K = 20", ["x", "y", "z"]).view(50.0, 45.0);
    let remark =
        "The paper gives no formula. Ours is a torus of radii 3 and 1 less a sixth of each angle.";
    on_surface(
        IncompleteTire.into(),
        "Figure 21, incomplete tire",
        remark,
        scene,
    )
}

fn on_surface(shape: Shape, result: &str, remark: &str, scene: Scene) -> Result<Record> {
    let Sample { points, truth } = Recipe::new(shape)?.points(2000).generate()?;
    let flags = flags(&points)?;
    let score = Score::new(
        &flags,
        truth.iter().map(|point| point.boundary_distance),
        spacing(&points)?,
    );
    let figure = Figure::new(1)
        .panel_size(560, 460)
        .panel(draw(scene, &points, &flags, "boundary"));
    Ok(score.record(result, CLAIM, remark).picture(
        &format!("boundary-{}", shape.info().name),
        result,
        &figure,
    ))
}

fn faces(data: &Data) -> Result<Record> {
    let faces = data.faces.as_ref().ok_or(Error::Missing("the faces"))?;
    let parameters = faces
        .parameters
        .as_ref()
        .ok_or(Error::Missing("the poses and lights of the faces"))?;
    let flags = flags(&faces.images)?;
    let flagged = flags.iter().filter(|&&flag| flag).count();

    let low = parameters.fold_axis(Axis(0), f64::INFINITY, |low, &value| low.min(value));
    let high = parameters.fold_axis(Axis(0), f64::NEG_INFINITY, |high, &value| high.max(value));
    let in_cube = (parameters - &low) / (high - &low);
    let to_face = in_cube
        .rows()
        .into_iter()
        .map(|row| row.fold(1.0_f64, |least, &x| least.min(x).min(1.0 - x)));
    let score = Score::new(&flags, to_face, spacing(&in_cube)?);

    let scene = Scene::new(
        "Faces by their true parameters, K = 20",
        ["left-right pose", "up-down pose", "light"],
    );
    let figure = Figure::new(1)
        .panel_size(560, 460)
        .panel(draw(scene, &in_cube, &flags, "boundary"));
    let remark = format!(
        "{flagged} of {} faces are flagged. {}",
        flags.len(),
        faces.difference()
    );
    let record = score
        .record("Figure 22, faces", CLAIM, remark.trim_end())
        .value("flagged", flagged);
    Ok(record.picture("boundary-faces", "Figure 22, faces", &figure))
}

fn flags(points: &Array2<f64>) -> Result<Vec<bool>> {
    Ok(Analysis::new(points)?
        .detect(&CdimBoundary(Cdim::default().k(K)))?
        .flags)
}

/// The mean distance to the nearest neighbour.
fn spacing(points: &Array2<f64>) -> Result<f64> {
    mean_radius(&Analysis::new(points)?, 1)
}
