//! The commands that the README, the docs and the help show.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox::{BINARY, Sandbox};

/// Pages whose examples make their own input, so that each must succeed.
const SELF_CONTAINED: [&str; 3] = ["docs/command.md", "docs/results.md", "README.md"];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The lines of `text` that call conedim, other than synopses.
fn commands(text: &str) -> Vec<String> {
    let lines = text.replace("\\\n", "");
    let calls = lines.lines().filter_map(|line| {
        let line = line.trim().trim_start_matches("$ ");
        let through_cargo = line
            .split_once(" -- ")
            .filter(|(cargo, _)| cargo.starts_with("cargo run") && cargo.contains("conedim"));
        Some(format!(
            "conedim {}",
            line.strip_prefix("conedim ")
                .or(through_cargo.map(|parts| parts.1))?
        ))
    });
    calls
        .filter(|call| {
            !["INPUT", "NAME", "~/"]
                .iter()
                .any(|placeholder| call.contains(placeholder))
        })
        .collect()
}

fn commands_in_page(page: &Path) -> Vec<String> {
    fs::read_to_string(page)
        .unwrap()
        .split("```")
        .skip(1)
        .step_by(2)
        .flat_map(commands)
        .collect()
}

/// Runs the commands in turn in one folder. An input that is not there fails with status 1, but only
/// after the options and methods were found valid.
fn check(commands: &[String], must_succeed: bool) {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(root().join("datasets"), sandbox.path("datasets")).unwrap();
    for command in commands {
        let script = format!("conedim() {{ \"$BINARY\" \"$@\"; }}\n{command}");
        let output = Command::new("sh")
            .args(["-c", &script])
            .env("BINARY", BINARY)
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        let lacks_input = output.status.code() == Some(1) && message.contains("No such file");
        assert!(
            output.status.success() || (lacks_input && !must_succeed),
            "`{command}` failed: {message}"
        );
    }
}

#[test]
fn the_readme_and_the_command_pages_work_as_written() {
    for page in SELF_CONTAINED {
        let commands = commands_in_page(&root().join(page));
        assert!(!commands.is_empty(), "{page} shows no command");
        check(&commands, true);
    }
}

#[test]
fn the_first_example_is_reliable_for_any_seed() {
    let sandbox = Sandbox::new();
    for seed in 0..9 {
        sandbox.run(&format!(
            "synth swiss-roll -n 2000 --seed {seed} --out roll.csv"
        ));
        let summary = sandbox.run("estimate roll.csv -m auto");
        assert!(
            summary.starts_with("dimension 2 (interval"),
            "seed {seed}: {summary}"
        );
    }
}

#[test]
fn the_other_pages_and_the_help_show_valid_commands() {
    let files = ["docs", "docs/methods"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(root().join(folder)).unwrap());
    for page in files.map(|entry| entry.unwrap().path()) {
        if page.extension().is_some_and(|extension| extension == "md")
            && !SELF_CONTAINED.iter().any(|done| page.ends_with(done))
        {
            check(&commands_in_page(&page), false);
        }
    }
    for command in [
        "",
        "estimate",
        "compare",
        "boundary",
        "intersections",
        "separate",
        "neighbors",
        "pairs",
        "synth",
    ] {
        check(
            &commands(&Sandbox::new().run(&format!("{command} --help"))),
            false,
        );
    }
}
