//! `design`.

use crate::{assert_says, column, exits_with, numbers};
use std::collections::HashSet;
use std::fs;
use tempfile::TempDir;

const EXAMPLE: &str = include_str!("../../data/example.csv");
const SMALL: &str = "--candidates 30 --people 100";

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("example.csv"), EXAMPLE).unwrap();
    folder
}

/// After the last position: the designed and the ordinary score.
fn scores(run: &std::path::Path) -> [f64; 2] {
    ["designed", "ordinary"].map(|name| *numbers(&run.join("gain.csv"), name).last().unwrap())
}

#[test]
fn a_design_is_a_log_and_the_same_at_any_thread_count() {
    let folder = folder();
    let at = folder.path();
    let run = |threads| {
        exits_with(0, at, &format!("design --positions 4 {SMALL} --threads {threads} --out {threads}"))
    };
    let tables = |run: &str| {
        ["positions", "moves", "gain"].map(|name| fs::read(at.join(format!("{run}/{name}.csv"))).unwrap())
    };
    assert_says(&run(1), "4 positions in ");
    run(3);
    assert_eq!(tables("1"), tables("3"));
    assert_eq!(HashSet::<String>::from_iter(column(&at.join("1/positions.csv"), "board")).len(), 4);
    let page = fs::read_to_string(at.join("1/report.html")).unwrap();
    assert_says(&page, "Position 4");
    assert_says(&page, "We chose 4 positions from 30 candidates, which came from simulated games");
    exits_with(0, at, "recover 1/positions.csv --people 3 --effort quick --out recovery");
    assert_eq!(column(&at.join("recovery/params.csv"), "n_trials"), ["4"; 3]);
}

#[test]
fn positions_from_a_log_tell_more_about_their_target_than_ordinary_ones() {
    let folder = folder();
    let at = folder.path();
    let design = "design example.csv --positions 6 --target drop_rate --candidates 200 --people 600";
    let gains = [1, 2, 3, 4].map(|seed| {
        exits_with(0, at, &format!("{design} --seed {seed} --out {seed}"));
        let [designed, ordinary] = scores(&at.join(seed.to_string()));
        designed - ordinary
    });
    assert!(gains.iter().all(|&gain| gain > 0.0) && stats::mean(&gains) > 0.1, "{gains:?}");
    let (own, boards) = (at.join("1/positions.csv"), column(&at.join("example.csv"), "board"));
    for (row, board) in numbers(&own, "source_row").into_iter().zip(column(&own, "board")) {
        assert_eq!(boards[row as usize - 1], board);
    }
}

#[test]
fn choices_tell_two_models_apart() {
    let folder = folder();
    let at = folder.path();
    exits_with(
        0,
        at,
        "design --positions 6 --model main,no-tree --choices --candidates 100 --people 600 --out run",
    );
    let [designed, ordinary] = scores(&at.join("run"));
    assert!(designed > 0.65 && designed > ordinary + 0.05, "{designed} {ordinary}");
    let moves = at.join("run/moves.csv");
    assert_eq!(column(&moves, "group")[..4], ["main", "main", "no-tree", "no-tree"]);
    let options = ["option_1", "option_2"].map(|name| column(&at.join("run/positions.csv"), name).remove(0));
    assert_eq!(column(&moves, "square")[..2], options);
    assert!(numbers(&moves, "probability").chunks(2).all(|pair| (pair[0] + pair[1] - 1.0).abs() < 1e-3));
    let player = Vec::from_iter(include_str!("../../data/example-params.csv").lines().take(2));
    fs::write(at.join("player.csv"), player.join("\n")).unwrap();
    exits_with(0, at, "simulate run/positions.csv --params player.csv --samples 10 --out predicted");
    let said = exits_with(0, at, "recover run/positions.csv --people 3 --effort quick --out recovery");
    assert_says(&said, "option_1 and option_2 are ignored");
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    let folder = folder();
    let at = folder.path();
    let one_game =
        ["board", "........./..xo...../..ox...../.........", "........./..xox..../..ox...../.......o."];
    fs::write(at.join("game.csv"), one_game.join("\n")).unwrap();
    for (arguments, expected) in [
        ("--target depth", "no parameter `depth`; give planning_depth or one of prune_threshold"),
        ("--model no-tree", "no planning depth to measure"),
        ("--model main,no-tree --target w_3", "leave out --target"),
        ("--model main,no-tree,no-center", "give one, or two"),
        ("--model convnet", "has no posterior to sample"),
        ("--participant sim1", "give TRIALS"),
        ("game.csv --positions 2", "only 1 position unlike"),
    ] {
        assert_says(&exits_with(1, at, &format!("design {arguments} {SMALL} --out run")), expected);
        assert!(!at.join("run").exists(), "{arguments}");
    }
}
