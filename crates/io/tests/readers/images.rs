use std::fs;

use conedim_io::{ErrorKind, Matrix, Output, ReadOptions, read};
use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage};
use ndarray::array;

use crate::{assert_fails, fixture, options};

#[test]
fn frames_come_in_natural_order() {
    let folder = tempfile::tempdir().unwrap();
    for (name, shade) in [("f10.png", 10), ("f2.bmp", 2), ("F1.pgm", 1)] {
        GrayImage::from_fn(2, 1, |x, _| Luma([shade * x as u8]))
            .save(folder.path().join(name))
            .unwrap();
    }
    fs::write(folder.path().join("notes.txt"), "").unwrap();
    let dataset = read(&folder, &ReadOptions::default()).unwrap();
    assert_eq!(
        dataset
            .matrix
            .into_f64()
            .columns()
            .into_iter()
            .next_back()
            .unwrap(),
        array![1.0, 2.0, 10.0]
    );
    assert!(dataset.notes[0].contains("notes.txt"));
    assert_fails(
        Output::new(folder.path().join("f10.png"), &[&folder]),
        ErrorKind::BadOption,
        &["destroy"],
    );
}

#[test]
fn grey_colour_and_deep_frames_share_one_scale() {
    let folder = tempfile::tempdir().unwrap();
    GrayImage::from_pixel(1, 1, Luma([9]))
        .save(folder.path().join("1.png"))
        .unwrap();
    RgbImage::from_pixel(1, 1, Rgb([1, 2, 3]))
        .save(folder.path().join("2.png"))
        .unwrap();
    let dataset = read(&folder, &ReadOptions::default()).unwrap();
    assert_eq!(
        (dataset.matrix, dataset.image_shape),
        (
            Matrix::U8(array![[9, 9, 9], [1, 2, 3]]),
            Some(vec![1, 1, 3])
        )
    );

    ImageBuffer::from_pixel(1, 1, Luma([1000u16]))
        .save(folder.path().join("3.png"))
        .unwrap();
    let deep = read(&folder, &ReadOptions::default())
        .unwrap()
        .matrix
        .into_f64();
    assert_eq!(deep.column(0), array![9.0 * 257.0, 257.0, 1000.0]);
}

#[test]
fn an_odd_or_damaged_frame_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (folder.path().join("1.jpg"), folder.path().join("2.png"));
    GrayImage::new(8, 8).save(&first).unwrap();
    GrayImage::new(8, 9).save(&second).unwrap();
    assert_fails(
        read(&folder, &ReadOptions::default()),
        ErrorKind::Mismatch,
        &["2.png", "8 x 9"],
    );

    GrayImage::new(8, 8).save(&second).unwrap();
    for (path, cut) in [(&second, 24), (&first, 3)] {
        let bytes = fs::read(path).unwrap();
        fs::write(path, &bytes[..bytes.len() - cut]).unwrap();
        assert_fails(
            read(&folder, &ReadOptions::default()),
            ErrorKind::Malformed,
            &[path.to_str().unwrap()],
        );
        fs::write(path, bytes).unwrap();
    }
}

#[test]
fn a_photograph_is_turned_upright() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixture("other/turned.jpg"), folder.path().join("1.jpg")).unwrap();
    let dataset = read(&folder, &ReadOptions::default()).unwrap();
    assert_eq!(dataset.image_shape, Some(vec![16, 8]));
    // The stored image is dark on the left, and is to be turned clockwise.
    let pixels = dataset.matrix.into_f64();
    assert!(
        pixels.iter().take(64).all(|&shade| shade < 9.0)
            && pixels.iter().skip(64).all(|&shade| shade > 246.0)
    );
}

#[test]
fn subfolders_are_classes_and_sizes_can_be_brought_to_one() {
    let folder = tempfile::tempdir().unwrap();
    for (name, side, shade) in [
        ("cat/1.bmp", 4, 10),
        ("cat/2.bmp", 6, 20),
        ("dog/1.bmp", 3, 30),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        GrayImage::from_pixel(side, side, Luma([shade]))
            .save(path)
            .unwrap();
    }
    assert_fails(
        read(&folder, &ReadOptions::default()),
        ErrorKind::Mismatch,
        &["2.bmp", "`resize = "],
    );
    let dataset = read(
        &folder,
        &options(|o| (o.resize, o.group_by) = (Some([2, 1]), Some("folder".into()))),
    )
    .unwrap();
    assert_eq!(
        dataset.matrix,
        Matrix::U8(array![[10, 10], [20, 20], [30, 30]])
    );
    let groups = dataset.groups.unwrap();
    assert_eq!(
        (groups.labels, groups.of_row),
        (vec!["cat".into(), "dog".into()], vec![0, 0, 1])
    );
}

#[test]
fn the_images_in_a_parquet_file_are_its_points() {
    let dataset = read(
        fixture("other/images.parquet"),
        &options(|o| o.group_by = Some("label".into())),
    )
    .unwrap();
    let expected = ndarray::Array2::from_shape_fn((4, 6), |(row, pixel)| (40 * pixel + row) as u8);
    assert_eq!(
        (dataset.matrix, dataset.groups.unwrap().of_row),
        (Matrix::U8(expected), vec![0, 1, 1, 0])
    );
}
