use super::{column, numbers, planfit, reference_data};
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use tempfile::{TempDir, tempdir};

/// Tic-tac-toe: o loses by answering the centre on an edge, then x lets the win go.
const TIC_TAC_TOE: &str = "participant,board,move,value\n\
    ann,.../.../...,b2,a\n\
    bob,.../.x./...,b3,b\n\
    ann,.o./.x./...,b1,c\n\
    bob,.o./xx./...,c2,d\n";

/// Too early in the game for a small budget.
const OPENING: &str = "participant,board,move\n\
    ann,........./........./........./.........,e2\n\
    bob,........./........./....x..../.........,e3\n\
    bob,........./..oo...../...xxx.../.........,a1\n\
    ann,........./...o...../...xo.x../.....x.o.,f3\n";

fn folder_with(log: &str) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("log.csv"), log).unwrap();
    folder
}

/// Returns standard error.
fn solve(folder: &Path, arguments: &str, status: i32) -> String {
    let outcome = planfit(folder, &format!("solve {arguments}")).assert().code(status);
    String::from_utf8_lossy(&outcome.get_output().stderr).into_owned()
}

#[test]
fn positions_moves_and_blunders_are_valued_for_the_mover() {
    let folder = folder_with(TIC_TAC_TOE);
    solve(folder.path(), "log.csv --k 3 --out out", 0);
    let [trials, moves, blunders] =
        ["trials.csv", "moves.csv", "blunders.csv"].map(|file| folder.path().join("out").join(file));
    assert_eq!(column(&trials, "value"), ["draw", "draw", "win", "loss"]);
    assert_eq!(column(&trials, "move_value"), ["draw", "loss", "draw", "loss"]);
    assert_eq!(column(&trials, "blunder"), ["false", "true", "true", "false"]);
    assert_eq!(column(&trials, "log_value"), ["a", "b", "c", "d"]);
    assert_eq!(column(&moves, "row")[9..17], ["2"; 8]);
    assert_eq!(column(&moves, "square")[9..17], ["a3", "b3", "c3", "a2", "c2", "a1", "b1", "c1"]);
    assert_eq!(
        column(&moves, "value")[9..17],
        ["draw", "loss", "draw", "loss", "loss", "draw", "loss", "draw"]
    );
    assert_eq!(numbers(&blunders, "blunder_rate"), [0.5, 0.5]);
    assert_eq!(numbers(&blunders, "n_lost"), [0.0, 1.0]);
}

#[test]
fn moves_have_the_lengths_of_their_forcing_lines_and_an_older_folder_without_them_still_serves() {
    let folder = folder_with("board\nxo./.x./..o\n");
    solve(folder.path(), "log.csv --k 3 --out out", 0);
    let moves = folder.path().join("out/moves.csv");
    assert_eq!(column(&moves, "square"), ["c3", "a2", "c2", "a1", "b1"]);
    assert_eq!(column(&moves, "win_in"), ["", "2", "", "2", ""]);
    assert_eq!(column(&moves, "loss_in"), [""; 5]);

    let whole = fs::read_to_string(&moves).unwrap();
    let older = whole.lines().map(|line| line.rsplitn(3, ',').last().unwrap());
    fs::write(&moves, older.collect::<Vec<_>>().join("\n")).unwrap();
    planfit(folder.path(), "report out").assert().success();
    solve(folder.path(), "log.csv --k 3 --out out", 0);
    assert_eq!(fs::read_to_string(&moves).unwrap(), whole);
}

#[test]
fn played_only_judges_trials_alike_and_lists_no_other_move() {
    let folder = folder_with(TIC_TAC_TOE);
    solve(folder.path(), "log.csv --k 3 --out all", 0);
    solve(folder.path(), "log.csv --k 3 --played-only --out played", 0);
    let text = |file| fs::read_to_string(folder.path().join(file)).unwrap();
    assert_eq!(text("played/trials.csv"), text("all/trials.csv"));
    assert_eq!(column(&folder.path().join("played/moves.csv"), "square"), ["b2", "b3", "b1", "c2"]);
}

