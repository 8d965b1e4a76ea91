//! Columns that wrap, have gaps, are sparse, or are positions in space.

use std::f64::consts::TAU;

use conedim::synth::Recipe;
use ndarray::Array2;

use crate::sandbox::{Sandbox, real};

fn shape(name: &str, points: usize, columns: usize) -> Array2<f64> {
    Recipe::new(name)
        .unwrap()
        .points(points)
        .columns(columns)
        .generate()
        .unwrap()
        .points
}

fn dimension(sandbox: &Sandbox, arguments: &str) -> f64 {
    sandbox.json(&format!("estimate {arguments}"))["dimension"]
        .as_f64()
        .unwrap()
}

/// `values` with NaN in about one cell in twenty.
fn with_gaps(values: &Array2<f64>, seed: u64) -> Array2<f64> {
    let draws = Recipe::new("cube:dimension=1")
        .unwrap()
        .points(values.len())
        .seed(seed)
        .generate()
        .unwrap()
        .points;
    let mut sorted: Vec<f64> = draws.iter().copied().collect();
    sorted.sort_by(f64::total_cmp);
    Array2::from_shape_fn(values.dim(), |(row, column)| {
        match draws[[row * values.ncols() + column, 0]] < sorted[values.len() / 20] {
            true => f64::NAN,
            false => values[[row, column]],
        }
    })
}

#[test]
fn dihedral_angles_give_the_result_of_the_unwrapped_ones() {
    let sandbox = Sandbox::new();
    let angles =
        shape("gaussian:dimension=5", 3000, 15) * 1.5 + ndarray::Array1::linspace(-3.0, 3.0, 15);
    sandbox.save("plain.npy", &angles);
    sandbox.save("wrapped.npy", &angles.mapv(|angle| angle.rem_euclid(TAU)));
    let result = sandbox.json("estimate wrapped.npy");
    assert_eq!(result["dimension"].as_f64().unwrap().round(), 5.0);
    assert!(result["notes"].to_string().contains("angles that wrap"));
    let (plain, wrapped) = (
        dimension(&sandbox, "plain.npy -m mle"),
        dimension(&sandbox, "wrapped.npy -m mle"),
    );
    assert!((wrapped - plain).abs() < 0.05, "{wrapped} and {plain}");
    assert!((dimension(&sandbox, "wrapped.npy -m mle --period 2pi") - plain).abs() < 0.01);
    assert!((dimension(&sandbox, "wrapped.npy -m mle --period none") - plain).abs() > 0.2);
}

