use super::{EMPTY_BOARD, LOG, Outcome, convert, first_columns, run, string};
use crate::{planfit, reference_data};
use std::fs;

const SEVEN_COLUMNS: &str = "0\t0\tBlack\t4\t1500\t1\t007\n4\t0\tWhite\t8589934592\t980.5\t2\tZoë\n4\t8589934592\tBlack\t8192\t\t1\t007\n";

/// Squares 2 and 33 mirror each other, so the second move is legal from one end only.
fn strings(moves: [usize; 3]) -> String {
    let (none, black, white) = (string(&[]), string(&[2]), string(&[33]));
    let [first, second, third] = moves;
    format!(
        "007,0,{none},{none},{first},1500\nZoë,1,{black},{none},{second},980.5\n007,0,{black},{white},{third},\n"
    )
}

#[test]
#[ignore = "needs the reference data"]
fn every_sample_of_the_lab_reads_as_expected_or_is_refused() {
    let folder = reference_data::four_in_a_row("layouts");
    let expected = fs::read_to_string(folder.join("expected.csv")).unwrap();
    let convert = |file: &str| Outcome::of(&mut planfit(&folder, &format!("convert {file}")));
    for (file, columns) in [
        ("expected.csv", 5),
        ("bitfields-7.tsv", 5),
        ("bitfields-6-seconds.csv", 4),
        ("bitfields-header.csv", 5),
        ("strings-move-from-right.csv", 5),
        ("strings-move-from-left.csv", 4),
        ("psiturk-events.csv", 4),
    ] {
        assert_eq!(first_columns(&convert(file).out, 5), first_columns(&expected, columns), "{file}");
    }
    convert("refuse-occupied-line-9.tsv").refuses("line 9: the move f3 is on an occupied square");
    convert("refuse-spreadsheet-rounded.csv").refuses("a spreadsheet has taken the boards for numbers");
}

#[test]
#[ignore = "needs the reference data"]
fn the_published_logs_read_whole_and_convert_both_ways() {
    let folder = reference_data::four_in_a_row("");
    let text = |file| fs::read_to_string(folder.join(file)).unwrap().replace('\r', "");
    let run = |arguments| Outcome::of(&mut planfit(&folder, arguments));
    run("convert hvh.tsv").gives(&text("hvh.csv")).says("5482 trials of 40 participants");
    run("convert hvh.csv --to lab").gives(&text("hvh.tsv"));
    run("convert learning.csv").gives(&text("learning.csv"));
    run("check generalization-games.csv").says("14248 trials").says("counted from the left");
    run("check time-pressure-games.csv").says("time-outs are lost games");
}

#[test]
fn seven_columns_of_bitfields_read_and_are_written() {
    convert(SEVEN_COLUMNS, "").gives(LOG).says("bitfields, times assumed to be milliseconds");
    convert(LOG, "--to lab").gives(&SEVEN_COLUMNS.replace("\t\t", "\t0\t")).says("wrote 0 for 1 missing");
    convert("board,move\nx../.../...,b2\n", "--k 3 --to lab").refuses("line 2: the lab's layout holds only");
}

#[test]
fn an_eighth_column_is_the_trial() {
    let expected = format!("participant,board,move,rt_ms,fold,trial\n9,{EMPTY_BOARD},a4,700,2,41\n");
    convert("0 0 black 1 700 2 9 41\n", "").gives(&expected);
}

#[test]
fn named_columns_stand_in_any_order_and_seconds_become_milliseconds() {
    let named = "Move,Subject,Time,White,Black,Group\n4,007,1.5,0,0,1\n8589934592,Zoë,0.9805,0,4,2\n8192,007,NA,8589934592,4,1\n";
    convert(named, "").gives(LOG).says("times assumed to be seconds");
    convert("black,white,move\n0,0,1\n", "")
        .gives(&format!("participant,board,move\nlog,{EMPTY_BOARD},a4\n"))
        .says("participant from the file's name");
}

#[test]
fn times_that_fit_neither_unit_need_the_flag() {
    let log = "0,0,Black,1,120,1,1\n";
    convert(log, "").refuses("--time-unit s or --time-unit ms");
    convert(log, "--time-unit s")
        .gives(&format!("participant,board,move,rt_ms,fold\n1,{EMPTY_BOARD},a4,120000,1\n"));
}

#[test]
fn column_six_needs_the_flag_when_it_could_be_either() {
    let log = "0,0,0,1,700,1\n0,0,0,1,700,2\n";
    let row = format!("{EMPTY_BOARD},a4,700");
    convert(log, "").refuses("--column-six fold or --column-six participant");
    convert(log, "--column-six participant")
        .gives(&format!("participant,board,move,rt_ms\n1,{row}\n2,{row}\n"));
    convert(log, "--column-six fold")
        .gives(&format!("participant,board,move,rt_ms,fold\nlog,{row},1\nlog,{row},2\n"));
    convert("0,0,0,1,700,31\n", "").gives(&format!("participant,board,move,rt_ms\n31,{row}\n"));
}

