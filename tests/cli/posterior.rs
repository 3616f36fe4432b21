//! Posteriors on the built-in emulator, and `emulate`.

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
fn a_run_has_one_engine_or_says_that_it_has_two() {
    let folder = folder();
    let at = folder.path();
    let crossval = |flags: &str, out: &str| {
        let said = exits_with(
            0,
            at,
            &format!("crossval small.csv --participant sim1 --folds 2 --effort quick {flags} --out {out}"),
        );
        let mut engines = column(&at.join(out).join("params.csv"), "optimizer");
        engines.dedup();
        (said, engines)
    };
    assert_eq!(crossval("--model main,no-scale,chance", "cv").1, ["posterior", "exact"]);
    let (said, engines) = crossval("--model main,no-scale,chance,no-tree-opponent-scale", "cv");
    assert_eq!(engines, ["posterior", "exact", "scoring"]);
    assert_says(&said, "do not share one engine");
    assert_says(&text(at, "cv/report.html"), "not fitted by one engine");
    let (said, engines) = crossval("--model main,no-tree-opponent-scale --set stop_prob=0.5", "fresh");
    assert_eq!(engines, ["scoring"]);
    assert_says(&said, "`planfit emulate --model no-tree-opponent-scale --board 4x9 --k 4`");

    for (flags, cause) in [
        ("--optimizer posterior --model triangle", "no emulator covers model triangle"),
        ("--optimizer posterior --prior none", "a posterior needs a prior"),
        ("--optimizer posterior --bound w_3=0:80", "knows w_3 only from -30 to 30"),
        ("--optimizer posterior --set stop_prob=0.0001", "knows stop_prob only from 0.0002 to 1"),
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

#[test]
fn an_emulator_of_ones_own_learns_resumes_and_serves_only_its_model_and_board() {
    let folder = folder();
    let at = folder.path();
    let model = "format 1\nname mine\nbase main\nbound stop_prob = 0.05 to 1\nfix w_4 = 12\n";
    fs::write(at.join("mine.model"), model).unwrap();
    let emulate = "emulate --model mine.model --board 4x4 --k 3 --positions 1024 --searches 64 --width 32";
    exits_with(0, at, &format!("{emulate} --epochs 20 --threads 3 --out good"));
    exits_with(0, at, &format!("{emulate} --epochs 20 --threads 1 --shard 1/2 --pooled-only --out resumed"));
    assert_says(
        &exits_with(0, at, &format!("{emulate} --epochs 20 --threads 1 --out resumed")),
        "1 already saved",
    );
    let bytes = fs::read(at.join("good/model.emulator")).unwrap();
    assert!(bytes == fs::read(at.join("resumed/model.emulator")).unwrap());
    assert_says(&exits_with(0, at, &format!("{emulate} --epochs 1 --out poor")), "raise --positions");
    let [good, poor] =
        ["good", "poor"].map(|run| numbers(&at.join(run).join("summary.csv"), "divergence")[0]);
    assert!(good < 0.1 && poor > 2.0 * good, "{good} and {poor}");

    let player = "prune_threshold=4 stop_prob=0.1 drop_rate=0.2 lapse_rate=0.03 passive_scale=0.7 w_center=1 w_2conn=1 w_2unconn=1 w_3=6";
    let player = player.replace(' ', " --set ");
    exits_with(
        0,
        at,
        &format!("selfplay --model mine.model --set {player} --board 4x4 --k 3 --games 60 --out games"),
    );
    let fit = "fit games/trials.csv --model mine.model";
    assert!(!exits_with(0, at, &format!("{fit} --emulator good --out fit")).contains("disagrees"));
    assert_eq!(column(&at.join("fit/params.csv"), "optimizer"), ["posterior"]);
    assert_says(
        &exits_with(0, at, &format!("{fit} --emulator poor --out wrong")),
        "the emulator disagrees with real searches",
    );

    let refusal = "emulates model mine, as its file was then, on a board of 4 by 4 with 3 in a row";
    assert_says(&exits_with(1, at, "fit games/trials.csv --emulator good"), refusal);
    assert_says(&exits_with(1, at, "fit small.csv --model mine.model --emulator good"), refusal);
    fs::write(at.join("cut.emulator"), &bytes[..bytes.len() - 100]).unwrap();
    assert_says(&exits_with(1, at, &format!("{fit} --emulator cut.emulator")), "it is damaged");
    fs::write(at.join("mine.model"), model.replace("12", "13")).unwrap();
    assert_says(&exits_with(1, at, &format!("{fit} --emulator good")), refusal);
    assert_says(&exits_with(1, at, "emulate --model softmax"), "needs no emulator");
}
