//! The generators against facts that can be measured on their output.

use conedim_synth::shapes::{Cantor, Cap, Cube, EightLoop, Lorenz, SwissRoll};
use conedim_synth::{Recipe, SHAPES, Sample, Shape};
use ndarray::ArrayView1;

fn sample(specification: &str, points: usize) -> Sample {
    Recipe::new(specification)
        .unwrap()
        .points(points)
        .generate()
        .unwrap()
}

fn distance(a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).powi(2))
        .sum::<f64>()
        .sqrt()
}

#[test]
fn every_shape_is_finite_and_follows_its_seed() {
    for shape in SHAPES {
        let recipe = Recipe::new(shape.name).unwrap().points(50).noise(1e-3);
        let first = recipe.generate().unwrap();
        assert_eq!((first.points.nrows(), first.truth.len()), (50, 50));
        assert!(first.points.iter().all(|x| x.is_finite()), "{}", shape.name);
        assert!(
            first
                .truth
                .iter()
                .all(|t| t.boundary_distance >= 0.0 && t.crossing_distance >= 0.0)
        );
        assert_eq!(first, recipe.generate().unwrap());
        assert_ne!(first.points, recipe.seed(1).generate().unwrap().points);
    }
}

#[test]
fn added_columns_keep_distances_and_noise_has_its_size() {
    let recipe = Recipe::new("Swiss_Roll").unwrap().points(400);
    let plain = recipe.generate().unwrap().points;
    let wide = recipe.clone().columns(30).generate().unwrap().points;
    for row in 1..400 {
        let change = distance(plain.row(0), plain.row(row)) - distance(wide.row(0), wide.row(row));
        assert!(change.abs() < 1e-12);
    }
    let noise = recipe.columns(30).noise(0.5).generate().unwrap().points - wide;
    assert!((noise.std(0.0) - 0.5).abs() < 0.02);
}

/// A distance to a set changes no faster than the point moves, and reaches zero on the set.
#[test]
fn true_distances_behave_like_distances() {
    for shape in SHAPES {
        let Sample { points, truth } = sample(
            shape.name,
            if shape.name == "eight-loop" { 62 } else { 600 },
        );
        let extent = (1..truth.len())
            .map(|row| distance(points.row(0), points.row(row)))
            .fold(0.0, f64::max);
        let nearest_edge = truth
            .iter()
            .map(|t| t.boundary_distance)
            .fold(f64::INFINITY, f64::min);
        assert!(
            nearest_edge.is_infinite() || nearest_edge < 0.02 * extent,
            "{}",
            shape.name
        );
        for (row, pair) in truth
            .windows(2)
            .enumerate()
            .filter(|(_, pair)| pair[0].crossing_distance.is_finite())
        {
            let change = (pair[0].crossing_distance - pair[1].crossing_distance).abs();
            assert!(
                change <= distance(points.row(row), points.row(row + 1)) + 1e-12,
                "{}",
                shape.name
            );
        }
    }
}

#[test]
fn pieces_meet_at_the_stated_angle() {
    for name in ["crossing-planes", "crossing-spheres", "crossing-circles"] {
        let Sample { points, truth } = sample(&format!("{name}:angle=30"), 20_000);
        let ring = |piece, low, high| {
            let truth = &truth;
            (0..truth.len()).filter(move |&row| {
                truth[row].piece == piece && (low..high).contains(&truth[row].crossing_distance)
            })
        };
        let others: Vec<_> = ring(1, 0.0, 0.2).collect();
        let sine = ring(0, 0.09, 0.11)
            .flat_map(|a| others.iter().map(move |&b| (a, b)))
            .map(|(a, b)| distance(points.row(a), points.row(b)) / truth[a].crossing_distance)
            .fold(f64::INFINITY, f64::min);
        assert!((sine - 0.5).abs() < 0.03, "{name}: {sine}");
    }
}

#[test]
fn steiner_points_satisfy_the_quartic() {
    for point in sample("steiner", 200).points.rows() {
        let (x, y, z) = (point[0], point[1], point[2]);
        assert!(((x * y).powi(2) + (y * z).powi(2) + (z * x).powi(2) - x * y * z).abs() < 1e-15);
    }
}

#[test]
fn cantor_points_avoid_the_middle_thirds() {
    let cantor = sample("cantor", 500);
    assert!((cantor.dimension() - 0.630_929_753_571).abs() < 1e-9);
    for level in 0..8 {
        assert!(
            cantor
                .points
                .iter()
                .all(|x| !(0.334..0.666).contains(&(x * 3_f64.powi(level)).fract()))
        );
    }
}

#[test]
fn lorenz_rows_are_one_step_apart() {
    let points = sample("lorenz:step=0.001", 500).points;
    for row in 1..499 {
        let velocity = (points[[row + 1, 0]] - points[[row - 1, 0]]) / 0.002;
        assert!((velocity - 10.0 * (points[[row, 1]] - points[[row, 0]])).abs() < 0.05);
    }
    assert_eq!(
        sample("lorenz:observed=1,step=0.001", 500).points.column(0),
        points.column(0)
    );
}

#[test]
fn bad_requests_say_what_is_allowed() {
    let message = |recipe: Result<Recipe, _>| {
        recipe
            .and_then(|recipe| recipe.generate())
            .unwrap_err()
            .to_string()
    };
    let cube = || Recipe::new("cube").unwrap();
    assert!(message(Recipe::new("klein")).contains("swiss-roll"));
    assert!(message(Recipe::new("cube:side=2")).contains("it takes dimension"));
    assert!(message(Recipe::new("cube:dimension=2.5")).contains("whole number from 1"));
    assert!(message(Recipe::new("cap:angle=NaN")).contains("from 1 to 179"));
    assert!(message(Recipe::new(Cap::default().angle(180.0))).ends_with("179, not `180.0`"));
    assert!(message(Recipe::new(Cube::default().dimension(0))).ends_with("not `0`"));
    assert!(message(Ok(cube().points(0))).contains("at least 1"));
    assert!(message(Ok(cube().noise(-1.0))).contains("standard deviation"));
    assert!(message(Ok(cube().noise(1e300))).ends_with("not `1e300`"));
    assert!(message(Ok(cube().columns(2))).contains("own 3"));
    assert!(message(Ok(cube().points(usize::MAX))).contains("limit"));
}

#[test]
fn text_names_the_same_shapes_as_the_types() {
    let cases: [(&str, Shape); 5] = [
        ("swissroll", SwissRoll.into()),
        ("cantor", Cantor::default().ratio(1.0 / 3.0).into()),
        ("cube:dimension=5.0", Cube::default().dimension(5).into()),
        (
            "eight-loop:smooth=1",
            EightLoop::default().smooth(true).into(),
        ),
        (
            "lorenz: step=0.5, observed=1",
            Lorenz::default().observed(1).step(0.5).into(),
        ),
    ];
    for (text, shape) in cases {
        assert_eq!(text.parse(), Ok(shape));
    }
    for info in SHAPES {
        assert_eq!(info.name.parse::<Shape>().unwrap().info().name, info.name);
    }
}
