//! Opens a file or standard input, undoes gzip, and tells the format from the first bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

use crate::error::{Error, Result, bail, display, is_standard_input};

/// Enough for the longest signature, which is MATLAB's.
const HEAD: u64 = 128;
const TEXT_HEAD: u64 = 1 << 16;

const ONE_IMAGE: &str = "a single image, which is one point; give the folder that holds the images";

/// Formats that users will try, with the way to a file that can be read.
const REFUSED: &[(&[u8], &str)] = &[
    (b"\x80\x04\x95", "a Python pickle; save the array as .npy"),
    (b"\x80\x05\x95", "a Python pickle; save the array as .npy"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"),
    (b"BZh91AY&SY", "compressed with bzip2; unpack it first"),
    (b"\xFD7zXZ", "compressed with xz; unpack it first"),
    (b"Octave-1-", "Octave's own format; save it with save -v7"),
    (b"\x89PNG", ONE_IMAGE),
    (b"\xFF\xD8\xFF", ONE_IMAGE),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Npy,
    Zip,
    Parquet,
    Arrow,
    Safetensors,
    Mat,
    Mat73,
    Hdf5,
    Xls,
    Idx,
    Ply,
    Pcd,
    Las,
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

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let mut source = if is_standard_input(path) {
            Self::new(io::stdin(), None)?
        } else {
            let file = File::open(path)?;
            let whole = file.metadata()?.is_file().then(|| file.try_clone());
            Self::new(file, whole.transpose()?)?
        };
        if source.head.starts_with(b"\x1F\x8B") {
            let members = Gzip(Some(GzDecoder::new(BufReader::new(source.reader))));
            source = Self::new(members, None)?;
        }
        Ok(source)
    }

    fn new(reader: impl Read + 'static, file: Option<File>) -> Result<Self> {
        let (head, reader) = peek(reader, HEAD)?;
        let metadata = file.as_ref().map(File::metadata).transpose()?;
        Ok(Self {
            reader: Box::new(reader),
            size: metadata.map(|metadata| metadata.len()),
            head,
            file,
        })
    }

    /// For formats that are read out of order. A pipe or gzip is first copied to a temporary file.
    pub fn into_file(self) -> Result<File> {
        let blame_folder = |cause: io::Error| {
            let (folder, cause) = (display(&std::env::temp_dir()), cause.kind());
            let message = format!(
                "cannot unpack it into the temporary folder {folder} ({cause}); point TMPDIR to one with room"
            );
            Error::new(crate::ErrorKind::Io(cause), message)
        };
        let mut file = match self.file {
            Some(file) => file,
            None => {
                let mut copy = tempfile::tempfile().map_err(blame_folder)?;
                let mut reader = BufReader::with_capacity(1 << 16, self.reader);
                while let bytes @ [_, ..] = reader.fill_buf()? {
                    let written = copy.write(bytes).map_err(blame_folder)?;
                    reader.consume(written);
                }
                copy
            }
        };
        file.rewind()?;
        Ok(file)
    }

    /// Goes by content alone, so that pipes and misnamed files work.
    pub fn format(&self) -> Result<Format> {
        let starts = |signature: &[u8]| self.head.starts_with(signature);
        if let Some((_, what)) = REFUSED.iter().find(|(signature, _)| starts(signature)) {
            bail!(Unsupported, "this is {what}");
        }
        Ok(match (&self.head[..], self.head.get(124..)) {
            ([], _) => bail!(Malformed, "the file is empty"),
            _ if starts(b"\x93NUMPY") => Format::Npy,
            _ if starts(b"PK\x03\x04") || starts(b"PK\x05\x06") => Format::Zip,
            // A column of a text file may be named PAR1, but then no control byte follows.
            _ if starts(b"PAR1\x15") || starts(b"PAR1\0") => Format::Parquet,
            _ if starts(b"ARROW1\0") || starts(b"\xFF\xFF\xFF\xFF") => Format::Arrow,
            _ if starts(b"\x89HDF") => Format::Hdf5,
            _ if starts(b"\xD0\xCF\x11\xE0") => Format::Xls,
            _ if starts(b"ply\n") || starts(b"ply\r") => Format::Ply,
            _ if starts(b"# .PCD") || starts(b"VERSION .7") || starts(b"VERSION 0.7") => {
                Format::Pcd
            }
            _ if starts(b"LASF") && self.head.contains(&0) => Format::Las,
            ([_, _, _, _, 0, 0, 0, 0, b'{', ..], _) => Format::Safetensors,
            ([0, 0, 0x08..=0x0E, 1..=8, ..], _) => Format::Idx,
            // The text before a MAT-file's version is the writer's own.
            (_, Some(b"\x00\x02IM" | b"\x02\x00MI")) => Format::Mat73,
            (_, Some(b"\x00\x01IM" | b"\x01\x00MI")) => Format::Mat,
            _ if starts(b"MATLAB 5.0 MAT") || starts(b"MATLAB 7.3 MAT") => Format::Mat,
            _ => Format::Text,
        })
    }
}

/// The first bytes of a text as UTF-8, and a reader of all of it.
pub(crate) fn decode(reader: impl Read) -> Result<(Vec<u8>, impl BufRead)> {
    let mut builder = DecodeReaderBytesBuilder::new();
    let reader = builder.utf8_passthru(true).strip_bom(true).build(reader);
    let (head, reader) = peek(reader, TEXT_HEAD)?;
    if let Some(at) = memchr::memchr(0, &head) {
        bail!(
            Unsupported,
            "it has a NUL after {at} bytes, so it is neither text (UTF-8, or UTF-16 with a byte order mark) nor a known binary format; save the numbers as .npy, Parquet or CSV"
        );
    }
    Ok((head, BufReader::with_capacity(1 << 16, reader)))
}

/// The first `len` bytes, and a reader that starts with them again.
fn peek(mut reader: impl Read, len: u64) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::new();
    reader.by_ref().take(len).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

/// The members of a gzip file, one after another. Tapes and some writers pad them with zeros.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let len = member.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let rest = member.get_mut();
            while rest.fill_buf()?.first() == Some(&0) {
                rest.consume(1);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            let rest = self.0.take().filter(|_| has_more);
            self.0 = rest.map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}
