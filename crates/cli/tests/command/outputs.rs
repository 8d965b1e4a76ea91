//! The summary, the JSON, and the files.

use conedim_io::ReadOptions;
use ndarray::{Array2, Axis, concatenate};
use serde_json::json;

use crate::sandbox::{Sandbox, column, cube, note, shape, table};

#[test]
fn the_top_of_the_json_is_the_first_method() {
    let sandbox = Sandbox::new();
    sandbox.save("cube.npy", &cube());
    for (options, methods) in [
        ("", &["auto", "cdim", "mle", "slope"][..]),
        ("-m mle:k=10 -m auto", &["mle", "auto"]),
    ] {
        let result = sandbox.json(&format!("estimate cube.npy {options}"));
        let estimates = result["estimates"].as_array().unwrap();
        assert_eq!(
            estimates
                .iter()
                .map(|estimate| &estimate["method"])
                .collect::<Vec<_>>(),
            methods
        );
        assert!(
            estimates
                .iter()
                .all(|estimate| estimate["parameters"].is_object()
                    && estimate.get("pointwise").is_none())
        );
        for field in ["dimension", "interval", "verdict", "notes"] {
            assert_eq!(result.get(field).unwrap(), &estimates[0][field]);
        }
        assert_eq!(
            [&result["input"]["rows"], &result["input"]["columns"]],
            [600, 5]
        );
    }
}

#[test]
fn the_summary_leads_with_a_verdict_that_is_not_reliable() {
    let sandbox = Sandbox::new();
    sandbox.save("cube.npy", &cube());
    sandbox.save("sphere.npy", &shape("sphere:dimension=12", 800));
    assert!(
        sandbox
            .run("estimate cube.npy")
            .starts_with("dimension 3 (")
    );
    let verdict = sandbox.json("estimate sphere.npy -m cdim")["verdict"].take();
    assert_ne!(verdict, "reliable");
    assert!(
        sandbox
            .run("estimate sphere.npy -m cdim")
            .starts_with(verdict.as_str().unwrap())
    );
    assert!(
        sandbox
            .run("estimate cube.npy -m polynomial")
            .contains("Pr(>|t|)")
    );
}

#[test]
fn points_line_up_with_the_input_through_copies_and_dropped_rows() {
    let sandbox = Sandbox::new();
    sandbox.save("plain.npy", &cube());
    let plain = sandbox.run("estimate plain.npy -m mle -m twonn -m mle:k=5 --points -");
    assert!(plain.starts_with("row,mle,mle_2\n0,"));

    let broken = Array2::from_elem((1, 5), f64::NAN);
    sandbox.write(
        "messy.csv",
        table(
            "a,b,c,d,e",
            &concatenate![Axis(0), broken, cube(), cube()],
            |_| String::new(),
        ),
    );
    sandbox.refuses("estimate messy.csv", 1, &["--drop-incomplete"]);
    note(
        &sandbox.json("estimate messy.csv --drop-incomplete -m mle --points messy-points.csv"),
        "dropped-rows",
    );
    let values = sandbox.column("messy-points.csv", "mle");
    assert!(values[0].is_nan());
    assert_eq!(values[1..], column(&plain, "mle").repeat(2));
    assert_eq!(
        sandbox.column("messy-points.csv", "row"),
        (0..1201).map(f64::from).collect::<Vec<_>>()
    );
}

#[test]
fn a_sample_leaves_the_other_rows_empty_and_follows_the_seed() {
    let sandbox = Sandbox::new();
    sandbox.save("cube.npy", &cube());
    let local = |options: &str| {
        column(
            &sandbox.run(&format!("estimate cube.npy -m mle --points - {options}")),
            "mle",
        )
    };
    let (all, first, second) = (
        local(""),
        local("--sample 50"),
        local("--sample 50 --seed 1"),
    );
    let examined = |values: &[f64]| {
        (0..600)
            .filter(|&row| values[row] == all[row])
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (
            examined(&first).len(),
            first.iter().filter(|value| value.is_nan()).count()
        ),
        (50, 550)
    );
    assert_ne!(examined(&first), examined(&second));
}

#[test]
fn a_named_method_scales_only_when_told_to() {
    let sandbox = Sandbox::new();
    sandbox.save(
        "thin.npy",
        &(shape("cube:dimension=3", 600) * ndarray::array![1e6, 1.0, 1.0]),
    );
    crate::sandbox::assert_near(&sandbox.json("estimate thin.npy -m mle"), 1.0, 0.1);
    crate::sandbox::assert_near(
        &sandbox.json("estimate thin.npy -m mle --scale standard"),
        3.0,
        0.3,
    );
}

