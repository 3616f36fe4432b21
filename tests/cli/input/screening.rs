//! What `check` says of people, and what a run keeps of the warnings about its input.

use super::{EMPTY_BOARD, LOG, run};
use crate::{assert_says, column, exits_with};
use std::fs;

#[test]
fn check_flags_people_and_gives_the_flag_that_leaves_them_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut log = String::from("participant,board,move,rt_ms,trial\n");
    // Each has twelve chances to win at d4.
    for (id, misses, time, step) in
        [("ann", 6, 900, 150), ("bot", 0, 1000, 1), ("cy", 0, 100, 50), ("di", 11, 800, 170)]
    {
        for trial in 0..12 {
            let square = if trial < misses { "i1" } else { "d4" };
            log += &format!(
                "{id},xxx....../ooo....../........./.........,{square},{},{trial}\n",
                time + step * trial
            );
        }
    }
    log.extend((0..60).map(|id| format!("p{id},{EMPTY_BOARD},a1,,1\n")));
    fs::write(folder.path().join("log.csv"), log).unwrap();
    let said = exits_with(0, folder.path(), "check log.csv --save people.csv");
    assert_says(&said, "give --exclude bot,cy,di\n");
    assert_says(&said, "p59");
    let saved = |name| column(&folder.path().join("people.csv"), name)[..4].join(",");
    assert_eq!(saved("flags"), ",computer,fast,misses wins");
    assert_eq!([saved("missed_wins"), saved("wins_in_one")], ["6,0,0,11", "12,12,12,12"]);
    assert_eq!(saved("fast_share"), "0,0,0.333333,0");
    assert!(!exits_with(0, folder.path(), "check log.csv --exclude bot,cy,di").contains("Flagged"));
    assert_says(&exits_with(1, folder.path(), "check log.csv --save log.csv"), "exists already");
}

#[test]
fn check_counts_its_warnings() {
    let out = run(&[("log.csv", LOG.replace("Zoë", "7"))], "check log.csv").out;
    assert!(out.ends_with("No invalid rows, but 1 warning\n"), "{out}");
}

#[test]
fn a_run_keeps_the_warnings_about_its_input_until_they_are_mended() {
    let folder = tempfile::tempdir().unwrap();
    let (at, table) = (folder.path(), folder.path().join("run/input_warnings.csv"));
    fs::write(at.join("log.csv"), format!("{LOG}007,{EMPTY_BOARD},<b>,1,1\n")).unwrap();
    exits_with(0, at, "stats log.csv --skip-invalid --out run -q");
    assert_says(&column(&table, "warning")[0], "skipped log.csv, line 5");
    exits_with(0, at, "report run --out again");
    let page = fs::read_to_string(at.join("again/report.html")).unwrap();
    assert!(page.contains("skipped log.csv, line 5") && !page.contains("<b>"));
    fs::write(at.join("log.csv"), LOG).unwrap();
    exits_with(0, at, "stats log.csv --skip-invalid --out run -q");
    assert!(!table.exists() && !fs::read_to_string(at.join("run/report.html")).unwrap().contains("skipped"));
}

#[test]
fn halves_come_from_the_file_that_is_in_order_of_play() {
    let first = |time: u32| format!("{EMPTY_BOARD},a4,{time}\n");
    let second = |time: u32| format!("xo......./........./........./.........,c4,{time}\n");
    let log = |rows: &[String]| format!("board,move,rt_ms\n{}", rows.concat());
    let files = [
        ("7/data.csv", log(&[first(901), second(902), first(903), second(904)])),
        ("7/1.csv", log(&[second(902), second(904)])),
        ("7/2.csv", log(&[first(901), first(903)])),
    ];
    let rows = [(first(901), 1), (second(902), 1), (first(903), 2), (second(904), 2)];
    let rows = rows.map(|(row, half)| format!("7,{},{half}\n", row.trim_end()));
    run(&files, "convert 7 --halves").gives(&format!("participant,board,move,rt_ms,half\n{}", rows.concat()));
}