#[test]
fn a_puzzle_is_solved_for_its_stated_mover() {
    let folder = folder_with("board,to_move,k\nx.x/.../x..,x,3\nx.x/.../x..,o,3\n");
    solve(folder.path(), "log.csv --out out", 0);
    assert_eq!(column(&folder.path().join("out/trials.csv"), "value"), ["win", "loss"]);
    assert!(!folder.path().join("out/blunders.csv").exists());
}

#[test]
fn what_the_budget_does_not_prove_is_unknown_and_bounds_the_blunder_rate() {
    let folder = folder_with(OPENING);
    let messages = solve(folder.path(), "log.csv --nodes 50 --out out", 0);
    assert!(messages.contains("unknown, which does not mean drawn"), "{messages}");
    let [trials, blunders] = ["out/trials.csv", "out/blunders.csv"].map(|file| folder.path().join(file));
    assert_eq!(column(&trials, "value")[..3], ["unknown", "unknown", "loss"]);
    assert_eq!(column(&trials, "blunder")[..3], ["unknown", "unknown", "false"]);
    let of_bob = |name| column(&blunders, name).swap_remove(1);
    assert_eq!(["n_unknown", "blunder_rate_min", "blunder_rate_max"].map(of_bob), ["1", "0", "0.5"]);
}

#[test]
fn threads_shards_and_other_participants_change_no_value() {
    let folder = folder_with(OPENING);
    let moves_after = |arguments: &str, out: &str| {
        solve(folder.path(), &format!("log.csv --nodes 3000 {arguments} --out {out}"), 0);
        fs::read_to_string(folder.path().join(out).join("moves.csv")).unwrap_or_default()
    };
    let whole = moves_after("--threads 1", "whole");
    assert!(whole.contains("unknown") && whole.contains("loss"));
    assert_eq!(moves_after("--threads 3", "threads"), whole);
    moves_after("--shard 2/2", "shards");
    moves_after("--shard 1/2", "shards");
    assert_eq!(moves_after("", "shards"), whole);
    let without_bob: Vec<&str> = whole.lines().filter(|line| !line.contains("bob")).collect();
    assert_eq!(moves_after("--participant ann", "ann").lines().collect::<Vec<_>>(), without_bob);
}

#[test]
fn four_in_a_row_has_the_published_number_of_positions() {
    let folder = tempdir().unwrap();
    solve(folder.path(), "--count-positions 4x9 --samples 100000 --out out", 0);
    let number = |name| numbers(&folder.path().join("out/count.csv"), name)[0];
    assert!((number("positions") / 1.185e16 - 1.0).abs() < 0.01);
    assert!((1e12..5e13).contains(&number("positions_se")));
}

#[test]
fn bad_requests_say_what_is_wrong() {
    let folder = folder_with(TIC_TAC_TOE);
    for (arguments, status, message) in [
        ("", 2, "<TRIALS>"),
        ("log.csv --nodes 0", 2, "--nodes"),
        ("log.csv --count-positions 4x9", 2, "cannot be used with"),
        ("--count-positions 36", 2, "such as 4x9"),
        ("--count-positions 3x3", 1, "4 in a row does not fit"),
    ] {
        let messages = solve(folder.path(), arguments, status);
        assert!(messages.contains(message), "{arguments}: {messages}");
    }
}

/// Plain search over all moves, with no part of the solver in it. Boards are bit sets of 4 by 9.
struct PlainSearch {
    lines: Vec<u64>,
    known: HashMap<(u64, u64, u32), bool>,
}