#[test]
fn a_basin_across_the_seam_is_one_piece_in_every_command() {
    let sandbox = Sandbox::new();
    let basin = shape("gaussian:dimension=2", 1500, 2)
        .mapv(|value| (25.0 * value).rem_euclid(360.0) - 180.0);
    sandbox.save("basin.npy", &basin);
    let pieces = |options: &str| {
        sandbox.json(&format!("separate basin.npy {options}"))["pieces"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(pieces(""), 1);
    assert!(pieces("--period none") >= 4);

    sandbox.write("three.csv", "hour,heat\n23,0\n2,4\n12,1\n");
    let counts: serde_json::Value =
        serde_json::from_str(&sandbox.run("pairs three.csv --radii 4.9,5 --period hour=24"))
            .unwrap();
    assert_eq!(counts["pairs"], serde_json::json!([0, 1]));
    sandbox.refuses(
        "pairs three.csv --radii 5 --period day=7",
        2,
        &["day", "hour, heat"],
    );
    sandbox.refuses(
        "pairs three.csv --radii 5 --period 24 --metric cosine",
        2,
        &["cosine"],
    );
}

#[test]
fn filled_gaps_add_no_dimension() {
    let sandbox = Sandbox::new();
    for (name, columns) in [
        ("sphere", 3),
        ("swiss-roll", 10),
        ("sphere:dimension=5", 20),
    ] {
        let complete = shape(name, 1500, columns);
        sandbox.save("complete.npy", &complete);
        sandbox.save("gappy.npy", &with_gaps(&complete, 1));
        for method in ["auto", "mle"] {
            let filled = dimension(&sandbox, &format!("gappy.npy --fill-gaps -m {method}"));
            let expected = dimension(&sandbox, &format!("complete.npy -m {method}"));
            assert!(
                (filled - expected).abs() < 0.1,
                "{name}, {method}: {filled} for {expected}"
            );
        }
    }
    sandbox.refuses("estimate gappy.npy", 1, &["--fill-gaps"]);
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn downloaded_tower_with_gaps_reads_as_the_complete_table() {
    let sandbox = Sandbox::new();
    let tower = conedim_io::read(
        real("data").join("distillation-tower.csv"),
        &Default::default(),
    )
    .unwrap()
    .matrix
    .into_f64();
    sandbox.save("complete.npy", &tower);
    let expected = dimension(&sandbox, "complete.npy -m mle --scale standard");
    for seed in 0..4 {
        sandbox.save("gappy.npy", &with_gaps(&tower, seed));
        let result = sandbox.json("estimate gappy.npy -m mle --scale standard --fill-gaps");
        let filled = result["dimension"].as_f64().unwrap();
        assert_eq!(result["input"]["rows"], 253);
        assert!(
            (filled / expected - 1.0).abs() < 0.05,
            "{filled} for {expected}"
        );
    }
}

#[test]
fn a_sparse_file_gives_the_result_of_the_dense_array() {
    let sandbox = Sandbox::new();
    let dense = shape("sphere", 500, 200).mapv(|value| (value - 0.07).max(0.0));
    let entries: Vec<String> = dense
        .indexed_iter()
        .filter(|(_, value)| **value > 0.0)
        .map(|((row, column), value)| format!("{} {} {value}\n", row + 1, column + 1))
        .collect();
    sandbox.write(
        "sparse.mtx",
        format!(
            "%%MatrixMarket matrix coordinate real general\n500 200 {}\n{}",
            entries.len(),
            entries.concat()
        ),
    );
    sandbox.save("dense.npy", &dense);
    for method in ["auto", "mle", "cdim", "ess", "slope"] {
        let [sparse, dense] = ["sparse.mtx", "dense.npy"]
            .map(|file| dimension(&sandbox, &format!("{file} -m {method}")));
        assert!(
            (sparse - dense).abs() < 1e-9,
            "{method}: {sparse} for {dense}"
        );
    }
    for command in ["boundary", "intersections"] {
        let [sparse, dense] = ["sparse.mtx", "dense.npy"].map(|file| {
            sandbox.json(&format!("{command} {file} --report r.html"))["flagged"].clone()
        });
        assert_eq!(sparse, dense);
    }
    sandbox.refuses("estimate sparse.mtx --scale standard", 2, &["sparse"]);
}

#[test]
fn a_cloud_is_never_rescaled_and_its_flags_go_back_into_one() {
    let sandbox = Sandbox::new();
    let floor = Recipe::new("cube:dimension=3")
        .unwrap()
        .points(1200)
        .generate()
        .unwrap()
        .points
        * ndarray::array![20.0, 20.0, 0.001];
    let vertex = |row: ndarray::ArrayView1<f64>| format!("v {} {} {}\n", row[0], row[1], row[2]);
    sandbox.write(
        "floor.obj",
        floor.rows().into_iter().map(vertex).collect::<String>(),
    );
    assert_eq!(dimension(&sandbox, "floor.obj").round(), 2.0);

    sandbox.run("boundary floor.obj --points rim.csv");
    sandbox.run("boundary floor.obj --points rim.ply");
    let back = |columns: &str| {
        let options = conedim_io::ReadOptions {
            columns: vec![columns.into()],
            ..Default::default()
        };
        conedim_io::read(sandbox.path("rim.ply"), &options)
            .unwrap()
            .matrix
            .into_f64()
    };
    assert_eq!(back("x..z"), floor);
    assert_eq!(
        back("boundary").column(0).to_vec(),
        sandbox.column("rim.csv", "boundary")
    );
    sandbox.save("wide.npy", &shape("sphere", 100, 5));
    sandbox.refuses("boundary wide.npy --points wide.ply", 1, &["3 columns"]);
}
