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
    let writers = [writer_for(&arguments.out)?, write_truth];
    let destinations = Destination::pair([Some(&arguments.out), arguments.truth.as_deref()], &[])?;
    let sample = recipe.generate()?;
    for (destination, writer) in destinations.into_iter().zip(writers) {
        destination
            .map(|destination| destination.write(|out| writer(out, &sample)))
            .transpose()?;
    }
    Ok(())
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
