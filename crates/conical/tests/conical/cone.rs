use conedim_conical::{Cdim, Cone};
use conedim_core::{Analysis, Verdict};

use crate::{run, shape};

#[test]
fn cone_equals_cdim_in_the_plane() {
    for name in ["annulus", "crossing-circles", "spiral"] {
        let points = shape(name, 500);
        for k in [3, 6, 20] {
            let cone = run(&points, Cone::default().k(k));
            assert_eq!(
                cone.pointwise.unwrap(),
                run(&points, Cdim::default().k(k)).pointwise.unwrap()
            );
        }
    }
}

#[test]
fn every_witness_holds_its_neighbours() {
    let cases = [
        ("steiner", 45.0, 0.99),
        ("cube", 45.0, 0.99),
        ("sphere:dimension=5", 25.0, 0.0),
        ("gaussian:dimension=40", 45.0, 0.0),
    ];
    for (name, degrees, certified_share) in cases {
        let (points, method) = (shape(name, 300), Cone::default().angle(degrees));
        let values = run(&points, method).pointwise.unwrap();
        let mut certified = 0.0;
        for witness in method
            .witnesses(&Analysis::new(points.view()).unwrap())
            .unwrap()
        {
            let basis = witness.cone.basis();
            assert_eq!(basis.nrows() as f64, values[witness.row]);
            assert!(witness.lower_bound <= basis.nrows());
            certified += f64::from(witness.lower_bound == basis.nrows()) / 300.0;
            assert_eq!(witness.neighbors.len(), 20);
            for neighbor in witness.neighbors {
                let vector = &points.row(neighbor) - &points.row(witness.row);
                let cosine = (basis.dot(&vector).pow2().sum() / vector.pow2().sum()).sqrt();
                assert!(cosine >= f64::to_radians(degrees).cos() - 1e-8);
            }
        }
        assert!(certified >= certified_share, "{name}: {certified}");
    }
}

#[test]
fn a_narrower_cone_resolves_more_dimensions() {
    let estimate = run(&shape("cube:dimension=6", 600), Cone::default().angle(15.0));
    assert_eq!(
        (estimate.dimension().round(), estimate.verdict),
        (6.0, Verdict::Reliable)
    );
}

#[test]
fn a_result_at_the_ceiling_is_a_lower_bound() {
    let estimate = run(&shape("cube", 600), Cone::default().k(4));
    assert_eq!(estimate.verdict, Verdict::LowerBound);
    assert!(estimate.notes[0].message.contains("ceiling"));
}
