use conedim_io::{ErrorKind, Matrix, PointsIn, ReadOptions, read};
use ndarray::{Array2, array, s};

use crate::{assert_fails, fixture, fixtures, npy, options, read_bytes, read_default, table};

pub fn raw_npy(descr: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape})}}\n");
    [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        values,
    ]
    .concat()
}

#[test]
fn every_format_gives_the_same_numbers() {
    let paths = fixtures("same");
    assert!(paths.len() >= 14);
    for path in paths {
        assert_eq!(
            read(&path, &ReadOptions::default())
                .unwrap_or_else(|error| panic!("{error}"))
                .matrix
                .into_f64(),
            table(),
            "{path:?}"
        );
    }
}

#[test]
fn integers_get_the_narrowest_exact_type() {
    let matrix = |descr, values: &[u8]| read_default(raw_npy(descr, "2,", values)).unwrap().matrix;
    assert_eq!(matrix("|u1", &[255, 1]), Matrix::U8(array![[255], [1]]));
    assert_eq!(matrix("|b1", &[0, 1]), Matrix::U8(array![[0], [1]]));
    assert_eq!(matrix("|i1", &[255, 1]), Matrix::F32(array![[-1.0], [1.0]]));
    assert_eq!(
        matrix(">u2", &[255, 255, 1, 0]),
        Matrix::F32(array![[65535.0], [256.0]])
    );
    assert_eq!(
        matrix("<i2", &[254, 255, 1, 0]),
        Matrix::F32(array![[-2.0], [1.0]])
    );
    assert_eq!(
        matrix("<u4", &[255; 8]),
        Matrix::F64(array![[4294967295.0], [4294967295.0]])
    );
    assert_eq!(
        matrix(">i8", &[255; 16]),
        Matrix::F64(array![[-1.0], [-1.0]])
    );
}

#[test]
fn bfloat16_is_the_top_of_a_float() {
    let header = br#"{"e":{"dtype":"BF16","shape":[2,1],"data_offsets":[0,4]}}"#;
    let file = [
        &(header.len() as u64).to_le_bytes()[..],
        header,
        &[0xC0, 0x3F, 0x20, 0xC1],
    ]
    .concat();
    assert_eq!(
        read_default(file).unwrap().matrix,
        Matrix::F32(array![[1.5], [-10.0]])
    );
}

#[test]
fn images_are_flattened_and_keep_constant_pixels() {
    let mut images = table().into_shape_with_order((12, 2, 2)).unwrap();
    images.slice_mut(s![.., 0, 0]).fill(0.0);
    let dataset = read_default(npy(images.view())).unwrap();
    assert_eq!(
        (dataset.matrix.columns(), dataset.image_shape),
        (4, Some(vec![2, 2]))
    );
}

#[test]
fn points_may_be_on_the_last_axis() {
    let turned = table()
        .into_shape_with_order((12, 2, 2))
        .unwrap()
        .permuted_axes([1, 2, 0]);
    let dataset = read_bytes(
        npy(turned.view()),
        &options(|o| o.points_in = Some(PointsIn::Columns)),
    )
    .unwrap();
    assert_eq!(dataset.matrix.into_f64(), table());
}

#[test]
fn several_arrays_are_listed() {
    let path = fixture("other/two.npz");
    assert_fails(
        read(&path, &ReadOptions::default()),
        ErrorKind::Ambiguous,
        &["X (12 x 4)", "y (12)", "`array = X`"],
    );
    assert_fails(
        read(&path, &options(|o| o.array = Some("Z".into()))),
        ErrorKind::BadOption,
        &["X (12 x 4)"],
    );
    assert_eq!(
        read(&path, &options(|o| o.array = Some("X".into())))
            .unwrap()
            .matrix
            .into_f64(),
        table()
    );
}

#[test]
fn matlab_orientation_is_asked_for_or_shown_by_another_array() {
    let wide = fixture("other/wide.mat");
    assert_fails(
        read(&wide, &ReadOptions::default()),
        ErrorKind::Ambiguous,
        &["12 with `points_in = columns`"],
    );
    assert_eq!(
        read(&wide, &options(|o| o.points_in = Some(PointsIn::Columns)))
            .unwrap()
            .matrix
            .into_f64(),
        table()
    );

    let images = read(
        fixture("other/annotated.mat"),
        &options(|o| o.array = Some("images".into())),
    )
    .unwrap();
    assert_eq!(images.matrix, Matrix::U8(Array2::zeros((70, 100))));
    assert!(images.notes[0].contains("70 columns"));
}

