//! Series, trajectories and windows, from the file to the page.

use conedim::synth::Recipe;
use ndarray::{Array2, Axis, concatenate, s};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_near, note, shape};

/// Independent columns that each keep this share of their last value.
fn diffusion(rows: usize, columns: usize, kept: f64) -> Array2<f64> {
    let mut values = shape(&format!("gaussian:dimension={columns}"), rows);
    values.accumulate_axis_inplace(Axis(0), |before, step| *step += kept * before);
    values
}

fn estimate(values: &Array2<f64>, options: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.save("data.npy", values);
    sandbox.json(&format!("estimate data.npy {options}"))
}

#[test]
fn no_method_finds_an_attractor_in_filtered_noise() {
    let (sandbox, mut noise) = (Sandbox::new(), diffusion(4000, 1, 0.9));
    for _ in 0..3 {
        noise.accumulate_axis_inplace(Axis(0), |before, step| *step += 0.9 * before);
    }
    sandbox.save("noise.npy", &noise);
    let result = sandbox.json("estimate noise.npy --embed 8");
    assert!(note(&result, "no-attractor").contains("p = "));
    for estimate in result["estimates"].as_array().unwrap() {
        assert_eq!(
            [&estimate["dimension"], &estimate["verdict"]],
            [&Value::Null, &json!("unreliable")]
        );
    }
    let summary = sandbox.run("estimate noise.npy --embed auto --report noise.html");
    assert!(
        summary
            .starts_with("unreliable: no dimension can be given\nThere is no sign of an attractor")
    );
    let page = sandbox.read("noise.html");
    assert!(page.contains(">surrogates<") && page.contains("Forecast error against"));
}

#[test]
fn a_noisy_map_keeps_its_dimension_with_nothing_to_choose() {
    let series = Recipe::new("henon:observed=1")
        .unwrap()
        .points(10_000)
        .noise(0.007);
    let result = estimate(&series.generate().unwrap().points, "--embed auto -m auto");
    assert_near(&result, 1.22, 0.08);
    assert_eq!(result["verdict"], "reliable");
    assert!(note(&result, "embedding-chosen").contains("dimension 3 was chosen"));
}

#[test]
fn a_diffusion_has_the_dimension_of_its_space_in_memory_and_streamed() {
    let (sandbox, frames) = (Sandbox::new(), diffusion(30_000, 12, 0.98));
    sandbox.save("a.npy", &frames.slice(s![..20_000, ..]).to_owned());
    sandbox.save("b.npy", &frames.slice(s![20_000.., ..]).to_owned());
    for (options, streamed) in [("", false), ("--sample 1000", true)] {
        let result = sandbox.json(&format!("estimate a.npy b.npy -m auto -m mle {options}"));
        assert_near(&result, 12.0, 2.0);
        assert!(note(&result, "oversampled").contains("effectively independent rows"));
        assert_eq!(result["input"]["streamed"], streamed);
        assert_ne!(result["estimates"][1]["verdict"], "reliable");
    }
    let short = estimate(&diffusion(3000, 12, 0.9995), "-m auto");
    assert!(
        short["verdict"] == "unreliable" && note(&short, "time-correlated").contains("too few")
    );
}

#[test]
fn no_point_spans_a_dropped_row_or_a_jump_of_the_clock() {
    let (sandbox, values) = (Sandbox::new(), shape("henon:observed=1", 600));
    let line = |row: usize, time: String| match row {
        200 => format!("{time},,1\n"),
        _ => format!("{time},{},{}\n", values[[row, 0]], row % 7),
    };
    let minute = |row: usize| if row < 400 { row } else { row + 90 };
    let clocks: [&dyn Fn(usize) -> String; 2] =
        [&|row| format!("{}", minute(row) as f64 / 4.0), &|row| {
            format!(
                "2024-03-01 {:02}:{:02}:00",
                minute(row) / 60,
                minute(row) % 60
            )
        }];
    for clock in clocks {
        let lines = (0..600).map(|row| line(row, clock(row)));
        sandbox.write(
            "log.csv",
            format!("time,x,other\n{}", String::from_iter(lines)),
        );
        let data = "log.csv --columns x --drop-incomplete --embed 3 --delay 1";
        let result = sandbox.json(&format!("estimate {data} -m mle --points rows.csv"));
        assert!(note(&result, "gaps").contains("Gaps in the series: 2."));
        let local = sandbox.column("rows.csv", "mle");
        let without: Vec<usize> = (0..600).filter(|&row| local[row].is_nan()).collect();
        assert_eq!(without, [198, 199, 200, 398, 399, 598, 599]);
        let pairs = sandbox.json(&format!("pairs {data} --theiler 0 --radii 100"));
        assert_eq!(pairs["pairs"][0], 593 * 592 / 2);
    }
}

