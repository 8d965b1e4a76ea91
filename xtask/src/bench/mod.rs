//! `cargo xtask bench`: conedim's three interfaces and the peers, timed in one run.

mod crates;
mod job;
mod process;
mod workloads;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::job::{Job, Timing, best_of};
use self::workloads::{Input, Workload};

#[derive(clap::Args)]
pub struct Options {
    /// Run only the rows whose section or title contains this, such as "Headlines" or "Scaling".
    filter: Option<String>,
    /// A Python with the packages of xtask/peers/requirements.txt, and conedim's if that is to be
    /// timed. With several, each peer runs in the first that has it.
    #[arg(long, default_value = "python3")]
    python: Vec<PathBuf>,
    /// The folder that holds t10k-images-idx3-ubyte.gz. Without that file the MNIST rows are skipped.
    #[arg(long, default_value = "datasets/cache")]
    data: PathBuf,
    /// Time the crates on this job, in this process.
    #[arg(long, hide = true)]
    job: Option<String>,
}

pub fn run(options: &Options) -> Result<()> {
    if let Some(job) = &options.job {
        println!(
            "{}",
            serde_json::to_string(&crates::run(&serde_json::from_str(job)?)?)?
        );
        return Ok(());
    }
    let bench = Bench::build(options)?;
    let wanted = |section: &str, title: &str| {
        options
            .filter
            .as_ref()
            .is_none_or(|filter| format!("{section} {title}").contains(filter))
    };
    let mut workloads = workloads::all();
    workloads.retain(|workload| wanted(workload.section, &workload.title()));
    for section in workloads.chunk_by(|a, b| a.section == b.section) {
        heading(
            section[0].section,
            "Workload | Fastest peer | Crate | Python | Command | Peak memory | Agree",
        );
        section
            .iter()
            .try_for_each(|workload| bench.compare(workload))?;
    }
    if wanted("Scaling", "") {
        heading(
            "Scaling",
            "Workload | Time | Ten times the rows | Peak memory | Ten times the rows | Second core",
        );
        workloads::scaling()
            .into_iter()
            .try_for_each(|(input, job)| bench.scale(input, job))?;
    }
    Ok(())
}

fn heading(section: &str, columns: &str) {
    println!(
        "\n### {section}\n\n| {columns} |\n{}|",
        "| --- ".repeat(columns.split('|').count())
    );
}

struct Bench<'o> {
    options: &'o Options,
    scripts: PathBuf,
    /// Where the binaries are built.
    binaries: PathBuf,
    inputs: PathBuf,
}

impl<'o> Bench<'o> {
    fn build(options: &'o Options) -> Result<Self> {
        let binaries = std::env::current_exe()?
            .parent()
            .context("xtask has no folder")?
            .to_owned();
        let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers");
        for package in ["../../crates/cli", "kiddo"] {
            let mut build = Command::new(env!("CARGO"));
            build
                .args(["build", "--quiet", "--release", "--manifest-path"])
                .arg(scripts.join(package).join("Cargo.toml"));
            ensure!(
                build
                    .arg("--target-dir")
                    .arg(binaries.join(".."))
                    .status()?
                    .success(),
                "{package} did not build"
            );
        }
        let inputs = binaries.with_file_name("bench");
        std::fs::create_dir_all(&inputs)?;
        Ok(Self {
            options,
            scripts,
            binaries,
            inputs,
        })
    }

