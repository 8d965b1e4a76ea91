use std::fs;
use std::path::PathBuf;

use conedim_io::{Error, ErrorKind, ReadOptions, Shards, read_all};
use ndarray::{Array2, Axis, s};
use tempfile::TempDir;

use crate::{assert_fails, fixture, npy, options, table};

fn save(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    path
}

fn streamed(shards: &Shards, max_rows: usize) -> Result<Array2<f64>, Error> {
    let mut all = Array2::zeros((0, shards.columns()));
    shards.for_each_block(max_rows, |first_row, block| {
        assert!(first_row == all.nrows() && block.rows() <= max_rows);
        all.append(Axis(0), block.clone().into_f64().view())
            .unwrap();
        Ok::<(), Error>(())
    })?;
    Ok(all)
}

#[test]
fn streaming_and_gathering_equal_reading_whole() {
    let folder = tempfile::tempdir().unwrap();
    let mut paths = vec![
        save(&folder, "a.npy", npy(table().slice(s![..7, ..]))),
        fixture("same/big_endian_fortran.npy"),
        fixture("same/half.npy"),
    ];
    paths.extend(["same/lists.parquet", "same/decimals.parquet"].map(fixture));
    let whole = read_all(&paths, &ReadOptions::default())
        .unwrap()
        .matrix
        .into_f64();
    let shards = Shards::open(&paths, &ReadOptions::default()).unwrap();
    assert_eq!((shards.rows(), shards.columns()), (12 * paths.len() - 5, 4));
    for max_rows in [1, 5, 1000] {
        assert_eq!(streamed(&shards, max_rows).unwrap(), whole);
    }
    for step in [1, 7, 11] {
        let rows: Vec<usize> = (0..shards.rows())
            .rev()
            .step_by(step)
            .chain([3, 3])
            .collect();
        let gathered = shards.gather(&rows).unwrap().into_f64();
        assert!(gathered.is_standard_layout());
        assert_eq!(gathered, whole.select(Axis(0), &rows));
    }
    let chosen = Shards::open(&paths[..3], &options(|o| o.columns = vec!["1..2".into()])).unwrap();
    assert_eq!(streamed(&chosen, 5).unwrap(), whole.slice(s![..31, 1..3]));
}

#[test]
fn a_column_that_only_starts_constant_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let values = Array2::from_shape_fn((400_000, 4), |(row, column)| {
        [row, row * row % 97, row / 399_999, 1][column] as f32
    });
    let paths = [save(&folder, "a.npy", npy(values.view()))];
    let shards = Shards::open(&paths, &ReadOptions::default()).unwrap();
    assert_eq!(
        shards.left_out(),
        read_all(&paths, &ReadOptions::default()).unwrap().left_out
    );
    assert_eq!(shards.names().unwrap(), ["1", "2"]);
}

#[test]
fn a_faulty_shard_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = npy(table().view());
    let good = save(&folder, "good.npy", &bytes);
    for (path, kind) in [
        (
            folder.path().join("missing.npy"),
            ErrorKind::Io(std::io::ErrorKind::NotFound),
        ),
        (
            save(&folder, "cut.npy", &bytes[..bytes.len() - 1]),
            ErrorKind::Malformed,
        ),
        (
            save(&folder, "narrow.npy", npy(table().slice(s![.., 1..]))),
            ErrorKind::Mismatch,
        ),
        (
            save(&folder, "nan.npy", npy((table() / 0.0).view())),
            ErrorKind::BadCell,
        ),
    ] {
        let (name, paths) = (path.file_name().unwrap().to_str().unwrap(), [&good, &path]);
        assert_fails(Shards::open(&paths, &ReadOptions::default()), kind, &[name]);
        assert_fails(read_all(&paths, &ReadOptions::default()), kind, &[name]);
    }
}

#[test]
fn joined_tables_share_groups_and_row_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [
        save(&folder, "1.csv", "g,a,b\nu,1,2\nv,,3\nv,4,1\n"),
        save(&folder, "2.csv", "g,a,b\nw,7,\nv,0,9\nu,5,5\n"),
    ];
    let chosen = options(|o| (o.group_by, o.drop_incomplete) = (Some("g".into()), true));
    let dataset = read_all(&paths, &chosen).unwrap();
    assert_eq!(dataset.dropped_rows, [1, 3]);
    let groups = dataset.groups.unwrap();
    assert_eq!(
        (groups.labels, groups.of_row),
        (vec!["u".into(), "v".into(), "w".into()], vec![0, 1, 1, 0])
    );

    let swapped = save(&folder, "3.csv", "g,b,a\nu,1,2\nu,3,1\n");
    assert_fails(
        read_all(&[&paths[0], &swapped], &chosen),
        ErrorKind::Mismatch,
        &["3.csv", "\"b\""],
    );
}
