//! Emulators that are not built in: those that a run tunes for itself, and those of `emulate`.

use crate::{assert_says, column, exits_with, numbers, planfit};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const EXAMPLE: &str = include_str!("../../data/example.csv");
const MINE: &str = "format 1\nname mine\nbase main\nbound stop_prob = 0.05 to 1\nfix w_4 = 12\n";
const EMULATE: &str = "emulate --model mine.model --board 4x4 --k 3 --positions 1024 --searches 64";

/// Holds `mine.model`, and games of it on a small board.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("mine.model"), MINE).unwrap();
    let player = "prune_threshold=4 stop_prob=0.1 drop_rate=0.2 lapse_rate=0.03 passive_scale=0.7 w_center=1 w_2conn=1 w_2unconn=1 w_3=6";
    let player = player.replace(' ', " --set ");
    exits_with(
        0,
        folder.path(),
        &format!("selfplay --model mine.model --set {player} --board 4x4 --k 3 --games 60 --out games"),
    );
    folder
}

/// Standard error of a command that succeeds, and keeps its emulators within the folder.
fn with_own_cache(at: &Path, arguments: &str) -> String {
    let output = planfit(at, arguments).env("PLANFIT_CACHE", at.join("cache")).assert().success();
    String::from_utf8_lossy(&output.get_output().stderr).into_owned()
}

#[test]
fn a_new_feature_is_tuned_once_and_then_serves_fit_and_effects() {
    let folder = TempDir::new().unwrap();
    let at = folder.path();
    // One corner only, so that an emulator which read mirror images would miss it.
    let model = "format 1\nname corner\nbase no-tree\nfeature w_corner\n squares i4\n until 4 pieces\n";
    fs::write(at.join("corner.model"), model).unwrap();
    let few = |id: &'static str| EXAMPLE.lines().filter(move |line| line.starts_with(id)).take(60);
    let lines = EXAMPLE.lines().take(1).chain(["sim1,", "sim2,"].into_iter().flat_map(few));
    let mut log =
        String::from_iter(lines.map(|line| line.split(',').take(3).collect::<Vec<_>>().join(",") + "\n"));
    for first in ["a1", "b2", "c3", "h1", "g2", "a4", "d1", "f4", "b4", "i1"] {
        let board = game::Position::empty(game::Rules::FOUR_IN_A_ROW);
        log += &format!("sim1,{},i4\n", board.after(board.rules().parse_square(first).unwrap()));
    }
    fs::write(at.join("log.csv"), log).unwrap();

    let refused = exits_with(1, at, "effects log.csv --model corner.model --formula all~age --out refused");
    assert!(refused.contains("age") && !refused.contains("Tuning"), "{refused}");
    let said = with_own_cache(at, "fit log.csv --model corner.model --effort quick --out fit");
    assert_says(&said, "Tuning an emulator for model corner from that of");
    assert!(!said.contains("disagrees"), "{said}");
    assert_eq!(column(&at.join("fit/params.csv"), "optimizer"), ["posterior"; 2]);
    let [low, high] = ["w_corner_lo", "w_corner_hi"].map(|end| numbers(&at.join("fit/params.csv"), end));
    assert!(low[0] > high[1], "{low:?} {high:?}");
    let effects =
        "effects log.csv --model corner.model --formula all~(1|participant) --effort quick --out effects";
    assert!(!with_own_cache(at, effects).contains("Tuning"));
    assert!(column(&at.join("effects/effects.csv"), "parameter").contains(&"w_corner".into()));
}

#[test]
fn a_model_file_that_only_fixes_or_bounds_needs_no_tuning() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("mine.model"), MINE).unwrap();
    fs::write(folder.path().join("log.csv"), Vec::from_iter(EXAMPLE.lines().take(20)).join("\n")).unwrap();
    for (model, out) in [("mine.model", "own"), ("main --bound prune_threshold=0.1:100", "wide")] {
        with_own_cache(
            folder.path(),
            &format!("fit log.csv --by none --model {model} --effort quick --out {out}"),
        );
        assert_eq!(column(&folder.path().join(out).join("params.csv"), "optimizer"), ["posterior"]);
    }
    assert!(!folder.path().join("cache").exists());
}

