//! Hands an input to the reader of its format.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::error::{Error, Result, bail};
use crate::inputs::{Input, kind};
use crate::source::{Format, Source};
use crate::table::oriented;
use crate::text::records::comment;
use crate::{Dataset, ReadOptions, text};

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
        Format::Zip => read_zip(source.into_file()?, options),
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
            super::workbook::read(source.into_file()?, 0, options)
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

fn read_zip(file: File, options: &ReadOptions) -> Result<Dataset> {
    let archive =
        ZipArchive::new(BufReader::new(file)).map_err(|error| Error::damaged("zip", error))?;
    if ["xl/workbook.xml", "xl/workbook.bin", "content.xml"]
        .iter()
        .any(|name| archive.index_for_name(name).is_some())
    {
        return with_feature!("workbooks", {
            let unpacked = archive
                .decompressed_size()
                .map_or(0, |size| size.try_into().unwrap_or(usize::MAX));
            super::workbook::read(archive.into_inner().into_inner(), unpacked, options)
        });
    }
    super::npz::read(archive, options)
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
