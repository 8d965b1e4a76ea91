//! What is timed, and against whom.

use super::job::Job;

/// A generated input, by its family in `peers/inputs.py`, or the MNIST test images.
#[derive(Clone, Copy)]
pub struct Input {
    pub family: &'static str,
    pub rows: usize,
    pub columns: usize,
    /// `.npy`, `.csv`, `.npz`, or empty for a folder of shards.
    pub suffix: &'static str,
}

pub struct Workload {
    pub section: &'static str,
    pub input: Input,
    pub job: Job,
    pub peers: &'static [&'static str],
}

impl Workload {
    pub fn title(&self) -> String {
        let Input {
            family,
            rows,
            columns,
            ..
        } = self.input;
        format!("{}: {family}, {rows} x {columns}", self.job.title())
    }
}

pub const MNIST: Input = input("mnist", 10_000, 784);
const TREES: &[&str] = &["SciPy", "pykdtree", "kiddo"];
const TREES_AND_FAISS: &[&str] = &["SciPy", "pykdtree", "kiddo", "faiss"];
const FAISS: &[&str] = &["faiss"];

const fn input(family: &'static str, rows: usize, columns: usize) -> Input {
    Input {
        family,
        rows,
        columns,
        suffix: ".npy",
    }
}

fn estimate(method: &str) -> Job {
    let mut job = Job::new("estimate");
    job.method = method.into();
    job
}

/// An estimate that is timed against the peers' search alone.
fn estimate_on_graph(method: &str) -> Job {
    let mut job = estimate(method);
    job.checks_graph = true;
    job
}

fn neighbors(k: usize, metric: &str) -> Job {
    let mut job = Job::new("neighbors");
    (job.k, job.metric, job.checks_graph) = (k, metric.into(), true);
    job
}

/// Thirty evenly spaced radii.
fn pairs(least: f64, greatest: f64, metric: &str) -> Job {
    let mut job = Job::new("pairs");
    job.radii = (0..30)
        .map(|step| least + (greatest - least) * f64::from(step) / 29.0)
        .collect();
    job.metric = metric.into();
    job
}

type Rows = Vec<(Input, Job, &'static [&'static str])>;

pub fn all() -> Vec<Workload> {
    let sections = [
        ("Headlines", headlines()),
        ("Instruction sets", instruction_sets()),
        ("Neighbour graphs", graphs()),
        ("Pair counts", pair_counts()),
        ("Methods", methods()),
        ("Series and fractals", series()),
        ("Queries and comparisons", together()),
        ("Large inputs", large_inputs()),
        ("Approximate graphs", approximate()),
    ];
    let workloads = sections.into_iter().flat_map(|(section, rows)| {
        rows.into_iter().map(move |(input, job, peers)| Workload {
            section,
            input,
            job,
            peers,
        })
    });
    workloads.collect()
}

fn headlines() -> Rows {
    let (mle, cdim) = (
        || estimate_on_graph("mle:k=20"),
        || estimate_on_graph("cdim:k=20"),
    );
    vec![
        (input("swiss-roll", 1_000_000, 3), mle(), TREES),
        (input("cube", 200_000, 8), mle(), TREES),
        (MNIST, cdim(), FAISS),
        (input("curved-12", 50_000, 384), cdim(), FAISS),
        (input("gaussian", 50_000, 128), cdim(), FAISS),
        (
            input("swiss-roll", 100_000, 3),
            pairs(0.05, 5.0, "euclidean"),
            &["SciPy count_neighbors"],
        ),
        (
            input("gaussian", 20_000, 21),
            pairs(2.0, 8.0, "euclidean"),
            &["dynachaos", "SciPy pdist"],
        ),
        (MNIST, estimate("auto"), &["scikit-dimension"]),
    ]
}

/// The wide headlines and the 8-cube on each level below the best.
fn instruction_sets() -> Rows {
    let levels: &[&str] = if cfg!(target_arch = "x86_64") {
        &["avxvnni", "avx2", "portable"]
    } else {
        &["neon", "portable"]
    };
    let mut rows = Rows::new();
    for &level in levels {
        for (input, mut job, peers) in headlines().drain(1..5) {
            job.simd = Some(level.into());
            rows.push((input, job, peers));
        }
    }
    rows
}

