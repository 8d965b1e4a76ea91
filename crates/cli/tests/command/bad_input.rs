//! Refusals: status 1 when the data is at fault and 2 when the command line is, each with a remedy.

use std::fs;

use ndarray::array;

use crate::sandbox::{Sandbox, cube};

#[test]
fn bad_data_exits_with_one_and_names_the_place() {
    let sandbox = Sandbox::new();
    sandbox.save("cube.npy", &cube());
    sandbox.write(
        "cut.npy",
        &fs::read(sandbox.path("cube.npy")).unwrap()[..999],
    );
    sandbox.write("empty.csv", "");
    sandbox.write("ragged.csv", "a,b\n1,2\n3\n5,6\n");
    sandbox.write("short.csv", "1.5\n2\n0\n7\n");
    sandbox.save(
        "skew.npy",
        &array![[0.0, 1.0, 2.0], [1.0, 0.0, 1.0], [5.0, 1.0, 0.0]],
    );
    for (arguments, phrases) in [
        ("estimate missing.csv", &["missing.csv"][..]),
        ("estimate cut.npy", &["cut.npy", "truncated"]),
        ("estimate empty.csv", &["empty.csv"]),
        ("estimate ragged.csv", &["ragged.csv", "line 3"]),
        ("estimate skew.npy --distances", &["skew.npy", "asymmetric"]),
        ("estimate cube.npy --distances", &["square"]),
        ("estimate cube.npy --columns 9", &["cube.npy", "9"]),
        (
            "estimate cube.npy -m mle:k=600",
            &["cube.npy", "601", "600"],
        ),
        ("estimate short.csv --embed 9", &["too short"]),
        (
            "neighbors cube.npy -k 600 --out graph.npz",
            &["between 1 and 599"],
        ),
    ] {
        sandbox.refuses(arguments, 1, phrases);
    }
}

/// None of these inputs exists, so each refusal came before any reading.
#[test]
fn bad_usage_exits_with_two_before_any_work() {
    let sandbox = Sandbox::new();
    for (arguments, phrase) in [
        ("estimat x.csv", "estimate"),
        ("estimate", "INPUT"),
        ("estimate x.csv --jsno", "--json"),
        ("estimate x.csv -m cdmi", "did you mean `cdim`"),
        ("estimate x.csv -m cdim:epsilom=1", "did you mean `epsilon`"),
        ("estimate x.csv -m cdim:k=0", "k=0"),
        ("estimate x.csv -m mle:k=many", "k=many"),
        ("estimate x.csv --metric cosin", "cosine"),
        ("estimate x.csv --threads 0", "--threads"),
        ("estimate x.csv --sample 0", "sample"),
        ("estimate x.csv --delay 3", "embed"),
        (
            "estimate x.csv --distances --metric cosine",
            "distance matrix",
        ),
        (
            "estimate x.csv -m twonn --points out.csv",
            "value per point",
        ),
        ("estimate x.csv --points out --report ./out", "two outputs"),
        ("estimate x.csv --points - --json", "standard output"),
        ("boundary x.csv -m mle", "auto, cdim"),
        ("neighbors x.csv -k 0 --out graph.npz", "-k"),
        ("neighbors x.csv -k 5 --out graph.csv", "should end in .npz"),
        ("pairs x.csv --radii 1,nan", "finite"),
        ("synth swiss-rol", "swiss-roll"),
        ("synth sphere --out sphere.parquet", ".npy"),
        ("methods twon", "did you mean `twonn`"),
    ] {
        sandbox.refuses(arguments, 2, &[phrase]);
    }
    assert!(sandbox.files().is_empty());
}

#[test]
fn one_method_that_cannot_run_does_not_stop_the_others() {
    let sandbox = Sandbox::new();
    sandbox.save("cube.npy", &cube());
    let result = sandbox.json("estimate cube.npy -m twonn -m mle:k=700");
    assert!(result["dimension"].is_f64());
    assert!(crate::sandbox::note(&result["estimates"][1], "failed").contains("701"));
}
