//! `synth`: generated points and their ground truth.

use std::io::{self, Write};
use std::path::Path;

use conedim::synth::{Recipe, Sample, Truth};
use conedim_io::{NpzWriter, write_csv, write_npy};

use crate::arguments::Synth;
use crate::failure::{Failure, Result};
use crate::output::Destination;

type Writer = fn(&mut dyn Write, &Sample) -> io::Result<()>;

pub fn run(arguments: &Synth, seed: u64) -> Result {
    let recipe = Recipe::new(&arguments.shape)?
        .points(arguments.n)
        .seed(seed)
        .noise(arguments.noise);
    let recipe = arguments.columns.into_iter().fold(recipe, Recipe::columns);
    let write_points = writer_for(&arguments.out)?;
    let [points, truth] =
        Destination::pair([Some(&arguments.out), arguments.truth.as_deref()], &[])?;
    let sample = recipe.generate_within(conedim_io::memory_limit(), &|| false)?;
    Destination::write_all([
        (points, &|out| write_points(out, &sample)),
        (truth, &|out| write_truth(out, &sample)),
    ])
}

fn writer_for(path: &Path) -> Result<Writer> {
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    Ok(match extension.as_str() {
        "" | "csv" | "txt" => {
            |out, sample| write_csv(out, &sample.column_names(), sample.points.view())
        }
        "npy" => |out, sample| write_npy(out, sample.points.view()),
        "npz" => |out, sample| {
            let mut archive = NpzWriter::new(out);
            archive.add("points", sample.points.view())?;
            archive.finish()
        },
        _ => {
            return Err(Failure::Usage(format!(
                "cannot write .{extension} files; name the output .csv, .npy or .npz"
            )));
        }
    })
}

fn write_truth(out: &mut dyn Write, sample: &Sample) -> io::Result<()> {
    write_csv(out, &Truth::COLUMNS, sample.truth_table().view())
}
