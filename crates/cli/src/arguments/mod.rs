//! The command line. These definitions drive parsing, the help and the completions.

mod call;
mod count;
mod data;
mod names;
mod run;

use std::path::PathBuf;

pub use call::call;
use clap::{Args, Parser, Subcommand};
use conedim::Options;
use conedim::neighbors::MAX_K;
pub use data::{Data, file_name};
pub use run::Run;

use self::count::count;
use self::names::Names;

/// How many dimensions data really has, where it ends, and where it crosses itself
#[derive(Parser)]
#[command(
    name = "conedim",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  conedim synth swiss-roll -n 2000 --out roll.csv
  conedim estimate roll.csv
  conedim boundary roll.csv --report roll.html

Exit status: 0 for a result (whatever its verdict), 1 for bad input, 2 for bad usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Subcommand)]
pub enum Command {
    /// Estimate the intrinsic dimension
    #[command(after_help = "\
Examples:
  conedim estimate sensors.csv --report sensors.html
  conedim estimate faces.npy -m cdim:k=20 -m mle:k=10..20 --points local.csv
  conedim estimate digits.csv --group-by label --json
  conedim estimate laser.csv --embed auto
  conedim estimate sensors.csv --window 500 --step 100
  conedim estimate train.npy --queries new.npy --points scores.csv
  conedim estimate shard-*.npy --sample 2000")]
    Estimate {
        /// NAME or NAME:key=value,... Repeat it to compare methods; the first gives the answer. See
        /// `conedim methods` [default: auto, with cdim, mle and slope beside it]
        #[arg(short, long = "method", value_name = "METHOD", value_parser = Names::methods("estimate"))]
        methods: Vec<String>,
        /// Judge each row of this file, or folder of shards, against INPUT alone. --points then has a
        /// line for each
        #[arg(long, value_name = "FILE", help_heading = "Data", conflicts_with_all = ["group_by", "labels", "window"])]
        queries: Option<PathBuf>,
        #[command(flatten)]
        study: Study,
    },
    /// Set the dimensions of several data sets side by side, and say which differences are real
    #[command(after_help = "\
Examples:
  conedim compare layers.npz --report layers.html
  conedim compare before.npy after.npy -m mle:k=10 --json")]
    #[command(mut_arg("inputs", |inputs| inputs.help("The data sets: files or folders, or a file with several arrays")))]
    Compare(Compare),
    /// Flag the points where the data ends
    #[command(after_help = "\
Examples:
  conedim boundary scan.csv --columns x,y,z --points edge.csv
  conedim boundary faces.npy -m cdim:k=20 --report edge.html")]
    Boundary {
        /// NAME or NAME:key=value,...
        #[arg(short, long, default_value = "auto", value_parser = Names::methods("boundary"))]
        method: String,
        /// The dimension of the data, if it is known
        #[arg(long, value_name = "D")]
        dimension: Option<usize>,
        #[command(flatten)]
        study: Study,
    },
    /// Flag the points where the data crosses itself or forks, and mark its creases
    #[command(after_help = "\
Examples:
  conedim intersections planes.npy --points crossing.csv
  conedim intersections planes.npy -m cdim:k=10 --report crossing.html")]
    Intersections {
        /// NAME or NAME:key=value,...
        #[arg(short, long, default_value = "auto", value_parser = Names::methods("intersections"))]
        method: String,
        /// The dimension of the data, if it is known
        #[arg(long, value_name = "D")]
        dimension: Option<usize>,
        #[command(flatten)]
        study: Study,
    },
    /// Label each point with the smooth piece that it lies on
    #[command(after_help = "\
Example:
  conedim separate planes.npy --points pieces.csv --report pieces.html")]
    Separate {
        /// NAME or NAME:key=value,...
        #[arg(short, long, default_value = "auto", value_parser = Names::methods("separate"))]
        method: String,
        /// The dimension of the data, if it is known
        #[arg(long, value_name = "D")]
        dimension: Option<usize>,
        #[command(flatten)]
        study: Study,
    },
    /// Write the exact nearest neighbours of every row, with duplicates kept
    #[command(after_help = "\
Example:
  conedim neighbors embeddings.npy -k 20 --metric cosine --out graph.npz")]
    Neighbors(Neighbors),
    /// Count the pairs of rows within each radius, with duplicates kept, and print JSON
    #[command(after_help = "\
Example:
  conedim pairs roll.npy --radii 0.5,1,2")]
    Pairs(Pairs),
    /// Generate points on a shape whose dimension is known
    #[command(after_help = "\
Examples:
  conedim synth swiss-roll -n 2000 --seed 1 --out roll.csv
  conedim synth sphere:dimension=6 --columns 50 --noise 0.01 --out sphere.npy
  conedim synth crossing-planes:angle=30 --out planes.npy --truth truth.csv")]
    Synth(Synth),
    /// List the methods, or describe one
    Methods {
        /// The method to describe
        #[arg(value_parser = Names::methods("estimate"), hide_possible_values = true)]
        name: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a completion script for a shell
    #[command(after_help = "\
Example:
  conedim completions bash > ~/.local/share/bash-completion/completions/conedim")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// What the commands that give a verdict have in common.
#[derive(Args)]
pub struct Study {
    #[command(flatten)]
    pub outputs: Outputs,
    /// Write one line per input row, or with OUT.ply a point cloud for a viewer
    #[arg(long, value_name = "OUT.csv", help_heading = "Output")]
    pub points: Option<PathBuf>,
    /// Copy these columns of the input, such as an ID or a text, into the --points file
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        requires = "points",
        help_heading = "Output"
    )]
    pub carry: Vec<String>,
    /// Give a result for each label in this column
    #[arg(
        long,
        value_name = "COLUMN",
        help_heading = "Data",
        conflicts_with = "distances"
    )]
    pub group_by: Option<String>,
    /// Give a result for each label in this file, which has one for each row
    #[arg(
        long,
        value_name = "FILE",
        help_heading = "Data",
        conflicts_with = "distances"
    )]
    pub labels: Option<PathBuf>,
    /// Give a result for each stretch of N rows
    #[arg(long, value_name = "N", help_heading = "Time series", conflicts_with_all = ["distances", "group_by", "labels"])]
    pub window: Option<usize>,
    /// The rows from the start of one stretch to that of the next [default: N]
    #[arg(long, value_name = "S", help_heading = "Time series")]
    pub step: Option<usize>,
    #[command(flatten)]
    pub examined: Examined,
    #[command(flatten)]
    pub data: Data,
}