    /// Prints one row: the fastest peer, and each interface with its ratio to that peer.
    fn compare(&self, workload: &Workload) -> Result<()> {
        let Some(job) = self.with_files(workload.input, workload.job.clone())? else {
            println!("| {} | skipped: no data | | | | | |", workload.title());
            return Ok(());
        };
        let (streamed, reading) = (job.sample.is_some(), job.command == "read");
        let in_crate = if streamed {
            None
        } else {
            Some(self.in_crates(&job)?)
        };
        let in_python = if streamed || reading {
            None
        } else {
            self.in_python("conedim", &job)?
        };
        let command = if reading || job.is_batch() {
            None
        } else {
            Some(self.command(&job, &[])?)
        };

        let mut peers = Vec::new();
        for &peer in workload.peers {
            let timing = match peer {
                "kiddo" => Some(self.kiddo(workload.input, &job)?),
                _ => self.in_python(peer, &job)?,
            };
            match timing {
                Some(timing) => {
                    eprintln!("{peer}: {}", duration(timing.seconds));
                    peers.push((peer, timing));
                }
                None => eprintln!("{peer} is not installed, so it is left out"),
            }
        }
        let fastest = peers
            .iter()
            .min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
        let over = |peer: &Timing| if peer.unfinished { "over " } else { "" };
        let cell = |time: Option<f64>| match (time, fastest) {
            (Some(time), Some((_, peer))) => {
                format!(
                    "{} ({}{:.1}x)",
                    duration(time),
                    over(peer),
                    peer.seconds / time
                )
            }
            (time, _) => time.map(duration).unwrap_or_default(),
        };
        let ours = in_crate
            .as_ref()
            .map_or(&[][..], |(timing, _)| &timing.answer);
        let peak = command
            .map(|(_, peak)| peak)
            .or(in_crate.as_ref().map(|(_, peak)| *peak));
        println!(
            "| {} | {} | {} | {} | {} | {} | {} |",
            workload.title(),
            fastest.map_or(String::new(), |(name, peer)| format!(
                "{name}, {}{}",
                over(peer),
                duration(peer.seconds)
            )),
            cell(in_crate.as_ref().map(|(timing, _)| timing.seconds)),
            cell(in_python.map(|timing| timing.seconds)),
            cell(command.map(|(seconds, _)| seconds)),
            peak.map(megabytes).unwrap_or_default(),
            agreement(&job, ours, &peers),
        );
        Ok(())
    }

    /// Prints one row: how the command grows with the rows, and what it gains from a second core.
    fn scale(&self, input: Input, job: Job) -> Result<()> {
        let larger = Input {
            rows: 10 * input.rows,
            ..input
        };
        let title = Workload {
            section: "",
            input,
            job: job.clone(),
            peers: &[],
        }
        .title();
        let time = |input, threads| {
            let job = self
                .with_files(input, job.clone())?
                .context("a generated input is missing")?;
            self.command(&job, &["--threads", threads])
        };
        let ((seconds, peak), (alone, _), (long, high)) =
            (time(input, "2")?, time(input, "1")?, time(larger, "2")?);
        println!(
            "| {title} | {} | {:.1}x | {} | {:.1}x | {:.1}x |",
            duration(seconds),
            long / seconds,
            megabytes(peak),
            high as f64 / peak as f64,
            alone / seconds,
        );
        Ok(())
    }

    /// The job with its inputs. `None` if MNIST is not at hand.
    fn with_files(&self, input: Input, mut job: Job) -> Result<Option<Job>> {
        let queries = job.queries.map(|rows| Input { rows, ..input });
        for input in [input].into_iter().chain(queries) {
            let Some(files) = self.files(input)? else {
                return Ok(None);
            };
            job.files.extend(files);
        }
        Ok(Some(job))
    }

    /// The files of an input, which is generated on first use.
    fn files(&self, input: Input) -> Result<Option<Vec<PathBuf>>> {
        let Input {
            family,
            rows,
            columns,
            suffix,
        } = input;
        let path = self
            .inputs
            .join(format!("{family}-{rows}x{columns}{suffix}"));
        let images = self.options.data.join("t10k-images-idx3-ubyte.gz");
        if !path.exists() {
            if family == workloads::MNIST.family && !images.exists() {
                return Ok(None);
            }
            let mut generate = Command::new(&self.options.python[0]);
            generate.arg(self.scripts.join("inputs.py")).args([
                family,
                &rows.to_string(),
                &columns.to_string(),
            ]);
            process::run(generate.args([&path, &images]))?;
        }
        let mut files: Vec<PathBuf> = match path.read_dir() {
            Ok(shards) => shards
                .map(|shard| Ok(shard?.path()))
                .collect::<Result<_>>()?,
            Err(_) => vec![path],
        };
        files.sort();
        // Otherwise the first contender would pay for the disk, and the others would not.
        for file in &files {
            std::io::copy(&mut std::fs::File::open(file)?, &mut std::io::sink())?;
        }
        Ok(Some(files))
    }

    /// The time of the whole command, from start to exit, and its peak memory.
    fn command(&self, job: &Job, more: &[&str]) -> Result<(f64, u64)> {
        best_of(|| {
            // A new folder each time, so that no run pays for deleting the output of the last.
            let scratch = tempfile::tempdir_in(&self.inputs)?;
            let mut command = contender(self.binaries.join("conedim"), job);
            let finished = process::run(command.args(job.arguments(scratch.path())).args(more))?;
            Ok((finished.seconds, finished.peak_bytes))
        })
    }