#[test]
fn a_model_whose_tuning_fails_its_check_falls_back_alone() {
    let folder = folder();
    let at = folder.path();
    let crossval = |models: &str, out: &str| {
        let flags = format!("--by none --folds 2 --effort quick --model {models} --out {out}");
        let said = with_own_cache(at, &format!("crossval games/trials.csv {flags}"));
        let mut engines = column(&at.join(out).join("params.csv"), "optimizer");
        engines.dedup();
        (said, engines, numbers(&at.join(out).join("summary.csv"), "nll"))
    };
    let (_, engines, tuned) = crossval("horizon,mine.model", "tuned");
    assert_eq!(engines, ["posterior"]);

    exits_with(0, at, &format!("{EMULATE} --width 8 --epochs 1 --out poor"));
    let kept = fs::read_dir(at.join("cache")).unwrap().next().unwrap().unwrap().path();
    fs::copy(at.join("poor/model.emulator"), kept).unwrap();
    let (said, engines, mixed) = crossval("horizon,mine.model", "mixed");
    assert_eq!(engines, ["posterior", "scoring"]);
    assert_says(&said, "do not share one engine");
    assert_says(&fs::read_to_string(at.join("mixed/report.html")).unwrap(), "not fitted by one engine");
    let (said, _, alone) = crossval("mine.model", "alone");
    assert_says(&said, "`planfit emulate --model mine.model --board 4x4 --k 3 --start`");
    assert_eq!(mixed, [tuned[0], alone[0]]);
    // The folder does not hand the fallback on to a model that is added.
    assert_eq!(crossval("horizon,mine.model", "alone").2, mixed);
}

#[test]
fn an_emulator_of_ones_own_learns_resumes_and_serves_only_its_model_and_board() {
    let folder = folder();
    let (at, emulate) = (folder.path(), format!("{EMULATE} --width 32"));
    let long = format!("{emulate} --epochs 20 --members 2");
    exits_with(0, at, &format!("{long} --threads 3 --out good"));
    exits_with(0, at, &format!("{long} --threads 1 --shard 1/2 --pooled-only --out resumed"));
    assert_says(&exits_with(0, at, &format!("{long} --threads 1 --out resumed")), "1 already saved");
    let bytes = fs::read(at.join("good/model.emulator")).unwrap();
    assert!(bytes == fs::read(at.join("resumed/model.emulator")).unwrap());
    assert_says(&exits_with(0, at, &format!("{emulate} --epochs 1 --out poor")), "raise --positions");
    exits_with(0, at, &format!("{emulate} --epochs 20 --out single"));
    exits_with(0, at, &format!("{EMULATE} --epochs 1 --start single --out started"));
    let [good, single, started, poor] = ["good", "single", "started", "poor"]
        .map(|run| numbers(&at.join(run).join("summary.csv"), "divergence")[0]);
    assert!(
        good < single && single < 0.1 && poor > 2.0 * single.max(started),
        "{good} {single} {started} {poor}"
    );

    let fit = "fit games/trials.csv --model mine.model";
    assert!(!exits_with(0, at, &format!("{fit} --emulator good --out fit")).contains("disagrees"));
    assert_eq!(column(&at.join("fit/params.csv"), "optimizer"), ["posterior"]);
    assert_says(
        &exits_with(0, at, &format!("{fit} --emulator poor --out wrong")),
        "the emulator disagrees with real searches",
    );
    let beyond = format!("{fit} --emulator good --bound w_3=0:80");
    assert_says(&exits_with(1, at, &beyond), "knows w_3 only from -30 to 30");

    let refusal = "emulates model mine, as its file was then, on a board of 4 by 4 with 3 in a row";
    fs::write(at.join("example.csv"), EXAMPLE).unwrap();
    assert_says(&exits_with(1, at, "fit games/trials.csv --emulator good"), refusal);
    assert_says(&exits_with(1, at, "fit example.csv --model mine.model --emulator good"), refusal);
    fs::write(at.join("cut.emulator"), &bytes[..bytes.len() - 100]).unwrap();
    assert_says(&exits_with(1, at, &format!("{fit} --emulator cut.emulator")), "it is damaged");
    fs::write(at.join("mine.model"), MINE.replace("12", "13")).unwrap();
    assert_says(&exits_with(1, at, &format!("{fit} --emulator good")), refusal);
    assert_says(&exits_with(1, at, "emulate --model softmax"), "needs no emulator");
}
