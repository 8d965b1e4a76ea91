//! One piece of work, described so that each interface and each peer can do it.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// Every contender reports its best of this many runs: fewer once they add up to the longer of
/// these times, and more until they add up to the shorter.
const RUNS: usize = 5;
const SECONDS: [f64; 2] = [0.1, 2.0];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    /// A subcommand of `conedim`, or `read` for reading alone.
    pub command: String,
    pub method: String,
    pub metric: String,
    pub k: usize,
    pub radii: Vec<f64>,
    pub sample: Option<usize>,
    /// The embedding dimension, if the input is a series.
    pub embed: Option<usize>,
    /// How many new rows are scored against the input. They are the last of `files`.
    pub queries: Option<usize>,
    pub recall: Option<f64>,
    /// The instruction set that conedim and faiss are both held to.
    pub simd: Option<String>,
    pub files: Vec<PathBuf>,
    /// Whether the peers' answer is the neighbour graph, whatever conedim goes on to do with it.
    pub checks_graph: bool,
    runs: usize,
    seconds: [f64; 2],
}

/// What a contender prints.
#[derive(Debug, Serialize, Deserialize)]
pub struct Timing {
    pub seconds: f64,
    /// Numbers to compare with another contender's. Empty if there is nothing comparable.
    pub answer: Vec<f64>,
    /// Whether it was stopped, so that its true time is longer.
    #[serde(default)]
    pub unfinished: bool,
}

impl Job {
    pub fn new(command: &str) -> Self {
        Self {
            command: command.into(),
            method: String::new(),
            metric: "euclidean".into(),
            k: 20,
            radii: Vec::new(),
            sample: None,
            embed: None,
            queries: None,
            recall: None,
            simd: None,
            files: Vec::new(),
            checks_graph: false,
            runs: RUNS,
            seconds: SECONDS,
        }
    }

    /// Whether it is one of many small batches of queries, so that preparing the input is not timed.
    pub fn is_batch(&self) -> bool {
        self.queries.is_some_and(|rows| rows <= 1000)
    }

    /// The job in a few words.
    pub fn title(&self) -> String {
        let mut title = match self.command.as_str() {
            "estimate" if self.method.is_empty() => "the default run".into(),
            "estimate" => format!("`{}`", self.method),
            "neighbors" => format!("`neighbors`, k = {}", self.k),
            "read" => "read a CSV file".into(),
            command => format!("`{command}`"),
        };
        if self.metric != "euclidean" {
            title += &format!(", {}", self.metric);
        }
        if let Some(embed) = self.embed {
            title += &format!(", `--embed {embed}`");
        }
        title.extend(self.queries.map(|rows| format!(", {rows} queries")));
        title.extend(self.recall.map(|recall| format!(", `--recall {recall}`")));
        title.extend(self.simd.as_ref().map(|level| format!(", {level}")));
        title
            + &self.sample.map_or(String::new(), |sample| {
                format!(", streamed for {sample} points")
            })
    }

    /// The arguments that make the command do this job, writing any file into `scratch`.
    pub fn arguments(&self, scratch: &std::path::Path) -> Vec<String> {
        let mut arguments = vec![self.command.clone()];
        arguments.extend(self.files.iter().map(|file| file.display().to_string()));
        if self.queries.is_some() {
            arguments.insert(arguments.len() - 1, "--queries".into());
        }
        let mut option = |name: &str, value: String| arguments.extend([name.to_owned(), value]);
        option("--metric", self.metric.clone());
        match self.command.as_str() {
            "estimate" | "compare" if !self.method.is_empty() => option("-m", self.method.clone()),
            "pairs" => option(
                "--radii",
                self.radii
                    .iter()
                    .map(f64::to_string)
                    .collect::<Vec<_>>()
                    .join(","),
            ),
            "neighbors" => {
                option("-k", self.k.to_string());
                option("--out", scratch.join("graph.npz").display().to_string());
            }
            _ => {}
        }
        if let Some(embed) = self.embed {
            option("--embed", embed.to_string());
        }
        if let Some(recall) = self.recall {
            option("--recall", recall.to_string());
        }
        if let Some(sample) = self.sample {
            option("--sample", sample.to_string());
        }
        arguments
    }
}

/// The best time of `work`, and its last result.
pub fn best_time<T>(mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    best_of(|| {
        let start = Instant::now();
        let result = work()?;
        Ok((start.elapsed().as_secs_f64(), result))
    })
}

/// The same for work that times itself.
pub fn best_of<T>(mut run: impl FnMut() -> Result<(f64, T)>) -> Result<(f64, T)> {
    let mut times = Vec::new();
    loop {
        let (seconds, result) = run()?;
        times.push(seconds);
        if times.iter().sum::<f64>() >= SECONDS[usize::from(times.len() < RUNS)] {
            return Ok((times.into_iter().fold(f64::INFINITY, f64::min), result));
        }
    }
}