    fn in_crates(&self, job: &Job) -> Result<(Timing, u64)> {
        let mut command = contender(std::env::current_exe()?, job);
        let finished =
            process::run(command.args(["bench", "--job", &serde_json::to_string(job)?]))?;
        Ok((serde_json::from_str(&finished.output)?, finished.peak_bytes))
    }

    fn kiddo(&self, input: Input, job: &Job) -> Result<Timing> {
        let mut command = Command::new(self.binaries.join("kiddo-peer"));
        command
            .arg(&job.files[0])
            .args([input.rows, input.columns, job.k].map(|size| size.to_string()));
        let (seconds, answer) = best_of(|| {
            let timing: Timing = serde_json::from_str(&process::run(&mut command)?.output)?;
            Ok((timing.seconds, timing.answer))
        })?;
        Ok(Timing {
            seconds,
            answer,
            unfinished: false,
        })
    }

    fn in_python(&self, name: &str, job: &Job) -> Result<Option<Timing>> {
        for python in &self.options.python {
            let mut command = contender(python, job);
            command
                .arg(self.scripts.join("peers.py"))
                .args([name, &serde_json::to_string(job)?]);
            if let Some(timing) = serde_json::from_str(&process::run(&mut command)?.output)? {
                return Ok(Some(timing));
            }
        }
        Ok(None)
    }
}

/// A process that is held to the job's instruction set, if it has one.
fn contender(program: impl AsRef<OsStr>, job: &Job) -> Command {
    let mut command = Command::new(program);
    command
        .env_remove("OPENBLAS_CORETYPE")
        .env_remove("OPENBLAS_L2_SIZE");
    // The OpenBLAS inside faiss does not know recent processors, and unprompted it runs several
    // times below its best on them.
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        command.env("OPENBLAS_CORETYPE", "SkylakeX");
    }
    if let Some(level) = &job.simd {
        // Portable code has SSE2 on x86-64, and the nearest that OpenBLAS comes is SSE4.
        let [blas, faiss] = if level == "portable" {
            ["Nehalem", "generic"]
        } else {
            ["Haswell", "avx2"]
        };
        command.envs([
            ("CONEDIM_SIMD", &level[..]),
            ("OPENBLAS_CORETYPE", blas),
            ("FAISS_OPT_LEVEL", faiss),
        ]);
    }
    command
}

/// "yes", or the peers whose answer differs from ours. Empty if no peer computes the same thing.
fn agreement(job: &Job, ours: &[f64], peers: &[(&str, Timing)]) -> String {
    if job.recall.is_some() {
        // An approximate contender's answer is the recall that it reached.
        let all = [("conedim", ours)]
            .into_iter()
            .chain(peers.iter().map(|(name, peer)| (*name, &peer.answer[..])));
        let shown =
            all.map(|(name, recall)| format!("{name} {:.3}", recall.first().unwrap_or(&1.0)));
        return shown.collect::<Vec<_>>().join(", ");
    }
    // Counts are exact, graphs may come from f32 products, and estimators differ in small ways.
    let tolerance = match job.command.as_str() {
        _ if job.checks_graph => 1e-3,
        "estimate" => 0.02,
        _ => 0.0,
    };
    let typical = ours.iter().sum::<f64>() / ours.len() as f64;
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * a.max(typical);
    let comparable = || peers.iter().filter(|(_, peer)| !peer.answer.is_empty());
    let differing: Vec<&str> = comparable()
        .filter(|(_, peer)| {
            peer.answer.len() != ours.len() || !ours.iter().zip(&peer.answer).all(close)
        })
        .map(|(name, _)| *name)
        .collect();
    match (comparable().count(), differing.is_empty()) {
        (0, _) => String::new(),
        (_, true) => "yes".into(),
        (_, false) => format!("not {}", differing.join(", ")),
    }
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.2} ms", 1e3 * seconds),
        ..1.0 => format!("{:.0} ms", 1e3 * seconds),
        _ => format!("{seconds:.2} s"),
    }
}

fn megabytes(bytes: u64) -> String {
    format!("{:.0} MB", bytes as f64 / 1e6)
}
