//! `fit`, `crossval`, `loglik` and `recover`.

use crate::{column, numbers, planfit, reference_data};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const EXAMPLE: &str = include_str!("../../data/example.csv");
const TRUE_PARAMS: &str = include_str!("../../data/example-params.csv");
const ENGINES: [&str; 2] = ["--optimizer posterior", "--optimizer scoring"];
const CHEAP: &str = "--model no-tree --optimizer scoring --effort quick --quiet";

/// Participant, board and move of the example's trials.
fn example_trials() -> Vec<[String; 3]> {
    let first_three =
        |line: &str| std::array::from_fn(|index| line.split(',').nth(index).unwrap().to_owned());
    EXAMPLE.lines().skip(1).map(first_three).collect()
}

/// A folder with the example, its true parameters, and `small.csv`: 30 moves a player.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let trials = example_trials();
    let few =
        |id| trials.iter().filter(move |trial| trial[0] == id).take(30).map(|trial| trial.join(",") + "\n");
    let small: String = ["sim1", "sim2", "sim3"].into_iter().flat_map(few).collect();
    fs::write(folder.path().join("small.csv"), format!("participant,board,move\n{small}")).unwrap();
    fs::write(folder.path().join("example.csv"), EXAMPLE).unwrap();
    fs::write(folder.path().join("true.csv"), TRUE_PARAMS).unwrap();
    folder
}

fn succeed(folder: &Path, arguments: &str) {
    planfit(folder, arguments).assert().success();
}

fn assert_refused(folder: &Path, arguments: &str, message: &str) {
    let output = planfit(folder, arguments).assert().code(1).get_output().stderr.clone();
    let output = String::from_utf8(output).unwrap();
    assert!(output.contains(message), "{arguments}: {output}");
}

/// The last empty square, which no planner favours.
fn corner_move(board: &str) -> String {
    let index = board.replace('/', "").rfind('.').unwrap();
    format!("{}{}", char::from(b'a' + (index % 9) as u8), 4 - index / 9)
}

#[test]
fn a_fit_explains_simulated_moves_as_well_as_their_true_parameters() {
    ENGINES.into_iter().for_each(assert_explains);
}

fn assert_explains(engine: &str) {
    let folder = folder();
    let at = |file: &str| folder.path().join(file);
    succeed(folder.path(), &format!("fit example.csv --participant sim2 {engine} --effort quick --out fit"));
    succeed(folder.path(), "loglik example.csv --participant sim2 --params fit --repeats 40 --out fitted");
    succeed(folder.path(), "loglik example.csv --participant sim2 --params true.csv --repeats 40 --out true");
    let [fitted, truth] = ["fitted/summary.csv", "true/summary.csv"].map(|file| numbers(&at(file), "nll")[0]);
    assert!(fitted < truth + 0.04, "{fitted} against {truth}");
    let value = |name: &str| numbers(&at("fit/params.csv"), name)[0];
    assert!((value("nll") - fitted).abs() < 4.0 * value("nll_se"));
    assert!(value("w_center_lo") < 0.4 && 0.4 < value("w_center_hi") && value("w_center_hi") < 1.5);
    assert_eq!(column(&at("fit/params.csv"), "prior"), ["weak"]);
}

#[test]
fn a_fit_depends_neither_on_threads_nor_on_other_people() {
    let folder = folder();
    let params = |flags: &str| {
        let out = flags.replace([' ', '-'], "");
        succeed(folder.path(), &format!("fit small.csv --effort quick {flags} --out {out}"));
        fs::read_to_string(folder.path().join(out).join("params.csv")).unwrap()
    };
    for engine in ENGINES {
        let params = |flags: &str| params(&format!("{engine} {flags}"));
        let (all, alone) = (params("--threads 3"), params("--threads 1 --participant sim2"));
        assert_eq!(all.lines().nth(2), alone.lines().nth(1));
        assert_ne!(alone, params("--seed 2 --participant sim2"));
    }
}

