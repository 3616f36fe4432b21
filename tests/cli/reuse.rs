//! Earlier results as input: they must be finished, unedited, and made from this log.

use crate::{assert_says, column, exits_with, numbers};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const EXAMPLE: &str = include_str!("../../data/example.csv");
const CHEAP: &str = "--model no-tree --effort quick";

/// Moves of two people, from the `first` on and a `step` apart. `fold` gets a trial's place.
fn write_log(file: &Path, [first, step]: [usize; 2], fold: impl Fn(usize) -> usize) {
    let own = EXAMPLE.lines().filter(|line| line.starts_with("sim1") || line.starts_with("sim2"));
    let rows = own.skip(first).step_by(step).take(24).enumerate();
    let rows = rows
        .map(|(at, line)| format!("{},{}\n", Vec::from_iter(line.split(',').take(3)).join(","), fold(at)));
    fs::write(file, format!("participant,board,move,fold\n{}", String::from_iter(rows))).unwrap();
}

/// Changes one cell of the first row.
fn edit(from: &Path, to: &Path, name: &str, change: impl Fn(&str) -> String) {
    let text = fs::read_to_string(from).unwrap();
    let mut rows = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split(',').map(String::from))));
    let at = rows[0].iter().position(|own| own == name).unwrap();
    rows[1][at] = change(&rows[1][at]);
    fs::write(to, String::from_iter(rows.iter().map(|row| row.join(",") + "\n"))).unwrap();
}

#[test]
fn a_cross_validation_knows_its_trials_and_still_predicts_others() {
    let folder = TempDir::new().unwrap();
    let at = folder.path();
    write_log(&at.join("log.csv"), [2, 7], |place| 1 + place / 2 % 2);
    write_log(&at.join("swapped.csv"), [2, 7], |place| 2 - place / 2 % 2);
    write_log(&at.join("later.csv"), [5, 7], |place| 1 + place / 2 % 2);
    edit(&at.join("log.csv"), &at.join("moved.csv"), "move", |_| "i4".into());
    exits_with(0, at, &format!("crossval log.csv {CHEAP} --by none --out cv"));

    let ceiling =
        |status, log| exits_with(status, at, &format!("ceiling {log} --params cv --epochs 1 --out ceiling"));
    assert_says(
        &ceiling(1, "swapped.csv"),
        "swapped.csv, line 2: cv/folds.csv has no fold for this trial, whose fold is",
    );
    assert_says(&ceiling(1, "moved.csv"), "whose move is \"i4\" here");
    ceiling(0, "log.csv");
    for command in ["loglik", "simulate", "stats"] {
        for params in ["cv", "cv/params.csv"] {
            assert_says(
                &exits_with(1, at, &format!("{command} swapped.csv --params {params}")),
                "has seen it",
            );
        }
    }
    exits_with(0, at, "loglik later.csv --params cv --repeats 1");

    // Earlier releases wrote no table of the log's own folds.
    fs::remove_file(at.join("cv/folds.csv")).unwrap();
    assert_says(&ceiling(1, "swapped.csv"), "whose fold is");
    assert_says(&ceiling(0, "log.csv"), "cannot show that these are its moves");
    assert_says(&exits_with(0, at, &format!("crossval log.csv {CHEAP} --by none --out cv")), "0 jobs to do");
    assert_says(&ceiling(1, "moved.csv"), "whose move is");
}

#[test]
fn an_unfinished_or_edited_folder_is_refused_and_its_table_is_not() {
    let folder = TempDir::new().unwrap();
    let (at, params) = (folder.path(), folder.path().join("fits/params.csv"));
    write_log(&at.join("log.csv"), [2, 7], |_| 1);
    let fit = format!("fit log.csv {CHEAP} --out fits");
    exits_with(0, at, &format!("{fit} --participant sim1"));
    // This shard has no job, so the run gains a participant and stops.
    exits_with(0, at, &format!("{fit} --shard 3/3"));
    let loglik = "loglik log.csv --participant sim1 --repeats 1 --params";
    for command in [loglik, "power --params", "trend", "metrics --params", "fit log.csv --emulator"] {
        assert_says(&exits_with(1, at, &format!("{command} fits")), "fits holds a run that is not finished");
    }
    exits_with(0, at, &format!("{loglik} fits/params.csv --out before"));
    let printed = exits_with(0, at, &fit);
    let is_marked = column(&params, "warnings").iter().any(|cell| cell.contains("bound"));
    assert!(!is_marked && !printed.contains('!'), "{printed}");
    exits_with(0, at, &format!("{loglik} fits --out finished"));

    edit(&params, &params, "w_3", |value| (value.parse::<f64>().unwrap() + 0.01).to_string());
    assert_says(&exits_with(1, at, &format!("{loglik} fits")), "params.csv, line 2: this row was edited");
    // Earlier releases wrote no checksum.
    edit(&params, &params, "checksum", |_| String::new());
    exits_with(0, at, &format!("{loglik} fits --out finished"));
    edit(&params, &params, "w_3", |_| "-25".into());
    assert_says(&exits_with(1, at, &format!("{loglik} fits")), "this row was edited");
    exits_with(0, at, &format!("{loglik} fits/params.csv --out after"));
    let [before, after] = ["before", "after"].map(|run| numbers(&at.join(run).join("summary.csv"), "nll")[0]);
    assert!(after > before, "{before} {after}");
}
