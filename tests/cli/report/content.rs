//! What the pages say. Tables with known answers are written here, in place of a run.

use super::runs::{IDS, RUNS};
use super::{assert_says, exits_with, folder_with, page, words};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

fn write_run(folder: &Path, command: &str, settings: Value, tables: &[(&str, String)]) {
    let record = json!({
        "format": 1, "planfit": "0.1.0", "command": command, "seed": 7, "settings": settings, "finished": true,
        "repeat": { "directory": "/", "arguments": [command, "my log.csv"] },
    });
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("run.json"), record.to_string()).unwrap();
    for (name, text) in tables {
        fs::write(folder.join(name), text).unwrap();
    }
}

fn published_method() -> Value {
    json!({ "optimizer": "mcs", "prior": "none", "mcs": { "evaluations": 4000 }, "set": { "w_4": 9.0 } })
}

const ACCOUNT: &str = "n_trials,nll,nll_se,optimizer,prior";

/// A report takes only the reference from it.
fn summary(reference: &str) -> String {
    let compared = "accuracy,reference,nll_diff,nll_diff_sem,n_best,n_unconverged";
    format!(
        "model,n_units,n_trials,nll,nll_se,nll_sem,chance_nll,{compared}\nmain,1,1,,,,,,{reference},,,0,0\n"
    )
}

/// A cross-validation in which `main` scores 2 + person / 10, and `variant-N` is worse by N x person / 100.
/// Only `main` has a parameter.
pub fn write_many_models(folder: &Path, models: usize, people: usize) {
    let mut units = "participant,model,n_trials,nll,nll_se,chance_nll\n".to_owned();
    let mut trials = "participant,model,nll,nll_se,n_pieces,chance_nll\n".to_owned();
    let mut params = format!("participant,fold,model,{ACCOUNT},novel,warnings,novel_lo,novel_hi\n");
    for model in (0..models).rev() {
        let name = if model == 0 { "main".into() } else { format!("variant-{model}") };
        for person in 1..=people {
            let nll = 2.0 + person as f64 / 10.0 + (model * person) as f64 / 100.0;
            units += &format!("{person},{name},2,{nll},0.01,3.2\n");
            for fold in 1..=2 {
                trials += &format!("{person},{name},{nll},0.1,{fold},3.2\n");
                let cells = if model == 0 {
                    format!("{person},at a bound: novel,0,{}", 2 * person)
                } else {
                    ",,,".into()
                };
                params += &format!("{person},{fold},{name},1,2,0.1,mcs,none,{cells}\n");
            }
        }
    }
    let summary = summary("main");
    let settings = json!({ "by": ["participant"], "test_repeats": 10.0, "fit": published_method() });
    let tables =
        [("units.csv", units), ("trials.csv", trials), ("params.csv", params), ("summary.csv", summary)];
    write_run(folder, "crossval", settings, &tables);
}

pub fn write_confusion(folder: &Path) {
    let table = "true_model,fitted_model,n_best,share,nll_diff,nll_diff_sem\nmain,no-tree,1,0.1,,\nmain,main,9,0.9,,\n\
                 no-tree,no-tree,7,0.7,,\nno-tree,main,3,0.3,,\n";
    let tables = [("confusion.csv", table.into()), ("params.csv", format!("model,{ACCOUNT},warnings\n"))];
    write_run(folder, "recover", json!({ "people": 10, "fit": published_method() }), &tables);
}

fn figure(run: &str, name: &str) -> String {
    fs::read_to_string(RUNS.folder.join(run).join(format!("figures/{name}.svg"))).unwrap()
}

#[test]
fn every_kind_of_run_gets_its_figures_and_methods() {
    for (run, expected) in &RUNS.figures {
        let files = fs::read_dir(RUNS.folder.join(run).join("figures")).into_iter().flatten();
        let mut found: Vec<String> =
            files.map(|file| file.unwrap().path().file_stem().unwrap().display().to_string()).collect();
        found.sort();
        assert_eq!(&found, expected, "{run}");
        let page = page(&RUNS.folder.join(run));
        assert_says(&page, "The analysis used planfit");
        for stray in ["NaN", "inf ", "inf\"", "null", "<script", "<img"] {
            assert!(!page.contains(stray), "{run} holds {stray}");
        }
    }
    assert_says(&page(&RUNS.folder.join("fit")), &IDS[0].replace('<', "&lt;").replace('>', "&gt;"));
}

#[test]
fn differences_are_paired_by_person_against_the_reference() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    write_many_models(folder, 3, 3);
    exits_with(0, folder, "report .");
    // The differences 0.01, 0.02 and 0.03 have a standard error of 0.00577, and t is 4.303.
    assert_says(&words(&page(folder)), "variant-1 2.220 0.064 0.006 0.020 0.006 −0.005 0.045 0 of 3");
    fs::write(folder.join("summary.csv"), summary("variant-2")).unwrap();
    exits_with(0, folder, "report .");
    assert_says(&words(&page(folder)), "main 2.200 0.058 0.006 −0.040 0.012 −0.090 0.010 3 of 3");
}

