//! Walks the tagged elements of a MAT-file, into structs and cells, without loading any values.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use flate2::bufread::ZlibDecoder;

use crate::array::{Entry, Layout, Scalar, count};
use crate::error::{Error, Result, bail, error};

pub(super) const FIRST_VARIABLE: u64 = 128;

const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;

const CELL: u32 = 1;
const STRUCT: u32 = 2;
const CHAR: u32 = 4;
const SPARSE: u32 = 5;
const OPAQUE: u32 = 17;
const COMPLEX_FLAG: u32 = 0x800;

const MAX_DEPTH: usize = 32;
/// For names, flags and shapes, which are read whole.
const MAX_DESCRIPTION: u64 = 1 << 24;

/// The layout and a reader at the first value, or else what the array is and what to do about it.
pub(super) type Values<'a> = Result<(Layout, &'a mut dyn Read), &'static str>;

/// Shows `visitor` every array within the variable at `offset`, and returns the next variable's
/// offset. With `verify`, reads on to the variable's checksum.
pub(super) fn visit(file: &File, offset: u64, verify: bool, visitor: &mut Visitor) -> Result<u64> {
    let (mut reader, mut version) = (BufReader::new(file), [0; 4]);
    reader.seek(SeekFrom::Start(FIRST_VARIABLE - 4))?;
    reader.read_exact(&mut version)?;
    let big_endian = match &version {
        b"\x00\x01IM" => false,
        b"\x01\x00MI" => true,
        _ => return Err(damaged()),
    };
    let mut walk = Walk {
        big_endian,
        visitor,
    };
    reader.seek(SeekFrom::Start(offset))?;
    let (kind, len, _) = walk.tag(&mut reader)?;
    let (mut body, mut end, size) = (reader.take(len), offset + 8 + len, file.metadata()?.len());
    match kind {
        MATRIX => end -= walk.array(&mut body, len, None, 0)?.min(len),
        COMPRESSED => {
            let mut inflated = BufReader::new(ZlibDecoder::new(body));
            let len = walk.matrix(&mut inflated)?;
            walk.array(&mut inflated.by_ref().take(len), len, None, 0)?;
            if verify {
                io::copy(&mut inflated, &mut io::sink())?;
            }
        }
        _ => return Err(damaged()),
    }
    if end > size {
        bail!(
            Malformed,
            "the file is truncated: a variable ends at byte {end}, but there are only {size}"
        );
    }
    Ok(end)
}

type Visitor<'v> = dyn FnMut(Entry, Values) -> Result<()> + 'v;

struct Walk<'a, 'v> {
    big_endian: bool,
    visitor: &'a mut Visitor<'v>,
}

impl Walk<'_, '_> {
    fn word(&self, reader: &mut dyn Read) -> Result<u32> {
        let mut bytes = [0; 4];
        reader.read_exact(&mut bytes)?;
        Ok(match self.big_endian {
            true => u32::from_be_bytes(bytes),
            false => u32::from_le_bytes(bytes),
        })
    }

    /// The type of the next element, the length of its data, and that length with its padding.
    fn tag(&self, reader: &mut dyn Read) -> Result<(u32, u64, u64)> {
        let first = self.word(reader)?;
        match first >> 16 {
            0 => {
                (self.word(reader).map(u64::from)).map(|len| (first, len, len.next_multiple_of(8)))
            }
            // Up to four bytes of data share eight with their tag.
            len @ 1..=4 => Ok((first & 0xFFFF, len.into(), 4)),
            _ => Err(damaged()),
        }
    }

    /// The data of the next element.
    fn bytes(&self, reader: &mut dyn Read) -> Result<Vec<u8>> {
        let (_, len @ ..=MAX_DESCRIPTION, padded) = self.tag(reader)? else {
            return Err(damaged());
        };
        let mut bytes = vec![0; padded as usize];
        reader.read_exact(&mut bytes)?;
        bytes.truncate(len as usize);
        Ok(bytes)
    }

