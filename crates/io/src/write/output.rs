//! An output file that is replaced in one step, and never at the cost of an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind::NotFound, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::error::{Error, ErrorKind, Result, bail, display, error, is_standard_input};
use crate::inputs;

/// The temporary files that are being written. Some may be gone already.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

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
        let path = path.as_ref().to_owned();
        let output = Self { path: path.clone() };
        output.check(inputs).map_err(|error| error.at(&path))?;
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

    /// Removes every half-written file and then calls `exit`, for a process that was told to stop.
    pub fn abandon_all(exit: impl FnOnce()) {
        // While the lock is held, no new file is made.
        let unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
        unfinished.iter().for_each(|it| drop(fs::remove_file(it)));
        exit();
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
            // An input that cannot be listed is named when it is read.
            let mut files = inputs.iter().flat_map(|it| inputs::files(it.as_ref()));
            let is_this = |input: &PathBuf| match is_standard_input(input) {
                true => Handle::stdin().is_ok_and(|it| it == this),
                false => input.is_file() && Handle::from_path(input).is_ok_and(|it| it == this),
            };
            if let Some(input) = files.find(is_this).as_deref().map(display) {
                bail!(
                    BadOption,
                    "writing here would destroy the input ({input}); choose another name"
                );
            }
            if this.as_file().metadata()?.permissions().readonly() {
                bail!(BadOption, "this file is read-only; choose another name");
            }
        }
        self.temporary().map(drop).map_err(|it| match it.kind() {
            NotFound => error!(BadOption, "cannot write here: the folder does not exist"),
            cause => Error::new(ErrorKind::Io(cause), format!("cannot write here: {cause}")),
        })
    }

    /// Pipes and devices such as /dev/null are written in place: a rename would replace them.
    fn is_device(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
    }

    /// The file that is replaced, under its one true name. A link keeps pointing to it, even if it
    /// does not exist yet.
    pub fn target(&self) -> PathBuf {
        const MOST_LINKS: usize = 40;
        let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let chain = std::iter::successors(std::path::absolute(&self.path).ok(), follow);
        let resolved =
            |end: PathBuf| Some(end.parent()?.canonicalize().ok()?.join(end.file_name()?));
        let end = chain.take(MOST_LINKS).last().and_then(resolved);
        end.unwrap_or_else(|| self.path.clone())
    }

    /// A file beside the target, as a rename cannot cross file systems, with ordinary permissions.
    fn temporary(&self) -> io::Result<NamedTempFile> {
        let target = self.target();
        let folder = target.parent().unwrap_or(Path::new("."));
        let mut unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
        let file = tempfile::Builder::new()
            .prefix(".conedim-")
            .make_in(folder, |path| File::create_new(path))?;
        unfinished.retain(|path| path.exists());
        unfinished.push(file.path().to_owned());
        Ok(file)
    }
}
