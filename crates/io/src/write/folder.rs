//! A folder of output files whose names are known only when the work is done.

use std::fs;
use std::path::{Path, PathBuf};

use super::output::Output;
use crate::error::{Error, Result, bail};

/// A folder to write into. Make it before the work, so that a bad path fails early.
#[derive(Debug)]
pub struct OutputFolder {
    path: PathBuf,
}

impl OutputFolder {
    /// Checks that `path` is a folder that can be written, or can become one. Nothing is created.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        check(&path).map_err(|error| error.at(&path))?;
        Ok(Self { path })
    }

    /// Creates the folder, and gives an output for each of the files in it that are `named`.
    pub fn outputs<'n>(
        &self,
        named: impl IntoIterator<Item = &'n str>,
        inputs: &[PathBuf],
    ) -> Result<Vec<Output>> {
        fs::create_dir_all(&self.path).map_err(|error| Error::from(error).at(&self.path))?;
        let output = |name| Output::new(self.path.join(name), inputs);
        named.into_iter().map(output).collect()
    }
}

fn check(path: &Path) -> Result<()> {
    let absolute = std::path::absolute(path)?;
    // A trailing slash would hide a file of that name.
    let absolute: PathBuf = absolute.components().collect();
    match absolute.ancestors().find(|it| it.exists()) {
        Some(folder) if folder.is_dir() => Ok(tempfile::tempfile_in(folder).map(drop)?),
        _ => bail!(BadOption, "a file is in the way; give the name of a folder"),
    }
}
