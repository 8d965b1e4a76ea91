//! From what the user named to the files that hold the data: patterns and folders.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, bail, listing};

/// Also ends a loop of links.
const MAX_DEPTH: usize = 16;

/// Those that cannot be decoded are here too, so that they are named and not passed over.
const IMAGE_EXTENSIONS: [&str; 15] = [
    "avif", "bmp", "gif", "heic", "jfif", "jpeg", "jpg", "pam", "pbm", "pgm", "png", "ppm", "tif",
    "tiff", "webp",
];

/// A file of the data set, or a folder of images.
pub(crate) struct Input {
    pub path: PathBuf,
    /// The images, if `path` is a folder of them.
    pub images: Vec<PathBuf>,
    /// The columns that partition folders such as `year=2024` stand for, with their values.
    pub partitions: Vec<(String, String)>,
}

/// The files that an input stands for: those that match it as a pattern, the data in it if it is a
/// folder, and otherwise itself. A folder that cannot be read gives none.
pub fn files(input: &Path) -> Vec<PathBuf> {
    let inputs = expand(&[input], &mut Vec::new()).unwrap_or_default();
    inputs
        .into_iter()
        .flat_map(|input| {
            if input.images.is_empty() {
                vec![input.path]
            } else {
                input.images
            }
        })
        .collect()
}

pub(crate) fn expand(paths: &[impl AsRef<Path>], notes: &mut Vec<String>) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths.iter().flat_map(|path| matches(path.as_ref())) {
        if path.is_dir() {
            inputs.extend(of_folder(&path, notes).map_err(|error| error.at(&path))?);
        } else {
            inputs.push(Input {
                path,
                images: Vec::new(),
                partitions: Vec::new(),
            });
        }
    }
    if inputs.is_empty() {
        bail!(BadOption, "no input was given");
    }
    Ok(inputs)
}

/// Windows's shells, and programs that start others, leave patterns as they are.
fn matches(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|_| !path.exists());
    let as_in_shells = glob::MatchOptions {
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    let found = pattern.and_then(|pattern| glob::glob_with(pattern, as_in_shells).ok());
    let found: Vec<PathBuf> = found.into_iter().flatten().flatten().collect();
    if found.is_empty() {
        vec![path.to_owned()]
    } else {
        found
    }
}

/// The data of a folder is its images if most files are, and otherwise its largest kind of file.
fn of_folder(folder: &Path, notes: &mut Vec<String>) -> Result<Vec<Input>> {
    let mut all = Vec::new();
    walk(folder, 0, &mut all)?;
    let is_image = |path: &PathBuf| IMAGE_EXTENSIONS.contains(&kind(path).as_str());
    let images = all.iter().filter(|path| is_image(path)).count();
    let (mut sizes, mut counts) = (BTreeMap::new(), BTreeMap::new());
    for path in all.iter().filter(|path| !is_image(path)) {
        *sizes.entry(kind(path)).or_insert(0) += path.metadata().map_or(0, |file| file.len());
        *counts.entry(kind(path)).or_insert(0) += 1;
    }
    // Annotations may stand beside every image, one file each.
    let largest = sizes
        .into_iter()
        .max_by_key(|&(ref kind, size)| (kind == "mtx", size));
    let shards = largest
        .map(|(kind, _)| kind)
        .filter(|kind| counts[kind] > 2 * images || images < 2);
    let is_data = |path: &PathBuf| {
        shards
            .as_ref()
            .map_or(is_image(path), |wanted| kind(path) == *wanted)
    };
    let (mut data, mut others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_data);
    // Spark writes a file for a part that has no rows.
    others.extend(data.extract_if(.., |path| {
        shards.is_some() && path.metadata().is_ok_and(|file| file.len() == 0)
    }));
    if data.is_empty() {
        bail!(
            Unsupported,
            "the folder holds no images and no files of data"
        );
    }
    let relative = |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let named = |paths: &[PathBuf]| {
        listing(
            paths
                .iter()
                .map(|path| relative(path).display().to_string()),
        )
    };
    if !others.is_empty() {
        notes.push(format!(
            "Passed over the folder's other files: {}.",
            named(&others)
        ));
    }
    let Some(kind) = shards else {
        return Ok(vec![Input {
            path: folder.to_owned(),
            images: data,
            partitions: Vec::new(),
        }]);
    };
    if data.len() > 1 {
        notes.push(format!(
            "Read the folder's {} {kind} files as one data set.",
            data.len()
        ));
    }
    let input = |path: PathBuf| {
        let folders = relative(&path).with_file_name("");
        let partitions = folders
            .iter()
            .filter_map(|name| name.to_str()?.split_once('='));
        Input {
            partitions: partitions
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
            images: Vec::new(),
            path,
        }
    };
    Ok(data.into_iter().map(input).collect())
}

/// The extension in lower case, without `.gz`.
pub(crate) fn kind(path: &Path) -> String {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.rsplit_once('.')
        .map_or("", |(_, extension)| extension)
        .to_owned()
}

/// Adds the files below `folder` in natural order (`2.png` before `10.png`), without hidden ones and
/// the markers that Spark, Dask and macOS leave.
fn walk(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    if depth > MAX_DEPTH {
        bail!(TooLarge, "folders are nested more than {MAX_DEPTH} deep");
    }
    let mut named = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| Error::from(error).at(folder))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_marker = name.starts_with('_') && !name.contains(['.', '=']);
        if !name.starts_with('.') && !is_marker {
            named.push((name, entry.path()));
        }
    }
    named.sort_by(|a, b| natord::compare_ignore_case(&a.0, &b.0).then_with(|| a.1.cmp(&b.1)));
    for (_, path) in named {
        if path.is_dir() {
            walk(&path, depth + 1, files)?;
        } else {
            files.push(path);
        }
    }
    Ok(())
}
