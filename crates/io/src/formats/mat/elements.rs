//! Walks the tagged elements of a MAT-file, into structs and cells, without loading any values.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Take};

use flate2::bufread::ZlibDecoder;

use crate::array::{Entry, Layout, Number, Scalar, count};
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

pub(super) enum Values<'a> {
    /// The layout, a reader at the first value, and the number of bytes that follow.
    Numbers(Layout, &'a mut dyn Read, u64),
    /// What the array is, and what to do about it.
    Other(&'static str),
}

type Visitor<'v> = dyn FnMut(Entry, Values) -> Result<()> + 'v;

pub(super) struct MatFile {
    reader: BufReader<File>,
    size: u64,
    order: ByteOrder,
}

#[derive(Clone, Copy)]
struct ByteOrder {
    big_endian: bool,
}

struct Tag {
    kind: u32,
    len: u64,
    /// Up to four bytes of data share eight with their tag.
    is_small: bool,
}

impl MatFile {
    pub fn open(file: File) -> Result<Self> {
        let size = file.metadata()?.len();
        let mut reader = BufReader::new(file);
        let mut header = [0; FIRST_VARIABLE as usize];
        reader.read_exact(&mut header)?;
        let big_endian = match &header[124..] {
            b"\x00\x01IM" => false,
            b"\x01\x00MI" => true,
            _ => return Err(damaged()),
        };
        Ok(Self {
            reader,
            size,
            order: ByteOrder { big_endian },
        })
    }

    /// Shows `visitor` every array within the variable at `offset`, and returns the next variable's
    /// offset. With `verify`, reads on to the variable's checksum.
    pub fn visit(
        &mut self,
        offset: u64,
        verify: bool,
        visitor: &mut Visitor,
    ) -> Result<Option<u64>> {
        if offset >= self.size {
            return Ok(None);
        }
        self.reader.seek(SeekFrom::Start(offset))?;
        let tag = self.order.tag(&mut self.reader)?;
        let mut body = self.reader.by_ref().take(tag.len);
        let mut end = offset + 8 + tag.len;
        match tag.kind {
            MATRIX => {
                end -= self
                    .order
                    .array(&mut body, tag.len, None, 0, visitor)?
                    .min(tag.len)
            }
            COMPRESSED => {
                let mut inflated = BufReader::new(ZlibDecoder::new(body));
                let mut body = self.order.matrix(&mut inflated)?;
                let len = body.limit();
                self.order.array(&mut body, len, None, 0, visitor)?;
                if verify {
                    io::copy(&mut inflated, &mut io::sink())?;
                }
            }
            _ => return Err(damaged()),
        }
        if end > self.size {
            bail!(
                Malformed,
                "the file is truncated: a variable ends at byte {end}, but there are only {}",
                self.size
            );
        }
        Ok(Some(end))
    }
}

impl ByteOrder {
    fn word(self, bytes: [u8; 4]) -> u32 {
        if self.big_endian {
            u32::from_be_bytes(bytes)
        } else {
            u32::from_le_bytes(bytes)
        }
    }

    fn tag(self, reader: &mut dyn Read) -> Result<Tag> {
        let mut next = || {
            let mut bytes = [0; 4];
            reader.read_exact(&mut bytes).map(|()| self.word(bytes))
        };
        let first = next()?;
        Ok(match first >> 16 {
            0 => Tag {
                kind: first,
                len: next()?.into(),
                is_small: false,
            },
            len @ 1..=4 => Tag {
                kind: first & 0xFFFF,
                len: len.into(),
                is_small: true,
            },
            _ => return Err(damaged()),
        })
    }

    /// The data of the next element.
    fn bytes(self, reader: &mut dyn Read) -> Result<Vec<u8>> {
        let tag = self.tag(reader)?;
        if tag.len > MAX_DESCRIPTION {
            return Err(damaged());
        }
        let mut bytes = vec![
            0;
            if tag.is_small {
                4
            } else {
                tag.len.next_multiple_of(8) as usize
            }
        ];
        reader.read_exact(&mut bytes)?;
        bytes.truncate(tag.len as usize);
        Ok(bytes)
    }

    /// The next element as 32-bit words, of which there is at least one.
    fn words(self, reader: &mut dyn Read) -> Result<Vec<u32>> {
        let words: Vec<u32> = self
            .bytes(reader)?
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| self.word(bytes))
            .collect();
        if words.is_empty() {
            Err(damaged())
        } else {
            Ok(words)
        }
    }

    /// The body of the next element, which must be an array.
    fn matrix(self, reader: &mut dyn Read) -> Result<Take<&mut dyn Read>> {
        let tag = self.tag(reader)?;
        if tag.kind == MATRIX {
            Ok(reader.take(tag.len))
        } else {
            Err(damaged())
        }
    }

    /// `path` names an array within a struct or cell, which has no name of its own.
    ///
    /// Gives the bytes by which `len` overstates the body. Octave adds four for a small matrix of
    /// letters, to its length and to that of everything around it.
    fn array(
        self,
        body: &mut dyn Read,
        len: u64,
        path: Option<String>,
        depth: usize,
        visitor: &mut Visitor,
    ) -> Result<u64> {
        if depth > MAX_DEPTH {
            bail!(
                TooLarge,
                "structs and cells are nested more than {MAX_DEPTH} deep"
            );
        }
        let flags = self.words(body)?[0];
        let class = flags & 0xFF;
        let shape: Vec<usize> = if class == OPAQUE {
            Vec::new()
        } else {
            self.words(body)?.iter().map(|&len| len as usize).collect()
        };
        let own_name = text(&self.bytes(body)?);
        let name = path.unwrap_or(own_name);
        let count = count(&shape);
        let mut entry = Entry::new(name.clone(), shape.clone(), class == CHAR);
        let what = match class {
            // MATLAB keeps the insides of objects in a nameless variable.
            _ if name.is_empty() => return Ok(0),
            CELL => {
                let cells = (1..=count).map(|index| format!("{name}{{{index}}}"));
                return cells
                    .map(|path| self.member(body, path, depth, visitor))
                    .sum();
            }
            STRUCT => {
                let name_len = self.words(body)?[0] as usize;
                let fields: Vec<_> = self
                    .bytes(body)?
                    .chunks(name_len.max(1))
                    .map(text)
                    .collect();
                let path = |(index, field)| match count {
                    1 => format!("{name}.{field}"),
                    _ => format!("{name}({index}).{field}"),
                };
                let indices = (1..=count).take_while(|_| !fields.is_empty());
                let members =
                    indices.flat_map(|index| fields.iter().map(move |field| (index, field)));
                return members
                    .map(|member| self.member(body, path(member), depth, visitor))
                    .sum();
            }
            CHAR => "text",
            SPARSE => "sparse; save full(...) of it",
            6..=15 if flags & COMPLEX_FLAG != 0 => {
                "complex; save its real and imaginary parts as columns"
            }
            6..=15 => {
                let tag = self.tag(body)?;
                let scalar = Scalar {
                    number: number(tag.kind).ok_or_else(damaged)?,
                    big_endian: self.big_endian,
                };
                if count.checked_mul(scalar.size()) != Some(tag.len as usize) {
                    return Err(damaged());
                }
                let layout = Layout {
                    scalar,
                    shape,
                    column_major: true,
                };
                return visitor(entry, Values::Numbers(layout, body, tag.len)).map(|()| 0);
            }
            _ => {
                entry.may_be_points = true;
                "a table or another object; save it as a plain matrix, with table2array(...) or double(...)"
            }
        };
        visitor(entry, Values::Other(what))?;
        Ok(if class == CHAR { len % 8 } else { 0 })
    }

    fn member(
        self,
        parent: &mut dyn Read,
        path: String,
        depth: usize,
        visitor: &mut Visitor,
    ) -> Result<u64> {
        let mut body = self.matrix(parent)?;
        let excess = match body.limit() {
            0 => 0,
            len => self.array(&mut body, len, Some(path), depth + 1, visitor)?,
        };
        body.set_limit(body.limit().saturating_sub(excess));
        io::copy(&mut body, &mut io::sink())?;
        Ok(excess)
    }
}

/// The type that values are stored in, which may be narrower than their class.
fn number(kind: u32) -> Option<Number> {
    Some(match kind {
        1 => Number::I8,
        2 => Number::U8,
        3 => Number::I16,
        4 => Number::U16,
        5 => Number::I32,
        6 => Number::U32,
        7 => Number::F32,
        9 => Number::F64,
        12 => Number::I64,
        13 => Number::U64,
        _ => return None,
    })
}

fn text(padded: &[u8]) -> String {
    String::from_utf8_lossy(padded.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

fn damaged() -> Error {
    error!(Malformed, "the MATLAB file is damaged")
}
