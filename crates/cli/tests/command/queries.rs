//! `--queries`, `--carry`, and `auto`'s values per row.

use ndarray::{Array2, ArrayView1, Axis, s};

use crate::sandbox::{Sandbox, cube, real, shape, table};

/// The distances from `query` to all of `reference`, ascending.
fn distances(reference: &Array2<f64>, query: ArrayView1<'_, f64>) -> Vec<f64> {
    let mut all = (reference - &query)
        .powi(2)
        .sum_axis(Axis(1))
        .sqrt()
        .to_vec();
    all.sort_by(f64::total_cmp);
    all
}

/// 500 reference rows and 100 queries from one cube.
fn split() -> (Sandbox, Array2<f64>, Array2<f64>) {
    let (sandbox, cube) = (Sandbox::new(), cube());
    let [reference, queries] = [s![..500, ..], s![500.., ..]].map(|it| cube.slice(it).to_owned());
    sandbox.save("reference.npy", &reference);
    sandbox.save("queries.npy", &queries);
    (sandbox, reference, queries)
}

#[test]
fn values_are_those_of_brute_force() {
    let (sandbox, reference, queries) = split();
    let result =
        sandbox.json("estimate reference.npy -m mle:k=10 --queries queries.npy --points out.csv");
    let [found, apart] = ["mle", "distance"].map(|name| sandbox.column("out.csv", name));
    assert_eq!(
        (found.len(), &result["queries"]["rows"]),
        (100, &100.into())
    );
    for (row, query) in queries.rows().into_iter().enumerate() {
        let r = distances(&reference, query);
        let expected = 9.0 / r[..9].iter().map(|it| (r[9] / it).ln()).sum::<f64>();
        assert!((found[row] / expected - 1.0).abs() < 1e-9, "row {row}");
        assert!((apart[row] - r[..5].iter().sum::<f64>() / 5.0).abs() < 1e-12);
    }
    let mean = result["queries"]["mean"]["mle"].as_f64().unwrap();
    assert!((mean - found.iter().sum::<f64>() / 100.0).abs() < 1e-9);
}

#[test]
fn a_query_gets_the_value_that_it_would_have_as_the_only_new_row() {
    let (sandbox, reference, queries) = split();
    let methods = ["mle", "mom", "mada", "tle", "ess", "lpca", "cdim", "cone"];
    let asked = methods.map(|it| format!("-m {it}:k=15")).join(" ");
    for options in ["", "--metric cosine"] {
        sandbox.run(&format!(
            "estimate reference.npy {asked} {options} --queries queries.npy --points all.csv"
        ));
        let mut joined = reference.clone();
        joined.push_row(queries.row(7)).unwrap();
        sandbox.save("joined.npy", &joined);
        sandbox.run(&format!(
            "estimate joined.npy {asked} {options} --points joined.csv"
        ));
        for method in methods {
            let [alone, among] = [("all.csv", 7), ("joined.csv", 500)]
                .map(|(file, row)| sandbox.column(file, method)[row]);
            assert!(
                (alone / among - 1.0).abs() < 1e-9,
                "{method} {options}: {alone}, {among}"
            );
        }
    }
}

#[test]
fn a_row_of_the_reference_gets_its_own_value_in_any_units() {
    let sandbox = Sandbox::new();
    let units = ndarray::array![1.0, 1e4, 1.0, 1e-3, 1.0];
    sandbox.save("table.npy", &((cube() + 5.0) * units));
    for options in [
        "-m auto",
        "-m mle -m auto",
        "-m mle --scale standard",
        "-m cdim:epsilon=0.1 --scale standard",
    ] {
        sandbox.run(&format!("estimate table.npy {options} --points own.csv"));
        sandbox.run(&format!(
            "estimate table.npy {options} --queries table.npy --points scored.csv"
        ));
        let [own, scored] = ["own.csv", "scored.csv"].map(|file| sandbox.read(file));
        for (own, scored) in own.lines().zip(scored.lines()) {
            assert!(
                scored.starts_with(&format!("{own},")),
                "{options}: {own} and {scored}"
            );
        }
    }
}

#[test]
fn points_off_a_sheet_are_flagged_and_those_on_it_are_not() {
    let sandbox = Sandbox::new();
    let sphere = shape("sphere:dimension=2", 5000);
    sandbox.save("reference.npy", &sphere.slice(s![..4000, ..]).to_owned());
    let share_outside = |radius: f64| {
        sandbox.save("queries.npy", &(&sphere.slice(s![4000.., ..]) * radius));
        let result = sandbox.json("estimate reference.npy --queries queries.npy");
        result["queries"]["outside"].as_f64().unwrap() / 1000.0
    };
    assert!(share_outside(1.0) < 0.025);
    assert!(share_outside(1.1) > 0.99);
}

