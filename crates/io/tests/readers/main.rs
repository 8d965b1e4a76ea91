//! The readers and writers, through the public API.

mod arrays;
mod contents;
mod damage;
mod folders;
mod formats;
mod images;
mod misreads;
mod real_data;
mod rules;
mod shards;
mod text;
mod writers;

use std::fmt::Debug;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use conedim_io::{Dataset, ErrorKind, NpyElement, ReadOptions, Result, read, write_npy};
use ndarray::{Array2, ArrayView, Dimension};
use tempfile::NamedTempFile;

/// The numbers in every file of fixtures/same. Eighths are exact in every float type.
fn table() -> Array2<f64> {
    Array2::from_shape_fn((12, 4), |(i, j)| {
        (((i * i * 7 + j * 13 + i * j * 5) % 61) as f64 - 30.0) / 8.0
    })
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

/// The files in a folder of fixtures.
fn fixtures(folder: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(fixture(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
}

fn options(set: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    set(&mut options);
    options
}

fn read_bytes(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Dataset> {
    read(temporary(bytes), options)
}

fn temporary(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

/// A file of these bytes, with the extension of `model`.
fn temporary_like(model: &Path, bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::with_suffix(model.file_name().unwrap()).unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn read_default(bytes: impl AsRef<[u8]>) -> Result<Dataset> {
    read_bytes(bytes, &ReadOptions::default())
}

fn npy<T: NpyElement, D: Dimension>(array: ArrayView<T, D>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_npy(&mut bytes, array).unwrap();
    bytes
}

/// One line for each row, made by `line` from the row's number and its cells.
fn lines(values: &Array2<f64>, line: impl Fn(usize, Vec<String>) -> String) -> String {
    let rows = values.rows().into_iter().enumerate();
    rows.map(|(index, row)| line(index, row.iter().map(f64::to_string).collect()) + "\n")
        .collect()
}

fn csv(values: &Array2<f64>) -> String {
    lines(values, |_, cells| cells.join(","))
}

fn left_out(dataset: &Dataset) -> Vec<String> {
    dataset.left_out.iter().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_fails<T: Debug>(outcome: Result<T>, kind: ErrorKind, phrases: &[&str]) {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    for phrase in phrases {
        assert!(
            error.to_string().contains(phrase),
            "{phrase:?} is not in: {error}"
        );
    }
}