#[test]
fn the_legal_moves_tell_from_which_end_strings_count() {
    let header = "participant,color,black_pieces,white_pieces,move,response_time\n";
    let (left, right) = (strings([2, 33, 13]), strings([33, 2, 22]));
    let expected = first_columns(LOG, 4);
    convert(&left, "").gives(&expected).says("from the left");
    convert(format!("{header}{right}"), "").gives(&expected).says("from the right");

    // Against a layout's habit, one illegal move is not enough.
    convert(&right, "").refuses("--move-from left or --move-from right");
    convert(&right, "--move-from right").gives(&expected);
    convert(right.repeat(3), "--exclude 007").says("from the right");
    convert(&left, "--move-from right --skip-invalid").says("--move-from seems wrong");

    let legal_from_both_ends = left.lines().next().unwrap();
    convert(legal_from_both_ends, "").refuses("cannot tell from which end");
}

#[test]
fn strings_may_have_a_fold_or_the_older_names() {
    // No move lands on a piece from either end, but the second board shows the first move.
    let (none, black, white) = (string(&[]), string(&[2]), string(&[30]));
    let expected = format!(
        "participant,board,move,rt_ms,fold\n7,{EMPTY_BOARD},c4,1500,1\n7,..x....../........./........./...o.....,e3,900,2\n"
    );
    convert(format!("7,0,{none},{none},2,1500,1\n7,0,{black},{white},13,900,2\n"), "").gives(&expected);
    let older = format!(
        "subject,is_comp,status,bp,wp,response,rt\n7,0,playing,{none},{none},2,1500\n7,1,playing,{black},{none},30,0\n\
         7,0,playing,{black},{white},13,900\n7,0,eval,{none},{none},5,700\n"
    );
    assert_eq!(first_columns(&convert(older, "").says("rows left out").out, 4), first_columns(&expected, 4));
}

#[test]
fn the_sites_choices_and_ratings_are_neither_moves_nor_parameters() {
    let (start, board) =
        (format!("7,0,{},{}", string(&[2]), string(&[33])), "..x....../........./........./......o..");
    convert(format!("{start},13,4100,0.0,13.0,-1.0,1.0\n"), "").gives(&format!(
        "participant,board,move,rt_ms,option_1,option_2,choice,value_1,value_2\n7,{board},e3,4100,a4,e3,e3,-1,1\n"
    ));
    convert(format!("{start},2,4100,-1.0\n{start},7,900,1.0\n"), "")
        .gives(&format!("participant,board,rt_ms,rating,value\n7,{board},4100,2,-1\n7,{board},900,7,1\n"));
}

#[test]
fn players_whose_times_are_all_zero_are_read_with_a_warning() {
    let rows = ["3,700", "1004,0", "3,0", "1001,0"].map(|row| format!("{row},{EMPTY_BOARD}\n"));
    let log = format!("participant,rt_ms,board\n{}", rows.concat());
    assert_eq!(convert(&log, "").says("give --exclude 1001..1004").out.lines().count(), 5);
    assert_eq!(convert(&log, "--exclude 1001..1004").has_no_warning().out.lines().count(), 3);
    convert(log.replace("700", "0"), "").has_no_warning();
}

#[test]
fn the_sandboxs_events_become_actions() {
    let events = [
        "start,,0",
        "clickPos_practice,1_1_1,400",
        "start,,1000",
        "clickPos,0_4_1,1900",
        "click,,1900",
        "clickPos,5_1_2,2500",
        "undoPos,0_4_1,3000",
        "reset,,3500",
        "undoPos,0_4_1,3600",
    ];
    let rows = events.map(|event| format!("u,6,hard,full,{event}\n")).concat();
    let log = format!("userid,boardSize,boardType,condition,key,value,time\n{rows}");
    let actions = ["1,place,X,e6,900", "2,place,O,b1,1500", "3,undo,O,b1,2000", "4,reset,,,2500"];
    let actions = actions.map(|action| format!("u,6_hard_full,{action}\n")).concat();
    convert(&log, "").gives(&format!("participant,board,step,action,player,square,time_ms\n{actions}"));
    convert(log.replace("5_1_2", "6_1_2"), "").refuses("line 7: the click is \"6_1_2\"");
    let files =
        [("log.csv", &*log), ("boards.csv", "board,rows,cols,k,x_cells,o_cells\n6_hard_full,6,6,4,a1,a2\n")];
    run(&files, "sandbox export log.csv --boards boards.csv --no-folds").says("Read 2 placements");
}

#[test]
fn boards_alone_other_games_and_puzzles_read() {
    let ratings = format!("board,Rating\n{EMPTY_BOARD},-1\n");
    convert(&ratings, "").gives(&ratings);
    convert(&ratings, "--to lab").refuses("line 1: there is no column `move`");
    convert("board,move,to_move\nxx./.../...,c3,x\n", "--k 3")
        .gives("board,move,k,to_move\nxx./.../...,c3,3,x\n");
    convert("board,k\n..../..../..../....,3\n", "--k 4").refuses("k is 3 here, but --k says 4");
}
