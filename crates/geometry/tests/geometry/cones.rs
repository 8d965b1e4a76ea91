use conedim_geometry::{AngleSigns, SmallestCone, SubspaceCone};
use ndarray::{Array2, array};

use crate::{assert_close, random};

/// Runs both searches, and checks each witness from the definition.
fn verified(vectors: &Array2<f64>, degrees: f64) -> SmallestCone {
    let from_gram = SmallestCone::from_gram(vectors.dot(&vectors.t()).view(), degrees);
    let smallest = SmallestCone::from_vectors(vectors.view(), degrees);
    for found in [&smallest, &from_gram] {
        let cone = found.witness(vectors.view());
        let basis = cone.basis();
        assert_close(
            &basis.dot(&basis.t()),
            &Array2::eye(found.dimension()),
            1e-12,
        );
        for vector in vectors.rows() {
            let along = basis.dot(&vector);
            assert!(
                (along.dot(&along) / vector.dot(&vector)).sqrt()
                    >= degrees.to_radians().cos() - 1e-8
            );
            assert!(cone.contains(vector));
        }
        assert!(found.lower_bound() <= smallest.dimension().min(from_gram.dimension()));
    }
    smallest
}

#[test]
fn membership_includes_the_surface_and_both_nappes() {
    let cone = SubspaceCone::new(array![[3.0, 0.0, 0.0]].view(), 45.0);
    assert!(cone.contains(array![-1.0, 1.0, 0.0].view()));
    assert!(!cone.contains(array![1.0, 1.0, 0.01].view()));
}

#[test]
fn in_the_plane_the_cone_is_certified_and_equals_the_clique() {
    for seed in 0..1000 {
        let vectors = random(2 + seed as usize % 5, 2, seed);
        let gram: Vec<f64> = vectors.dot(&vectors.t()).iter().copied().collect();
        let clique = AngleSigns::default().folded_obtuse_clique(&gram, 0.0);
        let smallest = verified(&vectors, 45.0);
        assert_eq!(
            (smallest.lower_bound(), smallest.dimension()),
            (clique, clique)
        );
    }
}

#[test]
fn two_orthogonal_vectors_lie_on_a_cone_around_a_line() {
    assert_eq!(verified(&Array2::eye(2), 45.0).dimension(), 1);
    assert_eq!(verified(&Array2::eye(2), 44.95).lower_bound(), 2);
}

#[test]
fn the_lower_bound_never_exceeds_a_planted_cone() {
    for seed in 0..120 {
        let (dimension, columns) = (1 + seed as usize % 4, 5 + seed as usize % 3 * 10);
        let degrees = [17.0, 45.0, 63.0][seed as usize / 12 % 3];
        // Every vector lies exactly on the cone around the first axes.
        let mut vectors = random(25, columns, seed);
        for row in vectors.rows_mut() {
            let (mut along, mut across) = row.split_at(ndarray::Axis(0), dimension);
            along *= f64::to_radians(degrees).cos() / along.dot(&along).sqrt();
            across *= f64::to_radians(degrees).sin() / across.dot(&across).sqrt();
        }
        assert!(verified(&vectors, degrees).lower_bound() <= dimension);
    }
}

#[test]
fn three_dimensions_are_nearly_always_certified() {
    let certified = (0..300)
        .map(|seed| verified(&random(4 + seed as usize % 20, 3, seed), 45.0))
        .filter(|smallest| smallest.lower_bound() == smallest.dimension());
    assert!(certified.count() >= 295);
}
