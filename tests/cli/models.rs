//! The list of models, model files and model comparison.

use crate::{assert_says, column, exits_with, numbers};
use std::fs;
use tempfile::TempDir;

const EXAMPLE: &str = include_str!("../../data/example.csv");

/// Holds `log.csv`: the first `moves` moves of two simulated players.
fn folder(moves: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    let few = |id: &'static str| EXAMPLE.lines().filter(move |line| line.starts_with(id)).take(moves);
    let lines: Vec<&str> =
        EXAMPLE.lines().take(1).chain(["sim1,", "sim2,"].into_iter().flat_map(few)).collect();
    fs::write(folder.path().join("log.csv"), lines.join("\n")).unwrap();
    folder
}

#[test]
fn every_model_is_listed_fitted_and_usable_afterwards() {
    let folder = folder(0);
    let path = folder.path();
    // Late positions keep the solver and the rollouts short.
    let late = EXAMPLE.lines().skip(1).filter(|line| line.matches('.').count() < 20).take(6);
    let lines = late.map(|line| line.split(',').skip(1).take(2).collect::<Vec<_>>().join(","));
    fs::write(
        path.join("late.csv"),
        lines.fold("participant,board,move".to_owned(), |log, line| log + "\n1," + &line),
    )
    .unwrap();
    exits_with(
        0,
        path,
        "crossval late.csv --model all --optimizer scoring --folds 2 --effort quick --out cv",
    );
    let (listing, names) = (exits_with(0, path, "models"), column(&path.join("cv/summary.csv"), "model"));
    assert_eq!(names.len(), 38);
    assert!(numbers(&path.join("cv/summary.csv"), "nll").iter().all(|nll| (0.0..8.0).contains(nll)));
    for name in names {
        assert_says(&listing, &format!("\n  {name} "));
        exits_with(
            0,
            path,
            &format!(
                "simulate late.csv --params cv --model {name} --samples 5 --visits --out simulated-{name}"
            ),
        );
        let total: f64 =
            numbers(&path.join(format!("simulated-{name}/moves.csv")), "probability").iter().sum();
        assert!((total - 6.0).abs() < 1e-3, "{name}: {total}");
    }
    for name in ["fixed-depth", "mcts", "tile-drop"] {
        exits_with(
            0,
            path,
            &format!("metrics --params cv --model {name} --effort quick --out metrics-{name}"),
        );
        assert!(
            numbers(&path.join(format!("metrics-{name}/metrics.csv")), "planning_depth")
                .iter()
                .all(|&depth| depth >= 1.0)
        );
    }
    assert_says(&exits_with(1, path, "metrics --params cv --model softmax"), "does not search");
}

#[test]
fn exact_models_have_no_monte_carlo_error_and_reach_the_maximum() {
    let folder = folder(0);
    let path = folder.path();
    // Only b2 draws against a corner, and 7 of these 10 moves find it.
    let log = format!(
        "participant,board,move\n{}{}",
        "1,x../.../...,b2\n".repeat(7),
        "1,x../.../...,c1\n".repeat(3)
    );
    fs::write(path.join("small.csv"), log).unwrap();
    let fit = |model: &str, name: &str| {
        exits_with(0, path, &format!("fit small.csv --k 3 --model {model} --prior none --out {model}"));
        numbers(&path.join(model).join("params.csv"), name)[0]
    };
    assert!((fit("optimal-random", "lapse_rate") - 0.3 * 8.0 / 7.0).abs() < 1e-3);
    assert!((fit("chance", "nll") - 8.0_f64.ln()).abs() < 1e-5);
    assert!((fit("softmax-3x3", "nll") + 0.7 * 0.7_f64.ln() + 0.3 * 0.3_f64.ln()).abs() < 0.01);
    assert_eq!(fit("softmax-3x3", "nll_se"), 0.0);
    assert_says(&exits_with(1, path, "fit small.csv --k 3 --model softmax"), "use softmax-3x3");
}

