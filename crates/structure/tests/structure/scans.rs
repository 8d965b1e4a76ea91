//! Surfaces whose points were placed by design.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use conedim_structure::{Analysis, Boundary, Intersections, JunctionKind, Separate, Verdict};
use ndarray::Array2;

use crate::{found_and_right, noise};

const SURFACE: Boundary = Boundary { dimension: Some(2) };

#[test]
fn the_whole_rim_of_a_line_scan_is_found() {
    for (ratio, jitter, bend) in [(10.0, 0.0, 0.0), (8.0, 0.1, 2.0), (25.0, 0.05, 1.0)] {
        let (along, lines) = (15 * ratio as usize, 20);
        let points = Array2::from_shape_fn((along * lines, 3), |(row, column)| {
            let (x, y) = ((row % along) as f64 / ratio, (row / along) as f64);
            [x, y, bend * (x / 6.0).sin() * (y / 7.0).cos()][column]
        });
        let points = points + noise(along * lines, 3, 0) * (jitter / ratio);
        let found = Analysis::new(points).unwrap().detect(&SURFACE).unwrap();
        let is_rim = |row: usize| {
            (row % along).is_multiple_of(along - 1) || (row / along).is_multiple_of(lines - 1)
        };
        let shares = found_and_right(&found.flags, is_rim);
        assert!(
            shares.iter().all(|&share| share >= 0.95),
            "{ratio}: {shares:?}"
        );
        assert_eq!(
            (found.verdict, found.rims.unwrap().len()),
            (Verdict::Reliable, 1)
        );
    }
}

#[test]
fn the_ground_under_a_lidar_ends_at_its_inner_and_outer_ring() {
    for (rings, steps) in [(16, 600), (64, 300)] {
        let points = Array2::from_shape_fn((rings * steps, 2), |(row, column)| {
            let dip = 25.0 - 22.0 * (row % rings) as f64 / (rings - 1) as f64;
            let (sine, cosine) = (TAU * (row / rings) as f64 / steps as f64).sin_cos();
            [cosine, sine][column] / dip.to_radians().tan()
        });
        let found = Analysis::new(points).unwrap().detect(&SURFACE).unwrap();
        let shares = found_and_right(&found.flags, |row| (row % rings).is_multiple_of(rings - 1));
        assert!(
            shares.iter().all(|&share| share >= 0.95),
            "{rings}: {shares:?}"
        );
    }
}

#[test]
fn the_layers_of_a_grid_do_not_cross() {
    let digit = |(row, column): (usize, usize)| (row / 5_usize.pow(column as u32) % 5) as f64;
    let analysis = Analysis::new(Array2::from_shape_fn((3125, 5), digit)).unwrap();
    assert_eq!(analysis.detect(&Intersections).unwrap().flagged(), 0);
    assert_eq!(Separate.run(&analysis).unwrap().pieces.len(), 1);
}

#[test]
fn the_edges_of_a_meshed_box_are_creases_and_no_boundary() {
    const SIDES: [usize; 3] = [24, 18, 12];
    let faces = |cell: &[usize; 3]| {
        cell.iter()
            .zip(SIDES)
            .filter(|&(at, side)| at.is_multiple_of(side))
            .count()
    };
    let cells = ndarray::indices(SIDES.map(|side| side + 1))
        .into_iter()
        .map(<[usize; 3]>::from);
    let cells: Vec<_> = cells.filter(|cell| faces(cell) > 0).collect();
    let points = Array2::from_shape_fn((cells.len(), 3), |(row, column)| cells[row][column] as f64);
    let analysis = Analysis::new(points).unwrap();
    assert_eq!(analysis.detect(&SURFACE).unwrap().flagged(), 0);
    let shares = found_and_right(&creases(&analysis), |row| faces(&cells[row]) > 1);
    assert!(shares.iter().all(|&share| share >= 0.9), "{shares:?}");
}

/// The rows on creases, of data that has no intersection.
fn creases(analysis: &Analysis<'_>) -> Vec<bool> {
    let found = analysis
        .detect(&Intersections { dimension: Some(2) })
        .unwrap();
    assert_eq!(found.flagged(), 0);
    let kinds = found.kinds.unwrap().into_iter();
    kinds
        .map(|kind| kind == Some(JunctionKind::Crease))
        .collect()
}

/// A mesh's vertices, those on an edge with one face, and those on one that bends by over 30 degrees.
fn mesh(name: &str) -> (Analysis<'static>, [BTreeSet<usize>; 2]) {
    let folder = std::env::var("CONEDIM_TEST_DATA").expect("CONEDIM_TEST_DATA is set");
    let text = std::fs::read_to_string(format!("{folder}/data/meshes/{name}.obj")).unwrap();
    let records = |tag| -> Vec<f64> {
        let lines = text.lines().filter_map(|line| line.strip_prefix(tag));
        let fields = lines.flat_map(|line: &str| line.split_whitespace().take(3));
        fields
            .map(|field| field.split('/').next().unwrap().parse().unwrap())
            .collect()
    };
    let values = records("v ");
    let points = Array2::from_shape_vec((values.len() / 3, 3), values).unwrap();
    let mut normals = BTreeMap::<[usize; 2], Vec<[f64; 3]>>::new();
    for face in records("f ").chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|at| face[at] as usize - 1);
        let [u, v] = [b, c].map(|corner| &points.row(corner) - &points.row(a));
        let normal = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            normals
                .entry([from.min(to), from.max(to)])
                .or_default()
                .push(normal);
        }
    }
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let (mut open, mut sharp) = (BTreeSet::new(), BTreeSet::new());
    for (edge, normals) in normals {
        match normals[..] {
            [_] => open.extend(edge),
            [a, b] if dot(a, b) < (0.75 * dot(a, a) * dot(b, b)).sqrt() => sharp.extend(edge),
            _ => {}
        }
    }
    (Analysis::new(points).unwrap(), [open, sharp])
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn downloaded_meshes_agree_with_their_faces() {
    let f1 = |flags: &[bool], truth: &BTreeSet<usize>| {
        let [found, right] = found_and_right(flags, |row| truth.contains(&row));
        2.0 * found * right / (found + right)
    };
    let (fandisk, [_, sharp]) = mesh("fandisk");
    assert!(f1(&creases(&fandisk), &sharp) >= 0.85);
    for closed in [fandisk, mesh("cow").0] {
        assert!(1000 * closed.detect(&Boundary).unwrap().flagged() < 3 * closed.rows());
    }
    // The facets of the beetle's roof are as wide as its windows, and the verdict must say so.
    let (beetle, [open, _]) = mesh("beetle");
    let found = beetle.detect(&Boundary).unwrap();
    assert!(f1(&found.flags, &open) >= 0.55);
    assert_eq!(found.verdict, Verdict::Unreliable);
}
