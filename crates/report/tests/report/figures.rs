//! Saved charts and their tables, read back by an XML and a CSV parser.

use std::collections::BTreeSet;

use conedim_report::{FigureFiles, figures, html};
use percent_encoding::percent_decode_str;
use roxmltree::Document;

use crate::outcomes::{AWKWARD, boundary, estimates, groups, layers};

fn rows(figure: &FigureFiles) -> Vec<Vec<String>> {
    let reader = csv::Reader::from_reader(figure.csv.as_bytes());
    let cells = |row: csv::StringRecord| row.iter().map(String::from).collect();
    reader
        .into_records()
        .map(Result::unwrap)
        .map(cells)
        .collect()
}

fn texts(figure: &FigureFiles) -> Vec<String> {
    let document = Document::parse(&figure.svg).unwrap();
    let texts = document.descendants().filter(|it| it.has_tag_name("text"));
    texts.filter_map(|it| it.text().map(String::from)).collect()
}

/// What a browser would read from each `data:` address of a page.
fn embedded(page: &str) -> Vec<String> {
    let content = |rest: &str| {
        let address = rest.split('"').next().unwrap().replace("&amp;", "&");
        assert!(!address.contains(['#', '\n']));
        let encoded = address.split_once(',').unwrap().1;
        percent_decode_str(encoded).decode_utf8().unwrap().into()
    };
    page.split("=\"data:").skip(1).map(content).collect()
}

#[test]
fn every_chart_has_its_own_name_and_its_numbers() {
    let (outcome, projection) = estimates();
    let figures = figures(&outcome, "data", projection.as_ref());
    assert_eq!(
        Vec::from_iter(figures.iter().map(|it| it.name.as_str())),
        [
            "mle-dimension-by-scale",
            "dimensions",
            "mle-dimension-by-scale-2",
            "scatter-3d",
            "scatter-2d",
            "mle-histogram"
        ]
    );
    assert_eq!(
        figures[0].csv,
        "\"series\",\"neighbours\",\"dimension\",\"low\",\"high\",\"in range used\"\n\
         \"local\",4,2.5,2.25,3,0\n\"local\",16,2,1.75,2.5,1\n\
         \"local\",64,0.3333333333333333,0.08333333333333331,0.8333333333333333,0\n"
    );
    assert_eq!(
        rows(&figures[1])[1],
        ["mle", "1.5", "1.375", "1.75", "lower-bound"]
    );
    assert_eq!(rows(&figures[3])[21], ["21", "0.25", "1.25", "5.25", "3"]);
    assert_eq!(
        rows(&figures[5]),
        [["1.5", "2.5", "20"], ["2.5", "3.5", "4"]]
    );
}

#[test]
fn users_text_stays_text_in_the_files_and_in_the_links() {
    let (outcome, _) = groups([AWKWARD, "-1"], false);
    let [figure] = figures(&outcome, AWKWARD, None).try_into().unwrap();
    let labels = Vec::from_iter(rows(&figure).into_iter().map(|row| row[0].clone()));
    assert_eq!(labels, [&format!("'{AWKWARD}"), "-1"]);
    let document = Document::parse(&figure.svg).unwrap();
    let description = document.descendants().find(|it| it.has_tag_name("desc"));
    let expected = AWKWARD.replace('\u{1b}', "\u{fffd}");
    assert!(description.unwrap().text().unwrap().starts_with(&expected));

    let page = html(&outcome, AWKWARD, None);
    assert!(!page.contains("<b>") && !page.contains('\u{1b}'));
    assert_eq!(embedded(&page), [figure.svg, figure.csv]);
}

#[test]
fn a_large_picture_is_in_the_page_once() {
    let (outcome, projection) = boundary(6000);
    let figures = figures(&outcome, "data", projection.as_ref());
    let page = html(&outcome, "data", projection.as_ref());
    assert!(embedded(&page).contains(&figures[0].svg));
    assert_eq!(rows(&figures[0]).len(), 6000);
    let charts: usize = figures.iter().map(|it| it.svg.len()).sum();
    assert!(page.len() < charts + charts / 8, "{} {charts}", page.len());
}

#[test]
fn thirteen_layers_are_each_named_and_each_have_a_colour() {
    let names = Vec::from_iter((0..13).map(|layer| format!("encoder.layer.{layer}")));
    let [profile, by_scale] = figures(&layers(&names), "data", None).try_into().unwrap();
    for figure in [&profile, &by_scale] {
        assert!(names.iter().all(|name| texts(figure).contains(name)));
    }
    assert_eq!(
        rows(&profile)[0],
        ["estimate", &names[0], "8", "7.75", "8.5"]
    );
    let document = Document::parse(&by_scale.svg).unwrap();
    let lines = (document.descendants()).filter(|it| it.attribute("stroke-width") == Some("2"));
    let colors = BTreeSet::from_iter(lines.map(|it| it.attribute("stroke")));
    assert_eq!(colors.len(), 13);
}

#[test]
fn many_long_names_keep_their_ends_and_are_whole_in_the_table() {
    let names = Vec::from_iter((0..200).map(|step| format!("{}-{step}", "checkpoint".repeat(9))));
    for figure in figures(&layers(&names), "data", None) {
        let shown = BTreeSet::from_iter(texts(&figure).into_iter().filter(|it| it.contains('…')));
        assert!((20..=40).contains(&shown.len()), "{shown:?}");
        assert!(names.iter().all(|name| figure.csv.contains(name)));
    }
}
