//! NumPy's .npz, a zip archive of .npy files, and the sparse matrices that SciPy saves in one.

use std::fs::File;
use std::io::{BufReader, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::npy::{self, Header};
use super::sparse::{Entries, Values, indices};
use crate::array::{Entry, choose, count};
use crate::error::{Error, Result, bail};
use crate::{Dataset, ReadOptions};

pub(super) type Archive = ZipArchive<BufReader<File>>;

pub(super) fn read(mut archive: Archive, options: &ReadOptions) -> Result<Dataset> {
    let has = |name: &str| archive.index_for_name(name).is_some();
    if has("format.npy") && has("shape.npy") && has("data.npy") && options.array.is_none() {
        return read_sparse(&mut archive, options);
    }
    let entries = entries(&mut archive)?;
    let name = &entries[choose(&entries, options.array.as_deref())?].name;
    let (mut reader, size) = member(&mut archive, name)?;
    npy::read(&mut reader, Some(size), options)
}

pub(super) fn entries(archive: &mut Archive) -> Result<Vec<Entry>> {
    let members = archive.file_names().map(|name| name.map(String::from));
    let members: Vec<String> = members.collect::<Result<_, _>>().map_err(damaged)?;
    if members.iter().any(|name| name.ends_with("/data.pkl")) {
        bail!(
            Unsupported,
            "this is a PyTorch pickle; save the tensor as .npy or safetensors"
        );
    }
    let mut entries = Vec::new();
    for name in members.iter().filter_map(|name| name.strip_suffix(".npy")) {
        let header = Header::read(&mut member(archive, name)?.0)?;
        let is_text = header.is_text();
        entries.push(Entry::new(name.into(), header.shape, is_text));
    }
    if entries.is_empty() {
        bail!(
            Unsupported,
            "this zip archive holds no .npy arrays; unpack it first"
        );
    }
    Ok(entries)
}

/// A reader of the array `name`, and its size.
fn member<'a>(archive: &'a mut Archive, name: &str) -> Result<(impl Read + use<'a>, u64)> {
    let file = archive.by_name(&format!("{name}.npy")).map_err(damaged)?;
    let size = file.size();
    Ok((file, size))
}

fn read_sparse(archive: &mut Archive, options: &ReadOptions) -> Result<Dataset> {
    let mut format = Vec::new();
    let (mut reader, _) = member(archive, "format")?;
    Header::read(&mut reader)?;
    reader.take(64).read_to_end(&mut format)?;
    format.retain(|&byte| byte != 0);
    // Reading on to the end makes the archive verify the checksum.
    macro_rules! vector {
        ($name:literal, $read:expr) => {{
            let (mut reader, _) = member(archive, $name)?;
            let layout = Header::read(&mut reader)?.layout()?;
            let values = $read(layout.scalar, count(&layout.shape), &mut reader)?;
            crate::array::expect_end(&mut reader)?;
            values
        }};
    }
    let &[rows, columns] = &vector!("shape", indices)[..] else {
        bail!(Unsupported, "the sparse array does not have two axes");
    };
    let shape = [rows, columns];
    let entries = match &format[..] {
        b"csr" | b"csc" => Entries::Compressed {
            by_rows: format == b"csr",
            starts: vector!("indptr", indices),
            others: vector!("indices", indices),
        },
        b"coo" => Entries::Listed {
            rows: vector!("row", indices),
            columns: vector!("col", indices),
        },
        _ => bail!(
            Unsupported,
            "this sparse matrix is stored by blocks or diagonals; save its .tocsr()"
        ),
    };
    crate::table::select(
        entries.into_dataset(shape, vector!("data", Values::read), options)?,
        options,
    )
}

fn damaged(error: ZipError) -> Error {
    Error::damaged("zip", error)
}
