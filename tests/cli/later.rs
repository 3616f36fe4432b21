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
