//! Images, each a point.

use std::borrow::Cow;
use std::io::Cursor;

use image::imageops::FilterType;
use image::metadata::Orientation::{self, Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
use image::{DynamicImage, ImageDecoder, ImageReader};
use rayon::prelude::*;

use crate::error::{Error, Result, bail, error};
use crate::groups::GroupsBuilder;
use crate::inputs::Input;
use crate::matrix::{Element, Precision, each_type, flat, flat_mut};
use crate::{Dataset, Matrix, ReadOptions, array, table};

/// The size of an upright image, and how its pixels are stored.
#[derive(Clone, Copy)]
struct Frame {
    size: [u32; 2],
    color: bool,
    alpha: bool,
    deep: bool,
}

/// `--group-by folder` labels each image with the subfolder that it is in.
pub(super) fn read_folder(
    Input { path, images, .. }: &Input,
    options: &ReadOptions,
) -> Result<Dataset> {
    let load = |index: usize| Ok(std::fs::read(&images[index])?.into());
    let mut dataset = read(
        images.len(),
        load,
        |index, error| error.at(&images[index]),
        options,
    )?;
    let mut options = options.clone();
    let folders = images
        .iter()
        .filter_map(|image| image.parent()?.strip_prefix(path).ok());
    let groups =
        GroupsBuilder::of(folders.map(|folder| folder.to_string_lossy().replace('\\', "/")));
    if options
        .group_by
        .take_if(|name| ["folder", "class", "label"].contains(&name.as_str()))
        .is_some()
    {
        dataset.groups = Some(groups);
    } else if options
        .group_by
        .as_ref()
        .is_some_and(|name| name.parse::<usize>().is_err())
    {
        bail!(
            BadOption,
            "images can be grouped by their subfolder with --group-by folder, or by a file with --labels"
        );
    } else if let count @ 2.. = groups.labels.len() {
        dataset.notes.push(format!(
            "The images are in {count} folders; --group-by folder gives a result for each."
        ));
    }
    table::select(dataset, &options)
}

/// Reads `count` images, whose bytes `load` gives. `blame` says which one an error is about.
pub(super) fn read<'b>(
    count: usize,
    load: impl Fn(usize) -> Result<Cow<'b, [u8]>> + Sync,
    blame: impl Fn(usize, Error) -> Error + Sync,
    options: &ReadOptions,
) -> Result<Dataset> {
    // Every header comes first, so that an odd one out is named before any decoding.
    let frames: Vec<_> = (0..count)
        .into_par_iter()
        .map(|index| frame(&load(index)?))
        .collect();
    let mut common = None;
    for (index, frame) in frames.into_iter().enumerate() {
        let frame = frame.map_err(|error| blame(index, error))?;
        let all = common.get_or_insert(Frame {
            size: options.resize.unwrap_or(frame.size),
            ..frame
        });
        if frame.size != all.size && options.resize.is_none() {
            let ([width, height], [first_width, first_height]) = (frame.size, all.size);
            return Err(blame(
                index,
                error!(
                    Mismatch,
                    "this image is {width} x {height} pixels but the first is {first_width} x {first_height}; bring all to one size, as with --resize 64x64"
                ),
            ));
        }
        (all.color, all.alpha, all.deep) = (
            all.color | frame.color,
            all.alpha | frame.alpha,
            all.deep | frame.deep,
        );
    }
    let frame = common
        .filter(|frame| !frame.size.contains(&0))
        .ok_or_else(Error::no_rows)?;
    let channels = 1 + 2 * usize::from(frame.color) + usize::from(frame.alpha);
    let mut shape = vec![frame.size[1] as usize, frame.size[0] as usize, channels];
    let columns = array::count(&shape);
    let mut matrix = Matrix::zeros(
        if frame.deep {
            Precision::F32
        } else {
            Precision::U8
        },
        count,
        columns,
    )?;
    let outcomes: Vec<Result<()>> = each_type!(&mut matrix, array => {
        let rows = flat_mut(array).par_chunks_mut(columns).enumerate();
        rows.map(|(index, row)| decode(&load(index)?, frame, row)).collect()
    });
    for (index, outcome) in outcomes.into_iter().enumerate() {
        outcome.map_err(|error| blame(index, error))?;
    }
    // Grey images with a palette, as in BMP files, are decoded as colour.
    if frame.color
        && each_type!(&matrix, array => flat(array).chunks(channels).all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]))
    {
        matrix.retain_columns(&Vec::from_iter(
            (0..columns).filter(|column| column % channels >= 2),
        ));
        shape[2] -= 2;
    }
    shape.pop_if(|channels| *channels == 1);
    Ok(Dataset {
        image_shape: Some(shape),
        ..Dataset::new(matrix)
    })
}

fn open(bytes: &[u8]) -> Result<(impl ImageDecoder, Orientation)> {
    let mut decoder = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()?
        .into_decoder()
        .map_err(undecodable)?;
    let orientation = decoder.orientation().map_err(undecodable)?;
    Ok((decoder, orientation))
}

fn frame(bytes: &[u8]) -> Result<Frame> {
    let (decoder, orientation) = open(bytes)?;
    let ((width, height), pixel) = (decoder.dimensions(), decoder.color_type());
    crate::memory::check_fits::<[u8; 4]>(decoder.total_bytes() as usize)?;
    let is_turned = matches!(
        orientation,
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH
    );
    Ok(Frame {
        size: if is_turned {
            [height, width]
        } else {
            [width, height]
        },
        color: pixel.has_color(),
        alpha: pixel.has_alpha(),
        deep: pixel.bytes_per_pixel() > pixel.channel_count(),
    })
}

/// The JPEG decoder fills whatever is missing with grey, so a cut file has to be caught here:
/// after the segments that precede the scan, an end marker must follow.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(b"\xFF\xD8") else {
        return false;
    };
    while let &[0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] = rest {
        rest = rest
            .get(2 + usize::from(u16::from_be_bytes([high, low]))..)
            .unwrap_or_default();
    }
    memchr::memmem::find(rest, b"\xFF\xD9").is_none()
}

fn decode<T: Element>(bytes: &[u8], frame: Frame, row: &mut [T]) -> Result<()> {
    if is_cut_jpeg(bytes) {
        bail!(Malformed, "the image is truncated");
    }
    let (decoder, orientation) = open(bytes)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    image.apply_orientation(orientation);
    if [image.width(), image.height()] != frame.size {
        image = image.resize_exact(frame.size[0], frame.size[1], FilterType::Triangle);
    }
    if !frame.deep && image.as_bytes().len() == row.len() {
        bytemuck::cast_slice_mut(row).copy_from_slice(image.as_bytes());
        return Ok(());
    }
    let samples = match (frame.color, frame.alpha) {
        (false, false) => image.into_luma16().into_raw(),
        (false, true) => image.into_luma_alpha16().into_raw(),
        (true, false) => image.into_rgb16().into_raw(),
        (true, true) => image.into_rgba16().into_raw(),
    };
    // Widening to 16 bits multiplied each byte by 257.
    let scale = if frame.deep { 1 } else { 257 };
    for (value, sample) in row.iter_mut().zip(samples) {
        *value = T::from_f64(f64::from(sample / scale));
    }
    Ok(())
}

fn undecodable(error: image::ImageError) -> Error {
    match error {
        image::ImageError::Unsupported(error) => {
            error!(Unsupported, "{error}; convert the images to PNG")
        }
        image::ImageError::Limits(error) => error!(TooLarge, "the image is too large: {error}"),
        error => error!(Malformed, "the image is damaged: {error}"),
    }
}
