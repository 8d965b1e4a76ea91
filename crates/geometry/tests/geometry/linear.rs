use conedim_geometry::{Origin, PrincipalComponents, SymmetricEigen, product, square_of};
use ndarray::{Array1, Array2, Axis, s};

use crate::{assert_close, random};

#[test]
fn products_agree_with_ndarray_in_every_layout() {
    for size in [3, 30] {
        let (a, b) = (random(size, 2 * size, 1), random(size + 1, size, 2));
        let strided = a.slice(s![.., ..;2]);
        assert_close(&product(strided, b.t()), &strided.dot(&b.t()), 1e-13);
        assert_close(&product(b.view(), a.view()), &b.dot(&a), 1e-13);
    }
}

#[test]
fn eigenpairs_rebuild_the_matrix_at_any_size_and_scale() {
    for order in [1, 2, 3, 4, 5, 40] {
        for (seed, scale) in [(0, 1.0), (1, 1e-290), (2, 1e290)] {
            let half = random(order, order, seed);
            let matrix = &half + &half.t();
            let SymmetricEigen { values, vectors } = SymmetricEigen::new((&matrix * scale).view());
            assert!(values.is_sorted_by(|a, b| a >= b));
            let diagonal = Array2::from_diag(&Array1::from(values)) / scale;
            assert_close(&vectors.t().dot(&diagonal).dot(&vectors), &matrix, 1e-12);
            assert_close(&vectors.dot(&vectors.t()), &Array2::eye(order), 1e-12);
            let alone = Array1::from(SymmetricEigen::values_of(matrix.view()));
            assert_close(&Array2::from_diag(&alone), &diagonal, 1e-12);
        }
        let zero = Array2::zeros((order, order));
        assert_eq!(SymmetricEigen::new(zero.view()).values, vec![0.0; order]);
    }
}

#[test]
fn scores_keep_the_geometry_whether_from_offsets_or_dot_products() {
    for (count, columns) in [(20, 3), (20, 8), (10, 50)] {
        let offsets = random(count, columns, 3) + 0.5;
        let centred = &offsets - &offsets.mean_axis(Axis(0)).unwrap();
        let gram = offsets.dot(&offsets.t());
        for (origin, vectors) in [(Origin::Apex, &offsets), (Origin::Mean, &centred)] {
            let from_offsets = PrincipalComponents::from_offsets(offsets.view(), origin);
            let alone = PrincipalComponents::variances_of_offsets(offsets.view(), origin);
            let mut pairs = alone.iter().zip(&from_offsets.variances);
            assert!(pairs.all(|(alone, with_scores)| (alone - with_scores).abs() < 1e-10));
            let from_gram = PrincipalComponents::from_gram(gram.view(), origin);
            for PrincipalComponents { variances, scores } in [from_offsets, from_gram] {
                assert_close(&scores.dot(&scores.t()), &vectors.dot(&vectors.t()), 1e-10);
                let diagonal = Array2::from_diag(&Array1::from(variances));
                assert_close(&(scores.t().dot(&scores) / count as f64), &diagonal, 1e-10);
            }
        }
    }
}

#[test]
fn a_square_is_the_product_with_the_transpose() {
    for columns in [5, 130] {
        let matrix = random(20, columns, 4);
        assert_close(&square_of(matrix.view()), &matrix.t().dot(&matrix), 1e-12);
        assert_close(&square_of(matrix.t()), &matrix.dot(&matrix.t()), 1e-12);
    }
}

#[test]
fn leading_eigenpairs_rebuild_a_matrix_of_low_rank() {
    for order in [10, 90] {
        let matrix = square_of(random(6, order, 5).view());
        let SymmetricEigen { values, vectors } = SymmetricEigen::leading(matrix.view(), 8);
        let diagonal = Array2::from_diag(&Array1::from(values[..8].to_vec()));
        assert_close(&vectors.t().dot(&diagonal).dot(&vectors), &matrix, 1e-10);
    }
}
