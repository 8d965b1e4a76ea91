use conedim_io::{Decimal, ErrorKind, PointsIn};
use ndarray::{Array2, array};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{assert_fails, csv, left_out, lines, options, read_bytes, read_default, table};

fn values(text: &str) -> Array2<f64> {
    read_default(text)
        .unwrap_or_else(|error| panic!("{error} in\n{text}"))
        .matrix
        .into_f64()
}

#[test]
fn every_mix_of_spellings_gives_the_same_numbers() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..1500 {
        let mut pick = |choices: &[&'static str]| choices[rng.random_range(0..choices.len())];
        let delimiter = pick(&[",", ";", "\t", " ", "   ", "|", ", "]);
        let mark = pick(&[".", ","]);
        let quote = if mark == "," && delimiter.starts_with(',') {
            "\""
        } else {
            pick(&["", "", "\""])
        };
        let label = pick(&["", "", "2024-01-31", "probe", "\"a, \"\"b\"\";\nc\""]);
        let (end, between) = (
            pick(&["", "", delimiter]),
            pick(&["", "", "\n", "\n# a remark, with \"one quote"]),
        );
        let row = |first: &str, cells: Vec<String>| {
            let cells = cells
                .iter()
                .map(|cell| format!("{quote}{}{quote}", cell.replace('.', mark)));
            (!label.is_empty())
                .then(|| first.to_owned())
                .into_iter()
                .chain(cells)
                .collect::<Vec<_>>()
                .join(delimiter)
                + end
        };
        let header = row("name", ["a", "b", "c", "d"].map(String::from).into()) + "\n";
        let header = if pick(&["", "named"]).is_empty() {
            ""
        } else {
            &header
        };
        let top = [
            pick(&["", "\u{FEFF}"]),
            pick(&["", "", "Report\n\n", "# made today\n"]),
        ]
        .concat();
        let body = lines(&table(), |index, cells| {
            row(label, cells) + if index == 3 { between } else { "" }
        });
        let text = top + header + body.trim_end_matches('\n') + pick(&["", "\n", "\n\n\n"]);
        let text = text.replace('\n', pick(&["\n", "\r\n", "\r"]));
        assert_eq!(values(&text), table(), "{text}");
    }
}

#[test]
fn what_surrounds_a_table_is_passed_over_with_a_note() {
    let body = lines(&table(), |_, cells| {
        format!("2024-01-31,{}", cells.join(","))
    });
    for (above, below) in [
        ("Plant 7,,,,\n,,,,\nday,a,b,c,d\n", ""),
        ("Rows:,12,,,\nday,a,b,c,d\n", ""),
        ("day,a,b,c,d\n,m,m,kg,s\n", ""),
        ("day,a,b,c,d\n-,-,-,-,-\n", ""),
        ("day,a,b,c,d\n", "Total,1,2,3,4\n"),
    ] {
        let dataset = read_default(format!("{above}{body}{below}")).unwrap();
        assert_eq!(dataset.names.unwrap(), ["a", "b", "c", "d"], "{above}");
        assert_eq!(
            (dataset.matrix.into_f64(), dataset.notes.len()),
            (table(), 1),
            "{above}"
        );
    }
}

#[test]
fn closing_totals_may_stand_under_row_numbers_and_have_gaps() {
    let body = lines(&table(), |row, cells| {
        format!("{row},g{},{}", row % 2, cells.join(","))
    });
    for below in [
        "Total,,1,2,3,4\n",
        "Total,all,1,,,4\nMean,,1,n/a,3,4\n",
        "Sum,,1\n",
    ] {
        let text = format!("id,site,a,b,c,d\n{body}{below}");
        let dataset = read_bytes(text, &options(|o| o.group_by = Some("site".into()))).unwrap();
        let groups = dataset.groups.unwrap();
        assert_eq!(groups.labels, ["g0", "g1"], "{below}");
        assert_eq!(groups.of_row.len(), 12);
        assert_eq!(
            (dataset.matrix.into_f64(), dataset.notes.len()),
            (table(), 1)
        );
    }
}

#[test]
fn word_vectors_keep_the_words_that_look_like_syntax() {
    let words = [
        "the", ",", "\"", "of", "#", "%", "1", "to", "and", "in", "a", "for",
    ];
    let body = lines(&table(), |row, cells| {
        format!("{} {}", words[row], cells.join(" "))
    });
    assert_eq!(values(&format!("{body}# old 1 2 3 4\n")), table());
    assert_fails(
        read_default(format!("12 4\n{body}")),
        ErrorKind::Malformed,
        &["`skip_lines = 1`"],
    );
}

#[test]
fn the_faces_of_a_mesh_are_not_read_as_points() {
    let vertices = lines(&table(), |_, cells| format!("v {}", cells[..3].join(" ")));
    let mesh = values(&format!("o part\n{vertices}f 1 2 3\nf 2 3 4\n"));
    assert_eq!(mesh, table().slice(ndarray::s![.., ..3]));
}

