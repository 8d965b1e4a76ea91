//! Folders of shards, patterns, and labels from a file of their own.

use std::fs;

use conedim_io::{ErrorKind, ReadOptions, Shards, read};
use ndarray::{Axis, s};

use crate::{assert_fails, csv, fixture, left_out, npy, options, read_bytes, table, temporary};

#[test]
fn a_spark_folder_is_one_table() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(
        fixture("other/no_rows.parquet"),
        folder.path().join("part-00000.parquet"),
    )
    .unwrap();
    fs::copy(
        fixture("same/typed.parquet"),
        folder.path().join("part-00001.parquet"),
    )
    .unwrap();
    for marker in ["_SUCCESS", ".part-00001.parquet.crc"] {
        fs::write(folder.path().join(marker), "").unwrap();
    }
    let dataset = read(&folder, &ReadOptions::default()).unwrap();
    let shards = Shards::open(&[&folder], &ReadOptions::default()).unwrap();
    assert_eq!(shards.left_out(), dataset.left_out);
    assert_eq!(shards.leading_rows(99).unwrap(), dataset.matrix);
    assert_eq!(dataset.matrix.into_f64(), table());
}

#[test]
fn the_column_in_partition_folders_is_listed_and_can_group() {
    let folder = fixture("other/partitioned");
    assert_eq!(
        left_out(&read(&folder, &ReadOptions::default()).unwrap()),
        ["site (label)"]
    );
    let dataset = read(&folder, &options(|o| o.group_by = Some("site".into()))).unwrap();
    let groups = dataset.groups.unwrap();
    assert_eq!(
        (groups.labels.concat(), groups.of_row),
        ("abc".into(), [[0; 4], [1; 4], [2; 4]].concat())
    );
    assert_eq!(
        dataset.matrix.into_f64(),
        table().select(Axis(0), &[0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11])
    );
}

#[test]
fn a_pattern_that_no_shell_expanded_finds_its_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("shard-0.npy"),
        npy(table().slice(s![..5, ..])),
    )
    .unwrap();
    fs::write(
        folder.path().join("shard-1.npy"),
        npy(table().slice(s![5.., ..])),
    )
    .unwrap();
    let dataset = read(folder.path().join("shard-*.npy"), &ReadOptions::default()).unwrap();
    assert_eq!(dataset.matrix.into_f64(), table());
    let absent = read(folder.path().join("part-*.npy"), &ReadOptions::default());
    assert_fails(
        absent,
        ErrorKind::Io(std::io::ErrorKind::NotFound),
        &["part-*.npy"],
    );
}

#[test]
fn labels_come_from_any_file_and_skip_dropped_rows() {
    let mut values = table();
    values[[4, 0]] = f64::NAN;
    let words = "é\nb\nc\n".repeat(4);
    let numbers = ndarray::Array1::from([7_u8, 3, 5].repeat(4));
    let files = [
        temporary(&words),
        temporary(format!("site\n{words}")),
        temporary(npy(numbers.view())),
    ];
    let own = files.iter().map(|file| (file.path().to_owned(), None));
    let tables = ["same/pandas.csv", "same/zstd.parquet"]
        .map(|name| (fixture(name), Some("site".to_owned())));
    for (path, column) in own
        .chain(tables)
        .chain([(fixture("other/names.npy"), None)])
    {
        let chosen =
            options(|o| (o.labels, o.group_by, o.drop_incomplete) = (Some(path), column, true));
        let groups = read_bytes(csv(&values), &chosen).unwrap().groups.unwrap();
        assert_eq!(groups.of_row, [0, 1, 2, 0, 2, 0, 1, 2, 0, 1, 2]);
    }
    let with = |path| read_bytes(csv(&table()), &options(|o| o.labels = Some(path)));
    let short = temporary("a\nb\n");
    assert_fails(
        with(short.path().to_owned()),
        ErrorKind::Mismatch,
        &["2 labels", "12 rows"],
    );
    assert_fails(
        with(fixture("same/pandas.csv")),
        ErrorKind::Ambiguous,
        &["`group_by`"],
    );
}
