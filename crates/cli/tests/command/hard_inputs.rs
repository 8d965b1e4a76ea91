//! Inputs on which dimension estimators commonly give a wrong number, all with default settings.

use conedim::registry;
use ndarray::{Array2, Axis, array, concatenate, s};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_near, cube, note, shape, table};

fn estimate(points: &Array2<f64>, options: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.save("data.npy", points);
    sandbox.json(&format!("estimate data.npy {options}"))
}

fn dimensions(result: &Value) -> Vec<Option<f64>> {
    result["estimates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|estimate| estimate["dimension"].as_f64())
        .collect()
}

/// Checks that `auto` and the three methods beside it all agree between two runs.
#[track_caller]
fn assert_same(result: &Value, expected: &Value) {
    let (found, expected) = (dimensions(result), dimensions(expected));
    let close = found
        .iter()
        .zip(&expected)
        .all(|(a, b)| (a.unwrap() - b.unwrap()).abs() < 0.01);
    assert!(close && found.len() == 4, "{found:?} against {expected:?}");
}

fn distances(points: &Array2<f64>) -> Array2<f64> {
    let distance = |(a, b)| (&points.row(a) - &points.row(b)).pow2().sum().sqrt();
    Array2::from_shape_fn((points.nrows(), points.nrows()), distance)
}

#[test]
fn repeated_rows_are_merged_and_counted() {
    let (points, plain) = (cube(), estimate(&cube(), ""));
    assert_near(&plain, 3.0, 0.05);
    assert_eq!(plain["verdict"], "reliable");
    for copies in [1, 600] {
        let result = estimate(
            &concatenate![Axis(0), points, points.slice(s![..copies, ..])],
            "",
        );
        assert_same(&result, &plain);
        assert!(note(&result, "duplicates").contains(&copies.to_string()));
    }
}

#[test]
fn near_copies_are_merged_and_counted() {
    let moved = &cube().slice(s![..60, ..]) + 1e-7 * shape("gaussian:dimension=5", 60);
    let result = estimate(&concatenate![Axis(0), cube(), moved], "");
    assert_same(&result, &estimate(&cube(), ""));
    assert!(note(&result, "near-duplicates").contains("60"));
}

#[test]
fn offsets_and_extreme_units_change_nothing() {
    let plain = estimate(&cube(), "");
    for changed in [cube() + 1e8, cube() * 1e-150, cube() * 1e150] {
        assert_same(&estimate(&changed, ""), &plain);
    }
}

#[test]
fn on_a_grid_each_method_says_two_or_names_the_ties() {
    let grid = Array2::from_shape_fn((625, 2), |(row, axis)| [row / 25, row % 25][axis] as f64);
    let (sin, cos) = 0.7_f64.sin_cos();
    let catalog = registry::catalog();
    let methods: String = catalog
        .iter()
        .filter(|entry| entry.command == "estimate" && entry.info.name != "higuchi")
        .map(|entry| format!(" -m {}", entry.info.name))
        .collect();
    for points in [
        grid.clone(),
        &grid * 0.1,
        grid.dot(&array![[cos, sin], [-sin, cos]]),
    ] {
        let result = estimate(&points, &methods);
        assert_near(&result, 2.0, 0.05);
        for estimate in result["estimates"].as_array().unwrap() {
            let rounds_to_two = estimate["dimension"]
                .as_f64()
                .is_some_and(|value| value.round() == 2.0);
            let declines = estimate["verdict"] == "unreliable"
                && ["ties", "not-integers"]
                    .iter()
                    .any(|code| estimate["notes"].to_string().contains(code));
            assert!(
                rounds_to_two || declines,
                "{} gave {}: {}",
                estimate["method"],
                estimate["dimension"],
                estimate["notes"]
            );
        }
    }
}

#[test]
fn five_points_get_no_number() {
    let result = estimate(&shape("gaussian:dimension=5", 5), "");
    assert_eq!(result["verdict"], "unreliable");
    assert!(dimensions(&result).iter().all(Option::is_none), "{result}");
    assert!(note(&result, "too-few-points").contains("at least"));
}

#[test]
fn a_value_that_is_not_finite_is_located() {
    let sandbox = Sandbox::new();
    for value in [f64::NAN, f64::INFINITY] {
        let mut points = cube();
        points[[17, 3]] = value;
        sandbox.save("data.npy", &points);
        sandbox.refuses("estimate data.npy", 1, &["data.npy", "row 17", "column 3"]);
    }
}

#[test]
fn a_distance_matrix_gives_the_same_answer_or_asks_for_its_flag() {
    assert_same(
        &estimate(&distances(&cube()), "--distances"),
        &estimate(&cube(), ""),
    );
    let sandbox = Sandbox::new();
    sandbox.save("data.npy", &distances(&cube()));
    sandbox.refuses(
        "estimate data.npy",
        1,
        &["looks like a distance matrix", "--distances"],
    );
}

#[test]
fn the_cosine_metric_agrees_with_the_euclidean_on_unit_vectors() {
    let sphere = shape("sphere:dimension=4", 800);
    let result = estimate(&sphere, "--metric cosine");
    assert_near(&result, 4.0, 0.1);
    assert_same(&result, &estimate(&sphere, ""));
}

#[test]
fn cdim_distrusts_two_valued_data() {
    let result = estimate(
        &shape("gaussian:dimension=40", 600).mapv(|value| f64::from(value > 0.0)),
        "-m cdim",
    );
    assert_eq!(result["verdict"], "unreliable");
    assert!(result["notes"].to_string().contains("two-valued"));
}

#[test]
fn the_correlation_integral_ends_at_one() {
    let sandbox = Sandbox::new();
    sandbox.write("values.csv", "0\n1\n3\n");
    let expected = json!({"radii": [10.0, 1.0], "pairs": [3, 1], "integral": [1.0, 1.0 / 3.0]});
    assert_eq!(sandbox.json("pairs values.csv --radii 10,1"), expected);
}

#[test]
fn embedded_noise_does_not_saturate() {
    let result = estimate(&shape("gaussian:dimension=1", 1000), "--embed 5");
    assert_near(&result, 5.0, 0.7);
    assert_eq!(result["verdict"], "lower-bound");
    note(&result, "no-saturation");
}

#[test]
fn one_lorenz_coordinate_unfolds_to_the_attractor() {
    let series = shape("lorenz:step=0.01,observed=1", 20_000);
    let result = estimate(&series, "--embed 5");
    assert_near(&result, 2.05, 0.15);
    note(&result, "embedding-saturates");

    let flat = estimate(&series, "-m auto");
    assert_ne!(flat["verdict"], "reliable");
    assert!(note(&flat, "series").contains("`embed`"));
}

#[test]
fn an_oversampled_trajectory_is_not_a_curve() {
    let result = estimate(&shape("lorenz:step=0.001", 50_000), "-m auto");
    assert_near(&result, 2.0, 0.25);
    note(&result, "oversampled");
}

#[test]
fn a_sensor_table_is_cleaned_and_scaled() {
    let causes = shape("cube:dimension=3", 1500);
    let sensors = Array2::from_shape_fn((1500, 6), |(row, sensor)| {
        let [a, b, c] = [0, 1, 2].map(|cause| causes[[row, cause]]);
        [
            101_000.0 + 9000.0 * a,
            20.0 + 15.0 * b,
            0.002 * c,
            7.0 + a * b,
            0.4 * (b + c).sin(),
            300.0 * (a - 0.2 * c),
        ][sensor]
    });
    let prefix = |row: usize| {
        format!(
            "2024-03-01 {:02}:{:02}:{:02},unit{},1.5,",
            row / 3600,
            row / 60 % 60,
            row % 60,
            row % 3
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "plant.csv",
        table(
            "timestamp,label,setpoint,pressure,heat,flow,ph,valve,speed",
            &sensors,
            prefix,
        ),
    );
    let result = sandbox.json("estimate plant.csv");
    assert_near(&result, 3.0, 0.1);
    assert!(
        ["timestamp", "label", "setpoint"]
            .iter()
            .all(|name| note(&result, "left-out").contains(name))
    );
    note(&result, "standardized");
    assert_eq!(
        sandbox.json("estimate plant.csv -m auto --scale none")["estimates"][0]["parameters"]["scale"],
        "none"
    );
}

#[test]
fn a_tiny_group_gets_a_reason_and_the_other_a_result() {
    let sandbox = Sandbox::new();
    let label = |row| if row < 3 { "few," } else { "many," }.to_owned();
    sandbox.write(
        "groups.csv",
        table("site,x,y,z", &shape("cube:dimension=3", 503), label),
    );
    for (method, reason) in [("auto", "too-few-points"), ("mle", "failed")] {
        let result = sandbox.json(&format!(
            "estimate groups.csv --group-by site -m {method} --points local.csv"
        ));
        let [few, many] = [0, 1].map(|at| &result["groups"][at]);
        assert_eq!(
            (&few["group"], &few["dimension"]),
            (&json!("few"), &Value::Null)
        );
        assert!(note(few, reason).contains("at least"));
        assert_near(many, 3.0, 0.35);
        let local = sandbox.column("local.csv", method);
        assert!(
            local.len() == 503
                && local
                    .iter()
                    .enumerate()
                    .all(|(row, value)| value.is_nan() == (row < 3))
        );
    }
}