#[test]
fn kinds_and_rims_reach_the_csv_and_the_report() {
    let sandbox = Sandbox::new();
    for (shape, command, header, label) in [
        (
            "annulus",
            "boundary",
            "row,boundary,score,rim,order",
            "rim 1",
        ),
        (
            "crossing-circles",
            "intersections --dimension 1",
            "row,intersection,score,kind",
            "crossing",
        ),
    ] {
        sandbox.run(&format!("synth {shape} -n 2000 --out {shape}.npy"));
        sandbox.run(&format!(
            "{command} {shape}.npy --points rows.csv --report page.html"
        ));
        assert_eq!(sandbox.read("rows.csv").lines().next(), Some(header));
        assert!(sandbox.read("page.html").contains(&format!(">{label}<")));
    }
    assert!(sandbox.read("rows.csv").contains(",crossing\n"));
}

#[test]
fn crossing_planes_are_flagged_and_separated() {
    let sandbox = Sandbox::new();
    sandbox.run("synth crossing-planes -n 3000 --out planes.npy --truth truth.csv");
    for (command, name, distance) in [
        ("intersections", "intersection", "crossing_distance"),
        ("boundary", "boundary", "boundary_distance"),
    ] {
        let result = sandbox.json(&format!("{command} planes.npy --points flags.csv"));
        assert!(
            sandbox
                .read("flags.csv")
                .starts_with(&format!("row,{name},score"))
        );
        let rows = sandbox
            .column("flags.csv", name)
            .into_iter()
            .zip(sandbox.column("truth.csv", distance));
        let flagged: Vec<f64> = rows
            .filter(|(flag, _)| *flag == 1.0)
            .map(|(_, distance)| distance)
            .collect();
        assert_eq!(result["flagged"], flagged.len());
        assert!(
            flagged.len() > 50
                && flagged.iter().filter(|&&distance| distance < 0.25).count() * 10
                    >= flagged.len() * 9
        );
    }
    let result = sandbox.json("separate planes.npy --points pieces.csv");
    assert_eq!(
        result["pieces"]
            .as_array()
            .unwrap()
            .iter()
            .map(|piece| &piece["dimension"])
            .collect::<Vec<_>>(),
        [2, 2]
    );
    let labels = sandbox
        .column("pieces.csv", "piece")
        .into_iter()
        .zip(sandbox.column("truth.csv", "piece"));
    let agreeing = labels.filter(|(found, truth)| found == truth).count();
    assert!(agreeing.max(3000 - agreeing) > 2920);
}

#[test]
fn a_detector_says_that_it_does_not_sample() {
    let sandbox = Sandbox::new();
    sandbox.save("cube.npy", &cube());
    let sampled = sandbox.json("boundary cube.npy -m cdim --sample 50");
    note(&sampled, "no-sample");
    let whole = sandbox.json("boundary cube.npy -m cdim");
    assert_eq!(
        [&sampled["flagged"], &sampled["input"]],
        [&whole["flagged"], &whole["input"]]
    );
}

#[test]
fn neighbors_and_pairs_keep_duplicates() {
    let sandbox = Sandbox::new();
    sandbox.write("line.csv", "0\n7\n0\n3\n");
    sandbox.run("neighbors line.csv -k 2 --out graph.npz");
    let array = |name: &str| {
        let options = ReadOptions {
            array: Some(name.to_owned()),
            ..ReadOptions::default()
        };
        conedim_io::read(sandbox.path("graph.npz"), &options)
            .unwrap()
            .matrix
            .into_f64()
    };
    assert_eq!(
        array("indices"),
        ndarray::array![[2.0, 3.0], [3.0, 0.0], [0.0, 3.0], [0.0, 2.0]]
    );
    assert_eq!(
        array("distances"),
        ndarray::array![[0.0, 3.0], [4.0, 7.0], [0.0, 3.0], [3.0, 3.0]]
    );
    assert_eq!(
        sandbox.json("pairs line.csv --radii 0,3,7")["pairs"],
        json!([1, 3, 6])
    );
    assert_eq!(
        sandbox.json("pairs line.csv --radii 0,3,7 --theiler 1")["pairs"],
        json!([1, 2, 3])
    );
}

#[test]
fn sampled_pair_counts_lie_within_their_error() {
    let sandbox = Sandbox::new();
    sandbox.save("cube.npy", &cube());
    let [exact, sampled] = ["", "--sample 150"]
        .map(|options| sandbox.json(&format!("pairs cube.npy --radii 0.4 {options}")));
    let first = |result: &serde_json::Value, field: &str| result[field][0].as_f64().unwrap();
    let allowed = 4.0 * first(&sampled, "standard_error");
    assert!((first(&sampled, "integral") - first(&exact, "integral")).abs() < allowed);
    assert!(
        (first(&sampled, "pairs") - first(&exact, "pairs")).abs() < allowed * 600.0 * 599.0 / 2.0
    );
}

#[test]
fn synth_writes_the_same_numbers_in_every_format() {
    let sandbox = Sandbox::new();
    let [csv, npy, npz] = ["csv", "npy", "npz"].map(|extension| {
        sandbox.run(&format!(
            "synth swiss-roll -n 300 --seed 4 --noise 0.1 --columns 6 --out roll.{extension}"
        ));
        sandbox.json(&format!("estimate roll.{extension} -m mle"))["dimension"].take()
    });
    assert!(csv.is_f64() && csv == npy && csv == npz);
}
