use super::*;

const BOARDS: &str = "board,rows,cols,k,x_cells,o_cells,x_moves_to_win,winning_moves,last_x,last_o\n";
const ACTIONS: &str = "participant,board,step,action,player,square\n";

fn small_study(actions: &str) -> Study {
    let study = Study(TempDir::new().unwrap());
    study.write("boards.csv", format!("{BOARDS}A,3,3,3,b2,b3,,,,\n"));
    study.write("actions.csv", format!("{ACTIONS}{actions}"));
    study
}

#[test]
fn an_impossible_action_is_named_with_its_line() {
    for (row, cause) in [
        ("7,A,3,place,X,a1", "a1 is on an occupied square"),
        ("7,A,3,place,X,b2", "b2 is on an occupied square"),
        ("7,A,3,place,X,d1", "not a square of this board"),
        ("7,A,3,place,X,", "needs a square"),
        ("7,A,3,place,O,c1", "this mark is x's"),
        ("7,A,3,undo,O,a1", "the latest mark is on a2"),
        ("8,A,1,undo,,", "nothing to undo"),
        ("7,B,3,place,X,c1", "unknown board \"B\""),
        ("7,A,3,click,X,c1", "must be place, undo or reset"),
        ("7,A,2,place,X,c1", "a step 2 on this board already"),
        ("7,A,2.5,place,X,c1", "not a plain whole number"),
        ("NA,A,1,place,X,c1", "marks a missing value"),
        ("1.23457E+14,A,1,place,X,c1", "a spreadsheet has rounded"),
    ] {
        let study = small_study(&format!("7,A,1,place,X,a1\n7,A,2,place,O,a2\n{row}\n"));
        let said = study.says(&format!("sandbox fit {LOG} --out fits"), 1);
        assert!(said.contains("actions.csv, line 4: ") && said.contains(cause), "{said}");
        assert!(!study.path("fits").exists());
    }
}

#[test]
fn an_impossible_board_is_named_with_its_line() {
    for (row, cause) in [
        ("A,3,3,3,b2,b3,,,,", "a second board is called"),
        ("B,3,3,4,b2,b3,,,,", "does not fit"),
        ("B,3,3,3,b2,b2,,,,", "both players hold b2"),
        ("B,3,3,3,a1 a2 a3,b3,,,,", "already over"),
        ("B,3,3,3,b2,b4,,,,", "o_cells: \"b4\" is not a square"),
        ("B,3,3,3,b2,b3,9,,,", "x_moves_to_win must be 1 to 4"),
        ("B,3,3,3,b2,b3,3,b3,,", "occupied square"),
        ("B,3,3,3,b2,b3,,,b2,", "last_x must be"),
    ] {
        let study = small_study("");
        study.write("boards.csv", study.read("boards.csv") + row);
        let said = study.says("sandbox search --boards boards.csv", 1);
        assert!(said.contains("boards.csv, line 3: ") && said.contains(cause), "{said}");
    }
}

#[test]
fn a_wrong_solution_is_pointed_out_and_a_missing_one_is_filled_in() {
    let study = small_study("");
    study
        .write("boards.csv", format!("{BOARDS}A,3,3,3,b2,b3,,,,\nB,3,3,3,b2,b3,2,b1,,\nC,3,3,3,b2,a1,,,,\n"));
    let said = study.says("sandbox search --boards boards.csv --out proofs", 0);
    assert!(said.contains("board \"B\": the shortest win takes 3 moves"), "{said}");
    assert!(said.contains("board \"C\": X cannot force a win"), "{said}");
    assert_eq!(column(&study.path("proofs/boards.csv"), "winning_moves"), ["a1 a2 a3 c1 c2 c3", "b1", ""]);
    assert!(
        study.says("sandbox search --boards boards.csv --sweep", 1).contains("\"C\" has no known solution")
    );
}

#[test]
fn the_log_is_replayed_in_the_order_of_its_steps_and_goes_on_after_a_win() {
    let actions = [
        "place,X,a1",
        "place,O,a2",
        "undo,O,a2",
        "place,O,b1",
        "place,X,c3",
        "place,O,c1",
        "reset,,",
        "place,X,c1",
    ];
    let rows = actions.iter().enumerate().rev().map(|(step, action)| format!("=7,A,{},{action}\n", step + 1));
    let study = small_study(&(rows.collect::<String>() + "8,A,1,place,X,a1\n9,A,1,reset,,\n"));
    let said = study.says(&format!("sandbox fit {LOG} --out fits"), 0);
    assert!(said.contains("cannot be fitted: 9\n") && said.contains("leaves them out: 8\n"), "{said}");
    assert_eq!(column(&study.path("fits/participants.csv"), "participant"), ["'=7", "8"]);
    assert_eq!(numbers(&study.path("fits/participants.csv"), "n_placements"), [6.0, 1.0]);

    let export = planfit(study.0.path(), &format!("sandbox export {LOG}")).assert().success();
    study.write("trials.csv", &export.get_output().stdout);
    assert_eq!(column(&study.path("trials.csv"), "move"), ["a1", "a2", "b1", "c3", "c1"]);
    assert_eq!(column(&study.path("trials.csv"), "to_move"), ["x", "o", "o", "x", "x"]);
    study.says("check trials.csv", 0);
}

#[test]
fn flags_that_would_do_nothing_are_refused() {
    let study = small_study("");
    study.says("sandbox simulate --boards boards.csv --depth 2", 1);
    study.says("sandbox simulate --boards boards.csv --search mcts --shutter 0", 1);
    study.says("sandbox simulate --boards boards.csv --lapse NaN", 2);
    study.says("sandbox search --boards boards.csv --runs 50", 2);
    assert!(study.says("sandbox example .", 1).contains("exists already"));
    assert!(study.says("sandbox generate --board 3x3 --k 3 --games 5", 1).contains("found no such puzzle"));
}

#[test]
fn a_gap_in_the_parameters_or_a_second_outcome_is_refused() {
    let study = small_study("7,A,1,place,X,a1\n");
    study.write(
        "people.csv",
        "participant,strategy,lapse,solved\n7,linear,0.1,1\n8,linear,,0\n7,linear,0.1,0\n",
    );
    let said = study.says("sandbox simulate --boards boards.csv --params people.csv", 1);
    assert!(said.contains("line 3: lapse is missing"), "{said}");
    let said = study.says(&format!("sandbox stats {LOG} --outcomes people.csv"), 1);
    assert!(said.contains("line 4: this participant has an outcome already"), "{said}");
}
