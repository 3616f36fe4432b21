use super::{data_file, folder_with_players, messages};
use crate::{column, numbers, planfit};
use std::fs;

#[test]
fn the_example_log_is_what_its_command_makes_at_any_thread_count() {
    let folder = folder_with_players();
    for threads in [1, 3] {
        let command = "selfplay --params params.csv --round-robin --games 8";
        planfit(folder.path(), &format!("{command} --threads {threads} --out {threads}")).assert().success();
        let made = fs::read_to_string(folder.path().join(format!("{threads}/trials.csv"))).unwrap();
        assert!(made.lines().eq(fs::read_to_string(data_file("example.csv")).unwrap().lines()));
    }
}

#[test]
fn a_tournament_alternates_colours_and_elo_ranks_its_players() {
    let folder = folder_with_players();
    let at = folder.path();
    planfit(at, "selfplay --params params.csv --round-robin --exclude sim2 --games 60 --out games")
        .assert()
        .success();
    planfit(at, "check games/trials.csv").assert().success();
    planfit(at, "elo games/trials.csv --out elo").assert().success();
    let (ratings, log) = (at.join("elo/ratings.csv"), at.join("games/trials.csv"));
    assert_eq!(numbers(&ratings, "n_games"), [120.0; 3]);
    let mut ranked: Vec<_> =
        column(&ratings, "participant").into_iter().zip(numbers(&ratings, "elo")).collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    assert_eq!(ranked.iter().map(|(id, _)| id).collect::<Vec<_>>(), ["sim1", "sim3", "sim4"]);
    let moves = column(&log, "participant").into_iter().zip(column(&log, "board"));
    assert_eq!(moves.filter(|(id, board)| id == "sim1" && !board.contains('x')).count(), 60);
}

#[test]
fn other_boards_state_their_k() {
    let folder = folder_with_players();
    let at = folder.path();
    planfit(at, "selfplay --params params.csv --pair sim1,sim2 --board 3x5 --k 3 --out games")
        .assert()
        .success();
    let log = at.join("games/trials.csv");
    assert_eq!(column(&log, "board")[0], "...../...../.....");
    assert!(column(&log, "k").iter().all(|k| k == "3"));
    planfit(at, "elo games/trials.csv --out elo").assert().success();
    assert_eq!(numbers(&at.join("elo/ratings.csv"), "n_games"), [10.0; 2]);
}

#[test]
fn a_position_is_continued_by_the_row_that_applies_to_it() {
    let folder = folder_with_players();
    let at = folder.path();
    let puzzle = "xx......./........./........./.........";
    fs::write(
        at.join("starts.csv"),
        format!("participant,board,to_move\nsim3,{puzzle},o\nsim1,{puzzle},x\n"),
    )
    .unwrap();
    planfit(at, "selfplay starts.csv --params params.csv --max-moves 2 --out games").assert().success();
    let log = at.join("games/trials.csv");
    assert_eq!(column(&log, "participant"), ["sim3", "sim3", "sim1", "sim1"]);
    assert_eq!(column(&log, "start_row"), ["1", "1", "2", "2"]);
    assert_eq!(column(&log, "to_move"), ["o", "x", "x", "o"]);
    assert_eq!(column(&log, "board")[2], puzzle);
    planfit(at, "check games/trials.csv").assert().success();
}

#[test]
fn impossible_requests_are_explained() {
    let folder = folder_with_players();
    for (flags, status, message) in [
        ("--pair sim1,sim9", 1, "no participant \"sim9\"; they have \"sim1\""),
        ("--pair sim1", 2, "name two participants"),
        ("--pair sim1,sim2 --pair sim1,sim2", 1, "given twice"),
        ("--round-robin --participant sim1", 1, "at least two participants"),
        ("--board 3x3", 1, "4 in a row does not fit"),
        ("--games 4000000000", 1, "one run plays at most"),
    ] {
        let told = messages(folder.path(), &format!("selfplay --params params.csv {flags}"), status);
        assert!(told.contains(message), "{flags}: {told}");
    }
}
