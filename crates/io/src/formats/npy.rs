//! NumPy's .npy: a header that gives type, order and shape, then the values.

use std::io::Read;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use crate::array::records::{self, Field, Stored};
use crate::array::{Layout, Scalar, expect_end};
use crate::error::{Error, Result, bail};
use crate::table::{self, Content};
use crate::{Dataset, ReadOptions, Reason};

/// Room for a record type of tens of thousands of fields.
const MAX_HEADER: usize = 1 << 20;
/// The time that parsing takes grows exponentially with the depth of brackets.
const NESTING: std::ops::RangeInclusive<i32> = 0..=6;

pub(crate) struct Header {
    pub dtype: DType,
    pub shape: Vec<usize>,
    column_major: bool,
    /// Where the values start.
    pub len: u64,
}

pub(crate) fn read(
    reader: &mut dyn Read,
    size: Option<u64>,
    options: &ReadOptions,
) -> Result<Dataset> {
    let header = Header::read(reader)?;
    let available = size.map(|size| size.saturating_sub(header.len));
    let dataset = match (&header.dtype, header.dtype.num_bytes()) {
        (DType::Record(members), Some(size)) => table::oriented(options, |options| {
            let fields = fields(members);
            records::read(&fields, size, &header.shape, reader, available, options)
        })?,
        _ => header.layout()?.read(reader, available, options)?,
    };
    expect_end(reader).map(|()| dataset)
}

impl Header {
    /// Hands the library a header of version 3, as it reads neither Latin-1 nor Python 2's `1500L`.
    pub fn read(reader: &mut dyn Read) -> Result<Self> {
        let mut start = [0; 12];
        reader.read_exact(&mut start[..10])?;
        let before = if start[6] == 1 { 10 } else { 12 };
        reader.read_exact(&mut start[10..before])?;
        let length = u32::from_le_bytes([start[8], start[9], start[10], start[11]]) as usize;
        if length > MAX_HEADER {
            bail!(
                TooLarge,
                "the .npy header claims {length} bytes, and the limit is {MAX_HEADER}"
            );
        }
        let mut text = vec![0; length];
        reader.read_exact(&mut text)?;
        let step = |byte| i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        let deeper = |depth, byte| Some(depth + step(byte)).filter(|it| NESTING.contains(it));
        if text.iter().try_fold(0, deeper).is_none() {
            bail!(Malformed, "the .npy header is damaged");
        }
        let text: String = match start[6] {
            3 => String::from_utf8_lossy(&text).into_owned(),
            _ => text.into_iter().map(char::from).collect(),
        };
        // The library's strings are ASCII with escapes.
        let escaped = |letter: char| match letter.is_ascii() {
            true => letter.to_string(),
            false => format!("\\U{:08x}", u32::from(letter)),
        };
        let text: String = text.trim().chars().map(escaped).collect();
        let (types, shape) = text.split_at(text.rfind("'shape'").unwrap_or(text.len()));
        let text = types.to_owned() + &shape.replace('L', "");
        let frame = [&start[..6], &[3, 0], &(text.len() as u32).to_le_bytes()].concat();
        let header = NpyHeader::from_reader(frame.chain(text.as_bytes())).map_err(|error| {
            Error::damaged(".npy", error.to_string().lines().next().unwrap_or_default())
        })?;
        Ok(Self {
            dtype: header.dtype(),
            shape: header.shape().iter().map(|&len| len as usize).collect(),
            column_major: header.order() == Order::Fortran,
            len: (before + length) as u64,
        })
    }

    pub fn is_text(&self) -> bool {
        matches!(&self.dtype, DType::Plain(code) if matches!(code.type_char(), TypeChar::ByteStr | TypeChar::UnicodeStr))
    }

    /// The layout of a plain array of numbers.
    pub fn layout(&self) -> Result<Layout> {
        let (Content::Number | Content::Other(Reason::Label), Stored::Numbers(scalar)) =
            describe(&self.dtype)
        else {
            let what = match &self.dtype {
                DType::Plain(code) if code.type_char() == TypeChar::Complex => {
                    "complex numbers; save the real and imaginary parts as columns"
                }
                dtype if dtype.uses_pickled_array() => {
                    "pickled Python objects; save the numeric columns with .astype(float)"
                }
                _ if self.is_text() => "text; save the numeric columns with .astype(float)",
                _ => "values that are not plain numbers; save it with .astype(float)",
            };
            bail!(Unsupported, "the array holds {what}");
        };
        Ok(Layout::new(scalar, self.shape.clone(), self.column_major))
    }
}

/// The fields of a record type, other than padding.
fn fields(members: &[npyz::Field]) -> Vec<Field> {
    let mut end = 0;
    let field = |member: &npyz::Field| {
        let ((content, stored), start) = (describe(&member.dtype), end);
        end += member.dtype.num_bytes().unwrap_or_default();
        Field {
            name: member.name.clone(),
            content,
            stored,
            bytes: start..end,
        }
    };
    let is_filled = |field: &Field| !field.name.is_empty() && !field.bytes.is_empty();
    members.iter().map(field).filter(is_filled).collect()
}

pub(crate) fn describe(dtype: &DType) -> (Content, Stored) {
    let code = match dtype {
        DType::Plain(code) => code,
        DType::Record(_) => return (Content::Other(Reason::Nested), Stored::Bytes),
        DType::Array(len, item) => match describe(item) {
            (Content::Number, stored) if *len > 1 => return (Content::Vector, stored),
            same => return same,
        },
    };
    let (size, big_endian) = (
        code.size_field() as usize,
        code.endianness() == Endianness::Big,
    );
    let numbers = |kind| Scalar::new(kind, size, big_endian).map(Stored::Numbers);
    let letters = Scalar::new('u', 4, big_endian).map(Stored::Letters);
    let (content, stored) = match code.type_char() {
        TypeChar::Int => (Content::Number, numbers('i')),
        TypeChar::Uint => (Content::Number, numbers('u')),
        TypeChar::Float => (Content::Number, numbers('f')),
        TypeChar::Bool => (Content::Other(Reason::Label), numbers('u')),
        TypeChar::DateTime | TypeChar::TimeDelta => (Content::Other(Reason::Date), numbers('i')),
        TypeChar::UnicodeStr => (Content::Other(Reason::Text), letters),
        _ => (Content::Other(Reason::Text), None),
    };
    stored.map_or((Content::Other(Reason::Text), Stored::Bytes), |it| {
        (content, it)
    })
}
