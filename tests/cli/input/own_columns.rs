//! Tables whose columns the user names.

use super::{convert, first_columns};

const GAME: &str = "--board-size 3x3 --k 3";
const EXPECTED: &str = "participant,board,move\nann,.../.../...,b3\nbob,.x./.../...,c1\nann,.x./.../..o,a3\n";

#[test]
fn a_board_may_stand_in_one_string() {
    let flags = format!("{GAME} --columns board=state,participant=who,rt_s=seconds");
    for boards in [["---------", "-x-------", "-x------o"], ["000000000", "010000000", "0 1 0 0 0 0 0 0 2"]] {
        let [first, second, third] = boards;
        let log =
            format!("who,state,move,seconds\nann,{first},1,1.5\nbob,{second},8,2\nann,{third},0,0.25\n");
        let out = convert(&log, &flags).says("counted from 0").out;
        assert_eq!(first_columns(&out, 3), EXPECTED);
        assert!(out.ends_with(",250,3\n"), "{out}");
        convert(log.replace(",0,0.25", ",2,0.25"), &flags).refuses("say which with --count-from");
        convert(log.replace(second, "-x-"), &flags).refuses("line 3: the board \"-x-\" has 3 squares");
        convert(log.replace("state", "position"), &flags).refuses("--columns names \"state\"");
    }
}

#[test]
fn a_list_of_moves_is_replayed() {
    let flags = format!("{GAME} --columns game=id,x_player=p1,o_player=p2,move_row=r,move_col=c,to_move=who");
    let log = |moves: &[&str]| {
        moves.iter().fold("p1,p2,id,who,r,c\n".to_owned(), |log, row| format!("{log}ann,bob,{row}\n"))
    };
    let read = |moves: &[&str], more: &str| convert(log(moves), &format!("{flags} {more}"));
    let two_games = read(&["g,1,1,2", "g,2,3,3", "h,1,2,2", "g,1,1,1"], "").says("counted from 1").out;
    assert_eq!(first_columns(&two_games, 3), EXPECTED.replace("c1\n", "c1\nann,.../.../...,b2\n"));

    let retried = ["g,1,1,2", "g,2,1,2", "g,2,4,1", "g,2,3,3", "g,1,1,1"];
    read(&retried, "--count-from 1").refuses("line 3: b3 is occupied");
    assert_eq!(first_columns(&read(&retried, "--count-from 1 --skip-invalid").out, 3), EXPECTED);

    // After a move that is lost, no later board is known.
    for lost in ["g,2,?,3", "g,1,3,3"] {
        read(&["g,1,1,2", lost, "g,2,3,1"], "--count-from 1 --skip-invalid")
            .says("Read 1 trial ")
            .says("line 4: an earlier move");
    }
}

#[test]
fn a_stated_mover_does_not_hide_boards_that_are_written_otherwise() {
    let flags = format!("{GAME} --columns board=state,to_move=turn");
    let read = |boards: [&str; 4], turns: [&str; 4]| {
        let rows = (0..4).map(|at| format!("{},{},{}\n", boards[at], turns[at], [1, 8, 0, 2][at]));
        convert(format!("state,turn,move\n{}", String::from_iter(rows)), &flags)
    };
    let (boards, turns) = ([".........", ".x.......", ".x......o", "xx......o"], ["0", "1", "0", "1"]);
    read(boards, turns).has_no_warning();
    read([".........", ".0.......", ".0......1", "00......1"], turns).refuses("line 3: the boards hold both");
    read(boards, ["1", "0", "1", "0"]).refuses("as the other player's");
    read([".........", ".........", "........x", "........x"], turns).says("in 1 of 4 trials");
}

#[test]
fn times_are_read_under_their_usual_names() {
    let log = |name: &str, time: &str| format!("participant,board,move,{name}\nann,.../.../...,b3,{time}\n");
    for (name, time) in [("rt", "1.25"), ("RT", "1250"), ("rt_s", "1.25"), ("Reaction time (ms)", "1250")] {
        for flags in ["--k 3", GAME] {
            convert(log(name, time), flags)
                .gives("participant,board,move,rt_ms,k\nann,.../.../...,b3,1250,3\n");
        }
    }
    convert(log("rt", "90"), "--k 3").refuses("--time-unit");
    assert!(convert(log("time", "12:30"), "--k 3").out.ends_with(",12:30\n"));
}
