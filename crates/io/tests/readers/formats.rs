//! The formats of single fields: point clouds, sparse matrices, HDF5, workbooks and JSON.

use std::fs;

use conedim_io::{ErrorKind, Matrix, PointsIn, ReadOptions, Sparse, read, read_all};
use ndarray::{Array2, Axis, array, s};

use crate::{
    assert_fails, fixture, fixtures, left_out, lines, npy, options, read_bytes, read_default,
    table, temporary,
};

/// The numbers in every file of fixtures/sparse.
fn counts() -> Array2<f64> {
    Array2::from_shape_fn((12, 70), |(i, j)| {
        if (i * 7 + j * j) % 11 == 0 {
            (1 + (i + j) % 5) as f64
        } else {
            0.0
        }
    })
}

fn market(kind: &str, rest: &str) -> String {
    format!("%%MatrixMarket matrix coordinate {kind}\n% a remark\n{rest}")
}

#[test]
fn the_positions_of_a_cloud_are_its_points_in_order() {
    assert_eq!(fixtures("clouds").len(), 9);
    for path in fixtures("clouds") {
        let dataset = read(&path, &ReadOptions::default()).unwrap();
        assert!(dataset.is_spatial);
        assert_eq!(
            dataset.matrix.into_f64(),
            table().slice(s![.., ..3]),
            "{path:?}"
        );
    }
    let scan = read(
        fixture("clouds/scan.laz"),
        &options(|o| o.group_by = Some("classification".into())),
    )
    .unwrap();
    assert!(left_out(&scan).contains(&"intensity (beside the positions)".into()));
    assert_eq!(scan.groups.unwrap().of_row, [0, 1].repeat(6));
}

#[test]
fn rays_that_did_not_return_are_dropped_and_counted() {
    let text = fs::read_to_string(fixture("clouds/text.pcd"))
        .unwrap()
        .replacen("-3.75 -2.125 -0.5", "nan nan nan", 1);
    let dataset = read_default(text).unwrap();
    assert_eq!((dataset.matrix.rows(), dataset.dropped_rows), (11, vec![0]));
}

#[test]
fn sparse_files_stay_sparse_and_hold_the_same_numbers() {
    assert_eq!(fixtures("sparse").len(), 6);
    for path in fixtures("sparse") {
        let matrix = read(&path, &ReadOptions::default()).unwrap().matrix;
        assert!(matches!(matrix, Matrix::Sparse(Sparse::F32(_))), "{path:?}");
        assert_eq!(matrix.into_f64(), counts(), "{path:?}");
        let turned = read(&path, &options(|o| o.points_in = Some(PointsIn::Columns))).unwrap();
        assert_eq!(
            turned.matrix.columns() + turned.left_out.len(),
            12,
            "{path:?}"
        );
    }
    let dense = temporary(npy(counts().view()));
    let both = read_all(
        &[&fixture("sparse/csc.npz"), dense.path()],
        &ReadOptions::default(),
    )
    .unwrap();
    assert_eq!(
        both.matrix.into_f64(),
        ndarray::concatenate![Axis(0), counts(), counts()]
    );
}

#[test]
fn anndata_gives_labels_gene_names_and_other_arrays() {
    let path = fixture("sparse/cells.h5ad");
    let chosen = read(
        &path,
        &options(|o| (o.group_by, o.columns) = (Some("site".into()), vec!["gene2..gene68".into()])),
    )
    .unwrap();
    assert_eq!(chosen.groups.unwrap().labels, ["é", "b", "c"]);
    assert_eq!(chosen.matrix.into_f64(), counts().slice(s![.., 2..69]));
    assert!(chosen.notes[0].contains("obsm/X_pca"));
    let reduced = read(&path, &options(|o| o.array = Some("obsm/X_pca".into()))).unwrap();
    assert_eq!(reduced.matrix.into_f64(), table());
    assert_fails(
        read(&path, &options(|o| o.group_by = Some("type".into()))),
        ErrorKind::BadOption,
        &["site"],
    );
}

#[test]
fn matrix_market_has_symmetry_patterns_and_repeats() {
    let all = options(|o| o.columns = vec!["0..1".into()]);
    let values = |text: String| read_bytes(text, &all).unwrap().matrix.into_f64();
    assert_eq!(
        values(market("real symmetric", "2 2 2\n2 1 0.1\n1 1 3\n")),
        array![[3.0, 0.1], [0.1, 0.0]]
    );
    assert_eq!(
        values(market("pattern general", "2 2 3\n2 1\n1 2\n2 1\n")),
        array![[0.0, 1.0], [2.0, 0.0]]
    );
    for rest in [
        "",
        "2 2 2\n1 1 1\n",
        "2 2 1\n3 1 1\n",
        "2 2 1\n1 1 1\n2 2 1\n",
    ] {
        assert_fails(
            read_default(market("real general", rest)),
            ErrorKind::Malformed,
            &[],
        );
    }
    let spoilt = market("real general", "3 99 2\n1 1 1\n2 80 nan\n");
    assert_fails(
        read_default(&spoilt),
        ErrorKind::BadCell,
        &["row 1, column 79"],
    );
    assert_eq!(
        read_bytes(&spoilt, &options(|o| o.drop_incomplete = true))
            .unwrap()
            .matrix
            .rows(),
        2
    );
}

