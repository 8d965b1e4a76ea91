//! The outside files of `datasets/manifest.json`: finding, verifying and downloading them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use sha2::{Digest, Sha256};

#[derive(clap::Args)]
pub struct Options {
    /// Where to put them. Files that are there already are only verified
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

/// `cargo xtask download`: fails unless the folder ends up with every file.
pub fn run(Options { folder }: &Options) -> Result<()> {
    for (name, source) in manifest()? {
        if source.location(folder).exists() {
            source.verify(folder)?;
        } else {
            eprintln!("downloading {name}");
            source.download(folder)?;
        }
    }
    Ok(())
}

/// Every source, by name.
pub fn manifest() -> Result<BTreeMap<String, Source>> {
    Ok(serde_json::from_str(include_str!(
        "../../datasets/manifest.json"
    ))?)
}

/// One file, or a folder of files numbered from 1 at the `{}` in `path` and `address`.
#[derive(Debug, Deserialize)]
pub struct Source {
    path: String,
    files: Option<usize>,
    address: String,
    /// Of the files joined in order.
    sha256: String,
}

impl Source {
    /// The file, or the folder of numbered files, inside `folder`.
    pub fn location(&self, folder: &Path) -> PathBuf {
        let path = Path::new(&self.path);
        folder.join(self.files.and(path.parent()).unwrap_or(path))
    }

    /// Fails unless the copy in `folder` is whole and has the manifest's checksum.
    pub fn verify(&self, folder: &Path) -> Result<()> {
        let mut hasher = Sha256::new();
        for number in 1..=self.files.unwrap_or(1) {
            let file = folder.join(self.path.replace("{}", &number.to_string()));
            hasher.update(
                fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?,
            );
        }
        let found: String = hasher
            .finalize()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        ensure!(
            found == self.sha256,
            "{} has SHA-256 {found}, but the manifest gives {}",
            self.path,
            self.sha256
        );
        Ok(())
    }

    /// Puts a verified copy in `cache`. A failed download leaves nothing there.
    ///
    /// `curl` comes with Linux, macOS and Windows, and spares the workspace a TLS library built from C.
    pub fn download(&self, cache: &Path) -> Result<()> {
        fs::create_dir_all(cache)?;
        let staging = tempfile::tempdir_in(cache)?;
        // curl expands the range itself and fetches every file over one connection.
        let address = self
            .address
            .replace("{}", &format!("[1-{}]", self.files.unwrap_or(1)));
        let curl = Command::new("curl")
            .current_dir(staging.path())
            .args([
                "--disable",
                "--silent",
                "--show-error",
                "--fail",
                "--fail-early",
                "--location",
            ])
            .args([
                "--connect-timeout",
                "20",
                "--speed-time",
                "60",
                "--noproxy",
                "127.0.0.1",
            ])
            .args([
                "--create-dirs",
                "--output",
                &self.path.replace("{}", "#1"),
                "--url",
                &address,
            ])
            .output()
            .context("cannot run curl")?;
        ensure!(
            curl.status.success(),
            "{address}: {}",
            String::from_utf8_lossy(&curl.stderr).trim()
        );
        self.verify(staging.path())?;
        let location = self.location(cache);
        fs::create_dir_all(location.parent().unwrap_or(cache))?;
        Ok(fs::rename(self.location(staging.path()), location)?)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::thread;

    use super::*;

    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    /// Downloads from a loopback server that gives these replies in turn: status, promised length, body.
    fn download(
        path: &str,
        replies: &'static [(&str, usize, &str)],
    ) -> (Result<()>, tempfile::TempDir) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let source = Source {
            path: path.to_owned(),
            files: path.contains("{}").then_some(replies.len()),
            address: format!("http://{}/{path}", listener.local_addr().unwrap()),
            sha256: SHA256_OF_ABC.to_owned(),
        };
        thread::spawn(move || {
            for ((status, length, body), stream) in replies.iter().zip(listener.incoming()) {
                let mut stream = stream.unwrap();
                BufReader::new(&stream)
                    .lines()
                    .find(|line| line.as_ref().unwrap().is_empty());
                write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}").unwrap();
            }
        });
        let cache = tempfile::tempdir().unwrap();
        (source.download(cache.path()), cache)
    }

    fn failure(path: &str, replies: &'static [(&str, usize, &str)]) -> String {
        let (result, cache) = download(path, replies);
        assert_eq!(
            fs::read_dir(cache.path()).unwrap().count(),
            0,
            "a failed download left files"
        );
        result.unwrap_err().to_string()
    }

    #[test]
    fn a_good_file_is_cached() {
        for path in ["a.txt", "folder/a.txt"] {
            let (result, cache) = download(path, &[("200 OK", 3, "abc")]);
            result.unwrap();
            assert_eq!(fs::read_to_string(cache.path().join(path)).unwrap(), "abc");
        }
    }

    #[test]
    fn numbered_files_are_verified_together() {
        let (result, cache) = download("parts/{}.txt", &[("200 OK", 1, "a"), ("200 OK", 2, "bc")]);
        result.unwrap();
        assert_eq!(
            fs::read_to_string(cache.path().join("parts/2.txt")).unwrap(),
            "bc"
        );
    }

    #[test]
    fn a_wrong_checksum_is_refused() {
        assert!(failure("a.txt", &[("200 OK", 3, "abd")]).contains(SHA256_OF_ABC));
    }

    #[test]
    fn a_cut_connection_is_refused() {
        // 18 is curl's code for a partial file.
        assert!(failure("a.txt", &[("200 OK", 1000, "abc")]).contains("(18)"));
    }

    #[test]
    fn one_missing_file_fails_its_folder() {
        let message = failure(
            "parts/{}.txt",
            &[("200 OK", 1, "a"), ("404 Not Found", 0, "")],
        );
        assert!(message.ends_with("404"), "{message}");
    }
}
