use crate::{column, numbers, planfit, reference_data};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::fs;
use tempfile::TempDir;

const X_WINS: &str = "a1 a2 b1 b2 c1";
const O_WINS: &str = "a1 a2 b1 b2 c3 c2";
const DRAWN: &str = "a1 b2 c3 b1 b3 a3 c1 c2 a2";
const UNFINISHED: &str = "a1 a2 b1";

/// The rows of a game of noughts and crosses, as `participant,opponent,board,move` and then `rest`.
fn rows(players: [&str; 2], moves: &str, rest: &str) -> Vec<String> {
    let mut board = *b".../.../...";
    let row = |(ply, square): (usize, &str)| {
        let (mover, other) = (players[ply % 2], players[1 - ply % 2]);
        let row = format!("{mover},{other},{},{square}{rest}\n", str::from_utf8(&board).unwrap());
        let [file, rank] = square.as_bytes() else { panic!("{square} is no square") };
        board[usize::from(4 * (b'3' - rank) + file - b'a')] = b"xo"[ply % 2];
        row
    };
    moves.split(' ').enumerate().map(row).collect()
}

fn folder_with(file: &str, text: String) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(file), text).unwrap();
    folder
}

fn stderr(folder: &TempDir, arguments: &str, code: i32) -> String {
    let assert = planfit(folder.path(), arguments).assert().code(code);
    String::from_utf8_lossy(&assert.get_output().stderr).into_owned()
}

fn four_games(rest: impl Fn(usize) -> String) -> Vec<String> {
    let games = [(["a", "b"], X_WINS), (["b", "a"], UNFINISHED), (["b", "a"], O_WINS), (["a", "b"], DRAWN)];
    games
        .into_iter()
        .enumerate()
        .flat_map(|(game, (players, moves))| rows(players, moves, &rest(game)))
        .collect()
}

#[test]
fn games_are_rebuilt_from_boards_and_an_unfinished_one_is_no_draw() {
    let folder = folder_with(
        "log.csv",
        format!("participant,note,board,move\n{}", four_games(|_| String::new()).concat()),
    );
    let said = stderr(&folder, "elo log.csv --k 3 --out elo", 0);
    assert!(said.contains("left out 1 unfinished game (the first is at log.csv, line 7)"), "{said}");
    assert_eq!(column(&folder.path().join("elo/games.csv"), "result"), ["win", "unfinished", "loss", "draw"]);
    let ratings = folder.path().join("elo/ratings.csv");
    assert_eq!(["wins", "draws", "losses"].map(|name| numbers(&ratings, name)[0]), [2.0, 1.0, 0.0]);

    stderr(&folder, "elo --results elo/games.csv --out again", 0);
    stderr(&folder, "elo log.csv --k 3 --participant a --out chosen", 0);
    for other in ["again/ratings.csv", "chosen/ratings.csv"] {
        assert_eq!(fs::read(&ratings).unwrap(), fs::read(folder.path().join(other)).unwrap());
    }
}

#[test]
fn a_game_column_allows_rows_in_any_order() {
    let mut rows = four_games(|game| format!(",{game}"));
    rows.sort();
    let folder = folder_with("log.csv", format!("participant,opponent,board,move,game\n{}", rows.concat()));
    stderr(&folder, "elo log.csv --k 3 --out elo", 0);
    let mut results = column(&folder.path().join("elo/games.csv"), "result");
    results.sort();
    assert_eq!(results, ["draw", "loss", "unfinished", "win"]);
}

#[test]
fn one_sides_moves_give_a_loss_only_on_request() {
    let games =
        [(["a", "bot"], X_WINS), (["bot", "a"], DRAWN), (["a", "bot"], O_WINS), (["a", "bot"], UNFINISHED)];
    let own = games
        .into_iter()
        .flat_map(|(players, moves)| rows(players, moves, ""))
        .filter(|row| row.starts_with("a,"));
    let own: String = own.collect();
    let folder = folder_with("log.csv", format!("participant,opponent,board,move\n{own}"));
    assert!(stderr(&folder, "elo log.csv --k 3", 1).contains("line 11: the log has only this side's moves"));
    stderr(&folder, "elo log.csv --k 3 --infer-losses --out elo", 0);
    assert_eq!(column(&folder.path().join("elo/games.csv"), "result"), ["win", "draw", "loss", "unfinished"]);

    let nameless = folder_with("log.csv", format!("participant,note,board,move\n{own}"));
    assert!(stderr(&nameless, "elo log.csv --k 3", 1).contains("no `opponent` names the other"));
}

