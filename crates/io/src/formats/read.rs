//! Hands an input to the reader of its format.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use super::*; // The readers that this build has.
use crate::array::Entry;
use crate::error::{Error, Result, bail};
use crate::inputs::{Input, kind};
use crate::source::{Format::*, Source, decode};
use crate::table::oriented;
use crate::text::records::comment;
use crate::{Dataset, ReadOptions, memory, text};

/// Evaluates `$read` if the build has the feature, and otherwise says that it lacks it.
macro_rules! with_feature {
    ($feature:literal, $read:expr) => {{
        #[cfg(feature = $feature)]
        let outcome = $read;
        #[cfg(not(feature = $feature))]
        let outcome = Err(crate::error::error!(
            Unsupported,
            "this build lacks the `{}` feature",
            $feature
        ));
        outcome
    }};
}

pub(crate) fn read(input: &Input, options: &ReadOptions) -> Result<Dataset> {
    if !input.images.is_empty() {
        return with_feature!("images", images::read_folder(input, options));
    }
    let mut source = Source::open(&input.path)?;
    // These have no signature, and their integers would pass for floats.
    if let kind @ ("fvecs" | "ivecs" | "bvecs") = kind(&input.path).as_str() {
        return with_feature!("vecs", vecs::read(source.into_file()?, kind, options));
    }
    let format = source.format()?;
    let has_arrays = [Zip, Safetensors, Mat, Mat73, Hdf5, Xls].contains(&format);
    if options.array.is_some() && !has_arrays {
        bail!(
            BadOption,
            "`array` is for .npz, safetensors, MATLAB and HDF5 files and for workbooks; choose the columns of a table with `columns`"
        );
    }
    match format {
        Npy => npy::read(&mut source.reader, source.size, options),
        Idx => idx::read(source, options),
        Zip => match open_zip(source.into_file()?)? {
            Zipped::Arrays(archive) => npz::read(archive, options),
            Zipped::Workbook(file) => with_feature!("workbooks", workbook::read(file, options)),
        },
        Safetensors => super::safetensors::read(source.into_file()?, options),
        Mat => mat::read(&source.into_file()?, options),
        Hdf5 | Mat73 => with_feature!(
            "hdf5",
            hdf5::read(source.into_file()?, format == Mat73, options)
        ),
        Parquet => with_feature!(
            "parquet",
            arrow::read(&super::parquet::open(source.into_file()?)?, options)
        ),
        Arrow => with_feature!(
            "arrow",
            arrow::read(&arrow::ipc::open(source.into_file()?)?, options)
        ),
        Xls => with_feature!("workbooks", workbook::read(source.into_file()?, options)),
        Ply => with_feature!("ply", clouds::ply::read(source.reader, options)),
        Pcd => with_feature!("pcd", clouds::pcd::read(source.reader, options)),
        Las => with_feature!("las", clouds::las::read(source.into_file()?, options)),
        Text => read_text(source.reader, &input.path, options),
    }
}

/// The arrays of a file that can hold several.
pub(crate) fn entries(input: &Input) -> Result<Vec<Entry>> {
    if !input.images.is_empty() {
        return Ok(Vec::new());
    }
    let source = Source::open(&input.path)?;
    match source.format()? {
        Zip => match open_zip(source.into_file()?)? {
            Zipped::Arrays(mut archive) => npz::entries(&mut archive),
            Zipped::Workbook(file) => with_feature!("workbooks", workbook::entries(file)),
        },
        Xls => with_feature!("workbooks", workbook::entries(source.into_file()?)),
        Safetensors => Ok(super::safetensors::list(&mut source.into_file()?)?.0),
        Mat => Ok(mat::list(&source.into_file()?)?.0),
        format @ (Hdf5 | Mat73) => {
            with_feature!("hdf5", hdf5::entries(source.into_file()?, format == Mat73))
        }
        _ => Ok(Vec::new()),
    }
}

enum Zipped {
    Arrays(npz::Archive),
    Workbook(File),
}

fn open_zip(file: File) -> Result<Zipped> {
    let archive =
        ZipArchive::new(BufReader::new(file)).map_err(|error| Error::damaged("zip", error))?;
    let has = |name: &str| archive.index_for_name(name).is_some();
    if !(has("xl/workbook.xml") || has("xl/workbook.bin") || has("content.xml")) {
        return Ok(Zipped::Arrays(archive));
    }
    // The cells take about twice the size of the workbook's parts.
    let unpacked = archive.decompressed_size().unwrap_or_default();
    memory::check_fits::<[u8; 2]>(unpacked.try_into().unwrap_or(usize::MAX))?;
    Ok(Zipped::Workbook(archive.into_inner().into_inner()))
}

fn read_text(reader: Box<dyn Read>, path: &Path, options: &ReadOptions) -> Result<Dataset> {
    let (head, mut reader) = decode(reader)?;
    if head[..head.len().min(14)].eq_ignore_ascii_case(b"%%MatrixMarket") {
        return with_feature!(
            "matrix-market",
            matrix_market::read(&mut reader, path, options)
        );
    }
    if is_json(&head, options) {
        return with_feature!(
            "json",
            oriented(options, |options| json::read(&mut reader, options))
        );
    }
    if is_mesh(&head) && options.header.is_none() {
        return with_feature!("obj", clouds::obj::read(&mut reader, options));
    }
    oriented(options, |options| text::read(&mut reader, options))
}

/// Whether the text opens a JSON object or list, or goes on to lines of objects under a title.
fn is_json(head: &[u8], options: &ReadOptions) -> bool {
    let opens = match head.trim_ascii_start() {
        [b'{', rest @ ..] => rest.trim_ascii_start().starts_with(b"\""),
        [b'[', rest @ ..] => matches!(
            rest.trim_ascii_start(),
            [b'{' | b'[' | b'-' | b'0'..=b'9', ..]
        ),
        _ => false,
    };
    let mut lines = head.split(|&byte| byte == b'\n').take(20);
    options.delimiter.is_none() && (opens || lines.any(|line| line.starts_with(b"{\"")))
}

/// Whether there are vertices, and nearly every line starts with one of OBJ's keywords.
fn is_mesh(head: &[u8]) -> bool {
    const KEYWORDS: [&str; 10] = ["v", "vn", "vt", "f", "l", "o", "g", "s", "mtllib", "usemtl"];
    let lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let lines = lines.filter(|line| !line.is_empty() && comment(line).is_none());
    let words = Vec::from_iter(lines.flat_map(|line| line.split(u8::is_ascii_whitespace).next()));
    let is_known = |word: &&&[u8]| KEYWORDS.iter().any(|key| key.as_bytes() == **word);
    words.contains(&&b"v"[..]) && 10 * words.iter().filter(is_known).count() >= 9 * words.len()
}
