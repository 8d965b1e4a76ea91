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

impl Input {
    pub fn of(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            images: Vec::new(),
            partitions: Vec::new(),
        }
    }
}

/// The files that an input stands for: those that match it as a pattern, the data in it if it is a
/// folder, and otherwise itself. A folder that cannot be read gives none.
pub fn files(input: &Path) -> Vec<PathBuf> {
    let inputs = expand(&[input], &mut Vec::new()).unwrap_or_default();
    let files = |input: Input| match input.images[..] {
        [] => vec![input.path],
        _ => input.images,
    };
    inputs.into_iter().flat_map(files).collect()
}

pub(crate) fn expand(paths: &[impl AsRef<Path>], notes: &mut Vec<String>) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths.iter().flat_map(|path| matches(path.as_ref())) {
        if path.is_dir() {
            inputs.extend(of_folder(&path, notes).map_err(|error| error.at(&path))?);
        } else {
            inputs.push(Input::of(path));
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
    match Vec::from_iter(found.into_iter().flatten().flatten()) {
        found if found.is_empty() => vec![path.to_owned()],
        found => found,
    }
}

/// The data of a folder is its images if most files are, and otherwise its largest kind of file.
fn of_folder(folder: &Path, notes: &mut Vec<String>) -> Result<Vec<Input>> {
    let mut all = Vec::new();
    walk(folder, 0, &mut all)?;
    let is_image = |path: &PathBuf| IMAGE_EXTENSIONS.contains(&kind(path).as_str());
    let images = all.iter().filter(|path| is_image(path)).count();
    // The bytes and the number of the other files, by their extension.
    let mut kinds: BTreeMap<String, (u64, usize)> = BTreeMap::new();
    let size = |path: &PathBuf| path.metadata().map(|file| file.len()).ok();
    for path in all.iter().filter(|path| !is_image(path)) {
        let (bytes, count) = kinds.entry(kind(path)).or_default();
        (*bytes, *count) = (*bytes + size(path).unwrap_or(0), *count + 1);
    }
    let largest = kinds.iter().max_by_key(|(kind, it)| (*kind == "mtx", it.0));
    // Annotations may stand beside every image, one file each.
    let shards = largest.filter(|(_, (_, count))| *count > 2 * images || images < 2);
    let (data, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|path| match shards {
        // Spark writes a file for a part that has no rows.
        Some((wanted, _)) => kind(path) == *wanted && size(path) != Some(0),
        None => is_image(path),
    });
    if data.is_empty() {
        bail!(
            Unsupported,
            "the folder holds no images and no files of data"
        );
    }
    let relative = |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).to_owned();
    if !others.is_empty() {
        let names = listing(others.iter().map(|it| relative(it).display().to_string()));
        notes.push(format!("Passed over the folder's other files: {names}."));
    }
    let Some((kind, _)) = shards else {
        let mut input = Input::of(folder);
        input.images = data;
        return Ok(vec![input]);
    };
    if let count @ 2.. = data.len() {
        notes.push(format!(
            "Read the folder's {count} {kind} files as one data set."
        ));
    }
    let input = |path: PathBuf| {
        let folders = relative(&path).with_file_name("");
        let pairs = folders.iter().flat_map(|it| it.to_str()?.split_once('='));
        let partitions = pairs.map(|(key, value)| (key.into(), value.into()));
        Input {
            partitions: partitions.collect(),
            ..Input::of(path)
        }
    };
    Ok(data.into_iter().map(input).collect())
}

/// The extension in lower case, without `.gz`.
pub(crate) fn kind(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.to_lowercase();
    let parts = name.trim_end_matches(".gz").rsplit_once('.');
    parts.unwrap_or_default().1.to_owned()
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
