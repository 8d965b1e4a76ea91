//! The one error type of this crate.

use std::io;
use std::path::{Path, PathBuf};

/// The result of reading or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of fault an [`Error`] reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system refused, for this reason.
    Io(io::ErrorKind),
    /// The file is cut short, damaged or ragged.
    Malformed,
    /// The file is sound, but holds nothing that can be read as points.
    Unsupported,
    /// The file can be read in several ways, and an option must choose.
    Ambiguous,
    /// The data is past a stated limit or does not fit in memory.
    TooLarge,
    /// A cell that should hold a finite number does not.
    BadCell,
    /// An option names something that is not there, or that cannot be used.
    BadOption,
    /// Files that should form one data set differ in their columns.
    Mismatch,
}

/// A fault, with the file it is in, the place and, where there is one, the remedy.
///
/// [`spell_options`](crate::spell_options) puts the options that it names in a program's own words.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}{message}", path.as_deref().map(|path| display(path) + ": ").unwrap_or_default())]
pub struct Error {
    kind: ErrorKind,
    path: Option<PathBuf>,
    message: String,
    /// The file is sound but empty, as some shards are.
    pub(crate) has_no_rows: bool,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self {
            kind,
            path: None,
            message: message.to_string(),
            has_no_rows: false,
        }
    }

    pub(crate) fn no_rows() -> Self {
        Self::new(ErrorKind::Malformed, "the file holds no rows of data").of_no_rows(true)
    }

    pub(crate) fn of_no_rows(self, has_no_rows: bool) -> Self {
        Self {
            has_no_rows,
            ..self
        }
    }

    /// A library's complaint about a file of this format.
    pub(crate) fn damaged(format: &str, how: impl std::fmt::Display) -> Self {
        let how = Vec::from_iter(how.to_string().split_whitespace().map(str::to_owned)).join(" ");
        error!(
            Malformed,
            "the {format} file is truncated or damaged: {how}"
        )
    }

    /// What kind of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Names the file, unless a more precise one (an image in a folder) is named already.
    pub(crate) fn at(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::new(
                ErrorKind::Malformed,
                "the file is truncated: it ends before its data does",
            ),
            kind => Self::new(ErrorKind::Io(kind), error),
        }
    }
}

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The start of `text` in quotes, for a message.
pub(crate) fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 40;
    // No character takes more than four bytes.
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * SHOWN + 4)]);
    let mut characters = start.chars();
    let shown: String = characters.by_ref().take(SHOWN).collect();
    format!("{:?}", shown + characters.next().map_or("", |_| "..."))
}

/// A path as messages show it.
pub(crate) fn display(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The first few of `items`, for a message.
pub(crate) fn listing(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 30;
    let hidden = items.len().saturating_sub(SHOWN);
    let shown = Vec::from_iter(items.take(SHOWN).map(|item| item.to_string())).join(", ");
    match hidden {
        0 => shown,
        _ => format!("{shown} and {hidden} more"),
    }
}

/// An [`Error`] of the given kind with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)+))
    };
}

/// Returns early with an [`error!`].
macro_rules! bail {
    ($($arguments:tt)+) => {
        return Err($crate::error::error!($($arguments)+))
    };
}

pub(crate) use {bail, error};
