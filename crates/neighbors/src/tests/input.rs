use ndarray::{Array2, array};

use crate::{Error, Index, Metric, Monitor, Search, Space};

fn message<T: std::fmt::Debug>(result: crate::Result<T>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn bad_points_are_refused_with_their_place() {
    let of = |points: Array2<f64>, metric| message(Space::new(points, metric));
    assert!(of(Array2::zeros((0, 3)), Metric::Euclidean).contains("empty"));
    assert!(of(array![[0.0, 1.0], [2.0, f64::NAN]], Metric::Euclidean).contains("row 1, column 1"));
    assert!(of(array![[0.0, f64::NEG_INFINITY]], Metric::Euclidean).contains("row 0, column 1"));
    assert!(of(array![[1.0, 1.0], [0.0, 0.0]], Metric::Cosine).contains("row 1"));
}

#[test]
fn bad_distance_matrices_are_refused_with_their_place() {
    let of = |matrix: Array2<f64>| message(Space::from_distances(matrix));
    assert!(of(Array2::zeros((2, 3))).contains("square"));
    assert!(of(array![[0.0, 1.0], [2.0, 0.0]]).contains("asymmetric: row 0, column 1"));
    assert!(of(array![[0.0, -1.0], [-1.0, 0.0]]).contains("row 0, column 1"));
    assert!(of(array![[1.0, 0.5], [0.5, 1.0]]).contains("similarities"));
}

#[test]
fn bad_requests_are_refused() {
    let index = Index::new(Space::new(array![[0.0], [1.0], [3.0]], Metric::Euclidean).unwrap());
    for k in [0, 3, usize::MAX] {
        assert!(message(index.nearest(&Search::new(k))).contains("between 1 and 2"));
    }
    assert!(message(index.nearest(&Search::new(1).queries(&[3]))).contains("query 3"));
    assert!(message(index.nearest(&Search::new(1).beyond(f64::NAN))).contains("minimum distance"));
    assert!(message(index.count_pairs(&[1.0, -1.0], None)).contains("radius"));
    assert!(message(index.count_pairs(&[1.0; 1001], None)).contains("limit of 1000"));
    assert!(
        index
            .nearest(&Search::new(1).queries(&[]))
            .unwrap()
            .is_empty()
    );
}

#[test]
fn copies_point_to_their_first_row() {
    let points = array![[0.0, 1.0], [2.0, 4.0], [-0.0, 1.0], [1.0, 2.0], [2.0, 4.0]];
    let space = Space::new(&points, Metric::Euclidean).unwrap();
    assert_eq!(space.first_copies(), [0, 1, 0, 3, 1]);
    let matrix = Array2::from_shape_fn((5, 5), |(a, b)| space.distance(a, b));
    assert_eq!(
        Space::from_distances(matrix).unwrap().first_copies(),
        [0, 1, 0, 3, 1]
    );
    assert_eq!(
        Space::new(&points, Metric::Cosine).unwrap().first_copies(),
        [0, 1, 0, 1, 1]
    );
}

#[test]
fn cancelled_work_stops() {
    let monitor = Monitor::default();
    let index = Index::new(Space::new(array![[0.0], [1.0]], Metric::Euclidean).unwrap())
        .monitor(monitor.clone());
    monitor.cancel();
    assert_eq!(
        index.nearest(&Search::new(1)).unwrap_err(),
        Error::Cancelled
    );
    monitor.resume();
    assert_eq!(index.nearest(&Search::new(1)).unwrap().row(0).indices, [1]);
}

#[test]
fn values_whose_distances_overflow_are_refused() {
    let refusal = Space::new(ndarray::array![[1e308], [-1e308]], Metric::Euclidean);
    assert_eq!(
        refusal.unwrap_err(),
        crate::Error::Overflow { largest: 1e308 }
    );
}
