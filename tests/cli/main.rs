//! Tests of the real binary, one file a subject.

mod design;
mod effects;
mod elo;
mod emulators;
mod experiments;
mod explain;
mod fitting;
mod horizon;
mod input;
mod later;
mod leaks;
mod manual;
mod metrics;
mod models;
mod networks;
mod posterior;
mod predictors;
#[path = "../reference_data.rs"]
mod reference_data;
mod report;
mod reuse;
mod runs;
mod sandbox;
mod simulate;
mod solve;
mod studies;
mod task;
mod tiling;
mod trend;

use std::path::Path;

/// The binary, started in `folder` with arguments that are split at spaces.
fn planfit(folder: &Path, arguments: &str) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::cargo_bin("planfit").expect("cargo has built it");
    command.env("PLANFIT_CACHE", env!("CARGO_TARGET_TMPDIR"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

/// Checks the exit status, and gives standard output and then standard error.
#[track_caller]
fn exits_with(status: i32, folder: &Path, arguments: &str) -> String {
    let output = planfit(folder, arguments).assert().code(status).get_output().clone();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

/// One column of a CSV file, by name.
fn column(file: &Path, name: &str) -> Vec<String> {
    let mut reader =
        csv::Reader::from_path(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let index = reader.headers().unwrap().iter().position(|header| header == name);
    let index = index.unwrap_or_else(|| panic!("{} has no column {name}", file.display()));
    reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
}

fn numbers(file: &Path, name: &str) -> Vec<f64> {
    column(file, name).iter().map(|cell| cell.parse().unwrap()).collect()
}
