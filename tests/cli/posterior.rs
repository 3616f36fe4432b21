//! Posteriors on the built-in emulators.

use crate::{assert_says, column, exits_with, numbers};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const EXAMPLE: &str = include_str!("../../data/example.csv");

/// A folder with the example, and `small.csv`: 40 moves each of the shallowest and the deepest player.
fn folder() -> TempDir {
    let (folder, header) = (TempDir::new().unwrap(), EXAMPLE.lines().next().unwrap());
    let few = |id| EXAMPLE.lines().filter(move |line| line.starts_with(id)).take(40);
    let small: Vec<&str> = [header].into_iter().chain(["sim1,", "sim4,"].into_iter().flat_map(few)).collect();
    fs::write(folder.path().join("small.csv"), small.join("\n")).unwrap();
    fs::write(folder.path().join("example.csv"), EXAMPLE).unwrap();
    folder
}

fn text(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap()
}

#[test]
fn two_seeds_agree_and_the_tables_come_from_the_draws() {
    let folder = folder();
    let (at, of) = (folder.path(), |file: &str, name: &str| numbers(&folder.path().join(file), name));
    for seed in [1, 2] {
        let said = exits_with(
            0,
            at,
            &format!("fit example.csv --participant sim1,sim4 --effort quick --seed {seed} --out {seed}"),
        );
        assert!(!said.contains("not constrained") && !said.contains("disagree"), "{said}");
    }
    assert_eq!(column(&at.join("1/params.csv"), "optimizer"), ["posterior"; 2]);
    let [depths, again] = ["1", "2"].map(|run| of(&format!("{run}/metrics.csv"), "planning_depth"));
    let [low, high] = ["lo", "hi"].map(|end| of("1/metrics.csv", &format!("planning_depth_{end}")));
    for person in 0..2 {
        assert!(low[person] < depths[person] && depths[person] < high[person]);
        assert!(
            (depths[person] - again[person]).abs() < 0.2 * (high[person] - low[person]),
            "{depths:?} {again:?}"
        );
    }
    assert!(depths[0] < depths[1], "{depths:?}");

    assert!(of("1/params.csv", "r_hat").iter().all(|&r_hat| r_hat < 1.05));
    assert!(of("1/params.csv", "ess").iter().all(|&ess| ess > 100.0));
    assert!(of("1/params.csv", "w_center_shrinkage")[1] > of("1/params.csv", "w_4_shrinkage")[1]);
    assert_eq!(of("1/draws.csv", ".draw")[..400], Vec::from_iter((1..=400).map(f64::from)));
    assert_eq!([of("1/draws.csv", ".chain")[399], of("1/draws.csv", ".iteration")[399]], [4.0, 100.0]);
    let [low, high] = ["lo", "hi"].map(|end| of("1/params.csv", &format!("drop_rate_{end}"))[0]);
    let inside =
        of("1/draws.csv", "drop_rate")[..400].iter().filter(|draw| (low..=high).contains(draw)).count();
    assert!((340..=380).contains(&inside), "{inside}");
    let deep =
        of("1/draws.csv", "stop_prob")[..400].iter().filter(|&&draw| draw < 0.0894).count() as f64 / 400.0;
    assert!((of("1/modes.csv", "probability")[0] - deep).abs() < 0.08);
    assert_says(&text(at, "1/report.html"), "We sampled the posterior");
}

#[test]
fn shards_give_the_draws_of_a_whole_run_and_conditions_are_marked() {
    let folder = folder();
    let at = folder.path();
    let rows = text(at, "small.csv")
        .lines()
        .skip(1)
        .zip(0..)
        .map(|(line, row)| format!("{line},{}\n", row % 2))
        .collect::<String>();
    fs::write(at.join("log.csv"), format!("{},session\n{rows}", EXAMPLE.lines().next().unwrap())).unwrap();
    let fit = "fit log.csv --by participant,session --effort quick --prior population --set w_4=20";
    exits_with(0, at, &format!("{fit} --threads 3 --out whole"));
    for shard in ["1/2", "2/2"] {
        exits_with(0, at, &format!("{fit} --threads 1 --shard {shard} --out parts"));
    }
    exits_with(0, at, "merge parts");
    for file in ["draws.csv", "params.csv", "metrics.csv", "population.csv", "report.html"] {
        assert!(text(at, &format!("whole/{file}")) == text(at, &format!("parts/{file}")), "{file}");
    }
    assert!(numbers(&at.join("whole/draws.csv"), "w_4").iter().all(|&value| value == 20.0));
    exits_with(0, at, "report whole --out again");
    assert!(text(at, "again/report.html") == text(at, "whole/report.html"));
    for figure in ["posteriors", "depth-by-condition"] {
        assert_says(&text(at, &format!("whole/figures/{figure}.svg")), "session 1");
    }
}