#[test]
fn a_mesh_keeps_its_unused_vertices_in_order_and_names_a_bad_one() {
    let mesh = "v 1 2 3\nv 4 0 6 0.5\nusemtl\nv 7 8 2 1 0 0\nv 0.1 5 1 # last\nf 4 3 1\n";
    assert_eq!(
        values(mesh),
        array![
            [1.0, 2.0, 3.0],
            [4.0, 0.0, 6.0],
            [7.0, 8.0, 2.0],
            [0.1, 5.0, 1.0]
        ]
    );
    assert_fails(
        read_default(format!("{mesh}v 1 2\nv 1 2 3\n")),
        ErrorKind::Malformed,
        &["line 7 "],
    );
}

#[test]
fn headers_of_numbers_are_told_from_data() {
    let indexed = lines(&table(), |row, cells| {
        format!("{},{}", 50 - row, cells.join(","))
    });
    for text in [
        format!("0,1,2,3\n{}", csv(&table())),
        format!("400,410,425,500\n{}", csv(&table())),
        format!(",0,1,2,3\n{indexed}"),
        format!("a,b,c,d\n{indexed}"),
    ] {
        assert_eq!(values(&text), table());
    }
    assert_eq!(values("0,1,2\n5,4,3\n1,9,8\n4,4,4\n7,1,2").nrows(), 5);
    let kept = read_bytes(
        format!("0,1,2,3\n{}", csv(&table())),
        &options(|o| o.header = Some(false)),
    )
    .unwrap();
    assert_eq!(kept.matrix.rows(), 13);
}

#[test]
fn numbers_within_text_do_not_make_spaces_the_delimiter() {
    for (header, delimiter) in [("", ","), ("when,x\n", ","), ("", "\t"), ("", ";")] {
        let body = lines(&table(), |row, cells| {
            format!("{} Aug 2000 10:00{delimiter}{}", row + 10, cells[0])
        });
        assert_eq!(
            values(&format!("{header}{body}")).column(0),
            table().column(0)
        );
    }
}

#[test]
fn formatted_numbers_are_read() {
    assert_eq!(
        values("a\tb\n1,234.5\t−2\n$3.5\t50%\n(4.5)\t1.5D+02"),
        array![[1234.5, -2.0], [3.5, 0.5], [-4.5, 150.0]]
    );
    assert_eq!(
        values("a;b\n1.234,5;1 000\n0,5;2.000"),
        array![[1234.5, 1000.0], [0.5, 2000.0]]
    );
}

#[test]
fn one_column_with_decimal_commas_is_not_two_columns() {
    assert_eq!(values("1,5\n2,25\n3,05\n"), array![[1.5], [2.25], [3.05]]);
    assert_eq!(
        values("flow\n1,5\n2,25\n3,5\n"),
        array![[1.5], [2.25], [3.5]]
    );
    assert_eq!(values("1,5\n2,25\n3,5\n").ncols(), 2);
    assert_eq!(values("year,month\n2020,01\n2021,11\n2020,05\n").ncols(), 2);
    assert_fails(
        read_default("a,b\n1,2\n3\n5,6\n"),
        ErrorKind::Malformed,
        &["line 3"],
    );
    assert_fails(
        read_default("1,2\n3,4\n3\n5,6\n"),
        ErrorKind::Malformed,
        &["line 3", "`decimal = comma`"],
    );
}

#[test]
fn what_can_be_read_two_ways_is_asked_about() {
    let text = "a;b\n1.234;5\n17;6\n";
    assert_fails(
        read_default(text),
        ErrorKind::Ambiguous,
        &["line 2", "1.234", "`decimal"],
    );
    let dataset = read_bytes(text, &options(|o| o.decimal = Some(Decimal::Comma))).unwrap();
    assert_eq!(
        dataset.matrix.into_f64(),
        array![[1234.0, 5.0], [17.0, 6.0]]
    );
    assert_fails(
        read_default(format!("1.5,oops,0.5,2\n{}", csv(&table()))),
        ErrorKind::Ambiguous,
        &["line 1", "`header"],
    );
}

