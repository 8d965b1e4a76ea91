//! Closed pipes, signals, links and limits leave the right files behind.
#![cfg(unix)]

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::sandbox::{BINARY, Sandbox};

#[test]
fn a_reader_that_leaves_early_does_not_cost_the_report() {
    let sandbox = Sandbox::new();
    sandbox.run("synth sphere -n 600 --out sphere.npy");
    let mut command = sandbox.command("estimate sphere.npy -m mle --points - --report r.html");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert!(sandbox.read("r.html").contains("</html>"));
}

#[test]
fn a_signal_during_a_write_leaves_nothing() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let sandbox = Sandbox::new();
        let mut child = sandbox
            .command("synth cube -n 3000000 --out cube.csv")
            .spawn()
            .unwrap();
        let has_bytes = |name: &String| {
            sandbox
                .path(name)
                .metadata()
                .is_ok_and(|file| file.len() > 0)
        };
        while !sandbox.files().iter().any(has_bytes) {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(sandbox.files(), [""; 0]);
    }
}

#[test]
fn a_link_to_the_other_output_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("synth sphere -n 100 --out sphere.npy");
    std::os::unix::fs::symlink("t", sandbox.path("link")).unwrap();
    sandbox.refuses(
        "estimate sphere.npy --points t --report link",
        2,
        &["two outputs"],
    );
    sandbox.run("estimate sphere.npy --report link");
    assert!(sandbox.path("link").is_symlink() && sandbox.read("t").contains("</html>"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_sample_beyond_the_memory_cap_is_refused() {
    let sandbox = Sandbox::new();
    let script = format!(
        "ulimit -v 2000000; exec {BINARY} synth cube -n 100000000 --out {}",
        sandbox.path("c.npy").display()
    );
    let output = Command::new("sh").args(["-c", &script]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("only 2.0 GB"));
}

#[test]
fn a_missing_temporary_folder_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run("synth sphere -n 100 --out sphere.npz");
    let (archive, mut command) = (
        std::fs::File::open(sandbox.path("sphere.npz")).unwrap(),
        sandbox.command("estimate -"),
    );
    let output = command
        .stdin(archive)
        .env("TMPDIR", sandbox.path("absent"))
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        message.contains("temporary folder") && message.contains("absent"),
        "{message}"
    );
}
