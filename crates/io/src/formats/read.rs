//! Hands an input to the reader of its format.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::array::Entry;
use crate::error::{Error, Result, bail};
use crate::inputs::{Input, kind};
use crate::source::{Format, Source};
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
        return with_feature!("images", super::images::read_folder(input, options));
    }
    #[allow(unused_mut)]
    let mut source = Source::open(&input.path)?;
    // These have no signature, and their integers would pass for floats.
    if let "fvecs" | "ivecs" | "bvecs" = kind(&input.path).as_str() {
        return with_feature!(
            "vecs",
            super::vecs::read(source.into_file()?, &kind(&input.path), options)
        );
    }
    let format = source.format()?;
    let has_arrays = matches!(
        format,
        Format::Zip
            | Format::Safetensors
            | Format::Mat
            | Format::Mat73
            | Format::Hdf5
            | Format::Xls
    );
    if options.array.is_some() && !has_arrays {
        bail!(
            BadOption,
            "--array is for .npz, safetensors, MATLAB and HDF5 files and for workbooks; choose the columns of a table with --columns"
        );
    }
    match format {
        Format::Npy => super::npy::read(&mut source.reader, source.size, options),
        Format::Idx => super::idx::read(&mut source.reader, source.size, options),
        Format::Zip => match open_zip(source.into_file()?)? {
            Zip::Arrays(archive) => super::npz::read(archive, options),
            Zip::Workbook(file) => with_feature!("workbooks", super::workbook::read(file, options)),
        },
        Format::Safetensors => super::safetensors::read(source.into_file()?, options),
        Format::Mat => super::mat::read(source.into_file()?, options),
        Format::Hdf5 | Format::Mat73 => with_feature!(
            "hdf5",
            super::hdf5::read(source.into_file()?, format == Format::Mat73, options)
        ),
        Format::Parquet => with_feature!(
            "parquet",
            super::arrow::read(&super::parquet::open(source.into_file()?)?, options)
        ),
        Format::Arrow => with_feature!(
            "arrow",
            super::arrow::read(&super::arrow::ipc::open(source.into_file()?)?, options)
        ),
        Format::Xls => with_feature!(
            "workbooks",
            super::workbook::read(source.into_file()?, options)
        ),
        Format::Ply => with_feature!("ply", super::clouds::ply::read(source.reader, options)),
        Format::Pcd => with_feature!("pcd", super::clouds::pcd::read(source.reader, options)),
        Format::Las => with_feature!(
            "las",
            super::clouds::las::read(source.into_file()?, options)
        ),
        Format::Text => read_text(source.reader, &input.path, options),
    }
}

/// The arrays of a file that can hold several.
pub(crate) fn entries(input: &Input) -> Result<Vec<Entry>> {
    if !input.images.is_empty() {
        return Ok(Vec::new());
    }
    let source = Source::open(&input.path)?;
    match source.format()? {
        Format::Zip => match open_zip(source.into_file()?)? {
            Zip::Arrays(mut archive) => super::npz::entries(&mut archive),
            Zip::Workbook(file) => with_feature!("workbooks", super::workbook::entries(file)),
        },
        Format::Xls => with_feature!("workbooks", super::workbook::entries(source.into_file()?)),
        Format::Safetensors => super::safetensors::entries(source.into_file()?),
        Format::Mat => super::mat::entries(source.into_file()?),
        format @ (Format::Hdf5 | Format::Mat73) => with_feature!(
            "hdf5",
            super::hdf5::entries(source.into_file()?, format == Format::Mat73)
        ),
        _ => Ok(Vec::new()),
    }
}

enum Zip {
    Arrays(super::npz::Archive),
    Workbook(File),
}

fn open_zip(file: File) -> Result<Zip> {
    let archive =
        ZipArchive::new(BufReader::new(file)).map_err(|error| Error::damaged("zip", error))?;
    let has = |name: &str| archive.index_for_name(name).is_some();
    if !(has("xl/workbook.xml") || has("xl/workbook.bin") || has("content.xml")) {
        return Ok(Zip::Arrays(archive));
    }
    // The cells take about twice the size of the workbook's parts.
    let unpacked = archive.decompressed_size().unwrap_or_default();
    memory::check_fits::<[u8; 2]>(unpacked.try_into().unwrap_or(usize::MAX))?;
    Ok(Zip::Workbook(archive.into_inner().into_inner()))
}

#[cfg_attr(not(feature = "matrix-market"), allow(unused_variables))]
fn read_text(reader: Box<dyn Read>, path: &Path, options: &ReadOptions) -> Result<Dataset> {
    let (head, mut reader) = text::start::decode(reader)?;
    if head
        .get(..14)
        .is_some_and(|start| start.eq_ignore_ascii_case(b"%%MatrixMarket"))
    {
        return with_feature!(
            "matrix-market",
            super::matrix_market::read(&mut reader, path, options)
        );
    }
    if is_json(&head, options) {
        return with_feature!(
            "json",
            oriented(options, |options| super::json::read(&mut reader, options))
        );
    }
    if is_mesh(&head) && options.header.is_none() {
        return with_feature!("obj", super::clouds::obj::read(&mut reader, options));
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
    let lines = head
        .split(|&byte| byte == b'\n')
        .filter(|line| comment(line).is_none());
    let words: Vec<&[u8]> = lines
        .filter_map(|line| {
            line.split(u8::is_ascii_whitespace)
                .find(|word| !word.is_empty())
        })
        .collect();
    let known = words
        .iter()
        .filter(|word| KEYWORDS.iter().any(|key| key.as_bytes() == **word));
    words.contains(&&b"v"[..]) && 10 * known.count() >= 9 * words.len()
}