#[test]
fn a_stray_cell_is_named_or_its_row_dropped() {
    for (stray, phrase) in [
        ("oops", "\"oops\""),
        ("", "is empty"),
        ("NaN", "NaN"),
        ("-inf", "inf"),
        ("#DIV/0!", "#DIV"),
        ("\"1,5\"", "decimal mark"),
    ] {
        for (row, column) in [(0, 0), (0, 3), (7, 1), (11, 0)] {
            let body = lines(&table(), |index, mut cells| {
                if index == row {
                    cells[column] = stray.to_owned();
                }
                cells.join(",")
            });
            let text = format!("a,b,c,d\n{body}");
            let place = format!(
                "line {}, column \"{}\"",
                row + 2,
                ["a", "b", "c", "d"][column]
            );
            assert_fails(
                read_default(&text),
                ErrorKind::BadCell,
                &[&place, phrase, "`drop_incomplete`"],
            );
            let dataset = read_bytes(&text, &options(|o| o.drop_incomplete = true)).unwrap();
            assert_eq!(
                (
                    dataset.matrix.rows(),
                    dataset.matrix.columns(),
                    dataset.dropped_rows
                ),
                (11, 4, vec![row])
            );
        }
    }
    assert_fails(
        read_default("flow\nabout 3\n4\n5\n6\n"),
        ErrorKind::BadCell,
        &["line 2"],
    );
}

#[test]
fn broken_text_is_refused_with_its_line() {
    let body = csv(&table());
    assert_fails(
        read_default(format!("{body}1,2\n")),
        ErrorKind::Malformed,
        &["line 13 has 2 cells", "have 4"],
    );
    assert_fails(
        read_default(format!("1,2\n{body}")),
        ErrorKind::Malformed,
        &["line 1 has 2 cells"],
    );
    assert_fails(
        read_default(format!("{body}1,2,3,4,5\n")),
        ErrorKind::Malformed,
        &["line 13 has 5 cells"],
    );
    assert_fails(
        read_default(format!("{body}1,\"2,3,4\n{body}")),
        ErrorKind::Malformed,
        &["line 13", "quote"],
    );
    assert_fails(
        read_default(format!("{body}1,{},3,4\n", "値".repeat(50))),
        ErrorKind::BadCell,
        &["line 13", "値...\""],
    );
    assert_fails(read_default("a,b\n"), ErrorKind::Malformed, &["no rows"]);
    assert_fails(
        read_default("a,b\nx,y\n"),
        ErrorKind::Unsupported,
        &["a (text)"],
    );
}

#[test]
fn lists_in_brackets_are_not_read_as_their_middle_columns() {
    let json = lines(&table(), |_, cells| format!("[{}],", cells.join(", ")));
    let in_cells = lines(&table(), |row, cells| {
        format!("{},\"[{}, 0.123456789]\"", row % 5, cells.join(", "))
    });
    let tuples = json.replace('[', "(").replace(']', ")");
    for text in [in_cells, tuples] {
        assert_fails(read_default(text), ErrorKind::Unsupported, &["brackets"]);
    }
    let one_line = format!("[{}]", json.replace('\n', "").trim_end_matches(','));
    let indented = one_line.replace('[', "[\n ").replace(',', ",\n ");
    for text in [json, one_line, indented] {
        assert_eq!(values(&text), table());
    }
}

#[test]
fn columns_are_chosen_by_name_position_or_range() {
    let text = format!(
        "id,a,b,c,d\n{}",
        lines(&table(), |row, cells| format!("{row},{}", cells.join(",")))
    );
    let choose = |entries: &[&str]| {
        read_bytes(
            &text,
            &options(|o| o.columns = entries.iter().map(|&entry| entry.into()).collect()),
        )
    };
    assert_eq!(choose(&["a..d"]).unwrap().matrix.into_f64(), table());
    assert_eq!(choose(&["3", "ID"]).unwrap().names.unwrap(), ["id", "c"]);
    assert_fails(
        read_bytes(
            "a,b\n1,u\n2,v\n",
            &options(|o| o.columns = vec!["a..b".into()]),
        ),
        ErrorKind::BadCell,
        &["\"u\"", "no row is complete"],
    );
    assert_fails(choose(&["e"]), ErrorKind::BadOption, &["id, a, b, c, d"]);
}

#[test]
fn points_may_be_in_columns() {
    let text = lines(&table().reversed_axes(), |row, cells| {
        format!("gene{row},{}", cells.join(","))
    });
    let dataset = read_bytes(text, &options(|o| o.points_in = Some(PointsIn::Columns))).unwrap();
    assert_eq!(left_out(&dataset), ["0 (text)"]);
    assert_eq!(dataset.matrix.into_f64(), table());
}

#[test]
fn a_file_of_many_chunks_keeps_its_bits_order_and_line_numbers() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let expected = Array2::from_shape_simple_fn((150_000, 3), || rng.random::<f64>());
    let text = lines(&expected, |row, cells| {
        format!("{},\"g\n{}\"\r", cells.join(","), row % 3)
    });
    let dataset = read_bytes(&text, &options(|o| o.group_by = Some("3".into()))).unwrap();
    assert!(dataset.groups.unwrap().of_row == [0, 1, 2].repeat(50_000));
    assert!(dataset.matrix.into_f64() == expected);
    assert_fails(
        read_default(text + "1,x,3,g"),
        ErrorKind::BadCell,
        &["line 300001,"],
    );
}
