//! Charts saved as files, and the record of what made them.

use std::fs::{self, File};

use conedim_io::NpzWriter;

use crate::sandbox::{Sandbox, cube, shape, table};

#[test]
fn the_tables_hold_the_numbers_of_the_result() {
    let sandbox = Sandbox::new();
    let roll = shape("swiss-roll", 800);
    sandbox.save("roll.npy", &roll);
    let call = "estimate roll.npy -m mle:k=10 -m mle:k=20";
    let json = sandbox.json(&format!("{call} --figures paper/figures"));
    assert_eq!(json, sandbox.json(call));
    sandbox.run(&format!("{call} --points p.csv"));

    let column = |file: &str, name: &str| {
        sandbox.column(&format!("paper/figures/{file}.csv"), &format!("\"{name}\""))
    };
    let dimensions = [0, 1].map(|at| json["estimates"][at]["dimension"].as_f64().unwrap());
    assert_eq!(column("dimensions", "dimension"), dimensions);
    assert_eq!(column("scatter-3d", "column 2"), roll.column(2).to_vec());
    assert_eq!(column("scatter-2d", "mle"), sandbox.column("p.csv", "mle"));
    assert_eq!(column("mle-2-histogram", "rows").iter().sum::<f64>(), 800.0);
    for entry in fs::read_dir(sandbox.path("paper/figures")).unwrap() {
        let file = entry.unwrap().path();
        assert!(file.with_extension("svg").exists() && file.with_extension("csv").exists());
    }
}

#[test]
fn a_report_and_its_figures_record_the_array_and_the_options() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("private")).unwrap();
    let mut file = File::create(sandbox.path("private/layers.npz")).unwrap();
    let mut archive = NpzWriter::new(&mut file);
    archive.add("first", cube().view()).unwrap();
    archive.add("second", cube().view()).unwrap();
    archive.finish().unwrap();
    let json = sandbox.json(
        "--seed 4 estimate --array second -m mle -m cdim:k=12 private/layers.npz --columns 0,2..4 \
         --drop-incomplete --threads 1 --report private/r.html --figures private",
    );
    assert_eq!(json["input"]["array"], "second");
    let call = "conedim estimate layers.npz --method mle --method 'cdim:k=12' --columns '0,2..4' \
                --array second --drop-incomplete --seed 4<";
    for file in ["private/r.html", "private/dimensions.svg"] {
        let text = sandbox.read(file);
        assert!(text.contains(call), "{text}");
        assert!(text.contains("layers.npz, array second") && !text.contains("private"));
    }
}

#[test]
fn figures_replace_no_input_and_no_other_output() {
    let sandbox = Sandbox::new();
    let data = table("a,b,c,d,e", &cube(), |_| String::new());
    sandbox.write("dimensions.csv", &data);
    let call = "estimate dimensions.csv -m mle -m mom";
    for (outputs, code, phrase) in [
        ("--figures . --report r.html", 1, "destroy the input"),
        ("--figures dimensions.csv/", 1, "a file is in the way"),
        ("--figures dimensions.csv/more", 1, "a file is in the way"),
        ("--figures -", 2, "a folder"),
        ("--figures out --columns z", 1, "z"),
    ] {
        sandbox.refuses(&format!("{call} {outputs}"), code, &[phrase]);
        assert_eq!(sandbox.files(), ["dimensions.csv"]);
    }
    assert_eq!(sandbox.read("dimensions.csv"), data);
    fs::create_dir(sandbox.path("out")).unwrap();
    let both = format!("{call} --figures out --points out/scatter-2d.csv");
    sandbox.refuses(&both, 2, &["two outputs", "scatter-2d.csv"]);
}
