//! Where results go: files that are checked before the work starts, and standard output.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use conedim_io::{Output, OutputFolder};
use conedim_report::FigureFiles;
use serde::Serialize;

use crate::failure::{Failure, Result};

pub type Fill<'f> = &'f dyn Fn(&mut dyn Write) -> io::Result<()>;

/// A file that is replaced in one step, or standard output for `-`.
pub enum Destination {
    File(Output),
    Stdout,
}

impl Destination {
    /// Fails unless `path` can be written and is none of the `inputs`.
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Ok(if path == Path::new("-") {
            Self::Stdout
        } else {
            Self::File(Output::new(path, inputs)?)
        })
    }

    /// Two optional destinations, which must differ.
    pub fn pair(paths: [Option<&Path>; 2], inputs: &[PathBuf]) -> Result<[Option<Self>; 2]> {
        let [first, second] =
            paths.map(|path| path.map(|path| Self::new(path, inputs)).transpose());
        let both = [first?, second?];
        let is_shared = match &both {
            [Some(Self::File(first)), Some(Self::File(second))] => {
                first.target() == second.target()
            }
            [Some(Self::Stdout), Some(Self::Stdout)] => true,
            _ => false,
        };
        match paths[0].filter(|_| is_shared) {
            Some(path) => Err(shared(path)),
            None => Ok(both),
        }
    }

    /// Fills each destination that there is. A reader that leaves early, as `head` does, costs the
    /// other output nothing.
    pub fn write_all(outputs: [(Option<Self>, Fill<'_>); 2]) -> Result {
        let mut outcome = Ok(());
        for (destination, fill) in outputs {
            match destination.map(|destination| destination.write(fill)) {
                Some(Err(failure)) if failure.is_closed_pipe() => outcome = Err(failure),
                other => other.unwrap_or(Ok(()))?,
            }
        }
        outcome
    }

    /// As [`write`](Self::write), for `work` that writes as it goes and may fail for reasons of its own.
    pub fn write_during<T>(self, work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut result = None;
        let written = self.write(|out| match work(out) {
            Err(Failure::Stdout(of_writing)) => Err(of_writing),
            other => match result.insert(other) {
                Ok(_) => Ok(()),
                Err(_) => Err(io::ErrorKind::Other.into()),
            },
        });
        match result {
            Some(Err(failure)) => Err(failure),
            result => written.and_then(|()| result.expect("the work has run")),
        }
    }

    pub fn write(self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
        match self {
            Self::File(output) => {
                #[cfg(unix)]
                clean_up_on_signals();
                Ok(output.write(fill)?)
            }
            Self::Stdout => {
                let mut out = BufWriter::new(io::stdout().lock());
                fill(&mut out)?;
                Ok(out.flush()?)
            }
        }
    }
}

fn shared(path: &Path) -> Failure {
    Failure::Usage(format!(
        "two outputs would both go to {}; name one differently",
        path.display()
    ))
}

/// Where `--figures` writes.
pub struct FigureFolder(OutputFolder);

impl FigureFolder {
    pub fn new(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            let message = "--figures writes several files, so it needs a folder";
            return Err(Failure::Usage(message.into()));
        }
        Ok(Self(OutputFolder::new(path)?))
    }

    /// Writes nothing if any of the files is one of the `inputs` or of the `other` outputs.
    pub fn write(
        self,
        figures: Vec<FigureFiles>,
        inputs: &[PathBuf],
        others: &[&Option<Destination>],
    ) -> Result {
        let files = Vec::from_iter(figures.into_iter().flat_map(FigureFiles::into_files));
        let outputs = (self.0).outputs(files.iter().map(|(name, _)| name.as_str()), inputs)?;
        for other in others {
            if let Some(Destination::File(other)) = other
                && outputs.iter().any(|it| it.target() == other.target())
            {
                return Err(shared(&other.target()));
            }
        }
        for (output, (_, content)) in outputs.into_iter().zip(&files) {
            Destination::File(output).write(|out| out.write_all(content.as_bytes()))?;
        }
        Ok(())
    }
}

/// Makes SIGINT and SIGTERM remove any half-written file before they end the process as usual.
#[cfg(unix)]
fn clean_up_on_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        // Without the handler the output is still never half-written under its own name.
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else {
            return;
        };
        std::thread::spawn(move || {
            for signal in &mut signals {
                Output::abandon_all(|| {
                    drop(signal_hook::low_level::emulate_default_handler(signal))
                });
            }
        });
    });
}

pub fn print_json(document: &impl Serialize) -> Result {
    Destination::Stdout.write(|out| {
        serde_json::to_writer_pretty(&mut *out, document)?;
        writeln!(out)
    })
}

/// Prints text with its colours, unless `NO_COLOR` is set or standard output is not a terminal.
pub fn print_text(text: &str) -> Result {
    Ok(anstream::stdout().write_all(text.as_bytes())?)
}
