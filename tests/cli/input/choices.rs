//! Logs that state choices between two moves, or the last moves.

use super::{convert, run};

const BOARD: &str = "xo./.x./..o";

#[test]
fn their_columns_are_known_however_they_are_spelled() {
    let log = format!("Board,Option1,Option 2,choice,LastX\n{BOARD},a1,c3,2,b2\n");
    convert(log, "--k 3").gives(&format!("board,k,option_1,option_2,choice,last_x\n{BOARD},3,a1,c3,2,b2\n"));
    convert(format!("board,move,option_1,option_2\n{BOARD},a1,a1,\n"), "--k 3")
        .refuses("two different squares");
}

#[test]
fn check_counts_choices_as_moves_and_lists_every_bad_one() {
    let rows =
        ["a1,,,,", ",a1,c3,c3,", ",a1,c3,b1,", ",a1,c3,1,a1"].map(|row| format!("ann,{BOARD},{row}\n"));
    let files =
        [("log.csv", format!("participant,board,move,option_1,option_2,choice,last_o\n{}", rows.concat()))];
    let out = run(&files, "check log.csv --k 3").says("found 2 problems").out;
    for expected in ["line 4: the square chosen", "line 5: last_o", "2 valid trials, 2 moves"] {
        crate::assert_says(&out, expected);
    }
    run(&files, "convert log.csv --k 3 --skip-invalid").says("Read 2 trials");
}
