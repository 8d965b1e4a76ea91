//! safetensors: the length of a JSON header, the header, then little-endian row-major tensors.
//!
//! The library checks the header. Its own reader needs the whole file, where one tensor is wanted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use safetensors::tensor::{Dtype, Metadata, TensorInfo};

use crate::array::{Entry, Layout, Number, choose};
use crate::error::{Result, bail, error};
use crate::{Dataset, ReadOptions};

/// The format's own limit.
const MAX_HEADER: u64 = 100_000_000;

pub(super) fn entries(mut file: File) -> Result<Vec<Entry>> {
    Ok(list(&mut file)?.0)
}

/// Reads the header, after which the values start.
fn list(file: &mut File) -> Result<(Vec<Entry>, Vec<TensorInfo>)> {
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
    let Some(number) = number(tensor.dtype) else {
        bail!(
            Unsupported,
            "{name} has the type {}; save it as F16, BF16, F32, F64 or integers",
            tensor.dtype
        );
    };
    let layout = Layout {
        scalar: number.little_endian(),
        shape: tensor.shape.clone(),
        column_major: false,
    };
    let start = file
        .stream_position()?
        .saturating_add(tensor.data_offsets.0 as u64)
        .min(size);
    file.seek(SeekFrom::Start(start))?;
    layout.read(&mut file, Some(size - start), options)
}

fn number(dtype: Dtype) -> Option<Number> {
    Some(match dtype {
        Dtype::BOOL | Dtype::U8 => Number::U8,
        Dtype::I8 => Number::I8,
        Dtype::U16 => Number::U16,
        Dtype::I16 => Number::I16,
        Dtype::U32 => Number::U32,
        Dtype::I32 => Number::I32,
        Dtype::U64 => Number::U64,
        Dtype::I64 => Number::I64,
        Dtype::F16 => Number::F16,
        Dtype::BF16 => Number::Bf16,
        Dtype::F32 => Number::F32,
        Dtype::F64 => Number::F64,
        _ => return None,
    })
}
