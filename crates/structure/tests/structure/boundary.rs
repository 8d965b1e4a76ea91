use conedim_core::{Analysis, Verdict};
use conedim_structure::Boundary;
use ndarray::{Array2, Axis};

use crate::{Case, recipe};

#[test]
fn edges_are_traced_in_any_dimension() {
    let mut cases = Vec::from(
        [
            "annulus",
            "swiss-roll",
            "ball:dimension=3",
            "crossing-planes",
        ]
        .map(Case::clean),
    );
    cases.push(Case::new("cap", |recipe| recipe.columns(12).noise(0.003)));
    for case in cases {
        let found = case.analysis.detect(&Boundary).unwrap();
        assert_eq!(found.verdict, Verdict::Reliable);
        case.assert_traced(&found.flags, 1, |truth| truth.boundary_distance);
    }
}

#[test]
fn closed_manifolds_have_no_edge() {
    for shape in [
        "sphere:dimension=1",
        "torus",
        "sphere:dimension=3",
        "crossing-spheres",
    ] {
        assert!(
            Case::clean(shape)
                .analysis
                .detect(&Boundary)
                .unwrap()
                .flagged()
                < 20,
            "{shape}"
        );
    }
}

#[test]
fn a_curve_ends_at_its_end_samples() {
    let sample = recipe("helix").generate().unwrap();
    let found = Analysis::new(sample.points.view())
        .unwrap()
        .detect(&Boundary)
        .unwrap();
    let mut by_height: Vec<usize> = (0..2000).collect();
    by_height.sort_by(|&a, &b| sample.points[[a, 2]].total_cmp(&sample.points[[b, 2]]));
    assert!(found.flags[by_height[0]] && found.flags[by_height[1999]] && found.flagged() < 10);
}

#[test]
fn a_tenfold_step_in_density_is_no_edge() {
    let sphere = recipe("sphere").points(5000).generate().unwrap().points;
    let kept: Vec<usize> = (0..5000)
        .filter(|row| sphere[[*row, 0]] > 0.0 || row % 10 == 0)
        .collect();
    let found = Analysis::new(sphere.select(Axis(0), &kept))
        .unwrap()
        .detect(&Boundary)
        .unwrap();
    assert!(found.flagged() < kept.len() / 100, "{}", found.flagged());
}

#[test]
fn a_grid_is_flagged_along_its_outermost_rows_and_its_hole() {
    let is_cut = |x: usize, y: usize| (18..23).contains(&x) && (18..23).contains(&y);
    let cells: Vec<[usize; 2]> = (0..1600)
        .map(|at| [at / 40, at % 40])
        .filter(|&[x, y]| !is_cut(x, y))
        .collect();
    let points = Array2::from_shape_fn((cells.len(), 2), |(row, column)| cells[row][column] as f64);
    let found = Analysis::new(points).unwrap().detect(&Boundary).unwrap();
    for (cell, flag) in cells.iter().zip(found.flags) {
        let from_middle = cell.map(|at| at.abs_diff(20));
        if cell.contains(&0) || cell.contains(&39) || from_middle == [0, 3] {
            assert!(flag, "{cell:?}");
        } else if from_middle.iter().any(|&steps| steps > 3) {
            assert!(!flag, "{cell:?}");
        }
    }
}

#[test]
fn the_rims_of_an_annulus_are_told_apart_and_followed_round() {
    let points = recipe("annulus").generate().unwrap().points;
    let found = Analysis::new(points.view())
        .unwrap()
        .detect(&Boundary)
        .unwrap();
    let rims = found.rims.as_ref().unwrap();
    assert_eq!((rims.len(), rims.concat().len()), (2, found.flagged()));
    for rim in rims {
        let angle = |row: &usize| points[[*row, 1]].atan2(points[[*row, 0]]);
        let steps = rim.iter().zip(rim.iter().cycle().skip(1));
        let turned: f64 = steps.map(|(a, b)| (angle(a) - angle(b)).cos().acos()).sum();
        assert!(
            (turned / std::f64::consts::TAU - 1.0).abs() < 0.1,
            "{turned}"
        );
    }
}

#[test]
fn a_rim_shows_through_noise_in_many_columns() {
    let square = crate::uniform(3000, 2, 0);
    let phases = square.dot(&crate::noise(2, 200, 1)) * 2.0 + crate::uniform(1, 200, 2) * 6.0;
    let points = phases.sin() + crate::noise(3000, 200, 3) * 0.07;
    let found = Analysis::new(points).unwrap().detect(&Boundary).unwrap();
    assert!(found.notes.iter().any(|note| note.code == "denoised"));
    // The noise moves a point along the square by about half of the spacing.
    let spacings = |row: usize| {
        square
            .row(row)
            .fold(1.0, |least, &x| x.min(1.0 - x).min(least))
            * 2.0
            * 3000_f64.sqrt()
    };
    let [recall, _] = crate::found_and_right(&found.flags, |row| spacings(row) < 0.5);
    let [_, precision] = crate::found_and_right(&found.flags, |row| spacings(row) < 2.0);
    assert!(recall >= 0.9 && precision >= 0.9, "{recall}, {precision}");
}