#[test]
fn warnings_come_first_and_the_methods_follow_the_record() {
    let text = words(&page(&RUNS.folder.join("many")));
    assert!(text.find("At a bound, in 40 of 1,200 fits.").unwrap() < text.find("Figure 1.").unwrap());
    for expected in [
        "to 40 moves of 20 participants, with one parameter vector for each participant",
        "maximum-likelihood estimates",
        "at most 4000 evaluations",
        "We held w_4 at 9.",
        "2-fold cross-validation",
        "seed 7",
        "planfit crossval &#39;my log.csv&#39;",
        "Huyer, W., &amp; Neumaier, A. (1999)",
        "novel 10.5 5.75 15.2",
    ] {
        assert_says(&text, expected);
    }
    let fit = words(&page(&RUNS.folder.join("fit")));
    assert_says(&fit, "Held fixed: w_4 = 9.");
    assert!(!fit.contains("Huyer"));
}

#[test]
fn the_confusion_matrix_has_true_models_in_its_rows() {
    assert_says(&words(&figure("confusion", "confusion")), "main 90 10 no-tree 30 70 main no-tree");
}

#[test]
fn predictions_have_the_same_statistics_as_stats() {
    let [drawn, tabled] = ["simulate", "stats"].map(|run| -> Vec<f64> {
        figure(run, "statistics")
            .split(|mark: char| !mark.is_ascii_digit() && mark != '.')
            .flat_map(str::parse)
            .collect()
    });
    assert!(drawn.len() > 5000 && drawn.len() == tabled.len());
    // The tables have six digits, which can tip a coordinate by its last tenth of a pixel.
    assert!(drawn.iter().zip(&tabled).all(|(a, b)| (a - b).abs() < 0.11));
}

#[test]
fn calibration_and_worst_moves_in_a_worked_example() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    let (columns, start) = ("n_pieces,mean_iterations,effort,predicted_move", "xox/oxo/...,3,x,6,1,1,a1");
    let trial = |(row, square): (usize, &str)| format!("{},ann,{start},{square}\n", row + 1);
    let trials: String = ["a1", "a1", "c1", "b1"].into_iter().enumerate().map(trial).collect();
    let moves: String = (1..=4).map(|row| format!("{row},a1,0.75\n{row},b1,0.03\n{row},c1,0.22\n")).collect();
    let tables = [
        ("trials.csv", format!("row,participant,board,k,to_move,{columns},move\n{trials}")),
        ("moves.csv", format!("row,square,probability\n{moves}")),
        ("units.csv", "measure,n_trials,value\n".into()),
        ("summary.csv", "measure,n_units,n_trials,value,sem\n".into()),
    ];
    write_run(folder, "simulate", json!({ "model": "main", "sampling": { "samples": 100 } }), &tables);
    exits_with(0, folder, "report .");
    let text = words(&page(folder));
    assert_says(&text, "Predicted Played Squares 0.0300 0.250 4 0.220 0.250 4 0.750 0.500 4");
    assert!(
        text.find("Row 4: Black b1, p = 0.0300 75 3 22").unwrap() < text.find("Row 3: Black c1").unwrap()
    );
    assert_says(&text, "The log has no response times.");

    fs::write(folder.join("moves.csv"), "row,square,probability\n1,a1,1\n").unwrap();
    assert_says(&exits_with(1, folder, "report ."), "trials.csv, line 3: this trial's probabilities");
}

#[test]
fn a_page_with_the_boards_of_1000_people_is_under_10_mb() {
    let folder = folder_with(&[]);
    let source = RUNS.folder.join("simulate");
    let copy = |file: &str| {
        let mut reader = csv::Reader::from_path(source.join(file)).unwrap();
        let mut writer = csv::Writer::from_path(folder.path().join(file)).unwrap();
        writer.write_record(reader.headers().unwrap()).unwrap();
        let rows: Vec<_> =
            reader.records().flatten().filter(|row| ["10", "11", "12"].contains(&&row[0])).collect();
        for (person, row) in (0..1000).flat_map(|person| rows.iter().map(move |row| (person, row))) {
            let keys = [format!("{person}{}", &row[0]), format!("p{person}")];
            writer.write_record(keys.iter().map(String::as_str).chain(row.iter().skip(2))).unwrap();
        }
    };
    copy("trials.csv");
    copy("moves.csv");
    for file in ["run.json", "units.csv", "summary.csv"] {
        fs::copy(source.join(file), folder.path().join(file)).unwrap();
    }
    exits_with(0, folder.path(), "report .");
    let page = page(folder.path());
    assert!(page.contains("Participant p999") && page.len() < 10_000_000, "{} bytes", page.len());
}
