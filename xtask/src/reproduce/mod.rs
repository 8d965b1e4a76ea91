//! `cargo xtask reproduce`: runs the experiments, then saves or checks `docs/reproduction/` and the
//! example files in `datasets/`.

mod compare;
mod data;
mod examples;
mod file;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use conedim_experiments::{Data, Error, Records, SECTIONS, Section, page};

use self::file::File;

const RESULTS: &str = "docs/reproduction";

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    sources: data::Sources,
    /// Write nothing, and fail if the committed results differ from fresh ones
    #[arg(long)]
    check: bool,
    /// Write under this folder in place of the repository
    #[arg(long, value_name = "DIR", conflicts_with = "check")]
    out: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .context("xtask has no parent folder")?;
    let data = options.sources.load(root)?;
    let mut files = examples::files()?;
    let (mut committed, mut fresh) = (Vec::new(), Vec::new());
    for section in SECTIONS {
        let before = committed_records(root, section)?;
        fresh.push(run_section(section, &data, &before, &mut files)?);
        committed.push(before);
    }
    // The page rounds its numbers, so it is checked against the JSON that it was made from.
    let content = page(if options.check { &committed } else { &fresh });
    files.push(File {
        path: Path::new(RESULTS).join("README.md"),
        content,
    });

    if options.check {
        check(root, &files)
    } else {
        save(options.out.as_deref().unwrap_or(root), &files)
    }
}

fn json_path(section: &Section) -> PathBuf {
    Path::new(RESULTS).join(format!("{}.json", section.name))
}

fn committed_records(root: &Path, section: &Section) -> Result<Records> {
    let path = root.join(json_path(section));
    if !path.exists() {
        return Ok(Records::new());
    }
    serde_json::from_str(&fs::read_to_string(&path)?)
        .with_context(|| format!("cannot read {}", path.display()))
}

/// The section's records, whose files are added to `files`. An experiment without its data keeps
/// its `committed` record and adds no figure.
fn run_section(
    section: &Section,
    data: &Data,
    committed: &Records,
    files: &mut Vec<File>,
) -> Result<Records> {
    let mut records = Records::new();
    for experiment in section.experiments {
        let name = format!("{}/{}", section.name, experiment.name);
        let record = match (experiment.run)(data) {
            Err(missing @ Error::Missing(_)) => {
                eprintln!("skipped {name}: {missing}");
                committed.get(experiment.name).cloned()
            }
            result => {
                let record = result.with_context(|| format!("{name} failed"))?;
                eprintln!("ran {name}");
                files.extend(record.picture.iter().map(|picture| File {
                    path: Path::new(RESULTS).join(&picture.file),
                    content: picture.svg.clone(),
                }));
                Some(record)
            }
        };
        records.extend(record.map(|record| (experiment.name.to_owned(), record)));
    }
    files.push(File {
        path: json_path(section),
        content: serde_json::to_string_pretty(&records)? + "\n",
    });
    Ok(records)
}

fn check(root: &Path, files: &[File]) -> Result<()> {
    let differs = |file: &&File| {
        let committed = fs::read_to_string(root.join(&file.path));
        !committed.is_ok_and(|committed| compare::same(&file.path, &committed, &file.content))
    };
    let stale: Vec<String> = files
        .iter()
        .filter(differs)
        .map(|file| file.path.display().to_string())
        .collect();
    ensure!(
        stale.is_empty(),
        "out of date: {}; run `cargo xtask reproduce`",
        stale.join(", ")
    );
    println!("{} files are up to date", files.len());
    Ok(())
}

fn save(root: &Path, files: &[File]) -> Result<()> {
    for file in files {
        let path = root.join(&file.path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, &file.content)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!(
        "wrote {} files; start at {}",
        files.len(),
        root.join(RESULTS).join("README.md").display()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn committed(name: &str) -> (&'static Section, Records) {
        let section = SECTIONS
            .iter()
            .find(|section| section.name == name)
            .unwrap();
        (
            section,
            committed_records(Path::new(".."), section).unwrap(),
        )
    }

    #[test]
    fn a_skipped_experiment_leaves_its_files_as_they_are() {
        let (section, records) = committed("industrial");
        let mut files = Vec::new();
        run_section(section, &Data::default(), &records, &mut files).unwrap();
        let [json] = &files[..] else {
            panic!("only the JSON file should be written")
        };
        assert_eq!(
            json.content,
            fs::read_to_string(Path::new("..").join(&json.path)).unwrap()
        );
    }

    /// The values come from an independent NumPy implementation.
    #[test]
    fn table_1_matches_the_reference() {
        let (_, table) = committed("table1");
        for (row, expected, tolerance) in [
            ("hand", [2.0374, 2.8801, 19.698], 5e-4),
            ("faces", [2.8295, 4.0090, 3.4323], 5e-4),
            ("swiss_roll", [2.003, 1.94, 1.97], 0.05),
        ] {
            for (column, expected) in ["cdim", "mle", "correlation"].into_iter().zip(expected) {
                let ours = table[row].values[column].as_f64().unwrap();
                assert!(
                    (ours - expected).abs() <= tolerance,
                    "{row} {column}: {ours}"
                );
            }
        }
    }
}