    /// The length of the next element, which must be an array.
    fn matrix(&self, reader: &mut dyn Read) -> Result<u64> {
        match self.tag(reader)? {
            (MATRIX, len, _) => Ok(len),
            _ => Err(damaged()),
        }
    }

    /// `path` names an array within a struct or cell, which has no name of its own.
    ///
    /// Gives the bytes by which `len` overstates the body. Octave adds four for a small matrix of
    /// letters, to its length and to that of everything around it.
    fn array(
        &mut self,
        body: &mut dyn Read,
        len: u64,
        path: Option<String>,
        depth: usize,
    ) -> Result<u64> {
        if depth > MAX_DEPTH {
            bail!(
                TooLarge,
                "structs and cells are nested more than {MAX_DEPTH} deep"
            );
        }
        let flags = self.word(&mut &self.bytes(body)?[..])?;
        let (class, mut shape) = (flags & 0xFF, Vec::new());
        if class != OPAQUE {
            for mut len in self.bytes(body)?.chunks(4) {
                shape.push(self.word(&mut len)? as usize);
            }
        }
        let (name, count) = (path.unwrap_or(text(&self.bytes(body)?)), count(&shape));
        let mut entry = Entry::new(name.clone(), shape.clone(), class == CHAR);
        let values: Values = match class {
            // MATLAB keeps the insides of objects in a nameless variable.
            _ if name.is_empty() => return Ok(0),
            CELL => {
                let cells = (1..=count).map(|index| format!("{name}{{{index}}}"));
                return cells.map(|path| self.member(body, path, depth)).sum();
            }
            STRUCT => {
                let name_len = self.word(&mut &self.bytes(body)?[..])? as usize;
                let fields = Vec::from_iter(self.bytes(body)?.chunks(name_len.max(1)).map(text));
                let paths = (0..count.saturating_mul(fields.len())).map(|at| match count {
                    1 => format!("{name}.{}", fields[at]),
                    _ => format!(
                        "{name}({}).{}",
                        at / fields.len() + 1,
                        fields[at % fields.len()]
                    ),
                });
                return paths.map(|path| self.member(body, path, depth)).sum();
            }
            CHAR => Err("text"),
            SPARSE => Err("sparse; save full(...) of it"),
            6..=15 if flags & COMPLEX_FLAG != 0 => {
                Err("complex; save its real and imaginary parts as columns")
            }
            6..=15 => {
                let (kind, len, _) = self.tag(body)?;
                let fits = |scalar: &Scalar| count.checked_mul(scalar.size) == Some(len as usize);
                let scalar = self.scalar(kind).filter(fits).ok_or_else(damaged)?;
                Ok((Layout::new(scalar, shape, true), body))
            }
            _ => {
                entry.may_be_points = true;
                Err(
                    "a table or another object; save it as a plain matrix, with table2array(...) or double(...)",
                )
            }
        };
        (self.visitor)(entry, values)?;
        Ok(if class == CHAR { len % 8 } else { 0 })
    }

    fn member(&mut self, parent: &mut dyn Read, path: String, depth: usize) -> Result<u64> {
        let len = self.matrix(parent)?;
        let mut body = parent.take(len);
        let excess = match len {
            0 => 0,
            _ => self.array(&mut body, len, Some(path), depth + 1)?,
        };
        body.set_limit(body.limit().saturating_sub(excess));
        io::copy(&mut body, &mut io::sink())?;
        Ok(excess)
    }

    /// The type that values are stored in, which may be narrower than their class.
    fn scalar(&self, code: u32) -> Option<Scalar> {
        let (kind, size) = match code {
            1 | 3 | 5 => ('i', 1 << (code / 2)),
            2 | 4 | 6 => ('u', 1 << (code / 2 - 1)),
            7 => ('f', 4),
            9 => ('f', 8),
            12 => ('i', 8),
            13 => ('u', 8),
            _ => return None,
        };
        Scalar::new(kind, size, self.big_endian)
    }
}

fn text(padded: &[u8]) -> String {
    String::from_utf8_lossy(padded.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

fn damaged() -> Error {
    error!(Malformed, "the MATLAB file is damaged")
}
