//! The reports in headless Chromium, wide and narrow. It opens local files only.

use super::runs::{IDS, RUNS};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::Duration;

const PROBE: &str = include_str!("probe.js");
/// What the probe logs itself, to show that the console is being heard.
const CANARY: &str = "the probe has run";

fn chromium() -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let mut programs = std::env::split_paths(&path)
        .flat_map(|folder| ["chromium", "chromium-browser"].map(|name| folder.join(name)));
    programs.find(|program| program.is_file())
}

fn is_root() -> bool {
    std::process::Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n")
}

#[test]
#[ignore = "needs chromium"]
fn a_browser_finds_every_figure_and_nothing_wrong() {
    let chromium = chromium().expect("chromium is on PATH");
    let mut frames = String::new();
    for (run, figures) in &RUNS.figures {
        for width in [1200, 360] {
            frames += &format!("<iframe name={run} width={width} src={run}/report.html></iframe>");
        }
        frames.extend(
            figures.iter().map(|name| format!("<iframe width=1200 src={run}/figures/{name}.svg></iframe>")),
        );
    }
    let harness = RUNS.folder.join("harness.html");
    std::fs::write(&harness, format!("<!DOCTYPE html><meta charset=utf-8><script>{PROBE}</script>{frames}"))
        .unwrap();

    let profile = tempfile::tempdir().unwrap();
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --allow-file-access-from-files \
                 --enable-logging=stderr --dump-dom";
    let mut browser = assert_cmd::Command::new(chromium);
    browser.args(flags.split_whitespace()).arg(format!("--user-data-dir={}", profile.path().display()));
    // Chromium's sandbox does not start for root.
    browser.args(is_root().then_some("--no-sandbox")).arg(harness).timeout(Duration::from_secs(300));
    let output = browser.assert().success().get_output().clone();
    let [document, log] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());

    let console: Vec<&str> = log.lines().filter(|line| line.contains(":CONSOLE")).collect();
    assert!(matches!(console[..], [line] if line.contains(CANARY)), "the console has:\n{console:#?}\n{log}");
    let found = document.split_once("id=\"found\">").and_then(|(_, rest)| rest.split_once("</script>"));
    let found: Value = serde_json::from_str(found.expect("the probe leaves its findings").0).unwrap();
    assert_eq!(
        found["hasFont"], true,
        "the check for overlapping text needs Helvetica, Arial or Liberation Sans"
    );
    assert_eq!(found["problems"], json!([]), "{:#}", found["problems"]);
    for (run, figures) in &RUNS.figures {
        assert_eq!(found["figures"][run], json!([figures.len(), figures.len()]), "{run}");
    }
    for id in IDS {
        assert!(found["texts"]["fit"].as_str().unwrap().contains(id), "{id} is not shown as it was written");
    }
}
