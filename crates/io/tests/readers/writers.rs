use std::{fs, io};

use conedim_io::{ErrorKind, NpzWriter, Output, write_csv};
use ndarray::array;

use crate::{assert_fails, options, read_bytes, read_default, table};

#[test]
fn csv_and_npz_read_back_exactly() {
    let values = table() / 3.0;
    let mut text = Vec::new();
    write_csv(&mut text, &["=1+1", "a,\"b\"", "c", "d"], values.view()).unwrap();
    let dataset = read_default(text).unwrap();
    assert_eq!(dataset.names.unwrap(), ["=1+1", "a,\"b\"", "c", "d"]);
    assert_eq!(dataset.matrix.into_f64(), values);

    let mut bytes = Vec::new();
    let mut archive = NpzWriter::new(&mut bytes);
    archive
        .add("indices", array![[1i64, 7], [2, 0]].view())
        .unwrap();
    archive.add("distances", values.view()).unwrap();
    archive.finish().unwrap();
    let array = |name: &str| {
        read_bytes(&bytes, &options(|o| o.array = Some(name.into())))
            .unwrap()
            .matrix
            .into_f64()
    };
    assert_eq!(
        (array("indices"), array("distances")),
        (array![[1.0, 7.0], [2.0, 0.0]], values)
    );
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.txt");
    fs::write(&path, "old").unwrap();
    let outcome = Output::new(&path, &["in.csv"]).unwrap().write(|writer| {
        writer.write_all(&[b'x'; 100_000])?;
        Err(io::Error::other("disk full"))
    });
    assert_fails(
        outcome,
        ErrorKind::Io(io::ErrorKind::Other),
        &["out.txt", "disk full"],
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_input_under_another_name_or_a_missing_folder_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (input, link) = (folder.path().join("in.csv"), folder.path().join("link.csv"));
    fs::write(&input, "1").unwrap();
    fs::hard_link(&input, &link).unwrap();
    assert_fails(
        Output::new(&link, &[&input]),
        ErrorKind::BadOption,
        &["destroy the input"],
    );
    assert_fails(
        Output::new(folder.path().join("no/out.csv"), &[&input]),
        ErrorKind::BadOption,
        &["folder does not exist"],
    );
}
