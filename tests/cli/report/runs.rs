//! One small run of every kind, each with its report, made once for all tests.

use super::exits_with;
use crate::experiments::{gaze, memory};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const IDS: [&str; 4] = [
    "<script>console.error(1)</script>",
    "\"><img src=x onerror=console.error(2)>",
    "a very long id, as recruiting platforms make them: 5f3c9e1ab27d4c0098e6f7a1",
    "Zoë &amp; 李",
];
const PLAYER: &str = "--params true.csv --set stop_prob=0.1";
const PUZZLES: &str = "--boards study/boards.csv --only P1-full,P1-truncated";
const SANDBOX_LOG: &str = "study/actions.csv --boards study/boards.csv --participant sim1,sim2,sim9";
const CHEAP: &str = "--model no-tree --optimizer scoring --effort quick";

/// Each run's folder, its command, and the figures that it must have.
fn kinds() -> Vec<(&'static str, String, &'static str)> {
    let predictions = "accuracy calibration response-times statistics worst-moves-1";
    vec![
        (
            "fit",
            format!("fit few.csv --by participant,session {CHEAP} --set w_4=9"),
            "answer depth-by-condition likelihood metrics parameters tactics",
        ),
        (
            "posterior",
            "fit few.csv --by participant,session --effort quick".into(),
            "answer depth-by-condition likelihood metrics parameters posteriors tactics",
        ),
        (
            "calibrated",
            "recover few.csv --people 6 --from-prior --effort quick".into(),
            "calibration recovery",
        ),
        ("one", format!("fit few.csv --by none {CHEAP} --prior none"), "answer parameters tactics"),
        ("crossval", format!("crossval few.csv --folds 2 {CHEAP}"), "comparison move-number parameters"),
        ("ceiling", "ceiling few.csv --params crossval --epochs 1".into(), "disagreements"),
        ("loglik", format!("loglik log.csv {PLAYER} --repeats 1"), "comparison move-number"),
        ("simulate", format!("simulate log.csv {PLAYER} --samples 20"), predictions),
        (
            "untimed",
            format!("simulate few.csv {PLAYER} --samples 20"),
            "accuracy calibration statistics worst-moves-1",
        ),
        ("boards", format!("simulate boards.csv {PLAYER}"), "predicted-moves"),
        (
            "stats",
            format!("stats log.csv {PLAYER} --samples 20 --against true.csv --against-set stop_prob=1"),
            "disagreement openings openings-by-unit statistics statistics-by-unit times",
        ),
        ("metrics", format!("metrics {PLAYER} --effort quick"), "answer"),
        ("recover", format!("recover few.csv --people 3 {CHEAP}"), "recovery"),
        ("trend", "trend fit --metric drop_rate,w_3".into(), "trend"),
        ("conditions", "trend fit --metric drop_rate --categorical".into(), "trend"),
        ("regression", "trend fit --explain w_3 --metric drop_rate".into(), "regression"),
        (
            "effects",
            "effects few.csv --formula all~session+(1|participant) --versus all~(1|participant) --effort quick".into(),
            "answer checks-1 effects-1",
        ),
        ("differs", "effects few.csv --differs-by session --set w_4=9 --effort quick".into(), "answer checks-1 effects-1"),
        ("elo", "elo log.csv".into(), "ratings"),
        ("solve", "solve log.csv --played-only --nodes 200".into(), "blunders positions"),
        (
            "by-value",
            format!("simulate solve/trials.csv {PLAYER} --samples 2"),
            "accuracy by-value calibration statistics worst-moves-1",
        ),
        ("reliability", "reliability fit".into(), "agreement reliability"),
        ("lesions", "reliability fit posterior --across model".into(), "agreement reliability tradeoffs"),
        ("ladder", "ladder --params params.csv --set stop_prob=0.5 --games 2".into(), "ladder"),
        ("clips", format!("turing clips log.csv {PLAYER}"), "clips"),
        ("turing", "turing score ratings.csv --clips clips".into(), "turing"),
        ("gaze", "gaze timed.csv --fixations tracker.csv --calibration presses.csv".into(), "calibration"),
        ("memory", "memory score clicks.csv --positions stimuli".into(), "by-position reconstruction"),
        ("count", "solve --count-positions 4x4 --samples 100".into(), ""),
        ("selfplay", format!("selfplay {PLAYER} --games 3"), "game-lengths games"),
        (
            "strategies",
            format!("sandbox fit {SANDBOX_LOG}"),
            "best-strategy best-strategy-by-group heat-all-1 heat-continued-1 heat-first-1 strategies",
        ),
        (
            "behaviour",
            format!("sandbox stats {SANDBOX_LOG} --outcomes study/participants.csv"),
            "by-board by-complexity by-group controls heat-all-1 heat-continued-1 heat-first-1 off-path",
        ),
        ("players", format!("sandbox simulate {PUZZLES}"), "heat-continued-1 heat-first-1"),
        (
            "search",
            format!("sandbox search {PUZZLES} --noise 0,1 --runs 10"),
            "map-narrow map-trade-off pareto pareto-mean puzzles-1",
        ),
        ("puzzles", "sandbox generate --puzzles 1".into(), "puzzles-1"),
        ("convnet", "crossval few.csv --model convnet --folds 2".into(), "comparison move-number training"),
        (
            "zero",
            "sandbox train --board 3x3 --k 3 --games 21 --simulations 2 --test-games 2".into(),
            "training",
        ),
        ("match", "sandbox match --weights zero --games 5 --opponent-simulations 5".into(), "shutter"),
        ("tiles", "tiling generate --type single --puzzles 5".into(), "puzzles"),
        ("values", "tiling train --episodes 100 --puzzles 5 --validation 5".into(), "training"),
        ("agents", "tiling simulate --puzzles tiles --runs 3 --log".into(), "piece-size success"),
        ("compared", "tiling compare agents/log.csv --puzzles tiles --runs 3".into(), "difficulty piece-size success"),
        ("lapses", "tiling fit agents/log.csv --puzzles tiles".into(), "lapse"),
    ]
}

