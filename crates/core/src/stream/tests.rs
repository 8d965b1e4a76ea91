use conedim_synth::Recipe;
use ndarray::{Array2, Axis, concatenate, s};

use super::*;
use crate::{Duplicates, Metric, Request};

const K: usize = 40;
const NEEDS: [Needs; 1] = [Needs {
    neighbors: K,
    sample: None,
    streams: true,
}];

/// An array in blocks, searched in order with ceilings, or backwards and apart as by workers.
struct Sliced<'a> {
    data: &'a Array2<f64>,
    block: usize,
    apart: bool,
    scans: usize,
}

impl Blocks for Sliced<'_> {
    type Error = Error;

    fn rows(&self) -> usize {
        self.data.nrows()
    }

    fn gather(&mut self, rows: &[u32]) -> Result<Points<'static>> {
        Ok(Points::from(self.data).select(rows))
    }

    fn scan(&mut self, scan: &Scan<'_>) -> Result<Candidates> {
        self.scans += 1;
        let blocks = self.data.axis_chunks_iter(Axis(0), self.block).enumerate();
        let mut found = Candidates::default();
        if self.apart {
            for (number, block) in blocks.rev() {
                let mut own = Candidates::default();
                scan.search(number * self.block, block.into(), &mut own)?;
                found.merge(own);
            }
        } else {
            for (number, block) in blocks {
                scan.search(number * self.block, block.into(), &mut found)?;
            }
        }
        Ok(found)
    }
}

fn sliced(data: &Array2<f64>, block: usize, apart: bool) -> Sliced<'_> {
    Sliced {
        data,
        block,
        apart,
        scans: 0,
    }
}

fn ball(points: usize) -> Array2<f64> {
    let recipe = Recipe::new("ball:dimension=4").unwrap().points(points);
    recipe.generate().unwrap().points
}

fn settings(sample: usize) -> Settings {
    Settings {
        sample: Some(sample),
        seed: 7,
        ..Settings::default()
    }
}

/// Each centre's row, and its neighbours' rows and distances.
fn around(analysis: &Analysis<'_>, centres: Centres) -> Vec<(usize, Vec<usize>, Vec<f64>)> {
    let request = Request::new(K).centres(centres).settle_ties();
    let neighborhoods = analysis.neighborhoods(&request).unwrap();
    let rows = |points: &[u32]| {
        points
            .iter()
            .map(|&at| analysis.row_of(at as usize))
            .collect()
    };
    let found = neighborhoods.map(|own| {
        (
            analysis.row_of(own.centre),
            rows(own.indices),
            own.distances.to_vec(),
        )
    });
    found.unwrap()
}

fn around_sample(analysis: &Analysis<'_>) -> Vec<(usize, Vec<usize>, Vec<f64>)> {
    around(analysis, analysis.centres(None))
}

#[test]
fn streamed_neighbourhoods_equal_those_in_memory() {
    let data = ball(3000);
    for (metric, sample) in [
        (Metric::Euclidean, 50),
        (Metric::Cosine, 600),
        (Metric::Manhattan, 3000),
    ] {
        let settings = Settings {
            metric,
            ..settings(sample)
        };
        let expected = around_sample(&Analysis::with_settings(&data, settings.clone()).unwrap());
        for (block, apart) in [(29, false), (700, true), (5000, false)] {
            let streamed = analyze(&mut sliced(&data, block, apart), &NEEDS, settings.clone());
            let streamed = streamed.unwrap();
            assert_eq!(around_sample(&streamed), expected);
            assert_eq!((streamed.rows(), streamed.notes()), (3000, &[][..]));
        }
    }
}

#[test]
fn copies_and_near_copies_are_merged_in_any_order_of_blocks() {
    let data = ball(1000);
    let everywhere = around(&Analysis::new(&data).unwrap(), Centres::All);
    for (shift, scans) in [(0.0, 1), (1e-9, 3)] {
        let copied = concatenate![Axis(0), data, &data + shift, &data - shift];
        let [forwards, backwards] = [(250, false), (1700, true)].map(|(block, apart)| {
            let mut blocks = sliced(&copied, block, apart);
            let streamed = analyze(&mut blocks, &NEEDS, settings(200)).unwrap();
            assert_eq!(
                (blocks.scans, &*streamed.notes()[0].code.to_string()),
                (scans, "duplicates")
            );
            around_sample(&streamed)
        });
        assert_eq!(forwards, backwards);
        assert!(forwards.iter().all(|found| *found == everywhere[found.0]));
    }
}

#[test]
fn searches_past_the_gathered_rows_are_refused() {
    let data = ball(3000);
    let streamed = analyze(&mut sliced(&data, 700, false), &NEEDS, settings(50)).unwrap();
    let sampled = |k| Request::new(k).centres(streamed.centres(None));
    assert!(streamed.neighborhoods(&sampled(K)).is_ok());
    let within = Request::within(0.5).centres(streamed.centres(None));
    for request in [
        sampled(2 * K),
        sampled(K).beyond(0.5),
        within,
        Request::new(K),
    ] {
        let refused = streamed.neighborhoods(&request);
        assert!(matches!(refused, Err(Error::Usage(_))), "{request:?}");
    }
}

#[test]
fn ties_at_the_widest_neighbourhood_are_settled_as_in_memory() {
    // The 37th to 44th neighbours of an inner point are equally far.
    let grid = Array2::from_shape_fn((3600, 2), |(at, axis)| [at / 60, at % 60][axis] as f64);
    let streamed = analyze(&mut sliced(&grid, 700, false), &NEEDS, settings(50)).unwrap();
    let in_memory = Analysis::with_settings(&grid, settings(50)).unwrap();
    assert_eq!(around_sample(&streamed), around_sample(&in_memory));
}

#[test]
fn copies_can_be_kept() {
    let data = concatenate![Axis(0), ball(500), ball(500)];
    let settings = Settings {
        duplicates: Duplicates::Keep,
        ..settings(100)
    };
    let streamed = analyze(&mut sliced(&data, 300, true), &NEEDS, settings.clone()).unwrap();
    let in_memory = Analysis::with_settings(&data, settings).unwrap();
    assert_eq!(around_sample(&streamed), around_sample(&in_memory));
}

#[test]
fn errors_name_the_row_of_the_whole_data() {
    let mut data = ball(2000);
    data.slice_mut(s![1234, 2]).fill(f64::NAN);
    for seed in 0..6 {
        let settings = Settings {
            seed,
            ..settings(600)
        };
        let error = analyze(&mut sliced(&data, 500, false), &NEEDS, settings).unwrap_err();
        assert!(
            error.to_string().starts_with("row 1234, column 2"),
            "{error}"
        );
    }
}

#[test]
fn what_cannot_stream_is_refused_before_any_reading() {
    let data = ball(1000);
    let mut blocks = sliced(&data, 100, false);
    let windowed = Settings {
        theiler: 3,
        ..settings(10)
    };
    assert!(matches!(
        analyze(&mut blocks, &NEEDS, windowed),
        Err(Error::Usage(_))
    ));
    let whole = analyze(&mut blocks, &[Needs::default()], settings(10));
    assert!(matches!(whole, Err(Error::Usage(_))));
    assert_eq!(blocks.scans, 0);
}
