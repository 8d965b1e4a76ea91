//! What a run would write.

use std::path::PathBuf;

/// A generated file, with its path from the repository's root.
pub struct File {
    pub path: PathBuf,
    pub content: String,
}