#[test]
fn a_10x_folder_has_its_cells_in_columns() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("matrix.mtx"),
        market("integer general", "99 2 2\n7 1 3\n99 2 4\n"),
    )
    .unwrap();
    fs::write(folder.path().join("barcodes.tsv"), "AAAC-1\n".repeat(50)).unwrap();
    let dataset = read(&folder, &ReadOptions::default()).unwrap();
    assert!(dataset.notes[0].contains("10x"));
    assert_eq!(dataset.matrix.into_f64().column(98), array![0.0, 4.0]);
}

#[test]
fn a_small_file_that_promises_too_much_is_refused() {
    let cloud =
        "ply\nformat ascii 1.0\nelement vertex 9000000000000\nproperty float x\nend_header\n1\n";
    let scan = fs::read_to_string(fixture("clouds/text.pcd"))
        .unwrap()
        .replace(" 12\n", " 9000000000000\n");
    let texts = [
        market("real general", "9 99 9000000000000\n"),
        market("real general", "4000000000000 99 0\n"),
        cloud.into(),
        scan,
    ];
    for text in texts {
        assert_fails(read_default(text), ErrorKind::TooLarge, &["memory"]);
    }
    assert_fails(
        read(fixture("other/vast.h5"), &ReadOptions::default()),
        ErrorKind::TooLarge,
        &["memory"],
    );
}

#[test]
fn a_workbook_follows_the_table_rules() {
    let path = fixture("same/titled.xlsx");
    let dataset = read(&path, &ReadOptions::default()).unwrap();
    assert_eq!(left_out(&dataset), ["when (date or time)", "site (text)"]);
    assert!(
        dataset.notes[0].contains("line 1") && dataset.notes[2].contains("\"Plant\""),
        "{:?}",
        dataset.notes
    );
    assert_fails(
        read(&path, &options(|o| o.array = Some("Other".into()))),
        ErrorKind::BadOption,
        &["Plant (17 x 6)"],
    );
}

#[test]
fn json_lines_are_read_as_people_save_them() {
    let object = |row: usize, cells: Vec<String>| {
        let [a, b, c, d] = &cells[..] else {
            unreachable!()
        };
        let when = ["2024-01-31", "31/01/2024", "Jan 31, 2024"][row % 3];
        match row % 2 {
            0 => format!(
                r#"{{"a": {a}, "b": "{b}", "c": {c}, "d": {d}, "when": "{when}", "meta": {{"n": 0.{row}}}}}"#
            ),
            _ => format!(r#"{{"when": "{when}", "d": {d}, "c": {c}, "b": {b}, "a": {a}}}"#),
        }
    };
    let body = lines(&table(), object);
    let list = format!("[\n{}\n]", body.trim_end().replace('\n', ",\n"));
    for text in [
        format!("\u{FEFF}{}", body.replace('\n', "\r\n\r\n")),
        format!("Plant 7\n\n{body}"),
        list,
    ] {
        let dataset = read_default(text).unwrap();
        assert_eq!(
            left_out(&dataset),
            ["when (date or time)", "meta.n (nested)"]
        );
        assert_eq!(dataset.matrix.into_f64(), table());
    }
    for (last, kind, phrase) in [
        (
            r#"{"a": 1, "b": 2, "c": NaN, "d": 4}"#,
            ErrorKind::BadCell,
            "key \"c\" is missing",
        ),
        (
            r#"{"a": 1, "b": "oops", "c": 3, "d": 4}"#,
            ErrorKind::BadCell,
            "\"oops\"",
        ),
        (r#"{"a": 1, "b": 2"#, ErrorKind::Malformed, "truncated"),
    ] {
        assert_fails(
            read_default(format!("{body}{last}")),
            kind,
            &["line 13", phrase],
        );
    }
    let marked = "{\"a\": \"1,234\"}\n{\"a\": \"2,5\"}\n";
    assert_fails(
        read_default(marked),
        ErrorKind::Ambiguous,
        &["line 1", "`decimal"],
    );
    let settled = read_bytes(
        marked,
        &options(|o| o.decimal = Some(conedim_io::Decimal::Comma)),
    );
    assert_eq!(settled.unwrap().matrix.into_f64(), array![[1.234], [2.5]]);
    let ragged = "{\"v\": [1, 2]}\n{\"v\": [3, 4]}\n{\"v\": [5]}\n";
    assert_fails(
        read_default(ragged),
        ErrorKind::BadCell,
        &["line 3", "a list of 2"],
    );
}
