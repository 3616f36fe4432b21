//! The last moves, the model that reads them, close comparisons and the ceiling.

use crate::{assert_says, column, exits_with, numbers};
use std::fs;
use tempfile::TempDir;

const EMPTY: &str = "........./........./........./.........";
const PLAYERS: &str =
    "participant,prune_threshold,stop_prob,drop_rate,lapse_rate,passive_scale,w_center,w_2conn,w_2unconn,\
    w_3,w_4,w_near_last,w_answer,w_touch,w_in_line,w_room,w_off_edge
a,4,0.2,0.2,0.02,0.7,0.7,1.1,0.7,4,15,2.5,1,0.5,1,0,1
b,3,0.3,0.2,0.02,0.7,0.9,1.3,0.7,5,15,2.5,1,0.5,1,0,1";

#[test]
fn the_extended_model_is_found_in_its_own_shuffled_games_and_the_network_beats_main() {
    let folder = TempDir::new().unwrap();
    let (at, of) = (folder.path(), |file: &str, name: &str| numbers(&folder.path().join(file), name));
    fs::write(at.join("players.csv"), PLAYERS).unwrap();
    exits_with(0, at, "selfplay --params players.csv --model extended --games 14 --out games");
    let [people, boards, moves] =
        ["participant", "board", "move"].map(|name| column(&at.join("games/trials.csv"), name));
    let mut rows =
        Vec::from_iter((0..moves.len()).map(|row| format!("{},{},{}", people[row], boards[row], moves[row])));
    rows.sort();
    fs::write(at.join("log.csv"), format!("participant,board,move\n{}", rows.join("\n"))).unwrap();

    let said = exits_with(0, at, "crossval log.csv --model main,extended --folds 2 --effort quick --out cv");
    let known = said.split("which are known for ").nth(1).and_then(|rest| rest.split(' ').next()).unwrap();
    assert!((rows.len() * 19 / 20..=rows.len()).contains(&known.parse().unwrap()), "{said}");
    let [difference, error] = ["nll_diff", "nll_diff_se"].map(|name| of("cv/summary.csv", name)[1]);
    assert!(difference < -0.1 && error > 0.0, "{difference} {error}");
    let unshared = of("cv/summary.csv", "nll_se").iter().map(|se| se * se).sum::<f64>().sqrt();
    assert!(error < 1.1 * unshared, "{error} {unshared}");

    exits_with(0, at, "ceiling log.csv --params cv --model main --out ceiling");
    let [network, model] =
        ["network_nll", "model_nll"].map(|name| of("ceiling/trials.csv", name).iter().sum::<f64>());
    assert!(network < model, "{network} {model}");
    let (models, shares) =
        (column(&at.join("ceiling/summary.csv"), "model"), of("ceiling/summary.csv", "share"));
    assert_eq!(
        (&*models[2], shares[models.iter().position(|name| name == "ceiling").unwrap()]),
        ("main", 1.0)
    );
    assert!(at.join("ceiling/figures/disagreements.svg").exists());

    fs::write(at.join("part.csv"), format!("participant,board,move\n{}", rows[1..].join("\n"))).unwrap();
    exits_with(1, at, "ceiling part.csv --params cv --model main --out other");
    let wrong = exits_with(1, at, "ceiling log.csv --params players.csv --out other");
    assert_says(&wrong, "is not the folder of a finished `planfit crossval`");
}

#[test]
fn like_models_share_their_error_and_are_tied() {
    let folder = TempDir::new().unwrap();
    let at = folder.path();
    fs::write(at.join("log.csv"), include_str!("../../data/example.csv")).unwrap();
    let fixed = "drop_rate=0.2 lapse_rate=0.05 passive_scale=0.7 w_center=0.7 w_2conn=1 w_2unconn=0.7 w_4=15";
    let fixed = String::from_iter(fixed.split(' ').map(|setting| format!("fix {setting}\n")));
    for (name, weight) in [("one", 4.0), ("like", 4.001), ("unlike", -1.0)] {
        fs::write(
            at.join(format!("{name}.model")),
            format!("format 1\nname {name}\nbase no-tree\n{fixed}fix w_3 = {weight}"),
        )
        .unwrap();
    }
    let said = exits_with(
        0,
        at,
        "crossval log.csv --model one.model,like.model,unlike.model --folds 2 --effort quick --out cv",
    );
    assert_eq!(column(&at.join("cv/summary.csv"), "tied_with"), ["like", "one", ""]);
    assert_says(&said, "is tied with");
    let [alone, paired] = ["nll_se", "nll_diff_se"].map(|name| numbers(&at.join("cv/summary.csv"), name));
    assert!(
        paired[0] == 0.0 && paired[1] < alone[1] / 5.0 && paired[2] > alone[2] / 2.0,
        "{alone:?} {paired:?}"
    );
}

#[test]
fn explain_takes_the_last_moves() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("players.csv"), PLAYERS).unwrap();
    let explain = |status, last| {
        let player = "--params players.csv --model extended --participant a --samples 10";
        exits_with(
            status,
            folder.path(),
            &format!("explain o......../........./........./........x {player} {last}"),
        )
    };
    assert_says(&explain(0, ""), "give them with --last");
    // On e3, both last moves are about four squares away: 2.5 times minus their mean log distance, and 1/3.
    assert_says(&explain(0, "--last a4,i1"), " 3 -2.1 -2.1 -3.0 -3.2 -3.3 ");
    assert_says(&explain(1, "--last i1"), "i1 holds no piece of o");
}

