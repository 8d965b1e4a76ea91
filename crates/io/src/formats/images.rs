//! Images, each a point.

use std::borrow::Cow;
use std::io::Cursor;

use image::imageops::FilterType;
use image::metadata::Orientation::{self, Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
use image::{DynamicImage, ImageDecoder, ImageReader};
use rayon::prelude::*;

use crate::error::{Error, Result, bail, error};
use crate::inputs::Input;
use crate::matrix::Precision::{F32, U8};
use crate::matrix::{Element, Precision, each_type, flat, flat_mut};
use crate::{Dataset, Groups, Matrix, ReadOptions, array, table};

/// The size of an upright image, and how its pixels are stored.
#[derive(Clone, Copy)]
struct Frame {
    size: [u32; 2],
    color: bool,
    alpha: bool,
    precision: Precision,
}

/// `group_by = folder` labels each image with the subfolder that it is in.
pub(super) fn read_folder(input: &Input, options: &ReadOptions) -> Result<Dataset> {
    let Input { path, images, .. } = input;
    let load = |index: usize| Ok(std::fs::read(&images[index])?.into());
    let blame = |index: usize, error: Error| error.at(&images[index]);
    let (mut dataset, mut options) = (read(images.len(), load, blame, options)?, options.clone());
    let folders = (images.iter()).filter_map(|image| image.parent()?.strip_prefix(path).ok());
    let groups = Groups::of(folders.map(|folder| folder.to_string_lossy().replace('\\', "/")));
    match (options.group_by.as_deref(), groups.labels.len()) {
        (Some("folder" | "class" | "label"), _) => {
            (dataset.groups, options.group_by) = (Some(groups), None);
        }
        (Some(name), _) if name.parse::<usize>().is_err() => bail!(
            BadOption,
            "images can be grouped by their subfolder with `group_by = folder`, or by a file with `labels`"
        ),
        (_, count @ 2..) => dataset.note(format!(
            "The images are in {count} folders; `group_by = folder` gives a result for each."
        )),
        _ => {}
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
    let frames = (0..count).into_par_iter().map(|at| frame(&load(at)?));
    let frames = first_error(frames.collect(), &blame)?;
    let first = frames.first().ok_or_else(Error::no_rows)?.size;
    let odd = frames.iter().position(|frame| frame.size != first);
    if let (Some(index), None) = (odd, options.resize) {
        let [this, first] = [frames[index].size, first].map(|[x, y]| format!("{x} x {y}"));
        let error = error!(
            Mismatch,
            "this image is {this} pixels but the first is {first}; bring all to one size, as with `resize = 64x64`"
        );
        return Err(blame(index, error));
    }
    let frame = Frame {
        size: options.resize.unwrap_or(first),
        color: frames.iter().any(|frame| frame.color),
        alpha: frames.iter().any(|frame| frame.alpha),
        precision: frames
            .iter()
            .map(|it| it.precision)
            .max()
            .unwrap_or_default(),
    };
    if frame.size.contains(&0) {
        return Err(Error::no_rows());
    }
    let channels = 1 + 2 * usize::from(frame.color) + usize::from(frame.alpha);
    let mut shape = vec![frame.size[1] as usize, frame.size[0] as usize, channels];
    let columns = array::count(&shape);
    let mut matrix = Matrix::zeros(frame.precision, count, columns)?;
    let outcomes: Vec<Result<()>> = each_type!(&mut matrix, array => {
        let rows = flat_mut(array).par_chunks_mut(columns).enumerate();
        rows.map(|(index, row)| decode(&load(index)?, frame, row)).collect()
    });
    first_error(outcomes, &blame)?;
    // Grey images with a palette, as in BMP files, are decoded as colour.
    if frame.color
        && each_type!(&matrix, array => flat(array).chunks(channels).all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]))
    {
        let kept = (0..columns).filter(|column| column % channels >= 2);
        matrix.retain_columns(&Vec::from_iter(kept));
        shape[2] -= 2;
    }
    shape.pop_if(|channels| *channels == 1);
    Ok(Dataset {
        image_shape: Some(shape),
        ..Dataset::new(matrix)
    })
}

/// The first in order, whichever thread met its own first.
fn first_error<T>(all: Vec<Result<T>>, blame: impl Fn(usize, Error) -> Error) -> Result<Vec<T>> {
    let blamed = |(index, outcome): (usize, Result<T>)| outcome.map_err(|it| blame(index, it));
    all.into_iter().enumerate().map(blamed).collect()
}

fn open(bytes: &[u8]) -> Result<(impl ImageDecoder, Orientation)> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut decoder = reader.into_decoder().map_err(undecodable)?;
    let orientation = decoder.orientation().map_err(undecodable)?;
    Ok((decoder, orientation))
}

fn frame(bytes: &[u8]) -> Result<Frame> {
    let (decoder, orientation) = open(bytes)?;
    let ((width, height), pixel) = (decoder.dimensions(), decoder.color_type());
    crate::memory::check_fits::<[u8; 4]>(decoder.total_bytes() as usize)?;
    let size = match orientation {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => [height, width],
        _ => [width, height],
    };
    let is_deep = pixel.bytes_per_pixel() > pixel.channel_count();
    Ok(Frame {
        size,
        color: pixel.has_color(),
        alpha: pixel.has_alpha(),
        precision: if is_deep { F32 } else { U8 },
    })
}

/// The JPEG decoder fills whatever is missing with grey, so a cut file has to be caught here:
/// after the segments that precede the scan, an end marker must follow.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(b"\xFF\xD8") else {
        return false;
    };
    while let &[0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] = rest {
        let len = 2 + usize::from(u16::from_be_bytes([high, low]));
        rest = rest.get(len..).unwrap_or_default();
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
    if frame.precision == U8 && image.as_bytes().len() == row.len() {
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
    let scale = if frame.precision == U8 { 257 } else { 1 };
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
