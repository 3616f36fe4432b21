//! Trials that arrive twice.

use super::{EMPTY_BOARD, convert, gzip, run};

const HEADER: &str = "participant,board,move,rt_ms\n";

fn rows(id: &str, times: std::ops::Range<u32>) -> String {
    times.map(|time| format!("{id},{EMPTY_BOARD},c4,{time}\n")).collect()
}

#[test]
fn a_file_that_only_repeats_others_is_left_out() {
    let log = HEADER.to_owned() + &rows("ann", 701..707);
    let part = HEADER.to_owned() + &rows("ann", 702..705);
    for (name, copy) in [("all/b.csv.gz", gzip(&log)), ("all/0-part.csv", part.into())] {
        let files = [("all/a.csv", log.clone().into_bytes()), (name, copy)];
        run(&files, "convert all").gives(&log).says("which only repeats trials").says(&name[4..]);
    }
}

#[test]
fn folds_outrank_the_file_that_they_were_split_from() {
    let row = |time, fold| format!("0\t0\tBlack\t4\t{time}\t{fold}\tann\n");
    let files = [
        ("all/ann.tsv", row(701, 1) + &row(802, 1)),
        ("all/ann/1.csv", row(701, 1)),
        ("all/ann/2.csv", row(802, 2)),
    ];
    let expected = format!(
        "participant,board,move,rt_ms,fold\nann,{EMPTY_BOARD},c4,701,1\nann,{EMPTY_BOARD},c4,802,2\n"
    );
    run(&files, "convert all").gives(&expected).says("ann.tsv, which only repeats");
}

#[test]
fn repeats_within_a_log_get_a_warning() {
    let once = rows("ann", 701..707);
    let overlapping = format!("{HEADER}{once}{}", rows("ann", 703..709));
    convert(&overlapping, "")
        .gives(&overlapping)
        .says("line 8: from here on, trials repeat earlier ones (log.csv, line 4)");
    let doubled: String = once.lines().map(|row| format!("{row}\n{row}\n")).collect();
    convert(format!("{HEADER}{doubled}"), "").says("line 3: from here on");
    convert(format!("{HEADER}{once}{}", rows("copy", 701..707)), "")
        .says("\"copy\" has the same moves and times as \"ann\"");

    let example = run(&[("none", "")], "example").has_no_warning().out;
    let untimed = super::first_columns(&example, 3);
    convert(&untimed, "").has_no_warning();
    convert(untimed.clone() + untimed.split_once('\n').unwrap().1, "").says("trials repeat earlier ones");
}

#[test]
fn repeated_openings_and_shared_puzzles_are_no_copies() {
    let opening = [
        (EMPTY_BOARD, "e2"),
        ("........./....o..../....x..../.........", "d2"),
        ("........./...oo..../...xx..../.........", "f2"),
    ];
    let game = opening.map(|(board, square)| format!("ann,{board},{square},1000\n")).concat();
    let log = HEADER.to_owned() + &game.repeat(30);
    run(&[("all/ann-1.csv", &log), ("all/ann-2.csv", &log)], "convert all")
        .says("180 trials")
        .has_no_warning();

    let puzzle = |person| format!("{person},x.o....../...oo..../...xx..../x........,f2,\n");
    convert(HEADER.to_owned() + &String::from_iter((0..50).map(puzzle)), "").has_no_warning();
}