fn write_inputs(folder: &Path) {
    let example: Vec<Vec<&str>> = include_str!("../../../data/example.csv")
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect())
        .collect();
    let id =
        |name: &str| format!("\"{}\"", IDS[name[3..].parse::<usize>().unwrap() - 1].replace('"', "\"\""));
    let mut log = "participant,board,move,rt_ms\n".to_owned();
    for (at, row) in example.iter().enumerate() {
        log += &format!("{},{},{},{}\n", id(row[0]), row[1], row[2], 800 + at * 7919 % 9000);
    }
    let mut few = "participant,session,board,move\n".to_owned();
    for player in ["sim1", "sim2", "sim3", "sim4"] {
        for (at, row) in example.iter().filter(|row| row[0] == player).take(6).enumerate() {
            few += &format!("{},{},{},{}\n", id(player), at % 2 + 1, row[1], row[2]);
        }
    }
    let params = include_str!("../../../data/example-params.csv").lines().take(2);
    let params: String = params.map(|line| format!("{}\n", line.split_once(',').unwrap().1)).collect();
    let boards = format!("board\n.../.x./...\n{}\n", ["................"; 8].join("/"));
    let boards = boards.replace('\n', ",3\n").replacen(",3", ",k", 1);
    for (name, text) in [("log.csv", log), ("few.csv", few), ("true.csv", params), ("boards.csv", boards)] {
        fs::write(folder.join(name), text).unwrap();
    }
    let ids = ["sim1", "sim2", "sim3", "sim4"].map(id);
    let ratings = (0..160).map(|at| format!("{},{},{}\n", ids[at % 4], at / 4 + 1, at * 7919 % 101));
    fs::write(folder.join("ratings.csv"), format!("participant,clip,rating\n{}", String::from_iter(ratings)))
        .unwrap();
    fs::write(folder.join("params.csv"), include_str!("../../../data/example-params.csv")).unwrap();
    gaze::write_recording(folder, &ids[0], 0.15);
    exits_with(0, folder, "memory stimuli log.csv --each 1 --out stimuli");
    memory::write_clicks(folder, &ids);
}

pub struct Runs {
    pub folder: PathBuf,
    /// Each run's name, and those of its figures.
    pub figures: Vec<(&'static str, Vec<&'static str>)>,
}

pub static RUNS: LazyLock<Runs> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reports");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    write_inputs(&folder);
    exits_with(0, &folder, "sandbox example study");
    let mut figures = vec![("stimuli", vec!["positions"])];
    for (name, command, names) in kinds() {
        exits_with(0, &folder, &format!("{command} --out {name}"));
        assert!(folder.join(name).join("report.html").exists(), "{name} drew no report of its own");
        figures.push((name, names.split_whitespace().collect()));
    }
    super::content::write_many_models(&folder.join("many"), 30, 20);
    figures.push(("many", vec!["comparison", "move-number", "move-number-differences", "parameters"]));
    super::content::write_confusion(&folder.join("confusion"));
    figures.push(("confusion", vec!["confusion"]));
    for (name, _) in &figures {
        exits_with(0, &folder, &format!("report {name}"));
    }
    Runs { folder, figures }
});
