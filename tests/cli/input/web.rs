//! The web tasks' files, and the results that they give `elo`.

use super::{EMPTY_BOARD, convert, run, string};
use crate::{column, planfit};

#[test]
fn psiturk_events_give_times_and_leave_practice_out() {
    let event = |kind: &str, time: u32, info: &str| {
        let json = format!(r#"{{"event_type": "{kind}", "event_time": {time}, "event_info": {{{info}}}}}"#);
        format!("w1:a1,0,{time},\"{}\"\n", json.replace('"', "\"\""))
    };
    let tile = |tile: &str| {
        format!(r#""bp": "{0}", "wp": "{0}", "user_color": "black", "tile": {tile}"#, string(&[]))
    };
    let events = [
        event("show instructions", 0, ""),
        event("start game", 10, r#""is_practice": true"#),
        event("user move", 500, &tile("0")),
        event("start game", 1000, r#""is_practice": false"#),
        event("your turn", 1100, ""),
        event("user move", 1800, &tile("\"2\"")),
    ]
    .concat();
    convert(&events, "")
        .gives(&format!("participant,board,move,rt_ms,game\nw1:a1,{EMPTY_BOARD},c4,700,2\n"))
        .says("practice games left out");
    let in_seconds = events.replace(": 1100,", ": 1700000001.1,").replace(": 1800,", ": 1700000001.8,");
    convert(in_seconds, "").gives(&convert(&events, "").out);
    convert(&events, "--keep-practice").gives(&format!(
        "participant,board,move,rt_ms,game,practice\n\
         w1:a1,{EMPTY_BOARD},a4,,1,true\nw1:a1,{EMPTY_BOARD},c4,700,2,false\n"
    ));
}

#[test]
fn the_web_task_gives_the_participants_own_moves() {
    let json = r#"{"free_play": [
        {"solution": "2-33-13", "player_color": "black", "all_move_RT": [1200, 900]}, null,
        {"solution": "2-33-13", "player_color": "White", "all_move_RT": [800]}]}"#;
    run(&[("ann.json", json)], "convert ann.json").gives(
        "participant,board,move,rt_ms,game
ann,........./........./........./.........,c4,1200,1
ann,..x....../........./........./......o..,e3,900,1
ann,..x....../........./........./.........,g1,800,3
",
    );
    convert(json.replacen("13", "33", 1), "").refuses("log.csv, game 1: at move 3, square 33 is occupied");
    convert(json.replace("[800]", "[800, 1]"), "").says("game 3 has 2 times for 1 moves");
}

/// Each game of a log as participant, opponent and result.
fn games(log: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ann.json"), log).unwrap();
    planfit(folder.path(), "elo ann.json --out elo").assert().success();
    let columns =
        ["participant", "opponent", "result"].map(|name| column(&folder.path().join("elo/games.csv"), name));
    (0..columns[0].len()).map(|at| columns.each_ref().map(|cells| cells[at].as_str()).join(" ")).collect()
}

#[test]
fn an_export_of_the_web_task_gives_people_levels_and_results() {
    let game = |moves: &str, level: u32, result: &str| {
        format!(
            r#"{{"solution": "{moves}", "player_color": "White", "level": {level}, "result": "{result}"}}"#
        )
    };
    let (lost, late, won) =
        (game("0-9-1-10-2-11-3", 40, ""), game("0-9", 7, "timeout"), game("0-9-1-10-2-11-35-12", 7, "win"));
    let export = format!(
        r#"{{"u1": {{"free_play": {{"10": {late}, "2": {lost}}}}}, "u2": {{"free_play": [null, {won}]}}, "u3": {{}}}}"#
    );
    assert_eq!(games(&export), ["u1 level-40 loss", "u1 level-7 loss", "u2 level-7 win"]);
    let log = convert(&export, "").out;
    assert!(log.contains("\nu1,x......../........./........./.........,a3,11,level-7,7,loss\n"), "{log}");
    assert_eq!(games(&log), games(&export));
}

#[test]
fn events_give_each_game_its_number_level_and_result() {
    let event = |kind: &str, info: &str| {
        format!(
            r#"{{"event_type": "{kind}", "event_time": 5, "credentials": "u1", "event_info": {{{info}}}}}"#
        )
    };
    let game = |number: u32, result: Option<&str>| {
        let mut events = vec![
            event("start game", &format!(r#""game_num": {number}"#)),
            event("start game", &format!(r#""game_num": {number}, "level": 1{number}"#)),
            event("user move", &format!(r#""bp": "{0}", "wp": "{0}", "tile": 2"#, string(&[]))),
        ];
        events.extend(result.map(|result| event("end game", &format!(r#""result": "{result}""#))));
        events
    };
    let events = [game(2, Some("opponent win")), game(3, None), game(4, Some("draw"))].concat();
    let list = format!("[{}]", events.join(", "));
    let rows = ["3,level-12,12,loss", "4,level-13,13,unfinished", "5,level-14,14,draw"];
    let rows = rows.map(|row| format!("u1,{EMPTY_BOARD},c4,{row}\n")).concat();
    let expected = format!("participant,board,move,game,opponent,level,result\n{rows}");
    convert(&list, "").gives(&expected);
    convert(list.replace("u1", "test"), "").gives(&expected.replace("u1", "log"));
    let table: String =
        events.iter().map(|event| format!("u1,0,5,\"{}\"\n", event.replace('"', "\"\""))).collect();
    convert(&table, "").gives(&expected);
    assert_eq!(games(&table), ["u1 level-12 loss", "u1 level-13 unfinished", "u1 level-14 draw"]);
}

#[test]
fn a_time_out_is_no_trial_but_loses_the_game() {
    let row = |who: &str, black: &[usize], white: &[usize], square: u32| {
        format!("{who},{},{},{square},900\n", string(black), string(white))
    };
    let log = [
        row("3,0", &[], &[], 2),
        row("9,1", &[2], &[], 30),
        row("3,-1", &[], &[30], 2),
        // Before the first move of their own.
        row("9,0", &[], &[], 4),
        row("3,2", &[4], &[], 2),
        row("3,0", &[], &[], 2),
        row("9,1", &[2], &[], 30),
        row("3,0", &[2], &[30], 7),
        row("9,2", &[2, 7], &[], 30),
        row("9,1", &[2, 7], &[30], 1),
    ]
    .concat();
    convert(&log, "").says("Read 6 trials").says("time-outs");
    assert_eq!(games(&log), ["3 9 loss", "9 3 win", "3 9 win"]);
    assert_eq!(games(&convert(&log, "").out), games(&log));
}

#[test]
fn a_result_that_both_players_claim_decides_nothing() {
    let game = |results: [&str; 2]| {
        format!(
            "a,{EMPTY_BOARD},a4,{}\nb,x......../........./........./.........,b4,{}\n",
            results[0], results[1]
        )
    };
    let log = format!("participant,board,move,result\n{}{}", game(["win", "win"]), game(["win", "loss"]));
    assert_eq!(games(&log), ["a b unfinished", "a b win"]);
}

#[test]
fn the_sites_lists_of_games_read() {
    let (none, one) = (string(&[]), string(&[2]));
    let game = format!(r#"[[0, "{none}", "{none}", 2, 3], [1, "{one}", "{none}", 33, 1004]]"#);
    let rows =
        |game| format!("3,{EMPTY_BOARD},c4,{game}\n1004,..x....../........./........./.........,g1,{game}\n");
    convert(format!("[[{game}], [{game}]]"), "")
        .gives(&format!("participant,board,move,game\n{}{}", rows(1), rows(2)))
        .says("--exclude 1000..1004");
}

/// psiTurk's rows for a game of one move, whose level comes only with the event `late`.
fn short_game(id: &str, late: &str) -> String {
    let played = format!(r#""bp": "{0}", "wp": "{0}", "tile": 2"#, string(&[]));
    let events = [
        ("start game", r#""game_num": 0"#),
        ("user move", &played),
        ("opponent win", ""),
        (late, r#""level": 8"#),
    ];
    let json = events.map(|(kind, info)| format!(r#"{{"event_type": "{kind}", "event_info": {{{info}}}}}"#));
    json.map(|event| format!("{id},0,5,\"{}\"\n", event.replace('"', "\"\""))).concat()
}

#[test]
fn a_level_may_come_after_the_start_of_its_game() {
    for late in ["opponent move", "end game"] {
        assert_eq!(games(&short_game("u1", late)), ["u1 level-8 loss"]);
    }
}

#[test]
fn debug_runs_are_nobody_and_a_workers_assignments_are_sessions() {
    let [first, debug, other, second] =
        ["w1:a", "debugX:debugY", "w2:b", "w1:c"].map(|id| short_game(id, "end game"));
    let files = [("a.csv", [first, debug.clone(), other].concat()), ("b.csv", second)];
    let rows = [("w1", 1), ("w2:b", 1), ("w1", 2)]
        .map(|(id, session)| format!("{id},{EMPTY_BOARD},c4,1,level-8,8,loss,{session}\n"));
    run(&files, "convert a.csv b.csv -q")
        .gives(&format!("participant,board,move,game,opponent,level,result,session\n{}", rows.concat()))
        .says("left out 1 debug run")
        .says("more than once: \"w1\"");
    convert(debug, "").says("Read 1 trial").has_no_warning();
}

#[test]
fn puzzles_are_told_of_and_read_from_their_boards() {
    let puzzle = r#""puzzles": [{"solution": "3-4-5", "player_color": "White", "all_move_RT": [700, 800], "puzzle": 7}]"#;
    let game = r#""free_play": [{"solution": "2", "player_color": "Black"}]"#;
    let export = format!(r#"{{"u1": {{{game}, {puzzle}}}, "u2": {{{puzzle}}}}}"#);
    let boards = |id: u32| format!("puzzle,board\n{id},xo......./........./........./.........\n");
    let files = [("all.json", export), ("boards.csv", boards(7)), ("other.csv", boards(8))];
    run(&files, "convert all.json -q").says("left out 2 puzzles, and so all of \"u2\"");
    let rows = ["u1", "u2"].map(|id| {
        let rest = "........./........./.........";
        format!("{id},xo......./{rest},d4,700,7,o\n{id},xo.ox..../{rest},f4,800,7,o\n")
    });
    run(&files, "convert all.json --puzzle-boards boards.csv")
        .gives(&format!("participant,board,move,rt_ms,puzzle,to_move\n{}", rows.concat()));
    run(&files, "convert all.json --puzzle-boards other.csv").refuses("0 rows for puzzle \"7\"");
}
