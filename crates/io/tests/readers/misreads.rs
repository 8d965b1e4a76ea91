//! Ordinary files that a simpler reader gets wrong without a word, or refuses.

use std::fs;
use std::io::Write;

use conedim_io::{ErrorKind, PointsIn, ReadOptions, read};
use ndarray::{Array2, array};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::arrays::raw_npy;
use crate::{
    assert_fails, csv, fixture, left_out, lines, npy, options, read_bytes, read_default, table,
};

#[test]
fn a_tables_own_metadata_names_what_is_no_coordinate() {
    for (name, expected) in [
        (
            "dask.parquet",
            &["__null_dask_index__ (row counter or ID)"][..],
        ),
        (
            "typed.parquet",
            &[
                "kind (label)",
                "month (date or time)",
                "wait (date or time)",
                "station (row counter or ID)",
            ],
        ),
        ("classes.parquet", &["species (label)"]),
        ("classes.arrow", &["species (label)"]),
        (
            "nested.parquet",
            &["tags (nested)", "meta.p (nested)", "meta.q (nested)"],
        ),
    ] {
        assert_eq!(
            left_out(&read(fixture("same").join(name), &ReadOptions::default()).unwrap()),
            expected
        );
    }
    let chosen = read(
        fixture("same/typed.parquet"),
        &options(|o| o.columns = vec!["kind".into(), "station".into()]),
    )
    .unwrap();
    assert_eq!(chosen.matrix.into_f64().row(1), array![15.0, 15.0]);
}

#[test]
fn rows_that_start_with_a_hash_are_kept_or_counted() {
    let labels: [fn(usize) -> String; 3] = [
        |row| format!("#{:06x}", 0x11_1111 * row),
        |row| format!("#dec{row}"),
        |row| format!("{}tag", if row < 5 { "#" } else { "" }),
    ];
    for (label, header, delimiter) in labels.into_iter().flat_map(|label| {
        [
            (label, "", ","),
            (label, "# made today\ntag,a,b,c,d\n", ","),
            (label, "", " "),
        ]
    }) {
        let body = lines(&table(), |row, cells| {
            format!("{}{delimiter}{}", label(row), cells.join(delimiter))
        });
        assert_eq!(
            read_default(format!("{header}{body}"))
                .unwrap()
                .matrix
                .into_f64(),
            table(),
            "{body}"
        );
    }
    let dataset = read_default(format!("#1.5,2,3,4\n{}# 5,6,7,8\n", csv(&table()))).unwrap();
    assert!(dataset.notes[0].contains("comment marker: 2"));
    assert_eq!(dataset.matrix.into_f64(), table());
}

#[test]
fn octaves_text_is_a_table_only_if_it_holds_one_matrix() {
    assert_fails(
        read(fixture("other/octave_two.txt"), &ReadOptions::default()),
        ErrorKind::Unsupported,
        &["Octave", "save -v7"],
    );
}

#[test]
fn sensors_in_rows_are_asked_about_and_wide_samples_are_not() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let samples = Array2::from_shape_simple_fn((52, 500), || random.random_range(-1.0..1.0));
    let unit = |index: usize| 10_f64.powi((index % 4) as i32);
    for offset in [0.0, 30.0] {
        let sensors = Array2::from_shape_fn((52, 500), |(row, column)| {
            unit(row) * (offset + samples[[row, column]])
        });
        assert_fails(
            read_default(csv(&sensors)),
            ErrorKind::Ambiguous,
            &["500 points with `points_in = columns`"],
        );
        let turned = read_bytes(
            csv(&sensors),
            &options(|o| o.points_in = Some(PointsIn::Columns)),
        );
        assert_eq!(turned.unwrap().matrix.into_f64(), sensors.t());
    }
    let mixed_columns = Array2::from_shape_fn((52, 500), |(row, column)| {
        unit(column) * samples[[row, column]]
    });
    for values in [samples, mixed_columns] {
        assert_eq!(read_default(csv(&values)).unwrap().matrix.rows(), 52);
    }
}

#[test]
fn flags_beside_measurements_are_labels() {
    let body = lines(&table(), |row, cells| {
        format!("{},{}.0,0,{}", cells.join(","), row / 9, row % 2)
    });
    let dataset = read_default(format!("a,b,c,d,anomaly,changepoint,pump\n{body}")).unwrap();
    assert_eq!(
        left_out(&dataset),
        ["anomaly (label)", "changepoint (label)", "pump (label)"]
    );
    let bits = Array2::from_shape_fn((16, 4), |(row, bit)| (row >> bit & 1) as f64);
    assert_eq!(
        read_default(format!("a,b,c,d\n{}", csv(&bits)))
            .unwrap()
            .matrix
            .into_f64(),
        bits
    );
}

#[test]
fn labels_above_two_to_the_53_stay_apart() {
    let values = Array2::from_shape_fn((6, 2), |(row, column)| {
        [(1 << 60) + row as i64 % 2, -(row as i64)][column]
    });
    let dataset = read_bytes(
        npy(values.view()),
        &options(|o| o.group_by = Some("0".into())),
    )
    .unwrap();
    assert_eq!(
        dataset.groups.unwrap().labels,
        ["1152921504606846976", "1152921504606846977"]
    );
    assert_eq!(dataset.matrix.into_f64()[[5, 0]], -5.0);
}

#[test]
fn unusual_but_valid_files_are_read() {
    let python2 = raw_npy(
        "<f8",
        "12L, 4L",
        bytemuck::cast_slice(table().as_slice().unwrap()),
    );
    let mut retitled = fs::read(fixture("same/plain.mat")).unwrap();
    retitled[..20].copy_from_slice(b"Written by our rig. ");
    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let array = npy(table().view());
    let padded = [gzip(&array[..99]), gzip(&array[99..]), vec![0; 512]].concat();
    for bytes in [python2, retitled, padded] {
        assert_eq!(read_default(bytes).unwrap().matrix.into_f64(), table());
    }
    assert_eq!(
        read(fixture("other/latin1.npy"), &ReadOptions::default())
            .unwrap()
            .names
            .unwrap()[0],
        "é"
    );
    let beside_graph = read(
        fixture("other/graph.npz"),
        &options(|o| o.array = Some("X".into())),
    );
    assert_eq!(beside_graph.unwrap().matrix.into_f64(), table());
}

#[test]
fn gaps_can_be_kept_but_words_and_nearly_empty_rows_cannot() {
    let keep = options(|o| o.keep_gaps = true);
    let text = format!("a,b,c,d\n{}1,,NA,4\n,,,4\n", csv(&table()));
    let dataset = read_bytes(&text, &keep).unwrap();
    assert_eq!(dataset.dropped_rows, [13]);
    assert_eq!(
        dataset
            .matrix
            .into_f64()
            .iter()
            .filter(|value| value.is_nan())
            .count(),
        2
    );
    assert_fails(
        read_bytes(text + "1,oops,3,4\n", &keep),
        ErrorKind::BadCell,
        &["line 16"],
    );
}