#[test]
fn columns_are_matched_by_name_and_ids_are_carried_as_text() {
    let (sandbox, reference, queries) = split();
    sandbox.run("estimate reference.npy -m mle --queries queries.npy --points plain.csv");
    sandbox.write(
        "reference.csv",
        table("id,a,b,c,d,e", &reference, |row| format!("{row},")),
    );
    let turned = queries.slice(s![..2, ..;-1]).to_owned();
    let names = ["\"=HYPERLINK(\"\"x\"\")\",7,", "\"a, b\",8,"];
    sandbox.write(
        "queries.csv",
        table("name,id,e,d,c,b,a", &turned, |row| names[row].into()),
    );
    sandbox.run(
        "estimate reference.csv -m mle --queries queries.csv --points out.csv --carry name,id",
    );
    let [plain, out] = ["plain.csv", "out.csv"].map(|file| sandbox.read(file));
    let carried = [
        "\"name\",\"id\"",
        "\"'=HYPERLINK(\"\"x\"\")\",\"7\"",
        "\"a, b\",\"8\"",
    ];
    let expected = plain
        .lines()
        .zip(carried)
        .map(|(values, text)| format!("{values},{text}\n"));
    assert_eq!(out, String::from_iter(expected));
}

#[test]
fn a_dropped_query_keeps_its_line() {
    let (sandbox, _, mut queries) = split();
    queries[[3, 1]] = f64::NAN;
    sandbox.save("queries.npy", &queries);
    sandbox.write("out.csv", "earlier");
    let command = "estimate reference.npy -m mle --queries queries.npy --points out.csv";
    sandbox.refuses(command, 1, &["queries.npy", "row 3"]);
    assert_eq!(sandbox.read("out.csv"), "earlier");
    sandbox.run(&format!("{command} --drop-incomplete"));
    let values = sandbox.column("out.csv", "mle");
    assert!(values.len() == 100 && values[3].is_nan() && values[4] > 0.0);
}

#[test]
fn what_cannot_be_scored_is_refused() {
    let (sandbox, reference, _) = split();
    sandbox.save("narrow.npy", &reference.slice(s![.., ..4]).to_owned());
    let command = "estimate reference.npy --queries";
    sandbox.refuses(
        &format!("{command} narrow.npy"),
        1,
        &["narrow.npy", "4 columns", "has 5"],
    );
    sandbox.refuses(
        &format!("{command} queries.npy -m twonn"),
        2,
        &["twonn", "pointwise"],
    );
    sandbox.refuses(&format!("{command} queries.npy --embed 2"), 2, &["embed"]);
    sandbox.refuses(
        &format!("{command} queries.npy --points queries.npy"),
        1,
        &["queries.npy"],
    );
}

#[test]
fn neighbors_of_queries_are_those_of_brute_force() {
    let (sandbox, reference, queries) = split();
    sandbox.run("neighbors reference.npy -k 4 --queries queries.npy --out graph.npz");
    let options = conedim_io::ReadOptions {
        array: Some("distances".into()),
        ..Default::default()
    };
    let found = conedim_io::read(sandbox.path("graph.npz"), &options).unwrap();
    let found = found.matrix.convert::<conedim::Points<'_>>().to_array();
    for (found, query) in found.rows().into_iter().zip(queries.rows()) {
        let expected = distances(&reference, query);
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-12)
        );
    }
    assert_eq!(found.dim(), (100, 4));
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn transposed_digits_are_found() {
    let sandbox = Sandbox::new();
    let file = real("data").join("t10k-images-idx3-ubyte.gz");
    let digits = conedim_io::read(file, &Default::default()).unwrap().matrix;
    let digits = digits
        .convert::<conedim::Points<'_>>()
        .to_array()
        .mapv(|it| it as u8);
    let mut queries = digits.slice(s![8000.., ..]).to_owned();
    for (row, mut query) in queries.rows_mut().into_iter().enumerate().skip(1000) {
        for (pixel, value) in query.iter_mut().enumerate() {
            *value = digits[[8000 + row, pixel % 28 * 28 + pixel / 28]];
        }
    }
    sandbox.save("reference.npy", &digits.slice(s![..8000, ..]).to_owned());
    sandbox.save("queries.npy", &queries);
    sandbox.run("estimate reference.npy -m auto -m mle --queries queries.npy --points out.csv");
    for method in ["auto", "mle"] {
        let values = sandbox.column("out.csv", method);
        let (usual, unusual) = values.split_at(1000);
        let above = |value: &f64| usual.iter().filter(|it| *it < value).count();
        let area = unusual.iter().map(above).sum::<usize>() as f64 / 1e6;
        println!("{method}: AUROC {area}");
        assert!(area >= 0.87, "{method}: {area}");
    }
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn on_embeddings_autos_values_rank_rows_as_their_distances_do() {
    let sandbox = Sandbox::new();
    sandbox.run("estimate @minilm.npy -m auto -m mle:k=64 --points out.csv");
    let [auto, mle] = ["auto", "mle"].map(|name| sandbox.column("out.csv", name));
    let ratios = auto.iter().zip(&mle).map(|(auto, mle)| auto / mle);
    let first = auto[0] / mle[0];
    assert!(
        ratios
            .filter(|ratio| (ratio / first - 1.0).abs() < 1e-9)
            .count()
            > auto.len() * 99 / 100
    );
}