#[test]
fn steady_opponents_link_the_sessions() {
    let games =
        [(X_WINS, ",2"), (O_WINS, ",1")].map(|(moves, session)| rows(["a", "1000"], moves, session).concat());
    let folder =
        folder_with("log.csv", format!("participant,opponent,board,move,session\n{}", games.concat()));
    let command = "elo log.csv --k 3 --by participant,session";
    assert!(stderr(&folder, command, 0).contains("2 groups that never met"));
    assert!(!stderr(&folder, &format!("{command} --steady 1000..1029 --out elo"), 0).contains("warning"));
    let ratings = folder.path().join("elo/ratings.csv");
    assert_eq!(column(&ratings, "session"), ["2", "", "1"]);
    assert!(numbers(&ratings, "elo").is_sorted_by(|a, b| a > b));
    assert!(stderr(&folder, &format!("{command} --steady 7"), 1).contains("\"7\" matches no player"));
}

#[test]
fn known_strengths_are_recovered_from_a_log_of_simulated_games() {
    let strengths = [-200.0, -50.0, 0.0, 250.0];
    let mut stream = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut log = String::from("participant,opponent,board,move\n");
    for (x, o) in (0..3200).map(|game| (game % 4, game / 4 % 4)).filter(|(x, o)| x != o) {
        let lead: f64 = strengths[x] - strengths[o] + 50.0;
        let chance = |lead: f64| 1.0 / (1.0 + 10f64.powf((80.0 - lead) / 400.0));
        let moves = match stream.random::<f64>() {
            draw if draw < chance(lead) => X_WINS,
            draw if 1.0 - draw < chance(-lead) => O_WINS,
            _ => DRAWN,
        };
        log.extend(rows([&x.to_string(), &o.to_string()], moves, ""));
    }
    let folder = folder_with("log.csv", log);
    stderr(&folder, "elo log.csv --k 3 --out elo", 0);
    let ratings = folder.path().join("elo/ratings.csv");
    for (player, elo) in numbers(&ratings, "participant").into_iter().zip(numbers(&ratings, "elo")) {
        assert!((elo - strengths[player as usize]).abs() < 30.0, "player {player}: {elo}");
    }
    let shared = numbers(&folder.path().join("elo/summary.csv"), "estimate");
    assert!((shared[0] - 50.0).abs() < 25.0 && (shared[1] - 80.0).abs() < 15.0, "{shared:?}");
}

#[test]
fn a_game_that_both_players_list_counts_once() {
    let folder =
        folder_with("results.csv", "game,participant,opponent,result\n1,a,b,1\n2,a,b,0.5\n1,b,a,0\n".into());
    stderr(&folder, "elo --results results.csv --out elo", 0);
    assert_eq!(numbers(&folder.path().join("elo/ratings.csv"), "n_games"), [2.0, 2.0]);
    assert_eq!(column(&folder.path().join("elo/summary.csv"), "term"), ["draw_margin"]);
}

#[test]
fn bad_results_are_refused_with_their_place() {
    for (rows, message) in [
        ("1,a,b,won,x", "line 2: the result is \"won\""),
        ("1,a,b,-1,x", "line 2: the result is \"-1\""),
        ("1,a,b,win,red", "line 2: the side is \"red\""),
        ("1,NA,b,win,x", "line 2: a game needs a participant"),
        ("1,a,b,win,x\n1,b,a,win,o", "line 3: game \"1\" contradicts"),
        ("1,a,b,unfinished,x", "nothing to rate"),
    ] {
        let folder = folder_with("results.csv", format!("game,participant,opponent,result,side\n{rows}\n"));
        let said = stderr(&folder, "elo --results results.csv", 1);
        assert!(said.contains(message), "{said}");
    }
    stderr(&TempDir::new().unwrap(), "elo", 2);
}

#[test]
#[ignore = "needs the reference data"]
fn the_people_of_the_generalization_experiment_are_rated() {
    let games = reference_data::four_in_a_row("generalization-games.csv");
    let folder = TempDir::new().unwrap();
    planfit(folder.path(), "elo --out elo").arg(games).assert().success();
    assert_eq!(column(&folder.path().join("elo/games.csv"), "result").len(), 908);
    let ratings = folder.path().join("elo/ratings.csv");
    assert_eq!(numbers(&ratings, "participant").iter().filter(|&&id| id < 1000.0).count(), 40);
    assert!(numbers(&ratings, "linked_group").iter().all(|&group| group == 1.0));
}