#[test]
fn windows_show_where_a_fault_begins() {
    let sandbox = Sandbox::new();
    let sensors = |causes: &str| {
        Recipe::new(causes)
            .unwrap()
            .points(1200)
            .columns(6)
            .generate()
            .unwrap()
            .points
    };
    let rows = concatenate![
        Axis(0),
        sensors("cube:dimension=2"),
        sensors("cube:dimension=4")
    ];
    sandbox.save("plant.npy", &rows);
    let result =
        sandbox.json("estimate plant.npy -m auto --window 600 --step 300 --report plant.html");
    let windows = result["groups"].as_array().unwrap();
    assert_eq!((windows.len(), &result["group_by"]), (7, &json!("window")));
    assert_eq!(
        [&windows[1]["group"], &windows[1]["span"]],
        [&json!("300..899"), &json!([300, 899])]
    );
    windows[..3]
        .iter()
        .for_each(|window| assert_near(window, 2.0, 0.2));
    windows[4..]
        .iter()
        .for_each(|window| assert_near(window, 4.0, 0.4));
    let alone = estimate(&rows.slice(s![1500..2100, ..]).to_owned(), "-m auto");
    assert_eq!(windows[5]["estimates"], alone["estimates"]);
    assert!(sandbox.read("plant.html").contains("Dimension over time"));
    assert!(
        sandbox
            .run("estimate plant.npy -m mle --window 1000")
            .starts_with("2 windows of 1,000 rows")
    );

    sandbox.refuses(
        "estimate plant.npy --window 5000",
        1,
        &["has 2400", "shorter"],
    );
    sandbox.refuses("estimate plant.npy --step 5", 2, &["needs `window`"]);
    sandbox.refuses("estimate plant.npy --window 0", 2, &["at least 1"]);
    sandbox.refuses(
        "estimate plant.npy --embed some",
        2,
        &["`auto` or a whole number"],
    );
}

#[test]
fn a_graph_needs_no_embedding_and_returns_have_a_persistence() {
    let walk = estimate(&diffusion(5000, 1, 1.0), "-m higuchi");
    assert_near(&walk, 1.5, 0.05);
    assert_eq!(
        [&walk["verdict"], &walk["notes"]],
        [&json!("reliable"), &json!([])]
    );

    let sandbox = Sandbox::new();
    sandbox.save("flow.npy", &shape("lorenz", 5000));
    sandbox.run("estimate flow.npy -m extreme --points rows.csv");
    let [local, persistence] =
        ["extreme", "persistence"].map(|name| sandbox.column("rows.csv", name));
    assert!(local.iter().all(|value| *value > 0.5) && persistence.iter().all(|rows| *rows > 1.5));
}

#[test]
fn a_picture_is_the_set_of_its_marked_pixels() {
    let sandbox = Sandbox::new();
    let save = |shade: &dyn Fn(usize) -> u8| {
        let pixels = (0..243 * 243).map(shade);
        sandbox.write(
            "set.pgm",
            Vec::from_iter(b"P5 243 243 255\n".iter().copied().chain(pixels)),
        );
    };
    // The carpet covers more than half of its picture.
    let is_hole = |at: usize| {
        [1, 3, 9, 27, 81]
            .iter()
            .any(|size| at / 243 / size % 3 == 1 && at / size % 3 == 1)
    };
    for (shades, name) in [([10, 250], "dark"), ([200, 0], "light")] {
        save(&|at| shades[usize::from(is_hole(at))]);
        let result = sandbox.json("estimate set.pgm -m renyi:q=0");
        assert!(note(&result, "reading").contains(&format!("32768 {name} pixels")));
        assert_near(&result, 8_f64.log(3.0), 0.08);
    }
    save(&|at| at as u8);
    sandbox.refuses("estimate set.pgm", 1, &["two colours", "folder"]);
}

#[test]
fn a_coil_stays_a_curve_and_scanned_lines_a_surface() {
    let coil = Array2::from_shape_fn((3000, 3), |(row, axis)| {
        let angle = row as f64 / 50.0;
        [angle.cos(), angle.sin(), angle / 12.0][axis]
    });
    let result = estimate(&coil, "-m auto");
    assert_near(&result, 1.0, 0.1);
    assert!(note(&result, "time-correlated").contains("curve"));
    let lines = Array2::from_shape_fn((6000, 2), |(row, axis)| {
        [(row % 300) as f64 / 10.0, (row / 300) as f64][axis]
    });
    assert_near(&estimate(&lines, "-m auto"), 2.0, 0.1);
}
