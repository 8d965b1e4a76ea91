//! A folder of images of one size, each a point, in natural order (`2.png` before `10.png`).

use std::fs;
use std::path::{Path, PathBuf};

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use rayon::prelude::*;

use crate::error::{Error, Result, bail, error, listing};
use crate::matrix::{Element, Precision, each_type, flat_mut};
use crate::{Dataset, Matrix, array, memory};

/// How the pixels of every image in a folder are stored.
#[derive(Clone, Copy)]
struct Frame {
    width: u32,
    height: u32,
    color: bool,
    alpha: bool,
    deep: bool,
}

impl Frame {
    fn channels(self) -> usize {
        1 + 2 * usize::from(self.color) + usize::from(self.alpha)
    }
}

/// The visible files of a folder, in natural order.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut named = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            named.push((name, entry.path()));
        }
    }
    named.sort_by(|a, b| natord::compare_ignore_case(&a.0, &b.0).then_with(|| a.1.cmp(&b.1)));
    Ok(named.into_iter().map(|(_, path)| path).collect())
}

pub(crate) fn read(folder: &Path) -> Result<Dataset> {
    let (images, others): (Vec<_>, Vec<_>) = files(folder)?
        .into_iter()
        .partition(|path| ImageFormat::from_path(path).is_ok());
    let others = listing(
        others
            .iter()
            .map(|path| path.file_name().unwrap_or_default().display()),
    );
    if images.is_empty() {
        let found = if others.is_empty() {
            "nothing"
        } else {
            &others
        };
        bail!(
            Unsupported,
            "the folder holds no images, but {found}; to read files as one data set, name each, as in folder/*.npy"
        );
    }
    let frame = common_frame(&images)?;
    let mut shape = vec![
        frame.height as usize,
        frame.width as usize,
        frame.channels(),
    ];
    let columns = array::count(&shape);
    if memory::value_count(images.len(), columns)? == 0 {
        bail!(Unsupported, "the images have no pixels");
    }
    let mut matrix = Matrix::zeros(
        if frame.deep {
            Precision::F32
        } else {
            Precision::U8
        },
        images.len(),
        columns,
    )?;
    let outcomes: Vec<Result<()>> = each_type!(&mut matrix, array => {
        let rows = flat_mut(array).par_chunks_mut(columns).zip(&images);
        rows.map(|(row, path)| decode(path, frame, row).map_err(|error| error.at(path))).collect()
    });
    outcomes.into_iter().collect::<Result<()>>()?;

    if frame.channels() == 1 {
        shape.pop();
    }
    let mut dataset = Dataset::new(matrix);
    dataset.image_shape = Some(shape);
    if !others.is_empty() {
        dataset
            .notes
            .push(format!("Passed over what is not an image: {others}."));
    }
    Ok(dataset)
}

/// Reads every header first, so that an odd one out is named before any decoding.
fn common_frame(images: &[PathBuf]) -> Result<Frame> {
    let frames: Vec<_> = images
        .par_iter()
        .map(|path| frame(path).map_err(|error| error.at(path)))
        .collect();
    let frames = frames.into_iter().collect::<Result<Vec<_>>>()?;
    let mut common = frames[0];
    for (frame, path) in frames.iter().zip(images) {
        if (frame.width, frame.height) != (common.width, common.height) {
            let (first, Frame { width, height, .. }) = (images[0].display(), common);
            let message = error!(
                Mismatch,
                "this image is {} x {} pixels but {first} is {width} x {height}; all must have one size",
                frame.width,
                frame.height
            );
            return Err(message.at(path));
        }
        common.color |= frame.color;
        common.alpha |= frame.alpha;
        common.deep |= frame.deep;
    }
    Ok(common)
}

fn open(path: &Path) -> Result<impl ImageDecoder> {
    ImageReader::open(path)?
        .with_guessed_format()?
        .into_decoder()
        .map_err(undecodable)
}

/// The JPEG decoder fills whatever is missing with grey, so a cut file has to be caught here:
/// after the segments that precede the scan, an end marker must follow.
fn check_whole_jpeg(path: &Path) -> Result<()> {
    let bytes = fs::read(path)?;
    let Some(mut rest) = bytes.strip_prefix(b"\xFF\xD8") else {
        return Ok(());
    };
    while let &[0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] = rest {
        rest = rest
            .get(2 + usize::from(u16::from_be_bytes([high, low]))..)
            .unwrap_or_default();
    }
    if memchr::memmem::find(rest, b"\xFF\xD9").is_none() {
        bail!(Malformed, "the image is truncated");
    }
    Ok(())
}

fn frame(path: &Path) -> Result<Frame> {
    let decoder = open(path)?;
    let ((width, height), pixel) = (decoder.dimensions(), decoder.color_type());
    let deep = pixel.bytes_per_pixel() > pixel.channel_count();
    Ok(Frame {
        width,
        height,
        color: pixel.has_color(),
        alpha: pixel.has_alpha(),
        deep,
    })
}

fn decode<T: Element>(path: &Path, frame: Frame, row: &mut [T]) -> Result<()> {
    if ImageFormat::from_path(path).is_ok_and(|format| format == ImageFormat::Jpeg) {
        check_whole_jpeg(path)?;
    }
    let decoder = open(path)?;
    if decoder.dimensions() != (frame.width, frame.height) {
        bail!(
            Mismatch,
            "the image changed while the folder was being read"
        );
    }
    let pixel = decoder.color_type();
    let is_bytes = matches!(
        pixel,
        ColorType::L8 | ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8
    );
    if is_bytes && !frame.deep && decoder.total_bytes() == row.len() as u64 {
        return decoder
            .read_image(bytemuck::cast_slice_mut(row))
            .map_err(undecodable);
    }
    let image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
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