#[test]
fn habits_gain_only_where_a_board_recurs_and_never_see_the_held_out_fold() {
    let folder = TempDir::new().unwrap();
    let at = folder.path();
    // One person always opens alike, and the other alike only within a fold.
    let openings = [("same", 1, "a1"), ("same", 2, "a1"), ("apart", 1, "a1"), ("apart", 2, "i4")];
    let rows = openings.map(|(who, fold, square)| format!("{who},{fold},{EMPTY},{square}\n").repeat(6));
    let once = "same,1,xo......./........./........./.........,e2";
    fs::write(at.join("log.csv"), format!("participant,fold,board,move\n{}{once}", rows.concat())).unwrap();
    exits_with(0, at, "crossval log.csv --model chance --habits --out cv");
    let [nll, chance] = ["nll", "chance_nll"].map(|name| numbers(&at.join("cv/trials.csv"), name));
    let gains = Vec::from_iter(chance.iter().zip(nll).map(|(chance, nll)| chance - nll));
    assert!(gains[..12].iter().all(|&gain| gain > 3.0), "{gains:?}");
    assert!(gains[12..24].iter().all(|&gain| gain < -1.0) && gains[24] == 0.0, "{gains:?}");
    assert_says(&fs::read_to_string(at.join("cv/report.html")).unwrap(), "earlier moves there");
    assert_says(&exits_with(1, at, "crossval log.csv --model chance --out cv"), "habits");
}

/// The share of searches in each position that play the square beside it.
fn shares(model: &str, values: &str, moves: &[(&str, &str)]) -> Vec<f64> {
    let folder = TempDir::new().unwrap();
    let at = folder.path();
    let boards = String::from_iter(moves.iter().map(|(board, _)| format!("{board}\n")));
    fs::write(at.join("log.csv"), format!("board\n{boards}")).unwrap();
    let all = format!(
        "prune_threshold=4 drop_rate=0.3 lapse_rate=0 w_center=0.8 w_2conn=1 w_2unconn=0.4 w_3=3.5 {values}"
    );
    let set = String::from_iter(all.split_whitespace().map(|value| format!(" --set {value}")));
    exits_with(0, at, &format!("simulate log.csv --model {model} {set} --samples 8000 --out run"));
    let table = at.join("run/moves.csv");
    let (rows, squares, all) =
        (numbers(&table, "row"), column(&table, "square"), numbers(&table, "probability"));
    let place =
        |row: usize| (0..all.len()).find(|&at| rows[at] == (row + 1) as f64 && squares[at] == moves[row].1);
    (0..moves.len()).map(|row| all[place(row).unwrap()]).collect()
}

const TO_BLOCK: (&str, &str) = ("........./......x../xooo....x/.x.....o.", "e2");

/// The counts are of 4,000 searches by the authors' own programs, `Model code_1` and `Model code_2`.
#[test]
fn the_models_of_kuperwajs_schutt_and_ma_play_as_their_programs_do() {
    let (to_win, quiet) =
        ("........./..oo...../.xxx...../.....o...", "..o....../..xxo..../...ox.x../....o....");
    let moves = [(EMPTY, "a4"), (EMPTY, "i1"), TO_BLOCK, (to_win, "e2"), (quiet, "b3")];
    for (model, own, counts) in [
        ("corner-bias", "w_4=10", [1083, 461, 1987, 2898, 302]),
        ("defensive-weighting", "w_defensive=60", [1083, 461, 2971, 2657, 449]),
    ] {
        let values =
            format!("stop_prob=0.1 w_top_left=3 w_top_right=0 w_bottom_left=1 w_bottom_right=2 {own}");
        for (found, count) in shares(model, &values, &moves).into_iter().zip(counts) {
            let theirs = f64::from(count) / 4000.0;
            let error = (theirs * (1.0 - theirs) * (1.0 / 4000.0 + 1.0 / 8000.0)).sqrt();
            assert!((found - theirs).abs() < 3.0 * error, "{model}: {found} for {theirs}");
        }
    }
}

#[test]
fn the_myopic_model_blocks_where_self_only_does_not() {
    let myopic = shares("myopic-self-only", "", &[TO_BLOCK])[0];
    let self_only = shares("self-only", "stop_prob=1 passive_scale=1 w_4=10", &[TO_BLOCK])[0];
    assert!(myopic > 0.6 && self_only < 0.05, "{myopic} {self_only}");
}

#[test]
fn designed_and_built_in_positions_keep_their_last_moves() {
    let folder = TempDir::new().unwrap();
    let at = folder.path();
    exits_with(
        0,
        at,
        "design --model extended --target w_answer --positions 3 --candidates 30 --people 100 --out design",
    );
    let said = exits_with(0, at, "recover design/positions.csv --model extended --people 3 --effort quick");
    assert_says(&said, "known for 3 of 3 trials");
    // Without last moves, w_answer does nothing, and the power is that of no effect.
    exits_with(0, at, "power --model extended --change w_answer=0.5 --people 40 --moves 140 --out power");
    assert!(numbers(&at.join("power/power.csv"), "power")[0] > 0.9);
}