#[test]
fn a_missing_opponent_is_no_player() {
    let folder =
        folder_with("results.csv", "participant,opponent,result\na,NA,win\nb,,loss\na,b,win\n".into());
    let said = stderr(&folder, "elo --results results.csv --out elo", 0);
    assert!(
        said.contains("left out 2 games whose opponent is missing (the first is at results.csv, line 2)"),
        "{said}"
    );
    assert_eq!(numbers(&folder.path().join("elo/ratings.csv"), "n_games"), [1.0, 1.0]);
    let page = fs::read_to_string(folder.path().join("elo/report.html")).unwrap();
    assert!(
        page.contains("2 ratings from 1 game") && page.contains("deviation of 500") && !page.contains("seed")
    );
}

#[test]
fn game_ids_may_start_again_in_each_session() {
    for (columns, rows, games) in [
        ("session", "a,b,win,1,1\nb,a,loss,1,2\nb,a,loss,1,1", 2.0),
        ("session,opponent_session", "a,b,win,1,1,2\nb,a,loss,1,2,1", 1.0),
    ] {
        let folder =
            folder_with("results.csv", format!("participant,opponent,result,game,{columns}\n{rows}\n"));
        stderr(&folder, "elo --results results.csv --out elo", 0);
        assert_eq!(numbers(&folder.path().join("elo/ratings.csv"), "n_games"), [games; 2]);
    }
}

#[test]
fn a_corrected_list_of_games_is_never_overwritten() {
    let results = "participant,opponent,result\n=a,007,win\n007,=a,unfinished\n";
    let folder = folder_with("results.csv", results.into());
    let (command, list) = ("elo --results results.csv --out elo", folder.path().join("elo/games.csv"));
    stderr(&folder, command, 0);
    stderr(&folder, command, 0);
    let corrected = fs::read_to_string(&list).unwrap().replace("unfinished", "loss");
    fs::write(&list, &corrected).unwrap();
    assert!(stderr(&folder, command, 1).contains("has been edited"));
    stderr(&folder, "elo --results elo/games.csv --out elo", 1);
    assert_eq!(fs::read_to_string(&list).unwrap(), corrected);
    stderr(&folder, "elo --results elo/games.csv --out corrected", 0);
    assert_eq!(numbers(&folder.path().join("corrected/ratings.csv"), "wins"), [2.0, 0.0]);
}

#[test]
fn a_second_spelling_of_a_player_brings_a_warning() {
    let folder = folder_with("results.csv", "participant,opponent,result\nAnn,b,win\nb,ann,win\n".into());
    let said = stderr(&folder, "elo --results results.csv --out elo", 0);
    let page = fs::read_to_string(folder.path().join("elo/report.html")).unwrap();
    assert!(said.contains("look alike") && page.contains("look alike"), "{said}");
}

#[test]
fn players_are_chosen_by_ranges_too() {
    let results = "participant,opponent,result\n1,10,win\n2,11,win\n2,12,loss\n3,10,win\n";
    let folder = folder_with("results.csv", results.into());
    stderr(&folder, "elo --results results.csv --participant 1..2 --exclude 12..20 --out elo", 0);
    assert_eq!(numbers(&folder.path().join("elo/ratings.csv"), "participant"), [1.0, 10.0, 2.0, 11.0]);
}

#[test]
fn results_may_be_in_pgn() {
    let folder = tempfile::tempdir().unwrap();
    let pgn = "[Event \"a\"]\r\n[White \"Doe, Ann\"]\r\n[Black \"7\"]\r\n[Result \"0-1\"]\r\n\r\n1. e2 0-1\r\n\r\n\
               [Black \"bo\"][White \"7\"][Result \"1/2-1/2\"]\n[White \"bo\"]\n[Black \"7\"]\n[Result \"*\"]\n";
    std::fs::write(folder.path().join("games.pgn"), pgn).unwrap();
    for (flag, side) in [("", "x"), ("--black-first", "o")] {
        crate::exits_with(0, folder.path(), &format!("elo --results games.pgn {flag} --out {side}"));
        let games = folder.path().join(side).join("games.csv");
        let found = ["participant", "opponent", "result", "side"].map(|name| column(&games, name).join("|"));
        assert_eq!(found, ["Doe, Ann|7|bo", "7|bo|7", "loss|draw|unfinished", &[side; 3].join("|")]);
    }
    crate::assert_says(&crate::exits_with(1, folder.path(), "elo games.pgn"), "elo --results FILE");
    std::fs::write(folder.path().join("games.pgn"), pgn.replace("[Result \"0-1\"]", "")).unwrap();
    let said = crate::exits_with(1, folder.path(), "elo --results games.pgn");
    crate::assert_says(&said, "line 2: this game lacks the tag Result");
}
