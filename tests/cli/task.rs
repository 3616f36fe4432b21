//! The browser task, as far as it needs no browser. The page's own tests are in `src/web/tests`.

mod course;
mod reading;
mod server;
mod settings;

use crate::{assert_says, column, exits_with, planfit};
use serde_json::Value;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// Every kind of trial, for two conditions.
const MIXED: &str = r#"
conditions = ["calm", "rushed"]
bonus = { win = 0.25, draw = 0.1, puzzle = 0.05 }
block = [
    { kind = "games", practice = true, games = 1 },
    { kind = "games", games = 4, only_in = "calm" },
    { kind = "games", games = 4, only_in = "rushed", seconds_per_move = 3 },
    { kind = "puzzles", count = 6 },
    { kind = "choices", count = 3 },
    { kind = "ratings", count = 2 },
]"#;

/// A folder with `s.toml`, and the records of so many people in `sim/data`.
fn simulated(settings: &str, people: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.toml"), settings).unwrap();
    exits_with(0, folder.path(), &format!("task simulate s.toml --people {people} --out sim"));
    folder
}

fn lines(folder: &Path) -> Vec<String> {
    fs::read_to_string(folder.join("sim/data/simulated.jsonl")).unwrap().lines().map(String::from).collect()
}

fn records(folder: &Path) -> Vec<Value> {
    lines(folder).iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn printed(folder: &Path, arguments: &str) -> String {
    String::from_utf8(planfit(folder, arguments).assert().success().get_output().stdout.clone()).unwrap()
}

/// A column of the table that the command prints.
fn printed_column(folder: &Path, arguments: &str, name: &str) -> Vec<String> {
    fs::write(folder.join("printed.csv"), printed(folder, arguments)).unwrap();
    column(&folder.join("printed.csv"), name)
}
