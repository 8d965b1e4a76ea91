//! Settings whose work would grow far faster than the data.

use crate::sandbox::{Sandbox, assert_near, note, shape};

#[test]
fn wide_radii_on_large_data_examine_a_sample_that_gives_the_same_answer() {
    let sandbox = Sandbox::new();
    sandbox.save("square.npy", &shape("cube:dimension=2", 25_000));
    for method in ["takens:radius=0.2", "cdim:epsilon=0.1"] {
        let sampled = sandbox.json(&format!("estimate square.npy -m {method}"));
        assert!(note(&sampled, "sampled-pairs").contains("25000"));
        let exact = sandbox.json(&format!("estimate square.npy -m {method} --sample 25000"));
        assert_near(&sampled, exact["dimension"].as_f64().unwrap(), 0.01);
    }
    let narrow = sandbox.run("estimate square.npy -m takens:radius=0.02");
    assert!(!narrow.contains("random"), "{narrow}");
    sandbox.run("estimate square.npy -m cdim:epsilon=0.1 --points local.csv");
    assert!(
        sandbox
            .column("local.csv", "cdim")
            .iter()
            .all(|it| it.is_finite())
    );
}

#[test]
fn a_clique_search_of_hours_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.save("blob.npy", &shape("gaussian:dimension=12", 10_000));
    sandbox.refuses(
        "estimate blob.npy -m cdim:k=2000",
        1,
        &["too long", "smaller k"],
    );
    sandbox.run("estimate blob.npy -m cdim:k=100 --sample 200");
}
