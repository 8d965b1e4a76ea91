//! Public data sets with known answers, and the results of an independent implementation on them.

use std::fs;

use ndarray::Axis;
use serde_json::Value;

use crate::sandbox::{Sandbox, assert_near, column, note, real};

fn expected(name: &str) -> String {
    fs::read_to_string(real("expected").join(name)).unwrap()
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn cdim_and_its_boundary_match_point_for_point() {
    let sandbox = Sandbox::new();
    for (input, reference, printed) in [
        ("@faces.npy", "faces_k20.csv", "2.83"),
        ("@hand", "hand_k20.csv", "2.04"),
        ("@hand_distances.npy --distances", "hand_k20.csv", "2.04"),
    ] {
        let summary = sandbox.run(&format!("estimate {input} -m cdim:k=20 --points cdim.csv"));
        assert!(
            summary.lines().next().unwrap().contains(printed),
            "{summary}"
        );
        assert_eq!(
            sandbox.column("cdim.csv", "cdim"),
            column(&expected(reference), "cdim")
        );
        sandbox.run(&format!("boundary {input} -m cdim:k=20 --points edge.csv"));
        assert_eq!(
            sandbox.column("edge.csv", "boundary"),
            column(&expected(reference), "boundary")
        );
    }
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn the_published_radii_give_the_reference_fits() {
    let reference: Value = serde_json::from_str(&expected("correlation.json")).unwrap();
    for (case, input) in [
        (
            "mussels.csv, columns H L S W",
            "@mussels.csv --columns H,L,S,W",
        ),
        ("gaia.csv, all columns but ID", "@gaia.csv"),
        (
            "ocean.csv, columns salg depthg oxyg, duplicates kept",
            "@ocean.csv --columns salg,depthg,oxyg --duplicates keep",
        ),
    ] {
        let methods =
            "-m slope:radii=published -m intercept:radii=published -m polynomial:radii=published";
        let result = Sandbox::new().json(&format!("estimate {input} {methods}"));
        let known = &reference[case];
        for (at, value) in [
            &known["slope"],
            &known["intercept"],
            &known["polynomial"]["dimension"],
        ]
        .into_iter()
        .enumerate()
        {
            let value = value.as_f64().unwrap();
            assert_near(&result["estimates"][at], value, 1e-6 * value);
        }
    }
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn the_upright_faces_have_three_dimensions() {
    assert_near(&Sandbox::new().json("estimate @faces.npy"), 3.0, 0.3);
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn downloaded_faces_have_three_dimensions() {
    let sandbox = Sandbox::new();
    sandbox.refuses("estimate @face_1024.mat", 1, &["dataY", "--array"]);
    assert_near(
        &sandbox.json("estimate @face_1024.mat --array dataY --points-in columns"),
        3.0,
        0.3,
    );
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn the_bunny_is_a_surface_whose_holes_are_found() {
    let sandbox = Sandbox::new();
    assert_near(
        &sandbox.json("estimate @bunny.csv --columns x,y,z"),
        2.0,
        0.1,
    );
    sandbox.run("boundary @bunny.csv --columns x,y,z --points edge.csv");
    let found = sandbox.column("edge.csv", "boundary");
    let truth = column(
        &fs::read_to_string(real("data/bunny.csv")).unwrap(),
        "boundary",
    );
    let hits: f64 = found
        .iter()
        .zip(&truth)
        .map(|(found, truth)| found * truth)
        .sum();
    let f1 = 2.0 * hits / found.iter().chain(&truth).sum::<f64>();
    assert!(f1 >= 0.94, "F1 is {f1}");
    let rims = &sandbox.json("boundary @bunny.csv --columns x,y,z")["rims"];
    assert_eq!(rims.as_array().unwrap().len(), 5);
    for seed in [2, 3] {
        let command = format!("intersections @bunny.csv --columns x,y,z --seed {seed}");
        assert_eq!(sandbox.json(&command)["flagged"], 0);
    }

    // Its recessed base comes out as a second piece, which the verdict must not vouch for.
    let found = sandbox.json("separate @bunny.csv --columns x,y,z");
    assert!(found["pieces"][1].is_null() || found["verdict"] == "unreliable");
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn downloaded_handwritten_twos_have_ten_to_fifteen_dimensions() {
    let read = |name| {
        conedim_io::read(real("data").join(name), &Default::default())
            .unwrap()
            .matrix
            .into_f64()
    };
    let (images, labels) = (
        read("t10k-images-idx3-ubyte.gz"),
        read("t10k-labels-idx1-ubyte.gz"),
    );
    let twos: Vec<usize> = (0..labels.nrows())
        .filter(|&row| labels[[row, 0]] == 2.0)
        .collect();
    let sandbox = Sandbox::new();
    sandbox.save(
        "twos.npy",
        &images.select(Axis(0), &twos).mapv(|pixel| pixel as u8),
    );
    assert_near(&sandbox.json("estimate twos.npy"), 12.5, 2.5);
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn sentence_embeddings_depend_on_scale_and_saturate_cdim() {
    let result = Sandbox::new().json("estimate @minilm.npy");
    assert_eq!(result["verdict"], "scale-dependent");
    let [low, high] = [0, 1].map(|end| result["interval"][end].as_f64().unwrap());
    assert!(
        (4.0..10.0).contains(&low) && (16.0..28.0).contains(&high),
        "{low} to {high}"
    );
    note(&result, "duplicates");
    assert_eq!(result["estimates"][1]["method"], "cdim");
    note(&result["estimates"][1], "saturated");
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn real_tables_are_cleaned_and_get_an_answer() {
    let sandbox = Sandbox::new();
    for (file, left_out, columns) in [
        ("distillation-tower.csv", "Date", 27),
        ("gaia.csv", "ID", 19),
    ] {
        let result = sandbox.json(&format!("estimate @{file}"));
        assert!(note(&result, "left-out").contains(left_out));
        assert_eq!(result["input"]["columns"], columns);
        note(&result, "standardized");
        assert_near(&result, 5.0, 3.0);
    }
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn the_laser_asks_to_be_embedded_and_then_answers() {
    let sandbox = Sandbox::new();
    let flat = sandbox.json("estimate @laser.csv");
    assert_ne!(flat["verdict"], "reliable");
    assert!(note(&flat, "series").contains("`embed`"));
    assert_near(
        &sandbox.json("estimate @laser.csv --embed 5 -m slope"),
        2.1,
        0.4,
    );
}
