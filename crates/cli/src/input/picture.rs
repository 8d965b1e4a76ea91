//! A single picture in two colours, read as the set of its marked pixels.

use std::path::{Path, PathBuf};

use conedim::periods::Periods;
use conedim::{Options, Source};
use image::{ImageFormat, ImageReader};
use ndarray::{Array2, s};

use super::Loaded;
use crate::failure::{Failure, Result};

/// At most this share of the pixels may lie between the two colours, as those on an edge do.
const IN_BETWEEN: f64 = 0.1;

/// The row and column of each marked pixel, or `None` unless the input is one image file.
pub fn load(inputs: &[PathBuf], options: &Options) -> Option<Result<Loaded>> {
    let [path] = inputs else { return None };
    let is_image =
        path.is_file() && ImageFormat::from_path(path).is_ok_and(|it| it.reading_enabled());
    is_image.then(|| {
        let is_dark = two_colors(&shades(path)?)?;
        // A set is thinner than its background, even where it covers more of the picture.
        let marked = share_on_edge(&is_dark, true) >= share_on_edge(&is_dark, false);
        let pixels = is_dark.indexed_iter().filter(|(_, dark)| **dark == marked);
        let places: Vec<[f64; 2]> = pixels
            .map(|((row, column), _)| [row as f64, column as f64])
            .collect();
        let shade = if marked { "dark" } else { "light" };
        let source = Source {
            names: Some(["row", "column"].map(String::from).into()),
            notes: vec![format!(
                "Read the picture as the set of its {} {shade} pixels.",
                places.len()
            )],
            ..Source::default()
        };
        Ok(Loaded {
            points: Array2::from(places).into(),
            source,
            grouping: None,
            options: Options {
                period: Periods::None,
                ..options.clone()
            },
        })
    })
}

/// The brightness of each pixel on a white page.
fn shades(path: &Path) -> Result<Array2<u8>> {
    let decode = || ImageReader::open(path)?.with_guessed_format()?.decode();
    let image =
        decode().map_err(|error| Failure::Input(format!("cannot read the picture: {error}")))?;
    let image = image.into_luma_alpha8();
    let shape = (image.height() as usize, image.width() as usize);
    Ok(Array2::from_shape_fn(shape, |(row, column)| {
        let [shade, opacity] = image.get_pixel(column as u32, row as u32).0.map(u32::from);
        (255 - (255 - shade) * opacity / 255) as u8
    }))
}

/// Whether each pixel has the darker colour.
fn two_colors(shades: &Array2<u8>) -> Result<Array2<bool>> {
    let [dark, light] =
        [shades.iter().min(), shades.iter().max()].map(|end| f64::from(*end.unwrap_or(&0)));
    let level = |shade: u8| (f64::from(shade) - dark) / (light - dark);
    let in_between = shades
        .iter()
        .filter(|&&shade| (0.25..0.75).contains(&level(shade)));
    if dark == light || in_between.count() as f64 > IN_BETWEEN * shades.len() as f64 {
        return Err(Failure::Input(
            "a single image is read as the set of its marked pixels, so it must have two colours; threshold \
             it, or give a folder of images to make each a point"
                .into(),
        ));
    }
    Ok(shades.mapv(|shade| level(shade) < 0.5))
}

/// The share of the pixels of one colour that touch the other.
fn share_on_edge(is_dark: &Array2<bool>, dark: bool) -> f64 {
    let around = |at: usize, size: usize| at.saturating_sub(1)..size.min(at + 2);
    let own = || is_dark.indexed_iter().filter(|(_, color)| **color == dark);
    let on_edge = own().filter(|&((row, column), _)| {
        let block = is_dark.slice(s![
            around(row, is_dark.nrows()),
            around(column, is_dark.ncols())
        ]);
        block.iter().any(|&color| color != dark)
    });
    on_edge.count() as f64 / own().count() as f64
}
