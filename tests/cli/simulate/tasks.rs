use super::{SHARP, Study, WINNING, assert_near, assert_says};

/// x cannot stop o's open three.
const LOSING: &str = "x.......x/...ooo.../........./x........";
/// The last two squares complete no line.
const DRAWN: &str = "xxooxxoo./ooxxooxxo/xxooxxoox/ooxxooxx.";

#[test]
fn a_choice_is_between_the_two_options_and_the_oracle_tosses_a_coin_between_equals() {
    let study = Study::new(&format!(
        "board,option_1,option_2,choice,value_1,value_2\n{WINNING},d3,i4,d3,1,0\n{WINNING},i4,d3,1,draw,win\n\
         {WINNING},d3,i4,D3,-1,-1\n{WINNING},d3,i4,2,1,NA\n"
    ));
    study.simulate(&format!("{SHARP} --out out"));
    assert_near(study.look_up("out/moves.csv", "square", "i4", "probability"), 0.05, 1e-15);
    assert_eq!(study.look_up("out/moves.csv", "square", "a4", "probability"), 0.0);
    assert_eq!(study.column("out/trials.csv", "correct"), ["1", "0", "1", "0"]);
    assert_eq!(study.column("out/trials.csv", "oracle_correct"), ["1", "0", "0.5", ""]);
    assert_eq!(study.measure("out", "choice_accuracy"), 0.5);
    assert_near(study.measure("out", "choice_advantage"), 0.5 / 3.0, 1e-6);
}

#[test]
fn the_solver_gives_the_oracle_values_for_the_mover() {
    let must_block = "x.......x/ooo....../........./....x....";
    let study = Study::new(&format!(
        "board,option_1,option_2,choice,rating,value\n{WINNING},,,,6,loss\n{LOSING},,,,2,\n{DRAWN},,,,4,\n\
         xxx....../ooo....../........./.........,d4,i1,d4,,\n{must_block},i1,i2,i1,,\n"
    ));
    study.simulate(&format!("{SHARP} --solve --out out"));
    assert_eq!(study.column("out/trials.csv", "oracle_rating"), ["7", "1", "4", "", ""]);
    assert_eq!(study.column("out/trials.csv", "oracle_correct"), ["", "", "", "1", "0.5"]);
    assert_eq!(study.measure("out", "oracle_rating_correlation"), 1.0);
    assert!(study.measure("out", "rating_correlation") > 0.99);
}

#[test]
fn signed_values_with_o_to_move_are_not_guessed_at() {
    let study = Study::new(&format!("board,to_move,rating,value\n{WINNING},x,5,1\n{WINNING},o,5,1\n"));
    assert_says(&study.simulate("--out unsaid"), "--values-for");
    assert!(!study.read("unsaid/trials.csv").contains("oracle"));
    for (side, ratings) in [("x", ["7", "1"]), ("mover", ["7", "7"])] {
        study.simulate(&format!("--values-for {side} --out {side}"));
        assert_eq!(study.column(&format!("{side}/trials.csv"), "oracle_rating"), ratings);
    }
}

#[test]
fn faulty_tasks_are_refused_with_their_line() {
    for (columns, cells, wanted) in [
        ("option_1,option_2", "d3,a3", "line 2: option_2: the move a3 is on an occupied square"),
        ("option_1,option_2", "d3,z9", "option_2: \"z9\" is not a square"),
        ("option_1,option_2", "d3,d3", "two different squares"),
        ("option_1", "d3", "two different squares"),
        ("option_1,option_2,choice", "d3,e3,f3", "neither option_1 nor option_2"),
        ("option_1,option_2,choice,move", "d3,e3,d3,e3", "the choice and the move differ"),
        ("option_1,option_2,value_1", "d3,e3,0.5", "value_1 is \"0.5\"; write win"),
        ("option_1,option_2,rating", "d3,e3,4", "both options and a rating"),
        ("rating", &format!("3\n{WINNING},0"), "line 3: rating is \"0\"; it must be from 1"),
        ("move", "d3", "--solve serves the oracle"),
    ] {
        let study = Study::new(&format!("board,{columns}\n{WINNING},{cells}\n"));
        assert_says(&study.run("simulate log.csv --params params.csv --solve", 1), wanted);
    }
}

#[test]
fn an_elo_rating_in_the_log_is_only_carried_through() {
    let study = Study::new(&format!("board,rating\n{WINNING},1500\n"));
    assert_says(&study.simulate("--out out"), "holds no number from 1 to 7");
    assert_eq!(study.column("out/trials.csv", "rating"), ["1500"]);
}