impl PlainSearch {
    fn new() -> Self {
        let line = |start: i32, (down, right): (i32, i32)| {
            let fits = start / 9 + 3 * down < 4 && (0..9).contains(&(start % 9 + 3 * right));
            fits.then(|| (0..4).map(|step| 1 << (start + step * (9 * down + right))).sum())
        };
        let from =
            |start| [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().filter_map(move |way| line(start, way));
        Self { lines: (0..36).flat_map(from).collect(), known: HashMap::new() }
    }

    fn winning_squares(&self, own: u64, other: u64) -> u64 {
        let gaps = self.lines.iter().map(|line| line & !own);
        gaps.filter(|gap| gap.is_power_of_two() && gap & other == 0).fold(0, |all, gap| all | gap)
    }

    /// Only blocks, if the other side is about to win.
    fn moves(&self, own: u64, other: u64) -> Vec<u64> {
        let threats = self.winning_squares(other, own);
        let allowed = if threats == 0 { !(own | other) } else { threats };
        (0..36).map(|index| 1 << index).filter(|square| square & allowed != 0).collect()
    }

    fn wins_within(&mut self, own: u64, other: u64, turns: u32) -> bool {
        let wins_now = self.winning_squares(own, other) != 0;
        if wins_now || turns == 1 {
            return wins_now;
        }
        if let Some(&known) = self.known.get(&(own, other, turns)) {
            return known;
        }
        let wins =
            self.moves(own, other).iter().any(|square| self.loses_within(other, own | square, turns - 1));
        self.known.insert((own, other, turns), wins);
        wins
    }

    fn loses_within(&mut self, own: u64, other: u64, turns: u32) -> bool {
        let moves = self.moves(own, other);
        !moves.is_empty()
            && self.winning_squares(own, other) == 0
            && moves.iter().all(|square| self.wins_within(other, own | square, turns))
    }

    fn confirms(&mut self, board: &str, square: &str, value: &str) -> bool {
        let pieces = |mark| board.replace('/', "").match_indices(mark).map(|(at, _)| 1u64 << at).sum::<u64>();
        let (x, o) = (pieces('x'), pieces('o'));
        let (own, other) = if x.count_ones() == o.count_ones() { (x, o) } else { (o, x) };
        let own = own | 1 << ((b'4' - square.as_bytes()[1]) * 9 + (square.as_bytes()[0] - b'a'));
        (1..=8).any(|turns| match value {
            "win" => self.loses_within(other, own, turns),
            "loss" => self.wins_within(other, own, turns),
            _ => false,
        })
    }
}

/// A few published entries are wrong, so each disagreement goes to a third party.
#[test]
#[ignore = "needs the reference data"]
fn the_authors_proofs_are_confirmed_unless_plain_search_refutes_them() {
    let proofs = reference_data::four_in_a_row("published/hvh-proofs.csv");
    let [boards, winning, losing] =
        ["board", "winning_moves", "losing_moves"].map(|name| column(&proofs, name));
    let chosen: Vec<usize> =
        (0..boards.len()).filter(|&at| boards[at].matches(['x', 'o']).count() >= 10).collect();
    let log: String = chosen.iter().map(|&index| format!("{}\n", boards[index])).collect();
    let folder = folder_with(&format!("board\n{log}"));
    solve(folder.path(), "log.csv --out out", 0);
    let moves = folder.path().join("out/moves.csv");
    let (rows, squares, values) = (numbers(&moves, "row"), column(&moves, "square"), column(&moves, "value"));
    let mut plain_search = PlainSearch::new();
    let (mut confirmed, mut refuted) = (0, 0);
    for ((row, square), value) in rows.into_iter().zip(squares).zip(values) {
        let index = chosen[row as usize - 1];
        let lists = [(&winning[index], "win"), (&losing[index], "loss")];
        match lists.iter().find(|(listed, _)| listed.split(' ').any(|name| name == square)) {
            Some((_, published)) if *published == value => confirmed += 1,
            Some(_) => {
                let board = &boards[index];
                assert!(plain_search.confirms(board, &square, &value), "{board}: {square} is no {value}");
                refuted += 1;
            }
            None => {}
        }
    }
    assert!(confirmed > 20_000, "{confirmed}");
    assert_eq!(refuted, 5);
}
