//! What a file holds beside its points: other arrays, and columns that are no coordinates.

use conedim_io::{ErrorKind, NpzWriter, ReadOptions, arrays, read, read_column};
use ndarray::array;

use crate::{assert_fails, fixture, lines, options, read_bytes, table, temporary};

#[test]
fn the_matrices_of_a_file_are_listed_in_natural_order() {
    let mut bytes = Vec::new();
    let mut archive = NpzWriter::new(&mut bytes);
    for name in ["layer10", "layer2", "input"] {
        archive.add(name, table().view()).unwrap();
    }
    archive.add("labels", table().column(0)).unwrap();
    archive.finish().unwrap();
    let listed = |path: &std::path::Path| arrays(path, &ReadOptions::default()).unwrap();
    assert_eq!(
        listed(temporary(bytes).path()),
        ["input", "layer2", "layer10"]
    );
    for name in [
        "plain.h5",
        "v73.mat",
        "struct.mat",
        "half.safetensors",
        "titled.xlsx",
        "old.xls",
    ] {
        let path = fixture("same").join(name);
        let [only] = listed(&path).try_into().unwrap();
        let dataset = read(&path, &options(|o| o.array = Some(only))).unwrap();
        assert_eq!(dataset.matrix.into_f64(), table(), "{name}");
    }
    for name in [
        "same/pandas.csv",
        "same/half.npy",
        "sparse/csr.npz",
        "other/partitioned",
    ] {
        assert!(listed(&fixture(name)).is_empty(), "{name}");
    }
}

#[test]
fn a_column_has_a_cell_for_every_row_of_the_input() {
    let text = temporary("id,site,a,b\n007,north,1.5,2\n8,south,oops,3\n9,,2.5,1\n");
    let json = temporary("{\"id\": \"x\", \"a\": 1}\n{\"a\": null}\n{\"id\": 5, \"a\": 2}\n");
    let column = |paths: &[_], name| read_column(paths, name, &ReadOptions::default());
    assert_eq!(
        column(&[text.path()], "site").unwrap(),
        ["north", "south", ""]
    );
    assert_eq!(
        column(&[text.path(), json.path()], "id").unwrap(),
        ["007", "8", "9", "x", "", "5"]
    );
    let typed = fixture("same/typed.parquet");
    assert_eq!(column(&[&typed], "station").unwrap()[1], "15");
    assert_fails(
        column(&[text.path()], "day"),
        ErrorKind::BadOption,
        &["id, site"],
    );
}

#[test]
fn bookkeeping_can_be_kept() {
    let keep = options(|o| o.keep_bookkeeping = true);
    let body = lines(&array![[1.0, 7.0, 0.5], [2.0, 7.0, 0.25]], |_, cells| {
        cells.join(",") + ",north"
    });
    let dataset = read_bytes(format!("id,a,b,site\n{body}"), &keep).unwrap();
    assert_eq!(dataset.names.unwrap(), ["id", "a", "b"]);
}