#[derive(Args)]
pub struct Compare {
    /// NAME or NAME:key=value,... The first gives the values that are compared [default: mle, with
    /// auto beside it]
    #[arg(short, long = "method", value_name = "METHOD", value_parser = Names::methods("estimate"))]
    pub methods: Vec<String>,
    #[command(flatten)]
    pub outputs: Outputs,
    #[command(flatten)]
    pub examined: Examined,
    #[command(flatten)]
    pub data: Data,
}

/// Which points a method examines.
#[derive(Args)]
pub struct Examined {
    /// Examine only N points, each against all the data
    #[arg(long, value_name = "N", help_heading = "Data")]
    pub sample: Option<usize>,
    /// Whether copies and near-copies of a row count as one point
    #[arg(
        long,
        value_name = "HOW",
        help_heading = "Data",
        default_value = "merge"
    )]
    #[arg(value_parser = names::choice::<conedim::Duplicates>(&["merge", "keep"]))]
    pub duplicates: conedim::Duplicates,
}

impl Examined {
    pub fn options(&self, data: &Data, run: &Run) -> Options {
        Options {
            sample: self.sample,
            duplicates: self.duplicates,
            ..data.options(run)
        }
    }
}

/// The forms that a result is given in.
#[derive(Args)]
pub struct Outputs {
    /// Print JSON in place of the summary
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Write a self-contained page with charts
    #[arg(long, value_name = "OUT.html", help_heading = "Output")]
    pub report: Option<PathBuf>,
    /// Write each chart of the report into this folder as SVG, with its numbers as CSV
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub figures: Option<PathBuf>,
}

impl Outputs {
    /// Whether any output has charts.
    pub fn draws(&self) -> bool {
        self.report.is_some() || self.figures.is_some()
    }
}

#[derive(Args)]
pub struct Neighbors {
    /// The number of neighbours
    #[arg(short, value_parser = count(MAX_K))]
    pub k: usize,
    /// Find the neighbours of each row of this file, in place of INPUT's own
    #[arg(long, value_name = "FILE")]
    pub queries: Option<PathBuf>,
    /// Where to write the arrays `indices` and `distances`
    #[arg(short, long, value_name = "GRAPH.npz")]
    pub out: PathBuf,
    #[command(flatten)]
    pub data: Data,
}

#[derive(Args)]
pub struct Pairs {
    /// The radii. A pair exactly that far apart counts
    #[arg(long, value_name = "R1,R2,...", required = true, value_delimiter = ',', value_parser = radius)]
    pub radii: Vec<f64>,
    /// Estimate the counts from N centres, with a standard error
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
    /// Accepted for symmetry: the output is always JSON
    #[arg(long, hide = true)]
    pub json: bool,
    #[command(flatten)]
    pub data: Data,
}

#[derive(Args)]
pub struct Synth {
    /// NAME or NAME:key=value,...
    #[arg(value_parser = Names::shapes())]
    pub shape: String,
    /// The number of points
    #[arg(short, default_value_t = 1000)]
    pub n: usize,
    /// The standard deviation of Gaussian noise on every column
    #[arg(long, value_name = "SD", default_value_t = 0.0)]
    pub noise: f64,
    /// Rotate the shape at random into this many columns
    #[arg(long, value_name = "D")]
    pub columns: Option<usize>,
    /// A .csv, .npy or .npz file, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub out: PathBuf,
    /// Also write each point's dimension, piece, and distances to a boundary and a crossing
    #[arg(long, value_name = "OUT.csv")]
    pub truth: Option<PathBuf>,
}

fn radius(text: &str) -> Result<f64, &'static str> {
    let radius = text
        .trim()
        .parse()
        .ok()
        .filter(|radius: &f64| radius.is_finite() && *radius >= 0.0);
    radius.ok_or("a radius is a finite number that is not negative")
}
