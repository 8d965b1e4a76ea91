//! What a release stored must open whole. The Python tests open the pickles.

use std::fs;
use std::path::Path;

use conedim::{Estimate, Note, Verdict};
use conedim_io::{ReadOptions, read};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::sandbox::{Sandbox, real};

/// Whether everything in `stored` is in `kept`, which may have gained keys.
fn holds(kept: &Value, stored: &Value) -> bool {
    match (kept, stored) {
        (Value::Object(kept), Value::Object(stored)) => stored
            .iter()
            .all(|(key, stored)| kept.get(key).is_some_and(|kept| holds(kept, stored))),
        (Value::Array(kept), Value::Array(stored)) => {
            kept.len() == stored.len() && kept.iter().zip(stored).all(|(a, b)| holds(a, b))
        }
        _ => kept == stored,
    }
}

#[track_caller]
fn assert_survives_as<T: DeserializeOwned + Serialize>(stored: &Value) {
    let kept = serde_json::to_value(T::deserialize(stored).unwrap()).unwrap();
    assert!(holds(&kept, stored), "{stored} became {kept}");
}

fn assert_opens_whole(file: &Path) {
    let options = |array: Option<&str>| ReadOptions {
        array: array.map(String::from),
        keep_constant: true,
        ..ReadOptions::default()
    };
    match file.extension().unwrap().to_str().unwrap() {
        "json" => {
            let stored: Value = fs::read_to_string(file).unwrap().parse().unwrap();
            assert_survives_as::<Verdict>(&stored["verdict"]);
            assert_survives_as::<Vec<Note>>(&stored["notes"]);
            if let Some(estimates) = stored.get("estimates") {
                assert_survives_as::<Vec<Estimate>>(estimates);
            }
        }
        "csv" => {
            let text = fs::read_to_string(file).unwrap();
            let headings = text.lines().next().unwrap().split(',').count();
            let table = read(file, &options(None)).unwrap();
            let expected = (text.lines().count() - 1, headings - table.left_out.len());
            assert_eq!(table.matrix.into_f64().dim(), expected);
        }
        "npz" => {
            let [indices, distances] = ["indices", "distances"]
                .map(|name| read(file, &options(Some(name))).unwrap().matrix.into_f64());
            assert_eq!(indices.dim(), distances.dim());
            assert!(
                distances
                    .rows()
                    .into_iter()
                    .all(|row| row.iter().is_sorted())
            );
        }
        other => assert_eq!(other, "pickle", "no test opens {}", file.display()),
    }
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn what_a_release_stored_opens_whole() {
    let files: Vec<_> = fs::read_dir(real("released")).unwrap().collect();
    assert!(!files.is_empty());
    for file in files {
        assert_opens_whole(&file.unwrap().path());
    }
}

#[test]
fn what_the_command_stores_today_opens_whole() {
    let sandbox = Sandbox::new();
    sandbox.run("synth swiss-roll -n 300 --out roll.csv");
    let json = sandbox.run("estimate roll.csv -m mle --json --points points.csv");
    sandbox.write("estimate.json", json);
    sandbox.run("neighbors roll.csv -k 5 --out graph.npz");
    for name in ["estimate.json", "points.csv", "graph.npz"] {
        assert_opens_whole(&sandbox.path(name));
    }
}
