//! The summary and the page, word for word.

use conedim_report::{Provenance, html, text};

use crate::outcomes::{boundary, estimates, groups, pieces};

/// One element to a line, without the style sheet, the version or the links' copies of the charts.
fn readable(page: &str) -> String {
    let without = |text: &str, from: &str, to: char| {
        let mut parts = text.split(from);
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |kept, part| {
            format!("{kept}{from}…{}", &part[part.find(to).unwrap()..])
        })
    };
    let (head, rest) = page.split_once("<style>").unwrap();
    let page = format!("{head}{}", rest.split_once("</style>").unwrap().1);
    without(&page, "href=\"data:", '"')
        .replace(&format!("conedim {}", env!("CARGO_PKG_VERSION")), "conedim")
        .replace("><", ">\n<")
        .replace(">\n</path>", "></path>")
}

#[test]
fn reports_are_unchanged() {
    let provenance = Provenance::new("a&b.npz", "conedim TASK a&b.npz --array hidden");
    for (name, (outcome, projection)) in [
        ("estimates", estimates()),
        ("boundary", (boundary(24).0, None)),
        ("pieces", pieces()),
        ("groups", groups(["north", "<south>"], false)),
        ("windows", groups(["0..11", "12..23"], true)),
    ] {
        insta::assert_snapshot!(format!("{name}_text"), text(&outcome));
        let page = html(&outcome, provenance, projection.as_ref());
        insta::assert_snapshot!(format!("{name}_page"), readable(&page));
    }
}
