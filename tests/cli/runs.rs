//! Runs that are killed, resumed, split and merged must end as an unbroken one does.

mod cluster;
mod help;
mod resume;
mod shards;
mod slurm;

use crate::{assert_says, planfit};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

const FIT: &str = "fit log.csv --model no-tree --optimizer scoring --effort quick";
const POOLED_FIT: &str = "fit log.csv --model no-tree --optimizer scoring --effort quick --prior population";
const CROSSVAL: &str = "crossval log.csv --model no-tree --optimizer scoring --effort quick --folds 2";

/// A log of four moves a participant, on a small board that makes fits cheap.
fn log(participants: usize) -> String {
    let trials = [
        ("..../..../....", "b2"),
        ("..../.x../....", "c2"),
        ("..../.xo./....", "b3"),
        (".x../.xo./....", "b1"),
    ];
    let rows =
        (1..=participants).flat_map(|id| trials.map(|(board, square)| format!("{id},{board},{square},3\n")));
    rows.fold("participant,board,move,k\n".to_owned(), |text, row| text + &row)
}

/// On the standard board, for which emulators are built in.
fn few_real_moves() -> String {
    let lines = include_str!("../../data/example.csv").lines().step_by(20);
    Vec::from_iter(lines).join("\n")
}

fn folder_with_log(participants: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("log.csv"), log(participants)).unwrap();
    folder
}

/// Runs planfit, checks its exit status, and returns its standard error.
#[track_caller]
fn exits_with(status: i32, folder: &Path, arguments: &str) -> String {
    stderr(planfit(folder, arguments).assert().code(status))
}

fn stderr(run: assert_cmd::assert::Assert) -> String {
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}

fn start(folder: &Path, arguments: &str) -> std::process::Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_planfit"));
    command.current_dir(folder).args(arguments.split_whitespace()).arg("--quiet");
    command.stdout(Stdio::null()).spawn().unwrap()
}

/// Every file of a run, other than locks, unfinished files and what `planfit slurm` adds.
fn files(run: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(run).into_iter().flatten().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if name.to_string_lossy().starts_with('.') || name == Path::new("slurm") {
            continue;
        }
        if entry.path().is_dir() {
            found.extend(files(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

fn saved_jobs(run: &Path) -> usize {
    files(&run.join("jobs")).len()
}

#[track_caller]
fn assert_same_run(run: &Path, reference: &Path) {
    let (found, expected) = (files(run), files(reference));
    assert!(expected.contains_key(Path::new("params.csv")));
    assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(expected.keys()));
    for (path, bytes) in &expected {
        assert!(
            found[path] == *bytes,
            "{} differs:\n{}",
            path.display(),
            String::from_utf8_lossy(&found[path])
        );
    }
}
