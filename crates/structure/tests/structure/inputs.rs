use conedim_core::{Analysis, Detection, Duplicates, Error, Separation, Settings, Verdict};
use conedim_structure::{Boundary, Intersections, Separate};
use ndarray::{Array2, Axis, concatenate};

use crate::{Case, recipe};

fn everything(analysis: &Analysis<'_>) -> (Detection, Detection, Separation) {
    let results = (
        analysis.detect(&Boundary).unwrap(),
        analysis.detect(&Intersections).unwrap(),
        Separate.run(analysis).unwrap(),
    );
    assert!(
        results
            .0
            .scores
            .iter()
            .chain(&results.1.scores)
            .all(|score| (0.0..=1.0).contains(score))
    );
    assert_eq!(
        results
            .2
            .pieces
            .iter()
            .map(|piece| piece.size)
            .sum::<usize>(),
        analysis.rows()
    );
    results
}

fn circles() -> Array2<f64> {
    recipe("crossing-circles")
        .points(600)
        .generate()
        .unwrap()
        .points
}

#[test]
fn units_distances_and_repeated_rows_change_no_flag_or_label() {
    let points = circles();
    let outcome = |analysis: Analysis<'_>| {
        let (edges, crossings, pieces) = everything(&analysis);
        (
            edges.flags[..600].to_vec(),
            crossings.flags[..600].to_vec(),
            pieces.labels[..600].to_vec(),
        )
    };
    let expected = outcome(Analysis::new(points.view()).unwrap());
    assert!(expected.1.contains(&true) && expected.2.contains(&1));
    for copy in [
        &points * 1e-150,
        &points * 1e150,
        concatenate![Axis(0), points, points],
    ] {
        assert_eq!(outcome(Analysis::new(copy).unwrap()), expected);
    }
    let matrix = Array2::from_shape_fn((600, 600), |(a, b)| {
        (&points.row(a) - &points.row(b)).pow2().sum().sqrt()
    });
    assert_eq!(
        outcome(Analysis::from_distances(matrix, Settings::default()).unwrap()),
        expected
    );
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| everything(&Case::new("line-through-plane", |it| it.points(800)).analysis))
    });
    assert_eq!(one, three);
}

#[test]
fn a_sample_too_sparse_for_its_dimension_is_unreliable() {
    for (shape, points) in [
        ("sphere:dimension=8", 600),
        ("gaussian:dimension=100", 200),
        ("cube", 20),
    ] {
        let (edges, crossings, pieces) =
            everything(&Case::new(shape, |it| it.points(points)).analysis);
        assert_eq!(
            [edges.verdict, crossings.verdict, pieces.verdict],
            [Verdict::Unreliable; 3]
        );
        assert_eq!(edges.notes[0].code, "too-sparse");
    }
    let tiny = Case::new("cube", |recipe| recipe.points(19)).analysis;
    assert!(matches!(
        tiny.detect(&Boundary),
        Err(Error::TooFewPoints { needed: 20, .. })
    ));
}

#[test]
fn kept_duplicates_are_named_and_break_nothing() {
    let settings = Settings {
        duplicates: Duplicates::Keep,
        ..Settings::default()
    };
    for points in [Array2::ones((300, 3)), (circles() * 3.0).round()] {
        let (edges, ..) = everything(&Analysis::with_settings(points, settings.clone()).unwrap());
        assert_eq!(
            (edges.verdict, &*edges.notes[0].code.to_string()),
            (Verdict::Unreliable, "coincident-neighbors")
        );
    }
}

#[test]
fn dense_noisy_data_is_thinned_to_see_past_its_noise() {
    let case = Case::new("crossing-circles", |recipe| {
        recipe.points(30_000).noise(0.01)
    });
    let found = Separate.run(&case.analysis).unwrap();
    assert_eq!(found.notes[0].code, "thinned");
    assert_eq!(
        found
            .pieces
            .iter()
            .map(|piece| piece.dimension)
            .collect::<Vec<_>>(),
        [1, 1]
    );
}

#[test]
fn a_given_dimension_is_used_unless_it_is_impossible() {
    let analysis = Case::new("sphere", |it| it.points(500)).analysis;
    let with = |dimension| {
        analysis.detect(&Boundary {
            dimension: Some(dimension),
        })
    };
    assert_eq!(with(3).unwrap().dimension, Some(3.0));
    assert!(matches!(with(4), Err(Error::Usage(message)) if message.contains("from 1 to 3")));
}

#[test]
fn a_piece_of_many_dimensions_gets_its_own_estimate() {
    let sphere = recipe("sphere:dimension=9").generate().unwrap().points;
    let mut square = Array2::from_elem((2500, 10), 5.0);
    square
        .slice_mut(ndarray::s![.., ..2])
        .assign(&crate::uniform(2500, 2, 0));
    let found = Separate.run(&Analysis::new(concatenate![Axis(0), sphere, square]).unwrap());
    let dimensions: Vec<_> = found
        .unwrap()
        .pieces
        .iter()
        .map(|it| it.dimension)
        .collect();
    assert_eq!(dimensions, [2, 9]);
}