#[test]
fn a_folder_predicts_by_its_draws_and_its_file_by_its_rows() {
    let folder = folder();
    let at = folder.path();
    exits_with(0, at, "fit small.csv --effort quick --out fit");
    let iterations = |params: &str, out: &str| {
        let said =
            exits_with(0, at, &format!("simulate small.csv --params {params} --samples 1600 --out {out}"));
        (
            said.contains("Averaging over 200 draws"),
            numbers(&at.join(out).join("trials.csv"), "mean_iterations")[0],
        )
    };
    // On the empty board no search ends early, so it takes one over stop_prob iterations on average.
    let stops = numbers(&at.join("fit/draws.csv"), "stop_prob");
    let expected = stops[..400].iter().map(|stop| stop.recip()).sum::<f64>() / 400.0;
    let ((is_averaged, by_draws), (is_also, by_row)) =
        (iterations("fit", "draws"), iterations("fit/params.csv", "row"));
    assert!(is_averaged && !is_also);
    assert!((by_draws / expected - 1.0).abs() < 0.35, "{by_draws} against {expected}");
    assert!((by_row * numbers(&at.join("fit/params.csv"), "stop_prob")[0] - 1.0).abs() < 0.25);
    assert!(iterations("fit --set stop_prob=1", "set").1 <= 1.0);
    exits_with(0, at, "metrics --params fit --effort quick --out metrics");
    assert!(numbers(&at.join("metrics/metrics.csv"), "planning_depth_hi").iter().all(|&depth| depth > 1.0));

    fs::write(at.join("fit/params.csv"), text(at, "fit/params.csv").replace("sim4", "sim3")).unwrap();
    assert_says(
        &exits_with(1, at, "loglik example.csv --participant sim3 --params fit"),
        "line 3: draws.csv has no draws",
    );
}

#[test]
fn a_models_score_is_the_same_beside_any_others() {
    let folder = folder();
    let at = folder.path();
    let crossval = |models: &str, out: &str| {
        let flags = format!("--participant sim1 --folds 2 --effort quick --model {models} --out {out}");
        exits_with(0, at, &format!("crossval small.csv {flags}"));
        let mut engines = column(&at.join(out).join("params.csv"), "optimizer");
        engines.dedup();
        (engines, numbers(&at.join(out).join("summary.csv"), "nll"))
    };
    let (engines, scores) = crossval("no-scale,main,triangle,chance", "all");
    assert_eq!(engines, ["posterior", "exact"]);
    assert_eq!(crossval("chance", "grown").1, scores[3..]);
    assert_eq!(crossval("main,chance", "grown").1, [scores[1], scores[3]]);
}

#[test]
fn flags_that_no_posterior_can_follow_are_refused() {
    let folder = folder();
    let at = folder.path();
    for (flags, cause) in [
        ("--optimizer posterior --prior none", "a posterior needs a prior"),
        ("--bound stop_prob=0:1", "out of range"),
        ("--bound w_5=0:1", "no parameter `w_5`"),
        ("--emulator small.csv", "small.csv: it is damaged, or is no emulator"),
    ] {
        assert_says(&exits_with(1, at, &format!("fit small.csv {flags} --out never")), cause);
        assert!(!at.join("never").exists());
    }
}

#[test]
fn a_posterior_that_piles_up_at_a_bound_says_so_and_the_bound_can_move() {
    let folder = folder();
    let (at, fit) = (folder.path(), "fit example.csv --participant sim4 --effort quick");
    exits_with(0, at, &format!("{fit} --bound w_3=0:1.5 --bound stop_prob=0.0002:0.0009 --out fit"));
    let warnings = column(&at.join("fit/params.csv"), "warnings").remove(0);
    assert!(warnings.split_once("piles up at a bound:").unwrap().1.contains("w_3"), "{warnings}");
    assert!(
        numbers(&at.join("fit/draws.csv"), "stop_prob").iter().all(|stop| (0.0002..=0.0009).contains(stop))
    );
}

#[test]
fn the_ranks_of_truths_from_the_prior_are_uniform() {
    let folder = folder();
    let at = folder.path();
    exits_with(
        0,
        at,
        "recover small.csv --people 50 --from-prior --bound stop_prob=0.02:1 --effort quick --out sbc",
    );
    let of = |name: &str| numbers(&at.join("sbc/summary.csv"), name);
    assert!(of("calibration_p").iter().all(|&p| p > 0.001), "{:?}", of("calibration_p"));
    let coverage = of("coverage").iter().sum::<f64>() / 11.0;
    assert!((0.85..0.95).contains(&coverage), "{coverage}");
    assert!(of("correlation")[5] > 0.5, "{:?}", of("correlation"));
    exits_with(0, at, "report sbc");
    assert!(at.join("sbc/figures/calibration.svg").exists());
}