#[test]
fn a_folds_fit_never_sees_its_test_moves_not_even_through_the_population() {
    let folder = folder();
    let fits = |name: &str, tamper: bool, flags: &str| {
        let line = |(index, [id, board, played]): (usize, &[String; 3])| {
            let fold = index / 2 % 2 + 1;
            format!(
                "{id},{board},{},{fold}\n",
                if tamper && fold == 1 { corner_move(board) } else { played.clone() }
            )
        };
        let lines: String = example_trials()[..80].iter().enumerate().map(line).collect();
        fs::write(folder.path().join(format!("{name}.csv")), format!("participant,board,move,fold\n{lines}"))
            .unwrap();
        succeed(folder.path(), &format!("crossval {name}.csv {flags} --prior population --out {name}"));
        let params = folder.path().join(name).join("params.csv");
        let mut fits: Vec<Vec<String>> = vec![Vec::new(); 2];
        for name in ["drop_rate", "lapse_rate", "passive_scale", "w_center", "w_3", "w_3_lo", "nll"] {
            for (fold, value) in numbers(&params, "fold").into_iter().zip(column(&params, name)) {
                fits[fold as usize - 1].push(value);
            }
        }
        fits
    };
    for (run, flags) in [("point", CHEAP), ("posterior", "--effort quick")] {
        let (honest, tampered) = (fits(run, false, flags), fits(&format!("{run}-tampered"), true, flags));
        assert!(!honest[0].is_empty());
        assert_eq!(honest[0], tampered[0]);
        assert_ne!(honest[1], tampered[1]);
    }
}

#[test]
fn drawn_folds_are_even_and_go_with_the_run_folder() {
    let folder = folder();
    let at = |file: &str| folder.path().join(file);
    succeed(folder.path(), &format!("crossval small.csv {CHEAP} --folds 3 --out cv"));
    assert_eq!(numbers(&at("cv/params.csv"), "n_test"), [10.0; 9]);
    assert_eq!(numbers(&at("cv/trials.csv"), "row"), (1..=90).map(f64::from).collect::<Vec<_>>());
    let people = numbers(&at("cv/units.csv"), "nll");
    assert!((numbers(&at("cv/summary.csv"), "nll")[0] - people.iter().sum::<f64>() / 3.0).abs() < 1e-4);

    succeed(folder.path(), "loglik small.csv --params cv --out again");
    assert_eq!(column(&at("again/trials.csv"), "fold"), column(&at("cv/trials.csv"), "fold"));
    succeed(folder.path(), "simulate small.csv --params cv --samples 10 --out simulated");
    succeed(folder.path(), "loglik small.csv --params cv/params.csv --repeats 1 --out rows");
    assert_eq!(column(&at("rows/trials.csv"), "fold"), column(&at("cv/trials.csv"), "fold"));
    std::fs::copy(at("cv/params.csv"), at("alone.csv")).unwrap();
    assert_refused(folder.path(), "loglik small.csv --params alone.csv", "3 rows of");
    assert_refused(folder.path(), "loglik example.csv --params cv", "has no fold for this trial");
    succeed(folder.path(), "loglik example.csv --exclude sim4 --params cv --average --repeats 1");
}

#[test]
fn untrustworthy_fits_say_so() {
    let folder = folder();
    // Steps of seven through the empty squares are as good as random to the model.
    let line = |(index, [_, board, _]): (usize, &[String; 3])| {
        let empty: Vec<usize> = board.replace('/', "").match_indices('.').map(|(square, _)| square).collect();
        let square = empty[index * 7 % empty.len()];
        format!("random,{board},{}{}\n", char::from(b'a' + (square % 9) as u8), 4 - square / 9)
    };
    let lines: String = example_trials()[..36].iter().enumerate().map(line).collect();
    fs::write(folder.path().join("random.csv"), format!("participant,board,move\n{lines}")).unwrap();
    succeed(folder.path(), &format!("fit random.csv {CHEAP} --out random"));
    let warnings = column(&folder.path().join("random/params.csv"), "warnings").remove(0);
    for warning in ["no better than chance", "too few moves", "not constrained by the data"] {
        assert!(warnings.contains(warning), "{warnings}");
    }

    succeed(folder.path(), &format!("fit example.csv {CHEAP} --by none --set w_4=9 --out pooled"));
    let pooled = |name| column(&folder.path().join("pooled/params.csv"), name);
    assert_eq!(pooled("n_trials"), [example_trials().len().to_string()]);
    assert_eq!([pooled("w_4"), pooled("w_4_lo")], [["9"], [""]]);
    assert!(!pooled("warnings")[0].contains("chance") && !pooled("warnings")[0].contains("too few"));
}

