//! `explain` and `play`.

use crate::{column, planfit};
use std::fs;
use tempfile::TempDir;

/// x wins at b2 or f2.
const BOARD: &str = "........./..oo...../..xxx..../....o....";

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let params = include_str!("../../data/example-params.csv").replace("sim1", "<script>");
    fs::write(folder.path().join("params.csv"), params).unwrap();
    folder
}

#[test]
fn explain_shows_probabilities_patterns_and_a_search() {
    let folder = folder();
    let flags = "--params params.csv --participant <script> --set drop_rate=0 --set lapse_rate=0 --set w_3=3 --svg why.svg";
    let output =
        planfit(folder.path(), &format!("explain {BOARD} {flags}")).assert().success().get_output().clone();
    let text = String::from_utf8(output.stdout).unwrap();
    let row: Vec<&str> =
        text.lines().find(|line| line.starts_with(" 2")).unwrap().split_whitespace().collect();
    assert_eq!(row[3..6], ["x"; 3]);
    assert!(row[2].parse::<f64>().unwrap() + row[6].parse::<f64>().unwrap() > 97.0, "{text}");
    let threes = text
        .lines()
        .filter(|line| line.contains("w_3") && line.contains("c2 d2 e2") && line.contains("3.00"));
    assert_eq!(threes.count(), 2, "{text}");
    assert!(
        text.contains("Principal variation: x b2\n") || text.contains("Principal variation: x f2\n"),
        "{text}"
    );
    let svg = fs::read_to_string(folder.path().join("why.svg")).unwrap();
    assert!(
        svg.contains("&lt;script&gt;") && !svg.contains("<script") && svg.contains("principal variation")
    );
}

#[test]
fn explain_refuses_what_it_cannot_explain() {
    let folder = folder();
    for (arguments, message) in [
        (format!("{BOARD} --params params.csv"), "pick one with --participant"),
        (
            format!("{BOARD} --params params.csv --participant nobody"),
            "no row of the parameters has participant",
        ),
        ("xxxx/ooo./..../.... --model chance".into(), "already over"),
        ("xx../..../..../.... --model chance".into(), "impossible piece counts"),
    ] {
        let output =
            planfit(folder.path(), &format!("explain {arguments}")).assert().code(1).get_output().clone();
        assert!(String::from_utf8(output.stderr).unwrap().contains(message), "{arguments}");
    }
}

#[test]
fn leaving_a_game_keeps_its_moves_and_overwrites_nothing() {
    let folder = folder();
    for _ in 0..2 {
        planfit(folder.path(), "play --model chance").write_stdin("E2\nquit\n").assert().success();
    }
    for log in ["planfit-play-1.csv", "planfit-play-2.csv"] {
        assert_eq!(column(&folder.path().join(log), "participant"), ["human", "model"]);
    }
    planfit(folder.path(), "play --model chance --save params.csv").assert().code(1);
    assert_eq!(column(&folder.path().join("params.csv"), "participant").len(), 4);
}

/// util-linux's `script` runs the game on a pseudo-terminal, and each answer waits for its prompt.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the program script"]
fn a_game_in_a_real_terminal_becomes_a_trial_log() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};

    let folder = folder();
    let game = "test -t 0 && test -t 1 && \"$PLANFIT\" play --params params.csv --participant sim2 --games 2 --save game.csv";
    let mut command = Command::new("script");
    command
        .args(["-qec", game, "/dev/null"])
        .env("PLANFIT", env!("CARGO_BIN_EXE_planfit"))
        .env("SHELL", "/bin/sh");
    let mut terminal =
        command.current_dir(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keys, mut screen) = (terminal.stdin.take().unwrap(), terminal.stdout.take().unwrap());
    // A typing error, then every square in turn, and each twice.
    let squares = (1..=4).flat_map(|row| ('a'..='i').map(move |letter| format!("{letter}{row}")));
    let mut answers =
        ["z99".to_owned()].into_iter().chain(squares.flat_map(|square| [square.clone(), square]).cycle());
    let (mut seen, mut byte) = (String::new(), [0]);
    while screen.read(&mut byte).unwrap() == 1 {
        seen.push(byte[0].into());
        if seen.ends_with("Your move (x): ") || seen.ends_with("Your move (o): ") {
            writeln!(keys, "{}", answers.next().unwrap()).unwrap();
        }
    }
    assert!(terminal.wait().unwrap().success(), "{seen}");
    for text in ["\"z99\" is not a square", "a1 is taken", "Game 2: you are o", "The model wins.", "Saved "] {
        assert!(seen.contains(text), "{text:?} is not in:\n{seen}");
    }
    let log = folder.path().join("game.csv");
    assert_eq!((column(&log, "participant")[0].as_str(), column(&log, "move")[0].as_str()), ("human", "a1"));
    for arguments in ["check game.csv", "elo game.csv --out elo"] {
        planfit(folder.path(), arguments).assert().success();
    }
}

#[test]
fn a_picture_replaces_only_an_earlier_one() {
    let folder = folder();
    let command = format!("explain {BOARD} --params params.csv --participant sim2 --samples 10 --svg");
    let before = fs::read(folder.path().join("params.csv")).unwrap();
    for (file, status) in [("why.svg", 0), ("why.svg", 0), ("params.csv", 1)] {
        planfit(folder.path(), &format!("{command} {file}")).assert().code(status);
    }
    assert_eq!(fs::read(folder.path().join("params.csv")).unwrap(), before);
}
