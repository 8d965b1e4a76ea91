//! `compare`, and the same profile for groups and windows.

use conedim::local::Mean;
use conedim::synth::Recipe;
use conedim::{DataSet, Options, Outcome, Points, Source, compare};
use ndarray::{Array2, Axis, concatenate, s};
use serde_json::Value;

use crate::sandbox::{Sandbox, note, real, shape, table};

fn gaussian(dimension: usize, points: usize, seed: u64) -> Array2<f64> {
    let recipe = Recipe::new(&format!("gaussian:dimension={dimension}")).unwrap();
    recipe
        .points(points)
        .columns(20)
        .seed(seed)
        .generate()
        .unwrap()
        .points
}

fn compared(sets: Vec<Array2<f64>>, method: &str) -> Outcome {
    let named = sets
        .into_iter()
        .enumerate()
        .map(|(position, points)| DataSet {
            name: position.to_string(),
            points: points.into(),
            source: Source::default(),
        });
    compare(named.collect(), &[method], &Options::default()).unwrap()
}

fn names(list: &Value, key: &str) -> Vec<String> {
    let items = list.as_array().unwrap().iter();
    items
        .map(|it| it[key].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn twelve_is_told_from_fourteen_at_one_size() {
    let sandbox = Sandbox::new();
    sandbox.save("a.npy", &gaussian(12, 3000, 1));
    sandbox.save("b.npy", &gaussian(14, 3000, 2));
    // On its own, the larger sample reads higher.
    sandbox.save("c.npy", &gaussian(14, 30_000, 3));
    let result = sandbox.json("compare a.npy b.npy c.npy --report page.html");
    assert_eq!(
        names(&result["results"], "name"),
        ["a.npy", "b.npy", "c.npy"]
    );
    let [rise, same] = [0, 1].map(|at| &result["differences"][at]);
    let end = |difference: &Value, end: usize| difference["interval"][end].as_f64().unwrap();
    assert!(
        end(rise, 0) > 0.5 && end(same, 0) < 0.0 && end(same, 1) > 0.0,
        "{rise} {same}"
    );
    let value = |at: usize| result["results"][at]["dimension"].as_f64().unwrap();
    assert_eq!(rise["difference"], value(1) - value(0));
    assert!(note(&result, "common-size").contains("3000"));
    assert!(
        sandbox
            .read("page.html")
            .contains("Dimension against scale")
    );
}

#[test]
fn halves_seldom_differ_and_the_error_is_about_the_scatter() {
    let (mut significant, mut values, mut errors) = (0, Vec::new(), Vec::new());
    for seed in 0..100 {
        let both = gaussian(6, 800, seed);
        let halves = [s![..400, ..], s![400.., ..]].map(|it| both.slice(it).to_owned());
        let outcome = compared(halves.into(), "mle");
        let comparison = outcome.comparison().unwrap();
        significant += usize::from(comparison.differences[0].is_significant());
        values.extend(comparison.profile.iter().map(|it| it.dimension.unwrap()));
        errors.extend(
            comparison
                .profile
                .iter()
                .map(|it| it.standard_error.unwrap()),
        );
    }
    let scatter = Mean::of(&values).standard_error * (values.len() as f64).sqrt();
    let ratio = Mean::of(&errors).value / scatter;
    println!("{significant} of 100 differ; the error is {ratio:.2} times the scatter");
    assert!(
        significant <= 8 && (0.9..1.7).contains(&ratio),
        "{significant}, {ratio}"
    );
}

#[test]
fn corresponding_rows_sharpen_a_difference() {
    let before = gaussian(6, 1000, 0);
    let after = &before + &(gaussian(20, 1000, 1) * 0.01);
    let width = |after: Array2<f64>| {
        let outcome = compared(vec![before.clone(), after], "mle");
        let [low, high] = outcome.comparison().unwrap().differences[0]
            .interval
            .unwrap();
        high - low
    };
    assert!(2.0 * width(after.clone()) < width(after.slice(s![..;-1, ..]).to_owned()));
}

#[test]
fn one_search_gives_the_errors_that_rerunning_would() {
    use conedim::jackknife::{GROUPS, Replicates};
    let points = gaussian(5, 400, 0);
    let analysis = conedim::Analysis::new(points.view()).unwrap();
    for name in ["mle", "mle:average=median", "tle", "twonn"] {
        let method = conedim::registry::estimator(name).unwrap();
        let estimate = analysis.run(method.as_ref()).unwrap();
        let replicates = Replicates::of(&analysis, method.as_ref(), &estimate, |row| row % GROUPS);
        let without = |group: usize| {
            let rows: Vec<usize> = (0..400).filter(|row| row % GROUPS != group).collect();
            let rest = conedim::Analysis::new(points.select(Axis(0), &rows)).unwrap();
            rest.run(method.as_ref()).unwrap().dimension()
        };
        let values = ndarray::Array1::from_iter((0..GROUPS).map(without));
        let expected = ((GROUPS - 1) as f64 * values.var(0.0)).sqrt();
        let found = replicates.unwrap().standard_error().unwrap();
        assert!(
            (found / expected - 1.0).abs() < 1e-9,
            "{name}: {found}, {expected}"
        );
    }
}

#[test]
fn groups_and_windows_get_the_profile_in_natural_order() {
    let sandbox = Sandbox::new();
    let parts = [(6, 500), (2, 300), (4, 400), (3, 20)].map(|(d, n)| gaussian(d, n, d as u64));
    let all = concatenate(Axis(0), &parts.each_ref().map(|it| it.view())).unwrap();
    let label = |row| match row {
        0..500 => "layer10,",
        500..800 => "layer2,",
        800..1200 => "layer9,",
        _ => "tiny,",
    };
    let header = (0..20).map(|it| format!(",x{it}")).collect::<String>();
    sandbox.write(
        "all.csv",
        table(&format!("layer{header}"), &all, |row| label(row).into()),
    );
    let result = sandbox.json("estimate all.csv --group-by layer");
    assert_eq!(
        names(&result["profile"], "name"),
        ["layer2", "layer9", "layer10"]
    );
    assert_eq!(result["points"], 300);
    for difference in result["differences"].as_array().unwrap() {
        assert!(
            difference["interval"][0].as_f64().unwrap() > 0.5,
            "{difference}"
        );
    }
    let result = sandbox.json("estimate all.csv --window 250 -m mle:k=10");
    assert_eq!(
        names(&result["differences"], "to"),
        ["250..499", "500..749", "750..999"]
    );
    assert!(result["differences"][1]["interval"][1].as_f64().unwrap() < -2.0);
    assert_eq!(result["parameters"]["k"], 10);
}

#[test]
fn inputs_are_named_and_joining_mentions_compare() {
    let sandbox = Sandbox::new();
    for (folder, points) in [("early", 200), ("late", 200), ("few", 30)] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
        sandbox.save(&format!("{folder}/x.npy"), &shape("torus", points));
    }
    let result = sandbox.json("compare early/x.npy late/x.npy");
    assert_eq!(
        names(&result["results"], "name"),
        ["early/x.npy", "late/x.npy"]
    );
    assert!(
        sandbox
            .run("estimate early/x.npy late/x.npy")
            .contains("compare")
    );
    sandbox.refuses("compare early/x.npy", 2, &["one data set"]);
    sandbox.refuses("compare early/x.npy few/x.npy", 1, &["few/x.npy", "50"]);
}

#[test]
#[ignore = "needs CONEDIM_TEST_DATA"]
fn a_networks_layers_hold_still_on_subsamples() {
    let file = real("data").join("distilbert-layers.npz");
    let result = Sandbox::new().json("compare @distilbert-layers.npz");
    let layer = |name: &String| {
        let options = conedim_io::ReadOptions {
            array: Some(name.clone()),
            ..Default::default()
        };
        conedim_io::read(&file, &options)
            .unwrap()
            .matrix
            .convert::<Points<'_>>()
            .to_array()
    };
    let layers: Vec<_> = names(&result["results"], "name")
        .iter()
        .map(layer)
        .collect();
    assert!(layers.len() > 2);
    for seed in 0..3 {
        let rows = layers[0].nrows();
        let kept = conedim::Centres::sample(rows, rows * 4 / 5, seed);
        let kept: Vec<usize> = (0..rows * 4 / 5).map(|at| kept.point(at)).collect();
        let outcome = compared(
            layers.iter().map(|it| it.select(Axis(0), &kept)).collect(),
            "auto",
        );
        for (at, entry) in outcome.comparison().unwrap().profile.iter().enumerate() {
            let moved = entry.dimension.unwrap()
                / result["results"][at]["dimension"].as_f64().unwrap()
                - 1.0;
            println!("seed {seed}, layer {at}: {moved:.4}");
            assert!(moved.abs() < 0.05, "layer {at} moved by {moved}");
        }
    }
}
