use conedim_io::{Dataset, ErrorKind, ReadOptions, Reason, left_out_columns};
use ndarray::{Array2, Axis, concatenate, s};

use crate::{assert_fails, csv, left_out, lines, npy, options, read_bytes, read_default, table};

fn beside_table(column: impl Fn(usize) -> f64) -> Array2<f64> {
    concatenate![
        Axis(1),
        Array2::from_shape_fn((12, 1), |(row, _)| column(row)),
        table()
    ]
}

fn reason(name: &str, column: impl Fn(usize) -> f64) -> Option<Reason> {
    let names = [name, "a", "b", "c", "d"].map(String::from);
    left_out_columns(
        beside_table(column).view(),
        Some(&names),
        &ReadOptions::default(),
    )
    .first()
    .map(|&(_, reason)| reason)
}

#[test]
fn bookkeeping_is_told_by_name_and_values_together() {
    let (counting, shuffled, repeating) = (
        |row| row as f64,
        |row| (row * 5 % 12) as f64,
        |row| (row % 3) as f64,
    );
    assert_eq!(
        reason("year", |row| 1990.0 + row as f64),
        Some(Reason::Counter)
    );
    assert_eq!(reason("Unnamed: 0", shuffled), Some(Reason::Counter));
    assert_eq!(reason("sensorId", repeating), Some(Reason::Counter));
    assert_eq!(reason("index", shuffled), Some(Reason::Counter));
    assert_eq!(reason("label", repeating), Some(Reason::Label));
    assert_eq!(
        reason("Time (s)", |row| (row as f64).sqrt()),
        Some(Reason::Date)
    );
    assert_eq!(reason("t", |row| row as f64 / 100.0), Some(Reason::Date));
    assert_eq!(
        reason("logged", |row| 1.7e9 + 60.0 * row as f64),
        Some(Reason::Date)
    );
    assert_eq!(
        reason("seconds", |row| row as f64 / 4.0),
        Some(Reason::Date)
    );
    assert_eq!(reason("site", |_| 7.0), Some(Reason::Constant));

    // The leading rows of shards that are sorted by label.
    assert_eq!(reason("label", |_| 0.0), Some(Reason::Label));

    assert_eq!(reason("x", counting), None);
    assert_eq!(reason("row", repeating), None);
    assert_eq!(reason("time", shuffled), None);
    assert_eq!(reason("humid", shuffled), None);
    assert_eq!(reason("id", |row| row as f64 / 3.0), None);
    assert_eq!(reason("age", |row| (row * row) as f64), None);
}

#[test]
fn grids_lines_and_sorted_series_keep_their_coordinates() {
    let grid = Array2::from_shape_fn((625, 2), |(row, axis)| [row / 25, row % 25][axis] as f64);
    let line = Array2::from_shape_fn((50, 3), |(row, axis)| (row * (axis + 1)) as f64);
    for values in [grid, line.slice(s![.., ..1]).to_owned(), line] {
        assert_eq!(
            read_default(csv(&values)).unwrap().matrix.into_f64(),
            values
        );
    }
}

#[test]
fn files_and_arrays_in_memory_lose_the_same_columns() {
    let values = concatenate![
        Axis(1),
        beside_table(|row| row as f64),
        Array2::ones((12, 1))
    ];
    let in_memory =
        Dataset::from_matrix(values.clone().into(), None, None, &ReadOptions::default()).unwrap();
    assert_eq!(
        left_out(&in_memory),
        ["0 (row counter or ID)", "5 (constant)"]
    );
    assert_eq!(read_default(csv(&values)).unwrap(), in_memory);
    assert_eq!(read_default(npy(values.view())).unwrap(), in_memory);
    assert_eq!(in_memory.matrix.into_f64(), table());
    assert_eq!(
        read_bytes(csv(&values), &options(|o| o.keep_constant = true))
            .unwrap()
            .matrix
            .columns(),
        5
    );
}

#[test]
fn a_distance_matrix_survives_with_any_labels() {
    // Points on a line make the first row and the first column count 0, 1, 2, ...
    let distances = Array2::from_shape_fn((10, 10), |(i, j)| i.abs_diff(j) as f64);
    let labels: [fn(usize) -> String; 3] = [
        |i| format!("p{i}"),
        |i| i.to_string(),
        |i| (i * 7 % 10 + 100).to_string(),
    ];
    let mut texts = vec![csv(&distances)];
    for label in labels {
        let header = (0..10).map(label).collect::<Vec<_>>().join(",");
        let labelled = lines(&distances, |row, cells| {
            format!("{},{}", label(row), cells.join(","))
        });
        texts.extend([
            format!("{header}\n{}", csv(&distances)),
            format!(",{header}\n{labelled}"),
            format!("id,{header}\n{labelled}"),
            labelled,
        ]);
    }
    for text in texts {
        assert_eq!(
            read_default(&text)
                .unwrap_or_else(|error| panic!("{error}\n{text}"))
                .matrix
                .into_f64(),
            distances,
            "{text}"
        );
    }
}

#[test]
fn a_series_loses_its_clock_whatever_its_name() {
    let values = beside_table(|row| 0.01 * row as f64);
    for header in ["", "x,a,b,c,d\n"] {
        let text = format!("{header}{}", csv(&values));
        let series = read_bytes(&text, &options(|o| o.is_series = true)).unwrap();
        assert_eq!(series.left_out[0].reason, Reason::Date);
        assert_eq!(series.matrix.into_f64(), table());
        assert_eq!(read_default(text).unwrap().matrix.into_f64(), values);
    }
}

#[test]
fn a_series_saved_as_one_row_is_pointed_out() {
    let text = "0.5,1.5,0.25,2.5\n";
    assert!(read_default(text).unwrap().notes[0].contains("`points_in = columns`"));
    assert_fails(
        read_bytes(text, &options(|o| o.is_series = true)),
        ErrorKind::BadOption,
        &["one row of 4 values", "`points_in = columns`"],
    );
}
