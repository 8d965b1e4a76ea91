//! The options of every command that reads data.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use conedim::auto::Scaling;
use conedim::periods::Periods;
use conedim::{Engine, Metric, Options};
use conedim_io::{Decimal, Delimiter, PointsIn, ReadOptions};

use super::Run;
use super::names::choice;

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct Data {
    /// A file, a folder of images or shards, - for standard input, or several shards of one data set
    #[arg(value_name = "INPUT", required = true, help_heading = None::<&str>)]
    pub inputs: Vec<PathBuf>,
    /// Use exactly these columns: names, positions from 0, or ranges FIRST..LAST
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// The input is a square matrix of distances
    #[arg(long)]
    distances: bool,
    /// How distance is measured
    #[arg(long, value_name = "NAME", default_value = "euclidean")]
    #[arg(value_parser = choice::<Metric>(&["euclidean", "cosine", "manhattan", "chebyshev", "hamming"]))]
    metric: Metric,
    /// Whether columns are standardised. With `auto`, only the method `auto` does so, and only for
    /// columns in different units
    #[arg(long, value_name = "HOW", default_value = "auto", value_parser = choice::<Scaling>(&["auto", "none", "standard"]))]
    scale: Scaling,
    /// Columns that wrap: one period for all, as in 360 or 2pi; COLUMN=PERIOD,...; `none`; or `auto`
    /// for those that evidently wrap at 360 or 2pi
    #[arg(long, value_name = "P", default_value = "auto")]
    period: Periods,
    /// The neighbour engine. It never changes a result
    #[arg(long, value_name = "NAME", default_value = "auto")]
    #[arg(value_parser = choice::<Engine>(&["auto", "tree", "tiles", "linfa", "scan"]))]
    engine: Engine,
    /// Allow a graph of all rows that holds only this share of the true neighbours, as in 0.95. It is
    /// far quicker from a few hundred thousand wide rows on [default: exact]
    #[arg(long, value_name = "R")]
    recall: Option<f64>,

    /// Read the rows as a series, and make points of M delayed values. `auto` chooses M from the data
    #[arg(long, value_name = "M", help_heading = "Time series")]
    embed: Option<conedim::series::Embed>,
    /// The rows between those values [default: from the data]
    #[arg(long, value_name = "T", help_heading = "Time series")]
    delay: Option<usize>,
    /// Rows at most W apart are not neighbours [default: from the data with --embed, else 0]
    #[arg(long, value_name = "W", help_heading = "Time series")]
    theiler: Option<usize>,

    /// The array or sheet to read from a file that holds several
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    array: Option<String>,
    /// Whether the file's rows or its columns are the points
    #[arg(long, value_name = "AXIS", help_heading = "Reading", value_parser = choice::<PointsIn>(&["rows", "columns"]))]
    points_in: Option<PointsIn>,
    /// Drop rows with a cell that is not a finite number
    #[arg(long, help_heading = "Reading")]
    drop_incomplete: bool,
    /// Fill empty cells from the rows around them, in a way that adds no dimension
    #[arg(long, help_heading = "Reading")]
    fill_gaps: bool,
    /// Bring all images to this size
    #[arg(long, value_name = "WxH", help_heading = "Reading", value_parser = size)]
    resize: Option<[u32; 2]>,
    /// Whether the first row of a text file holds the column names
    #[arg(long, value_name = "ANSWER", help_heading = "Reading")]
    #[arg(value_parser = PossibleValuesParser::new(["yes", "no"]).map(|answer| answer == "yes"))]
    header: Option<bool>,
    /// What separates the cells of a text file: a character, `tab` or `space`
    #[arg(long, value_name = "C", help_heading = "Reading")]
    delimiter: Option<Delimiter>,
    /// The decimal mark of a text file
    #[arg(long, value_name = "MARK", help_heading = "Reading", value_parser = choice::<Decimal>(&["point", "comma"]))]
    decimal: Option<Decimal>,
    /// Pass over the first N lines of a text file
    #[arg(long, value_name = "N", help_heading = "Reading")]
    skip_lines: Option<usize>,
}

impl Data {
    /// The library's options, as far as this part of the command line sets them.
    pub fn options(&self, run: &Run) -> Options {
        Options {
            distances: self.distances,
            metric: self.metric,
            scale: self.scale,
            period: self.period.clone(),
            fill_gaps: self.fill_gaps,
            engine: self.engine,
            recall: self.recall,
            embed: self.embed,
            delay: self.delay,
            theiler: self.theiler,
            seed: run.seed,
            ..Options::default()
        }
    }

    pub fn read_options(&self) -> ReadOptions {
        ReadOptions {
            columns: self.columns.clone(),
            array: self.array.clone(),
            points_in: self.points_in,
            drop_incomplete: self.drop_incomplete,
            keep_gaps: self.fill_gaps,
            resize: self.resize,
            keep_constant: self.metric == Metric::Cosine,
            is_series: self.embed.is_some(),
            header: self.header,
            delimiter: self.delimiter,
            decimal: self.decimal,
            skip_lines: self.skip_lines.unwrap_or(0),
            ..ReadOptions::default()
        }
    }

    /// What messages and the report call the data. It has no folders in it, as a report gets shared.
    pub fn name(&self) -> String {
        let first = file_name(&self.inputs[0]);
        match self.inputs.len() - 1 {
            0 => first,
            more => format!("{first} and {more} more"),
        }
    }
}

/// What results call the input at `path`.
pub fn file_name(path: &Path) -> String {
    if path == Path::new("-") {
        return "standard input".into();
    }
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

/// Reads `WIDTHxHEIGHT`, or one number for a square.
fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    match [width, height].map(str::parse) {
        [Ok(width @ 1..), Ok(height @ 1..)] => Ok([width, height]),
        _ => Err("expected a width and a height in pixels, as in 64x48"),
    }
}
