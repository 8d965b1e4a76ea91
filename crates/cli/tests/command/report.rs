//! The HTML page.

use std::process::Command;

use crate::sandbox::{Sandbox, shape, table};

const HOSTILE: &str = "<script>alert(1)</script>";

/// Writes a table whose names and labels look like markup, a formula and a terminal command.
fn hostile_table(sandbox: &Sandbox) {
    let label = |row: usize| format!("{},", [HOSTILE, "=1+1", "\u{1b}[31m</svg>"][row % 3]);
    sandbox.write(
        "a&b.csv",
        table(
            &format!("<i>kind</i>,{HOSTILE},=1+1,</text>&amp;"),
            &shape("swiss-roll", 1500),
            label,
        ),
    );
}

#[test]
fn names_and_labels_stay_text() {
    let sandbox = Sandbox::new();
    hostile_table(&sandbox);
    for command in [
        "estimate",
        "boundary",
        "estimate --group-by <i>kind</i>",
        "separate --group-by <i>kind</i>",
    ] {
        let summary = sandbox
            .command(&format!("{command} a&b.csv --report r.html --points p.csv"))
            .env("CLICOLOR_FORCE", "1")
            .output()
            .unwrap();
        assert!(
            summary.status.success()
                && !String::from_utf8_lossy(&summary.stdout).contains("\u{1b}[31m<")
        );
        let page = sandbox.read("r.html");
        assert!(
            page.contains("&lt;script&gt;alert(1)")
                && page.contains("&lt;/text&gt;&amp;amp;")
                && page.contains("a&amp;b.csv")
        );
        assert!(!page.contains("<script") && !page.contains("<i>") && !page.contains('\u{1b}'));
        assert_eq!(page.matches("<svg").count(), page.matches("</svg>").count());
        assert!(!sandbox.read("p.csv").contains(['=', '<']));
    }
}

#[test]
fn the_page_has_every_part_in_order_and_fetches_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("synth swiss-roll -n 1500 --columns 6 --out roll.csv");
    let json = sandbox.json("estimate roll.csv --report r.html");
    assert_eq!(
        json,
        sandbox.json("estimate roll.csv"),
        "asking for a report changed the answer"
    );
    let page = sandbox.read("r.html");
    let mut rest = page.as_str();
    for part in [
        "<h1>dimension 2<",
        "reliable",
        "Columns used",
        "<svg",
        "side by side",
        "range used",
        "Pr(&gt;|t|)",
        "principal axes",
        "Local dimension",
    ] {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("`{part}` is missing or out of order"))
            .1;
    }
    // A link that holds its own file fetches nothing, and a table in one has NaN for a missing number.
    let page = page.replace("src=\"data:", "href=\"data:");
    let parts = page.split("href=\"data:").enumerate();
    let page: String = parts
        .map(|(at, part)| {
            if at == 0 {
                part
            } else {
                part.split_once('"').unwrap().1
            }
        })
        .collect();
    assert!(
        ["src=", "href=", "url(", "@import", "NaN"]
            .iter()
            .all(|text| !page.contains(text))
    );
}

#[test]
fn the_page_stays_small_however_many_points_there_are() {
    let sandbox = Sandbox::new();
    let [fewer, more] = [30_000, 120_000].map(|points| {
        sandbox.save("roll.npy", &shape("swiss-roll", points));
        sandbox.run("estimate roll.npy -m mle --report r.html");
        sandbox.read("r.html").len()
    });
    assert!(
        more < 1_500_000 && more < fewer + fewer / 20,
        "{fewer} and {more} bytes"
    );
}

#[test]
#[ignore = "needs chromium"]
fn chromium_shows_the_page_as_it_was_written() {
    let sandbox = Sandbox::new();
    hostile_table(&sandbox);
    sandbox.run("estimate a&b.csv --report r.html");
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args([
        "--disable-component-update",
        "--disable-sync",
        "--enable-logging=stderr",
        "--dump-dom",
    ]);
    chromium.arg(format!(
        "--user-data-dir={}",
        sandbox.path("profile").display()
    ));
    // Its sandbox starts neither as root nor on GitHub's runners, and the page is this test's own.
    chromium.arg("--no-sandbox");
    let output = chromium
        .arg(sandbox.path("r.html"))
        .output()
        .expect("chromium is not on the PATH");
    let [document, log] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    // A malformed SVG attribute and a blocked request are both reported on the console.
    assert!(
        output.status.success() && !log.contains(":CONSOLE"),
        "{log}"
    );
    assert!(document.contains("<h1>dimension 2</h1>") && !document.contains("<script"));
    for element in ["<figure", "<svg", "<text", "<path", "<td"] {
        assert_eq!(
            document.matches(element).count(),
            sandbox.read("r.html").matches(element).count()
        );
    }
}
