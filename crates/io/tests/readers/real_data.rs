//! Public data sets. The sums come from NumPy.

use std::path::PathBuf;

use conedim_io::{ErrorKind, ReadOptions, read};

use crate::{assert_fails, left_out, options};

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("CONEDIM_TEST_DATA").expect("CONEDIM_TEST_DATA is set"))
        .join("data")
        .join(name)
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn tables_and_arrays_have_their_shapes_and_sums() {
    for (name, shape, sum, omitted) in [
        (
            "distillation-tower.csv",
            (253, 27),
            1675261.7497,
            "Date (date or time)",
        ),
        (
            "gaia.csv",
            (8286, 19),
            91927163.000087,
            "ID (row counter or ID)",
        ),
        ("laser.csv", (10093, 1), 603880.0, ""),
        ("ocean.csv", (643, 7), 1205055.4286, ""),
        ("faces.npy", (698, 1024), 244876.414476, ""),
        ("t10k-images-idx3-ubyte.gz", (10000, 784), 264923200.0, ""),
    ] {
        let dataset = read(data(name), &ReadOptions::default()).unwrap();
        assert_eq!(left_out(&dataset).concat(), omitted);
        let values = dataset.matrix.into_f64();
        assert_eq!(values.dim(), shape);
        assert!((values.sum() - sum).abs() < 1e-4, "{name}");
    }
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn the_matlab_faces_need_one_option() {
    assert_fails(
        read(data("face_1024.mat"), &ReadOptions::default()),
        ErrorKind::Ambiguous,
        &["`array = dataY`"],
    );
    let faces = read(
        data("face_1024.mat"),
        &options(|o| o.array = Some("dataY".into())),
    )
    .unwrap()
    .matrix
    .into_f64();
    let upright = read(data("faces.npy"), &ReadOptions::default())
        .unwrap()
        .matrix
        .into_f64();
    assert_eq!(faces.dim(), upright.dim());
    assert!(
        faces
            .rows()
            .into_iter()
            .zip(upright.rows())
            .all(|(a, b)| (a.sum() - b.sum()).abs() < 1e-9)
    );
}

#[cfg(feature = "images")]
#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn the_hand_frames_have_their_known_distances() {
    let conedim_io::Matrix::U8(frames) =
        read(data("hand"), &ReadOptions::default()).unwrap().matrix
    else {
        panic!("not bytes")
    };
    let distances = read(data("hand_distances.npy"), &ReadOptions::default())
        .unwrap()
        .matrix
        .into_f64();
    assert_eq!(frames.dim(), (481, 480 * 512));
    for frame in (1..481).step_by(16) {
        let squares: f64 = frames
            .row(0)
            .iter()
            .zip(frames.row(frame))
            .map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2))
            .sum();
        assert!((squares.sqrt() - distances[[0, frame]]).abs() < 1e-6);
    }
}
