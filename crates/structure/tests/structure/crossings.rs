use conedim_core::{JunctionKind, Piece, Verdict};
use conedim_structure::{Boundary, Intersections, Separate};

use crate::{Case, recipe};

#[test]
fn crossings_are_traced_and_pieces_followed_through_them() {
    let shapes = [
        "crossing-planes:angle=30",
        "crossing-spheres:angle=30",
        "crossing-circles:angle=30",
        "line-through-plane",
    ];
    let mut cases = Vec::from(shapes.map(Case::clean));
    cases.push(Case::new("crossing-planes:angle=60", |recipe| {
        recipe.columns(8).noise(0.005)
    }));
    for case in cases {
        let flags = case.analysis.detect(&Intersections).unwrap().flags;
        case.assert_traced(&flags, 20, |truth| truth.crossing_distance);

        let found = Separate.run(&case.analysis).unwrap();
        assert_eq!(found.pieces.len(), 2, "{}", case.name);
        assert_eq!(found.verdict, Verdict::Reliable, "{}", case.name);
        let rows = || case.truth.iter().zip(&found.labels);
        let alike = rows()
            .filter(|&(truth, &label)| truth.piece == label as usize)
            .count();
        let sized = rows().filter(|&(truth, &label)| {
            truth.dimension == found.pieces[label as usize].dimension as f64
        });
        // An adjusted Rand index of 0.9 allows 2.5% of two equal pieces to be swapped.
        assert!(
            alike.max(2000 - alike) >= 1950 && sized.count() >= 1950,
            "{}",
            case.name
        );
    }
}

#[test]
fn curvature_noise_and_close_layers_are_no_crossing() {
    let mut cases = Vec::from(["swiss-roll", "sharp-cone", "spiral", "cube"].map(Case::clean));
    cases.push(Case::new("torus", |recipe| recipe.noise(0.05)));
    for case in cases {
        assert!(
            case.analysis.detect(&Intersections).unwrap().flagged() < 20,
            "{}",
            case.name
        );
        let whole = Piece {
            dimension: case.truth[0].dimension as usize,
            size: 2000,
        };
        assert_eq!(
            Separate.run(&case.analysis).unwrap().pieces,
            [whole],
            "{}",
            case.name
        );
    }
}

#[test]
fn a_curve_that_crosses_itself_is_one_piece() {
    let case = Case::clean("crossing-curve");
    let flags = case.analysis.detect(&Intersections).unwrap().flags;
    case.assert_traced(&flags, 20, |truth| truth.crossing_distance);
    assert_eq!(Separate.run(&case.analysis).unwrap().pieces.len(), 1);
}

#[test]
fn a_surface_that_is_cut_at_its_folds_is_not_reliable() {
    for shape in ["roman", "steiner"] {
        for points in [2000, 6000] {
            let case = Case::new(shape, |recipe| recipe.points(points));
            let found = Separate.run(&case.analysis).unwrap();
            let is_unclear = found.notes.iter().any(|note| note.code == "unclear-seam");
            assert_eq!(is_unclear, found.pieces.len() > 1, "{shape}, {points}");
            assert_eq!(is_unclear, found.verdict == Verdict::Unreliable);
        }
    }
}

#[test]
fn the_creases_of_a_box_part_its_faces_but_are_neither_edges_nor_crossings() {
    let mut points = recipe("cube").generate().unwrap().points;
    for (row, mut point) in points.rows_mut().into_iter().enumerate() {
        point[row % 3] = (row % 2) as f64;
    }
    let analysis = conedim_core::Analysis::new(points).unwrap();
    let found = Separate.run(&analysis).unwrap();
    assert_eq!((found.pieces.len(), found.verdict), (6, Verdict::Reliable));
    assert!(analysis.detect(&Boundary).unwrap().flagged() < 20);
    assert_eq!(found.junctions.len(), 12);
    assert!(
        found
            .junctions
            .iter()
            .all(|it| it.kind == JunctionKind::Crease)
    );
    assert!(analysis.detect(&Intersections).unwrap().flagged() < 20);
}
