//! Real tables against an independent NumPy and statsmodels implementation.

use std::path::PathBuf;

use conedim_core::{Analysis, Cell, Duplicates, Settings, Value, Verdict};
use conedim_fractal::{Intercept, Polynomial, Radii, Slope};
use conedim_io::ReadOptions;
use conedim_series::TimeSeries;
use ndarray::Array2;

use crate::{assert_near, run};

fn folder() -> PathBuf {
    std::env::var_os("CONEDIM_TEST_DATA")
        .expect("CONEDIM_TEST_DATA is set")
        .into()
}

fn read(file: &str, columns: &[&str]) -> Array2<f64> {
    let options = ReadOptions {
        columns: columns.iter().map(|&name| name.into()).collect(),
        ..ReadOptions::default()
    };
    conedim_io::read(folder().join("data").join(file), &options)
        .unwrap()
        .matrix
        .into_f64()
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn published_radii_match_the_reference() {
    let reference = std::fs::read_to_string(folder().join("expected/correlation.json")).unwrap();
    let reference: Value = reference.parse().unwrap();
    for (key, columns) in [
        ("mussels.csv, columns H L S W", &["H", "L", "S", "W"][..]),
        ("gaia.csv, all columns but ID", &["metallicity..band16"]),
        (
            "ocean.csv, columns salg depthg oxyg, duplicates kept",
            &["salg", "depthg", "oxyg"],
        ),
    ] {
        let settings = Settings {
            duplicates: Duplicates::Keep,
            ..Settings::default()
        };
        let analysis =
            Analysis::with_settings(read(key.split(',').next().unwrap(), columns), settings)
                .unwrap();
        let expected = &reference[key];
        let agree = |ours: f64, expected: &Value| {
            assert!(
                (ours / expected.as_f64().unwrap() - 1.0).abs() < 1e-6,
                "{key}: {ours}, not {expected}"
            );
        };

        agree(
            analysis
                .run(&Slope::default().radii(Radii::Published))
                .unwrap()
                .dimension(),
            &expected["slope"],
        );
        agree(
            analysis
                .run(&Intercept::default().radii(Radii::Published))
                .unwrap()
                .dimension(),
            &expected["intercept"],
        );
        let polynomial = analysis
            .run(&Polynomial::default().radii(Radii::Published))
            .unwrap();
        agree(polynomial.dimension(), &expected["polynomial"]["dimension"]);
        assert_eq!(
            polynomial.has_note("highest-power"),
            key.starts_with("gaia"),
            "{key}: {:?}",
            polynomial.notes
        );
        for (power, row) in polynomial.tables[0].rows.iter().enumerate() {
            for (cell, column) in row[1..].iter().zip(["estimate", "std_error", "t", "p"]) {
                let Cell::Number(ours) = *cell else {
                    panic!("{cell:?} is not a number")
                };
                agree(ours, &expected["polynomial"][column][power]);
            }
        }
    }
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn downloaded_tower_has_an_answer_where_the_published_radii_are_empty() {
    let tower = read("distillation-tower.csv", &[]);
    assert!(run(&Slope::default().radii(Radii::Published), &tower).has_note("no-fit"));
    assert!((2.0..4.0).contains(&run(&Slope::default(), &tower).dimension()));
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn the_laser_saturates_near_two() {
    let series = TimeSeries::new(read("laser.csv", &[])).unwrap();
    let estimate = series
        .estimate(&Slope::default(), 5, &Settings::default())
        .unwrap();
    assert_near(&estimate, 2.1, 0.2);
    assert!(estimate.has_note("embedding-saturates"));
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn sentence_embeddings_depend_on_the_scale() {
    assert_eq!(
        run(&Slope::default(), &read("minilm.npy", &[])).verdict,
        Verdict::ScaleDependent
    );
}