fn together() -> Rows {
    let scoring = |rows| {
        let mut job = estimate_on_graph("mle:k=20");
        job.queries = Some(rows);
        job
    };
    let reference = input("embeddings", 100_000, 384);
    let layers = Input {
        suffix: ".npz",
        ..input("layers", 10_000, 768)
    };
    vec![
        (reference, scoring(32), FAISS),
        (reference, scoring(20_000), FAISS),
        (input("curved-6", 10_000, 100), scoring(200_000), FAISS),
        (layers, Job::new("compare"), &["scikit-dimension"]),
    ]
}

fn approximate() -> Rows {
    let mut job = neighbors(20, "euclidean");
    job.recall = Some(0.95);
    let inputs = [
        input("embeddings", 1_000_000, 384),
        input("tokens", 200_000, 384),
    ];
    inputs
        .map(|input| (input, job.clone(), &["faiss HNSW", "pynndescent"][..]))
        .into()
}

fn graphs() -> Rows {
    let plain = || neighbors(20, "euclidean");
    let (narrow, wide) = (
        input("swiss-roll", 200_000, 3),
        input("curved-12", 20_000, 100),
    );
    vec![
        (input("swiss-roll", 200, 3), plain(), TREES),
        (input("gaussian", 200, 100), plain(), FAISS),
        (input("cube", 1_000_000, 2), plain(), TREES),
        (input("curved-3", 500, 250_000), plain(), FAISS),
        (input("gaussian", 1_000, 20_000), plain(), FAISS),
        (input("curved-12", 4_000, 20_000), plain(), FAISS),
        (input("curved-6", 1_500, 768), plain(), FAISS),
        (input("gaussian", 30_000, 10), plain(), TREES_AND_FAISS),
        (input("gaussian", 30_000, 16), plain(), FAISS),
        (input("gaussian", 30_000, 50), plain(), FAISS),
        (
            input("curved-6", 50_000, 24),
            plain(),
            &["SciPy", "pykdtree", "faiss"],
        ),
        (
            input("curved-3", 100_000, 24),
            plain(),
            &["SciPy", "pykdtree"],
        ),
        (
            input("curved-3", 100_000, 50),
            plain(),
            &["SciPy", "pykdtree"],
        ),
        (input("clusters", 200_000, 4), plain(), TREES),
        (input("clusters", 30_000, 64), plain(), &["SciPy", "faiss"]),
        (
            input("duplicated", 100_000, 3),
            plain(),
            &["SciPy", "pykdtree"],
        ),
        (input("duplicated", 30_000, 64), plain(), FAISS),
        (input("heavy-tailed", 200_000, 3), plain(), TREES),
        (input("heavy-tailed", 30_000, 64), plain(), FAISS),
        (
            input("gaussian", 200_000, 4),
            neighbors(20, "cosine"),
            &["SciPy"],
        ),
        (narrow, neighbors(20, "manhattan"), &["SciPy"]),
        (narrow, neighbors(20, "chebyshev"), &["SciPy"]),
        (wide, neighbors(20, "cosine"), FAISS),
        (wide, neighbors(20, "manhattan"), FAISS),
        (
            input("curved-12", 5_000, 100),
            neighbors(20, "chebyshev"),
            &["SciPy", "faiss"],
        ),
        (narrow, neighbors(5, "euclidean"), TREES),
        (narrow, neighbors(200, "euclidean"), TREES),
        (wide, neighbors(5, "euclidean"), FAISS),
        (wide, neighbors(200, "euclidean"), FAISS),
    ]
}

fn pair_counts() -> Rows {
    let all = &["SciPy count_neighbors", "dynachaos", "SciPy pdist"];
    vec![
        (
            input("swiss-roll", 200, 3),
            pairs(0.5, 10.0, "euclidean"),
            all,
        ),
        (
            input("swiss-roll", 20_000, 3),
            pairs(0.05, 5.0, "chebyshev"),
            all,
        ),
        (
            input("gaussian", 20_000, 21),
            pairs(1.0, 4.0, "chebyshev"),
            &all[1..],
        ),
        (
            input("curved-12", 10_000, 100),
            pairs(2.0, 9.0, "euclidean"),
            &all[1..],
        ),
    ]
}