#[test]
fn an_unreadable_matlab_array_does_not_leave_its_labels_to_be_read() {
    let path = fixture("other/sparse.mat");
    assert_fails(
        read(&path, &ReadOptions::default()),
        ErrorKind::Ambiguous,
        &["X (12 x 4)"],
    );
    assert_fails(
        read(&path, &options(|o| o.array = Some("X".into()))),
        ErrorKind::Unsupported,
        &["sparse"],
    );
}

#[test]
fn other_contents_are_refused_by_name() {
    let default = ReadOptions::default();
    assert_fails(
        read(fixture("other/complex.npy"), &default),
        ErrorKind::Unsupported,
        &["complex"],
    );
    assert_fails(
        read(fixture("other/objects.npy"), &default),
        ErrorKind::Unsupported,
        &["Python objects"],
    );
    assert_fails(
        read_default([1, 0, 2, 3]),
        ErrorKind::Unsupported,
        &["NUL after 1 bytes", "neither text"],
    );
    assert_fails(
        read_default(raw_npy("<f8", "0, 3", &[])),
        ErrorKind::Unsupported,
        &["no points"],
    );
}

#[test]
fn a_header_must_match_what_follows() {
    assert_fails(
        read_default(raw_npy("<f8", "1000000000000, 3", &[0; 8])),
        ErrorKind::Malformed,
        &["truncated"],
    );
    assert_fails(
        read_default(raw_npy("<f8", "4611686018427387904, 4", &[])),
        ErrorKind::TooLarge,
        &[],
    );
    assert_fails(
        read_default(raw_npy("|u1", "2,", &[0; 3])),
        ErrorKind::Malformed,
        &["more data"],
    );
}

#[test]
fn a_compressed_promise_beyond_memory_is_refused() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut gzip, &raw_npy("<f8", "10000000000000, 8", &[0; 64])).unwrap();
    assert_fails(
        read_default(gzip.finish().unwrap()),
        ErrorKind::TooLarge,
        &["640000.0 GB"],
    );
}

#[test]
fn a_value_that_is_not_finite_is_named_or_dropped() {
    let mut values = table();
    values[[5, 2]] = f64::INFINITY;
    let file = npy(values.view());
    assert_fails(
        read_default(&file),
        ErrorKind::BadCell,
        &["row 5, column 2", "infinite", "`drop_incomplete`"],
    );
    let dataset = read_bytes(&file, &options(|o| o.drop_incomplete = true)).unwrap();
    assert_eq!(dataset.dropped_rows, [5]);
    values.remove_index(ndarray::Axis(0), 5);
    assert_eq!(dataset.matrix.into_f64(), values);
}

#[test]
fn typed_tables_list_their_other_columns_and_can_be_grouped() {
    for name in ["records.npy", "pandas.csv", "zstd.parquet"] {
        let dataset = read(
            fixture(&format!("same/{name}")),
            &options(|o| o.group_by = Some("site".into())),
        )
        .unwrap();
        let left_out = crate::left_out(&dataset);
        assert!(
            left_out.contains(&"when (date or time)".into())
                && left_out.contains(&"k (constant)".into()),
            "{left_out:?}"
        );
        let groups = dataset.groups.unwrap();
        assert_eq!(groups.labels, ["é", "b", "c"]);
        assert_eq!(groups.of_row, [0, 1, 2].repeat(4));
        assert_eq!(dataset.names.unwrap(), ["a", "b", "c", "d"]);
    }
}

#[test]
fn parquet_nulls_and_ragged_lists_are_named() {
    let nulls = fixture("other/nulls.parquet");
    assert_fails(
        read(&nulls, &ReadOptions::default()),
        ErrorKind::BadCell,
        &["row 0", "2 such rows"],
    );
    let dataset = read(&nulls, &options(|o| o.drop_incomplete = true)).unwrap();
    assert_eq!(dataset.matrix.into_f64(), array![[1.0, 2.0], [3.0, 4.0]]);
    assert_fails(
        read(fixture("other/ragged.parquet"), &ReadOptions::default()),
        ErrorKind::Malformed,
        &["row 1"],
    );
}
