//! An output file that is replaced in one step, and never at the cost of an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::error::{Error, Result, bail, display};
use crate::source::is_standard_input;

/// A place to write to. Make it before the work, so that a bad path fails early.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let (input, path) = (folder.path().join("in.csv"), folder.path().join("out.txt"));
/// let output = conedim_io::Output::new(&path, &[input])?;
/// output.write(|writer| writeln!(writer, "done"))?;
/// assert_eq!(std::fs::read_to_string(path)?, "done\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
}

impl Output {
    /// Checks that `path` can be written and is none of the `inputs`, under any name.
    pub fn new(path: impl AsRef<Path>, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let output = Self {
            path: path.as_ref().to_owned(),
        };
        output
            .check(inputs)
            .map_err(|error| error.at(&output.path))?;
        Ok(output)
    }

    /// Runs `fill` on a temporary file, which takes the place of the output only if all went well.
    pub fn write(self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write_to = |file: &mut File| {
            let mut writer = BufWriter::with_capacity(1 << 16, file);
            fill(&mut writer)?;
            writer.flush()
        };
        let outcome = if self.is_device() {
            File::create(&self.path).and_then(|mut device| write_to(&mut device))
        } else {
            self.temporary().and_then(|mut temporary| {
                write_to(temporary.as_file_mut())?;
                if let Ok(old) = fs::metadata(&self.path) {
                    temporary.as_file().set_permissions(old.permissions())?;
                }
                temporary.persist(self.target())?;
                Ok(())
            })
        };
        outcome.map_err(|error| Error::from(error).at(&self.path))
    }

    fn check(&self, inputs: &[impl AsRef<Path>]) -> Result<()> {
        if self.is_device() {
            return Ok(());
        }
        if self.path.is_dir() {
            bail!(
                BadOption,
                "this is a folder; give the name of a file to write"
            );
        }
        if let Ok(this) = Handle::from_path(&self.path) {
            for input in inputs.iter().map(AsRef::as_ref) {
                let handle = match input {
                    _ if is_standard_input(input) => Handle::stdin(),
                    _ if input.is_file() => Handle::from_path(input),
                    #[cfg(feature = "images")]
                    _ if input.is_dir() && is_image_in(&self.target(), input) => {
                        Handle::from_path(&self.path)
                    }
                    _ => continue,
                };
                if handle.is_ok_and(|handle| handle == this) {
                    bail!(
                        BadOption,
                        "writing here would destroy the input ({}); choose another name",
                        display(input)
                    );
                }
            }
            if this.as_file().metadata()?.permissions().readonly() {
                bail!(BadOption, "this file is read-only; choose another name");
            }
        }
        match self.temporary() {
            Ok(_) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!(BadOption, "cannot write here: the folder does not exist")
            }
            Err(error) => Err(Error::new(
                crate::ErrorKind::Io(error.kind()),
                format_args!("cannot write here: {}", error.kind()),
            )),
        }
    }

    /// Pipes and devices such as /dev/null are written in place: a rename would replace them.
    fn is_device(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
    }

    /// The file to replace. A link keeps pointing to it.
    fn target(&self) -> PathBuf {
        fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    /// A file beside the target, as a rename cannot cross file systems, with ordinary permissions.
    fn temporary(&self) -> io::Result<NamedTempFile> {
        let target = self.target();
        let folder = target.parent().unwrap_or(Path::new("."));
        tempfile::Builder::new()
            .prefix(".conedim-")
            .make_in(folder, |path| File::create_new(path))
    }
}

#[cfg(feature = "images")]
fn is_image_in(file: &Path, folder: &Path) -> bool {
    image::ImageFormat::from_path(file).is_ok()
        && file
            .parent()
            .is_some_and(|parent| same_file::is_same_file(parent, folder).unwrap_or(false))
}
