//! Opens a file or standard input, undoes gzip, and tells the format from the first bytes.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::{Result, bail};

/// Enough for the longest signature, which is MATLAB's.
const HEAD: u64 = 128;

/// Formats that users will try, with the way to a file that can be read.
const REFUSED: &[(&[u8], &str)] = &[
    (b"\x89HDF", "an HDF5 file; save the array as .npy"),
    (
        b"ARROW1",
        "an Arrow or Feather file; save the table as Parquet",
    ),
    (
        b"\xD0\xCF\x11\xE0",
        "an Excel workbook; save the sheet as CSV",
    ),
    (b"\x80\x04\x95", "a Python pickle; save the array as .npy"),
    (b"\x80\x05\x95", "a Python pickle; save the array as .npy"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"),
    (b"BZh91AY&SY", "compressed with bzip2; unpack it first"),
    (b"\xFD7zXZ", "compressed with xz; unpack it first"),
    (
        b"\x89PNG",
        "a single image, which is one point; give the folder that holds the images",
    ),
    (
        b"\xFF\xD8\xFF",
        "a single image, which is one point; give the folder that holds the images",
    ),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Npy,
    Npz,
    Parquet,
    Safetensors,
    Mat,
    Idx,
    Text,
}

/// A stream of bytes from its start.
pub(crate) struct Source {
    pub reader: Box<dyn Read>,
    /// The length in bytes, where it is known beforehand.
    pub size: Option<u64>,
    head: Vec<u8>,
    /// The file itself, if its bytes are those of `reader`.
    file: Option<File>,
}

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let source = if is_standard_input(path) {
            Self::new(io::stdin())?
        } else {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            let whole = metadata.is_file().then(|| file.try_clone()).transpose()?;
            Self {
                size: whole.as_ref().map(|_| metadata.len()),
                file: whole,
                ..Self::new(file)?
            }
        };
        if source.head.starts_with(b"\x1F\x8B") {
            Self::new(MultiGzDecoder::new(source.reader))
        } else {
            Ok(source)
        }
    }

    fn new(mut reader: impl Read + 'static) -> Result<Self> {
        let mut head = Vec::new();
        reader.by_ref().take(HEAD).read_to_end(&mut head)?;
        Ok(Self {
            reader: Box::new(Cursor::new(head.clone()).chain(reader)),
            size: None,
            head,
            file: None,
        })
    }

    /// For formats that are read out of order. A pipe or gzip is first copied to a temporary file.
    pub fn into_file(mut self) -> Result<File> {
        let mut file = match self.file {
            Some(file) => file,
            None => {
                let mut copy = tempfile::tempfile()?;
                io::copy(&mut self.reader, &mut copy)?;
                copy
            }
        };
        file.rewind()?;
        Ok(file)
    }

    /// Goes by content alone, so that pipes and misnamed files work.
    pub fn format(&self) -> Result<Format> {
        if let Some((_, what)) = REFUSED
            .iter()
            .find(|(signature, _)| self.head.starts_with(signature))
        {
            bail!(Unsupported, "this is {what}");
        }
        Ok(match self.head[..] {
            [] => bail!(Malformed, "the file is empty"),
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Format::Npy,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Format::Npz,
            // A column of a text file may be named PAR1, but then no control byte follows.
            [b'P', b'A', b'R', b'1', 0x15 | 0, ..] => Format::Parquet,
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => Format::Safetensors,
            [0, 0, 0x08..=0x0E, 1..=8, ..] => Format::Idx,
            _ if self.head.starts_with(b"MATLAB 5.0 MAT")
                || self.head.starts_with(b"MATLAB 7.3 MAT") =>
            {
                Format::Mat
            }
            _ => Format::Text,
        })
    }
}