fn methods() -> Rows {
    let (table, small) = (input("curved-6", 10_000, 100), input("swiss-roll", 200, 3));
    let mut rows = Rows::new();
    // scikit-dimension has no GRIDE and no `auto`, so those two are set against its MLE.
    let established =
        "auto mle twonn gride lpca lpca:k=all ess tle mom mada mind fishers danco corrint";
    rows.extend(
        established
            .split(' ')
            .map(|method| (table, estimate(method), &["scikit-dimension"][..])),
    );
    rows.extend(["auto", "mle"].map(|method| (small, estimate(method), &["scikit-dimension"][..])));
    // Beside `lpca`, this shows what counting the eigenvalues saves over finding them.
    rows.push((table, estimate("lpca:rule=share"), &[]));
    let (tokens, few) = (input("curved-12", 300, 768), input("flat-200", 500, 1_000));
    rows.extend([
        (tokens, estimate("ph"), &["scikit-dimension"][..]),
        (
            input("curved-6", 2_000, 100),
            estimate("ph"),
            &["scikit-dimension"],
        ),
        (table, estimate("knn"), &["scikit-dimension"]),
        (few, estimate("fci"), &["NumPy"]),
    ]);
    for (input, metric, method) in [
        (
            input("lattice", 20_000, 5),
            "manhattan",
            "i3d:inner=6,outer=9",
        ),
        (
            input("sequences", 10_000, 100),
            "hamming",
            "i3d:inner=2,outer=4",
        ),
    ] {
        let mut job = estimate(method);
        job.metric = metric.into();
        rows.push((input, job, &["DADApy"]));
    }
    for method in ["slope", "intercept", "polynomial", "takens"] {
        rows.push((input("swiss-roll", 10_000, 3), estimate(method), &["NumPy"]));
    }
    for method in ["cdim", "cone"] {
        rows.push((
            input("swiss-roll", 100_000, 3),
            estimate(method),
            &["NumPy"],
        ));
    }
    rows
}

fn series() -> Rows {
    let mut whole = estimate("");
    whole.embed = Some(5);
    let flow = input("lorenz", 20_000, 3);
    vec![
        (input("lorenz", 20_000, 1), whole, &["nolds", "NeuroKit2"]),
        (input("henon", 20_000, 2), estimate("renyi"), &["NumPy"]),
        (flow, estimate("extreme"), &["NumPy"]),
        (input("walk", 20_000, 1), estimate("higuchi"), &["antropy"]),
        (
            input("walk", 1_000_000, 1),
            estimate("higuchi"),
            &["antropy"],
        ),
    ]
}

fn large_inputs() -> Rows {
    let planes = input("crossing-planes", 1_000_000, 3);
    let mut streamed = estimate("mle:k=20");
    streamed.sample = Some(2000);
    vec![
        (planes, neighbors(20, "euclidean"), &["SciPy"]),
        (planes, Job::new("boundary"), &["NumPy"]),
        (
            input("swiss-roll", 200_000, 3),
            Job::new("boundary"),
            &["Open3D"],
        ),
        (
            Input {
                suffix: ".npz",
                ..input("counts", 20_000, 20_000)
            },
            neighbors(20, "euclidean"),
            &["scikit-learn"],
        ),
        (planes, Job::new("intersections"), &["NumPy"]),
        (planes, Job::new("separate"), &["NumPy"]),
        (
            Input {
                suffix: ".csv",
                ..input("gaussian", 2_400_000, 20)
            },
            Job::new("read"),
            &["pandas"],
        ),
        (
            Input {
                suffix: "",
                ..input("curved-12", 20_000_000, 64)
            },
            streamed,
            &["faiss on shards"],
        ),
    ]
}

/// Jobs that are also run on ten times the rows, and on one thread.
pub fn scaling() -> Vec<(Input, Job)> {
    let mut approximate = estimate("mle:k=20");
    approximate.recall = Some(0.95);
    vec![
        (input("embeddings", 100_000, 384), approximate),
        (input("cube", 20_000, 8), estimate("cdim:epsilon=0.5")),
        (input("cube", 20_000, 8), estimate("takens:radius=0.7")),
        (input("swiss-roll", 1_000_000, 3), estimate("mle:k=20")),
        (input("swiss-roll", 100_000, 3), estimate("cdim:k=20")),
        (input("curved-3", 100_000, 50), estimate("mle:k=20")),
        (input("gaussian", 20_000, 128), estimate("cdim:k=20")),
        (input("curved-12", 20_000, 100), estimate("auto")),
        (input("swiss-roll", 100_000, 3), estimate("slope")),
        (
            input("swiss-roll", 20_000, 3),
            pairs(0.05, 5.0, "euclidean"),
        ),
        (input("crossing-planes", 100_000, 3), Job::new("boundary")),
        (
            input("crossing-planes", 100_000, 3),
            Job::new("intersections"),
        ),
        (input("crossing-planes", 100_000, 3), Job::new("separate")),
    ]
}
