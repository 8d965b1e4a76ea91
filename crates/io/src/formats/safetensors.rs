//! safetensors: the length of a JSON header, the header, then little-endian row-major tensors.
//!
//! The library checks the header. Its own reader needs the whole file, where one tensor is wanted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use safetensors::tensor::{Dtype, Metadata, TensorInfo};

use crate::array::{Entry, Layout, Scalar, choose};
use crate::error::{Result, bail, error};
use crate::{Dataset, ReadOptions};

/// The format's own limit.
const MAX_HEADER: u64 = 100_000_000;

/// Reads the header, after which the values start.
pub(super) fn list(file: &mut File) -> Result<(Vec<Entry>, Vec<TensorInfo>)> {
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    if length > MAX_HEADER.min(file.metadata()?.len()) {
        bail!(
            Malformed,
            "the file is truncated or damaged: it claims a header of {length} bytes"
        );
    }
    let mut text = vec![0; length as usize];
    file.read_exact(&mut text)?;
    let header: Metadata = serde_json::from_slice(&text)
        .map_err(|error| error!(Malformed, "the safetensors header is damaged: {error}"))?;
    let tensors = BTreeMap::from_iter(header.tensors()).into_iter();
    Ok(tensors
        .map(|(name, info)| (Entry::new(name, info.shape.clone(), false), info.clone()))
        .unzip())
}

pub(super) fn read(mut file: File, options: &ReadOptions) -> Result<Dataset> {
    let (size, (entries, tensors)) = (file.metadata()?.len(), list(&mut file)?);
    let index = choose(&entries, options.array.as_deref())?;
    let (name, tensor) = (&entries[index].name, &tensors[index]);
    let kind = match tensor.dtype {
        Dtype::BOOL | Dtype::U8 | Dtype::U16 | Dtype::U32 | Dtype::U64 => 'u',
        Dtype::I8 | Dtype::I16 | Dtype::I32 | Dtype::I64 => 'i',
        Dtype::F16 | Dtype::F32 | Dtype::F64 => 'f',
        Dtype::BF16 => 'B',
        _ => '?',
    };
    let Some(scalar) = Scalar::new(kind, tensor.dtype.bitsize() / 8, false) else {
        let remedy = "save it as F16, BF16, F32, F64 or integers";
        bail!(
            Unsupported,
            "{name} has the type {}; {remedy}",
            tensor.dtype
        );
    };
    let offset = tensor.data_offsets.0 as u64;
    let start = file.stream_position()?.saturating_add(offset).min(size);
    file.seek(SeekFrom::Start(start))?;
    Layout::new(scalar, tensor.shape.clone(), false).read(&mut file, Some(size - start), options)
}
