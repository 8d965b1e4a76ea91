//! Several files as one data set.

use conedim::synth::Recipe;
use ndarray::Axis;

use crate::sandbox::{Sandbox, cube};

const SHARDS: &str = "part0.npy part1.npy part2.npy";

fn sharded() -> Sandbox {
    let sandbox = Sandbox::new();
    let points = Recipe::new("sphere:dimension=3")
        .unwrap()
        .points(6000)
        .columns(8)
        .generate()
        .unwrap()
        .points;
    let points = points.mapv(|value| value as f32);
    sandbox.save("whole.npy", &points);
    for (number, part) in points.axis_chunks_iter(Axis(0), 2500).enumerate() {
        sandbox.save(&format!("part{number}.npy"), &part.to_owned());
    }
    sandbox
}

#[test]
fn streaming_gives_what_memory_gives() {
    let sandbox = sharded();
    let options = "-m auto -m cdim -m mle --sample 300 --seed 5";
    let streamed = sandbox.json(&format!(
        "estimate {SHARDS} {options} --points streamed.csv --report streamed.html"
    ));
    let whole = sandbox.json(&format!("estimate whole.npy {options} --points whole.csv"));
    assert_eq!(
        [&streamed["input"]["streamed"], &whole["input"]["streamed"]],
        [true, false]
    );
    assert_eq!(streamed["estimates"], whole["estimates"]);
    assert!(sandbox.read("streamed.csv") == sandbox.read("whole.csv"));
}

#[test]
fn what_cannot_stream_is_joined_in_memory() {
    let sandbox = sharded();
    for options in [
        "-m slope --sample 300",
        "-m mle --sample 300 --scale standard",
        "-m mle",
    ] {
        let mut joined = sandbox.json(&format!("estimate {SHARDS} {options}"));
        let joining = joined["notes"].as_array_mut().unwrap().remove(0);
        assert!(joining["message"].as_str().unwrap().contains("compare"));
        assert_eq!(
            joined,
            sandbox.json(&format!("estimate whole.npy {options}"))
        );
    }
}

#[test]
fn a_missing_or_mismatched_shard_is_named() {
    let sandbox = sharded();
    sandbox.save("other.npy", &cube());
    for name in ["part9.npy", "other.npy"] {
        sandbox.refuses(
            &format!("estimate {SHARDS} {name} --sample 300"),
            1,
            &[name],
        );
    }
}
