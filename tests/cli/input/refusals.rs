use super::{EMPTY_BOARD, LOG, convert, run};

#[test]
fn a_bad_row_is_refused_with_its_line_and_cause() {
    for (row, cause) in [
        ("1,x......../........./........./.........,a4,1,1", "the move a4 is on an occupied square"),
        ("1,xxxx...../ooo....../........./.........,a1,1,1", "the game is already over"),
        ("1,xx......./........./........./.........,a1,1,1", "impossible piece counts"),
        ("1,BOARD,j1,1,1", "\"j1\" is not a square"),
        ("1,BOARD,a1,inf,1", "the response time is \"inf\", which is not a plain, finite number"),
        ("1,BOARD,a1,\"1,500\",1", "the response time is 1,500, which could be a decimal"),
        ("1,BOARD,a1,1,0", "the fold is \"0\""),
        ("1,BOARD,a1,1,5,1", "the row has 6 cells"),
        ("1,BOARD,a1", "the row has only 3"),
        (",BOARD,a1,1,1", "the participant is missing"),
        ("1.23457E+11,BOARD,a1,1,1", "a spreadsheet has rounded the participant's id"),
        ("\"1,BOARD,a1,1,1", "a quote (\") opens a cell and is not closed"),
    ] {
        let log = format!("{LOG}\n{}\n", row.replace("BOARD", EMPTY_BOARD)).replace('\n', "\r\n");
        convert(&log, "").refuses(&format!("log.csv, line 6: {cause}"));
        convert(&log, "--skip-invalid").gives(LOG).says(&format!("skipped log.csv, line 6: {cause}"));
    }
}

#[test]
fn a_bad_row_of_bitfields_is_refused_even_in_the_first_line() {
    let good = "0\t0\tBlack\t1\t900\t1\t1\n".repeat(3);
    for (row, cause) in [
        ("0\t0\tWhite\t1\t900\t1\t1", "wrong colour: the move is given to white"),
        ("0\t0\tBlack\t3\t900\t1\t1", "the move is 3; beside bitfields it must be one bit"),
        ("68719476736\t0\tWhite\t1\t900\t1\t1", "black is \"68719476736\", but a bitfield is"),
        ("1\t1\tBlack\t2\t900\t1\t1", "both players hold a4"),
        ("0\t0", "the row has only 2"),
    ] {
        convert(format!("{row}\n{good}"), "").refuses(&format!("line 1: {cause}"));
    }
}

#[test]
fn a_file_that_would_be_misread_is_refused_despite_skip_invalid() {
    let (header, rows) = LOG.split_once('\n').unwrap();
    for (content, cause) in [
        (String::new(), "log.csv: the file is empty"),
        (header.to_owned(), "it holds no trials"),
        ("name,age\nann,31\n".to_owned(), "no layout that planfit knows"),
        (format!("{rows}{LOG}"), "line 1: a row of data stands above the header"),
        (LOG.replace("fold", "Move"), "two columns are named \"Move\""),
        (LOG.replace(',', ";").replace("1500", "1.500").replace("980.5", "980"), "thousands separators"),
        ("0,0,Black,1,900,1,1\n3.44E+10,0,White,1,900,1,1\n".to_owned(), "line 2: a spreadsheet has taken"),
        ("1,0,0,0,24,900\n2,1,100000000000,0,11,900\n".to_owned(), "cut their leading zeros"),
        ("black,white,move\n0,0,3\n8,0,5\n8,32,2\n".to_owned(), "the moves are square numbers"),
        ("a,b,c,d,e,f,g\n0,0,Black,1,900,1,1\n".to_owned(), "line 1: these column names are not known"),
    ] {
        convert(content, "--skip-invalid").refuses(cause);
    }
}

#[test]
fn a_negative_time_is_left_blank_with_a_warning() {
    convert(LOG.replace("e3,", "e3,-76"), "")
        .gives(LOG)
        .says("1 negative response time blank")
        .says("line 4");
}

#[test]
fn check_names_the_command_for_a_file_that_is_no_trial_log() {
    for (content, advice) in [
        ("participant,board,action,square\n1,A,place,a1\n1,A,undo,a1\n", "`planfit sandbox stats"),
        ("participant,puzzle,piece,square\n1,A,2,a1\n", "`planfit tiling`"),
        ("participant,w_3,w_4\n1,2,9\n", "parameters, not trials"),
    ] {
        run(&[("log.csv", content)], "check log.csv").refuses(advice);
    }
}

#[test]
fn filters_choose_participants_and_refuse_unknown_ids() {
    let zoe: String =
        LOG.lines().filter(|line| !line.starts_with("007")).map(|line| format!("{line}\n")).collect();
    convert(LOG, "--participant Zoë").gives(&zoe);
    convert(LOG, "--participant Zoë,007 --exclude 007").gives(&zoe);
    convert(LOG, "--exclude 7")
        .refuses("--exclude: the log has no participant \"7\"; it has \"007\", \"Zoë\"");
    convert(LOG, "--exclude 007,Zoë").refuses("leaves no participant");
}

#[test]
fn check_lists_every_problem_and_summarises_the_rest() {
    let log =
        format!("{LOG}007,{EMPTY_BOARD},z9,1,1\n007,{EMPTY_BOARD},a1,soon,1\n007,{EMPTY_BOARD},,1700,2\n");
    let outcome = run(&[("log.csv", log)], "check log.csv").says("found 3 problems");
    assert_eq!(outcome.status, Some(1));
    let lines: Vec<String> =
        outcome.out.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for (line, start) in lines.iter().zip(["5: \"z9\"", "6: the response time", "7: the move is missing"]) {
        assert!(line.starts_with(&format!("log.csv, line {start}")), "{line}");
    }
    assert_eq!(lines[4], "007 3 2 1500 1:2 2:1 1 0.00 0 of 0");
    assert_eq!(lines[6], "4 valid trials, 3 moves, 2 participants, 2 folds, 4 in a row on 4 by 9");

    let clean = run(&[("log.csv", LOG)], "check log.csv");
    assert!(clean.status == Some(0) && clean.out.ends_with("No problems found\n"));
}
