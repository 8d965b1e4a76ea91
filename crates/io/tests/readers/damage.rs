//! Truncated and altered files give an error or finite numbers, and never a panic.

use std::fs;

use conedim_io::{Error, ReadOptions, Shards, read};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{fixtures, options, temporary_like};

fn all_fixtures() -> Vec<std::path::PathBuf> {
    ["same", "clouds", "sparse"].map(fixtures).concat()
}

#[test]
fn a_truncated_file_never_gives_other_numbers() {
    for path in all_fixtures() {
        let (bytes, whole) = (
            fs::read(&path).unwrap(),
            read(&path, &ReadOptions::default()).unwrap().matrix,
        );
        // These do not say how long they are.
        let is_open_ended = ["csv", "tsv", "txt", "jsonl", "obj", "fvecs"]
            .iter()
            .any(|extension| path.extension().unwrap() == *extension);
        // Text that does can still lose the last digits of its last line.
        let last_line = bytes[..bytes.len() - 1]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .filter(|_| bytes.is_ascii());
        for len in (16..last_line.unwrap_or(bytes.len())).step_by(1 + bytes.len() / 150) {
            if let Ok(dataset) = read(
                temporary_like(&path, &bytes[..len]),
                &ReadOptions::default(),
            ) {
                assert!(
                    is_open_ended || dataset.matrix == whole,
                    "{path:?} cut to {len}"
                );
            }
        }
    }
}

#[test]
fn altered_files_give_errors_or_finite_numbers() {
    const TELLING: &[u8] = b"\0\x01\x7F\x80\xFF\n\r\t ,;\"#[(9-e.";
    let choices = [
        ReadOptions::default(),
        options(|o| (o.drop_incomplete, o.group_by) = (true, Some("1".into()))),
        options(|o| (o.drop_incomplete, o.points_in) = (true, Some(conedim_io::PointsIn::Columns))),
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for path in all_fixtures() {
        let original = fs::read(&path).unwrap();
        for options in choices.iter().cycle().take(450) {
            let mut bytes = original.clone();
            for _ in 0..rng.random_range(1..4) {
                let at = rng.random_range(0..bytes.len());
                match rng.random_range(0..8) {
                    0 => _ = bytes.remove(at),
                    1 => bytes.insert(at, TELLING[rng.random_range(0..TELLING.len())]),
                    2..5 => bytes[at] = TELLING[rng.random_range(0..TELLING.len())],
                    _ => bytes[at] ^= 1 << rng.random_range(0..8),
                }
            }
            let file = temporary_like(&path, &bytes);
            if let Ok(dataset) = read(&file, options) {
                assert!(
                    dataset
                        .groups
                        .is_none_or(|groups| groups.of_row.len() == dataset.matrix.rows())
                );
                let values = dataset.matrix.into_f64();
                assert!(
                    !values.is_empty() && values.iter().all(|value| value.is_finite()),
                    "{path:?}"
                );
            }
            if let Ok(shards) = Shards::open(&[&file], options) {
                _ = shards.for_each_block(5, |_, _| Ok::<(), Error>(()));
                _ = shards.gather(&[shards.rows() - 1]);
            }
        }
    }
}

#[test]
fn scraps_of_text_give_errors_or_finite_numbers() {
    const SCRAPS: [&str; 18] = [
        "\n", "\n", "\n", "\r", ",", ",", ";", " ", "\t", "\"", "#", "0", "1", "2.5", "a", "-",
        "NA", "Total",
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for _ in 0..8000 {
        let text: String = (0..rng.random_range(0..30))
            .map(|_| SCRAPS[rng.random_range(0..SCRAPS.len())])
            .collect();
        let chosen = options(|o| {
            (o.drop_incomplete, o.header) =
                (rng.random(), rng.random::<bool>().then(|| rng.random()))
        });
        if let Ok(dataset) = crate::read_bytes(&text, &chosen) {
            let values = dataset.matrix.into_f64();
            assert!(
                !values.is_empty() && values.iter().all(|value| value.is_finite()),
                "{text:?}"
            );
        }
    }
}
