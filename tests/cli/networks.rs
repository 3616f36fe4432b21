//! `--model convnet`, `sandbox train` and `sandbox match`, on boards small enough to learn in seconds.

use crate::{assert_says, column, exits_with, numbers};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::fs;
use std::path::Path;

/// On a board of 3 by 4, people answer a lone piece with its image under a half turn. In `odd_fold` they
/// play its mirror image instead.
fn write_log(path: &Path, odd_fold: usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut log = "participant,fold,k,board,move\n".to_owned();
    for trial in 0..120 {
        let (row, col, fold) = (random.random_range(0..3), random.random_range(0..4usize), trial % 3 + 1);
        let mut board = b"..../..../....".to_vec();
        board[row * 5 + col] = b'x';
        let (letter, number) = (&"dcba"[col..=col], if fold == odd_fold { 3 - row } else { row + 1 });
        log += &format!("{},{fold},3,{},{letter}{number}\n", trial / 60, String::from_utf8(board).unwrap());
    }
    fs::write(path, log).unwrap();
}

#[test]
fn convnet_learns_from_everybody_and_never_from_the_held_out_fold() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    write_log(&path.join("log.csv"), 0);
    write_log(&path.join("odd.csv"), 2);
    exits_with(0, path, "crossval log.csv --model chance --out cv");
    assert_says(
        &exits_with(0, path, "crossval log.csv --model chance,convnet --out cv"),
        "too few moves for a network",
    );
    let [chance, convnet] = numbers(&path.join("cv/summary.csv"), "nll")[..] else { panic!() };
    assert!(chance > 2.39 && convnet < 0.1, "{chance} {convnet}");

    exits_with(0, path, "crossval odd.csv --model convnet --out odd");
    let is_same = |fold| {
        let [first, second] = ["cv", "odd"]
            .map(|run| fs::read(path.join(format!("{run}/convnet-fold-{fold}.weights"))).unwrap());
        first == second
    };
    assert_eq!([1, 2, 3].map(is_same), [false, true, false]);
    let (nll, folds) =
        (numbers(&path.join("odd/trials.csv"), "nll"), column(&path.join("odd/trials.csv"), "fold"));
    let held_out: f64 =
        nll.iter().zip(folds).filter(|(_, fold)| fold == "2").map(|(nll, _)| nll / 40.0).sum();
    assert!(held_out > chance);

    exits_with(0, path, "loglik log.csv --params cv --model convnet --out scores");
    assert_eq!(
        numbers(&path.join("scores/trials.csv"), "nll"),
        numbers(&path.join("cv/trials.csv"), "nll")[120..]
    );
}

#[test]
fn convnet_predicts_from_its_weights_and_refuses_wrong_ones() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    write_log(&path.join("log.csv"), 0);
    exits_with(0, path, "fit log.csv --model convnet --by none --out fit");
    fs::write(path.join("new.csv"), "board\nx.../..../....\n").unwrap();
    exits_with(0, path, "simulate new.csv --k 3 --params fit --out predicted");
    assert!(numbers(&path.join("predicted/moves.csv"), "probability")[10] > 0.9);

    let refused = |arguments: &str, cause| assert_says(&exits_with(1, path, arguments), cause);
    refused(
        "simulate new.csv --params fit",
        "convnet.weights: it was made for a board of 3 by 4 with 3 in a row",
    );
    refused("simulate new.csv --model convnet", "needs its weights");
    refused("recover log.csv --model convnet", "no parameters to draw players from");
    refused("sandbox match --weights fit/convnet.weights", "it holds a \"convnet\" network");
    fs::write(path.join("two.csv"), "board,move,k\n.../.../...,a1,3\n..../..../....,a1,3\n").unwrap();
    refused("fit two.csv --model convnet", "two.csv, line 3: convnet learns one game");
    let weights = fs::read(path.join("fit/convnet.weights")).unwrap();
    fs::write(path.join("fit/convnet.weights"), &weights[..weights.len() - 4]).unwrap();
    refused("simulate new.csv --k 3 --params fit", "convnet.weights: it is damaged");
}

#[test]
fn self_play_makes_a_stronger_player() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let win_rates = |games| {
        let train = "sandbox train --board 3x4 --k 3 --simulations 60 --test-games 2";
        exits_with(0, path, &format!("{train} --games {games} --out net-{games}"));
        let play = "sandbox match --simulations 0 --opponent-simulations 30 --games 300";
        exits_with(0, path, &format!("{play} --weights net-{games} --out match-{games}"));
        ["without_lo", "without_hi"]
            .map(|end| numbers(&path.join(format!("match-{games}/summary.csv")), end)[0])
    };
    let ([_, untrained_at_most], [trained_at_least, _]) = (win_rates(0), win_rates(120));
    assert!(trained_at_least > untrained_at_most + 0.1, "{untrained_at_most} {trained_at_least}");

    // X's last move, a3, lies on the only open path, and the shutter leaves nothing but the win.
    let boards =
        "board,rows,cols,k,x_cells,o_cells,last_x,last_o\nwin,3,4,3,a3 b3,a2 b2,a3,a2\nother,3,3,3,,,,\n";
    fs::write(path.join("boards.csv"), boards).unwrap();
    let play = "sandbox match --weights net-0 --boards boards.csv --simulations 0 --games 40 --out puzzles";
    assert_says(
        &exits_with(1, path, play),
        "network.weights: it was made for a board of 3 by 4 with 3 in a row, not 3 by 3",
    );
    exits_with(0, path, &format!("{play} --only win"));
    let wins = numbers(&path.join("puzzles/games.csv"), "wins");
    assert!(wins[0] < 20.0 && wins[1] == 40.0, "{wins:?}");
}

#[test]
fn weights_of_format_1_keep_their_meaning() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::write(path.join("old.weights"), include_bytes!("../fixtures/convnet-format-1.weights")).unwrap();
    fs::write(path.join("params.csv"), "model,network\nconvnet,old.weights\n").unwrap();
    fs::write(path.join("new.csv"), "board,k\nx../.o.,3\n").unwrap();
    exits_with(0, path, "simulate new.csv --params params.csv --out predicted");
    let probabilities = numbers(&path.join("predicted/moves.csv"), "probability");
    // Computed in PyTorch from the layout that the manual gives.
    let expected = [0.190_508, 0.205_769, 0.248_768, 0.354_955];
    assert!(
        probabilities.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-5),
        "{probabilities:?}"
    );
}
