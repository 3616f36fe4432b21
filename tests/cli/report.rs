//! `report`, and the reports that the other commands write.

mod browser;
mod content;
mod runs;

use crate::{assert_says, exits_with};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const TINY_LOG: &str = "participant,board,move,k\n1,..../..../....,b2,3\n1,..../.x../....,c2,3\n";
const TINY_FIT: &str = "log.csv --model no-tree --effort quick --out run";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn page(run: &Path) -> String {
    fs::read_to_string(run.join("report.html")).unwrap()
}

/// What a reader sees, with one space in place of each run of tags.
fn words(markup: &str) -> String {
    let texts = markup.split('<').filter_map(|part| Some(part.split_once('>')?.1));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn fit_and_crossval_draw_their_results_and_say_where() {
    for command in ["fit", "crossval --folds 2"] {
        let folder = folder_with(&[("log.csv", TINY_LOG)]);
        let said = exits_with(0, folder.path(), &format!("{command} {TINY_FIT}"));
        assert_says(&said, &format!("Report: {}", Path::new("run").join("report.html").display()));
        exits_with(0, folder.path(), "report run --out again");
        assert_eq!(page(&folder.path().join("again")), page(&folder.path().join("run")));
        assert!(folder.path().join("again/figures/parameters.svg").exists());
    }
}

#[test]
fn an_extended_run_gets_a_new_report() {
    let log = include_str!("../../data/example.csv");
    let folder =
        folder_with(&[("log.csv", log), ("params.csv", include_str!("../../data/example-params.csv"))]);
    for (people, expected) in [("sim1", "1 participant"), ("sim1,sim2", "2 participants")] {
        let flags = format!("--samples 2 --participant {people} --out run");
        exits_with(0, folder.path(), &format!("simulate log.csv --params params.csv {flags}"));
        assert_says(&words(&page(&folder.path().join("run"))), expected);
    }
}

#[test]
fn a_report_cites_only_the_works_that_it_names() {
    let cited = |run: &str| {
        let page = page(&runs::RUNS.folder.join(run));
        ["Prystawski, B.", "van Opheusden, B., Galbiati"].map(|work| page.contains(work))
    };
    assert_eq!(["agents", "simulate"].map(cited), [[true, false], [false, true]]);
}

#[test]
fn a_failure_to_draw_neither_loses_nor_fails_the_fit() {
    let folder = folder_with(&[("log.csv", TINY_LOG)]);
    let folder = folder.path();
    exits_with(0, folder, &format!("fit {TINY_FIT} --shard 1/1"));
    assert_says(&exits_with(1, folder, "report run"), "has no results yet");
    fs::write(folder.join("run/figures"), "in the way").unwrap();
    fs::write(folder.join("run/report.html"), "of an earlier run").unwrap();
    let said = exits_with(0, folder, &format!("fit {TINY_FIT}"));
    assert_says(&said, "warning: the tables are saved, but not the report");
    assert!(folder.join("run/params.csv").exists() && !folder.join("run/report.html").exists());
    assert_says(&fs::read_to_string(folder.join("run/run.json")).unwrap(), "\"finished\": true");
    assert_says(&exits_with(1, folder, "report run"), "cannot make the folder");
}

#[test]
fn a_foreign_or_damaged_folder_is_refused_with_the_cause() {
    let folder = folder_with(&[("log.csv", TINY_LOG)]);
    let folder = folder.path();
    assert_says(&exits_with(1, folder, "report ."), "is not a run folder");
    exits_with(0, folder, &format!("crossval --folds 2 {TINY_FIT}"));
    let before = page(&folder.join("run"));
    let trials = "model,nll,nll_se,n_pieces,chance_nll\nno-tree,1,0,0,3\nno-tree,many,0,1,3\n";
    fs::write(folder.join("run/trials.csv"), trials).unwrap();
    assert_says(&exits_with(1, folder, "report run"), "trials.csv, line 3: nll is \"many\", which is not");
    fs::write(folder.join("run/units.csv"), "model,participant,nll\nno-tree,1,2\n").unwrap();
    assert_says(&exits_with(1, folder, "report run"), "units.csv: its columns have been moved");
    fs::write(folder.join("run/units.csv"), "participant,model,n_trials\n1,no-tree,2\n").unwrap();
    assert_says(&exits_with(1, folder, "report run"), "units.csv: it has no column `nll`");
    assert_eq!(page(&folder.join("run")), before);
}