#[test]
fn a_comparison_pairs_people_and_fits_only_an_added_model() {
    let folder = folder(40);
    let (path, flags) = (folder.path(), "--folds 2 --effort quick --prior population --out cv");
    exits_with(0, path, &format!("crossval log.csv --model chance,softmax {flags}"));
    let output = exits_with(
        0,
        path,
        &format!("crossval log.csv --model chance,softmax,no-tree --reference softmax {flags}"),
    );
    assert_says(&output, "fit: 4 jobs to do");
    let summary = |name| numbers(&path.join("cv/summary.csv"), name);
    let units = numbers(&path.join("cv/units.csv"), "nll");
    let differences = [units[4] - units[2], units[5] - units[3]];
    assert!((summary("nll_diff")[2] - (differences[0] + differences[1]) / 2.0).abs() < 1e-4);
    assert!((summary("nll_diff_sem")[2] - (differences[0] - differences[1]).abs() / 2.0).abs() < 1e-4);
    assert_eq!(summary("n_best"), [0.0, 0.0, 2.0]);
    let report = fs::read_to_string(path.join("cv/report.html")).unwrap();
    for text in ["” of Galbiati (2016)", "Galbiati, G. (2016). Modeling", "the likelihood is exact"] {
        assert!(report.contains(text), "{text}");
    }
    let accuracy = summary("accuracy");
    assert!(accuracy[0] < 0.07 && accuracy[2] > 0.2, "{accuracy:?}");
    assert_says(
        &exits_with(1, path, "crossval log.csv --model chance --reference main"),
        "not among the models",
    );
    assert_says(&exits_with(1, path, "fit log.csv --model lesions"), "one model, not a group");
    assert_says(&exits_with(2, path, "fit log.csv --model mian"), "there is no model \"mian\"");
}

#[test]
fn a_model_file_finds_a_liking_for_corners_and_travels_with_its_run() {
    let folder = folder(60);
    let path = folder.path();
    let example = exits_with(0, path, "models --example").replace("base main", "base no-tree");
    // The first release's example had this name, which a built-in model has now.
    let example = example.replace("name corners", "name opening-bias");
    // As a Windows editor saves it.
    fs::write(path.join("mine.model"), format!("\u{feff}{}", example.replace('\n', "\r\n"))).unwrap();
    let mut log = fs::read_to_string(path.join("log.csv")).unwrap();
    let further_cells = ",".repeat(EXAMPLE.lines().next().unwrap().split(',').count() - 3);
    for corner in ["a1", "a4", "i1", "i4"].repeat(3) {
        log += &format!("\nsim1,........./........./........./.........,{corner}{further_cells}");
    }
    fs::write(path.join("log.csv"), log).unwrap();
    let fit = "fit log.csv --model mine.model --optimizer scoring --effort quick --out fits";
    exits_with(0, path, fit);
    let [biased, other] = numbers(&path.join("fits/params.csv"), "w_corner")[..] else {
        panic!("two people")
    };
    assert!(
        numbers(&path.join("fits/params.csv"), "w_corner_lo")[0] > 0.0 && biased > other + 0.7,
        "{biased} {other}"
    );

    fs::write(path.join("mine.model"), example.replace("until 4", "until 9")).unwrap();
    assert_says(&exits_with(1, path, fit), "`model` was");
    assert_says(&exits_with(1, path, "loglik log.csv --params fits --model mine.model"), "were fitted with");
    fs::write(path.join("mine.model"), example.replace("corners", "corner")).unwrap();
    assert_says(&exits_with(1, path, "models mine.model"), "mine.model, line 7: list squares by");
    fs::remove_file(path.join("mine.model")).unwrap();
    exits_with(0, path, "loglik log.csv --params fits --repeats 1 --out scores");
    assert_eq!(column(&path.join("scores/summary.csv"), "model"), ["opening-bias"]);
    exits_with(0, path, "loglik log.csv --params fits --model opening-bias --repeats 1 --out scores");
}

#[test]
fn a_model_with_every_parameter_fixed_is_still_compared() {
    let folder = folder(10);
    let values =
        "drop_rate=0.2 lapse_rate=0.05 passive_scale=1 w_center=1 w_2conn=1 w_2unconn=0.5 w_3=3 w_4=9";
    let text = format!("format 1\nname set\nbase no-tree\nfix {}", values.replace(' ', "\nfix "));
    fs::write(folder.path().join("set.model"), text).unwrap();
    exits_with(
        0,
        folder.path(),
        "crossval log.csv --model chance,set.model --folds 2 --effort quick --out cv",
    );
    assert!(numbers(&folder.path().join("cv/summary.csv"), "nll_diff")[1] < 0.0);
}

#[test]
fn model_recovery_tells_a_heuristic_from_a_liking_for_squares() {
    let folder = folder(60);
    exits_with(
        0,
        folder.path(),
        "recover log.csv --model no-tree,softmax --people 4 --moves 100 --effort quick --out both",
    );
    let file = folder.path().join("both/confusion.csv");
    assert_eq!(column(&file, "true_model"), ["no-tree", "no-tree", "softmax", "softmax"]);
    assert_eq!(numbers(&file, "share"), [1.0, 0.0, 0.0, 1.0]);
    exits_with(0, folder.path(), "report both");
    assert!(folder.path().join("both/figures/confusion.svg").is_file());
}