#[test]
fn the_published_method_improves_on_its_start() {
    let folder = folder();
    let person = "example.csv --participant sim1 --model no-tree";
    succeed(folder.path(), &format!("fit {person} --preset paper --evaluations 120 --out fit"));
    let start =
        "drop_rate=0.2 lapse_rate=0.02 passive_scale=1 w_center=0.8 w_2conn=1 w_2unconn=0.3 w_3=2.5 w_4=15";
    succeed(
        folder.path(),
        &format!("loglik {person} --repeats 200 --out start --set {}", start.replace(' ', " --set ")),
    );
    succeed(folder.path(), &format!("loglik {person} --repeats 200 --out end --params fit"));
    let [start, end] =
        ["start", "end"].map(|run| numbers(&folder.path().join(run).join("summary.csv"), "nll")[0]);
    assert!(end < start, "{end} against {start}");
    let setting = |name| column(&folder.path().join("fit/params.csv"), name);
    assert_eq!([setting("optimizer"), setting("prior")], [["mcs"], ["none"]]);
    let page = std::fs::read_to_string(folder.path().join("fit/report.html")).unwrap();
    assert!(page.contains("own version of multilevel coordinate search"));
}

#[test]
fn recovery_finds_a_well_measured_weight() {
    let folder = folder();
    succeed(folder.path(), &format!("recover example.csv {CHEAP} --people 12 --moves 100 --out recovery"));
    let summary = folder.path().join("recovery/summary.csv");
    let place = column(&summary, "parameter").iter().position(|name| name == "w_center").unwrap();
    assert!(column(&summary, "correlation")[place].parse::<f64>().unwrap() > 0.6);
    let coverage = numbers(&summary, "coverage");
    assert!(coverage.iter().sum::<f64>() / coverage.len() as f64 > 0.8, "{coverage:?}");
}

#[test]
fn bad_parameters_are_refused_before_any_work() {
    let folder = folder();
    let path = folder.path();
    fs::write(path.join("range.csv"), TRUE_PARAMS.replace("0.25", "1.25")).unwrap();
    fs::write(path.join("short.csv"), TRUE_PARAMS.lines().take(3).collect::<Vec<_>>().join("\n")).unwrap();
    fs::write(path.join("two.csv"), TRUE_PARAMS.replace("sim1,main", "sim1,no-tree")).unwrap();
    for (arguments, message) in [
        ("loglik small.csv --params range.csv", "range.csv, line 3: drop_rate is 1.25, out of range"),
        (
            "loglik small.csv --params short.csv",
            "small.csv, line 62: short.csv has no row for participant sim3",
        ),
        ("loglik small.csv --params two.csv", "pick one of them with --model"),
        ("loglik small.csv --params true.csv --set lapse_rate=0", "needs a lapse_rate of at least"),
        ("loglik small.csv --set w_3=1", "prune_threshold has no value"),
        ("fit small.csv --set w_5=1", "model main has no parameter `w_5`"),
        ("fit small.csv --start stop_prob=0.0001", "within the bounds of the fit"),
        ("fit small.csv --by session", "no column `session`"),
    ] {
        assert_refused(path, &format!("{arguments} --out never"), message);
        assert!(!path.join("never").exists(), "{arguments}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_published_parameters_score_as_published() {
    let log = reference_data::four_in_a_row("hvh.tsv");
    let folder = TempDir::new().unwrap();
    let params = log.with_file_name("published/hvh-params.csv");
    planfit(folder.path(), "loglik --repeats 6 --out scores")
        .arg(&log)
        .arg("--params")
        .arg(params)
        .assert()
        .success();
    let nll = numbers(&folder.path().join("scores/summary.csv"), "nll")[0];
    assert!((nll - 1.997).abs() < 0.015, "{nll}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_fit_that_the_memory_cannot_hold_is_refused_before_any_work() {
    let folder = folder();
    let rows = (0..300_000).map(|at| format!("ann,........./........./........./.........,e2,{}\n", at % 2));
    std::fs::write(
        folder.path().join("long.csv"),
        format!("participant,board,move,day\n{}", String::from_iter(rows)),
    )
    .unwrap();
    for command in ["fit --by none", "crossval --by none", "effects --formula 'all ~ day'", "recover"] {
        let script = format!("ulimit -v 1000000 && exec \"$0\" {command} long.csv --threads 1 --out run");
        let mut shell = assert_cmd::Command::new("sh");
        let ended = shell
            .current_dir(folder.path())
            .args(["-c", &script, env!("CARGO_BIN_EXE_planfit")])
            .assert()
            .code(1);
        crate::assert_says(
            &String::from_utf8_lossy(&ended.get_output().stderr),
            "0000 moves at once needs about",
        );
        assert!(!folder.path().join("run").exists(), "{command}");
    }
}
