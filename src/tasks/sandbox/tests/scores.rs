use super::*;
use crate::reference_data;
use crate::sandbox::policy::{Parameters, Policy, Rule};
use crate::sandbox::puzzle::{find_puzzle, read_puzzles};
use crate::sandbox::strategy::{Scoring, Strategy};
use crate::sandbox::{board::Board, fit::choice::Choice, shutter::Core};
use data::{Choice as _, Table};

#[test]
#[ignore = "needs the reference data"]
fn probabilities_equal_those_of_the_authors_code() {
    let path = reference_data::k_in_a_row("scores.csv");
    let puzzles = read_puzzles(&Table::read(&path.with_file_name("boards.csv")).unwrap()).unwrap();
    let table = Table::read(&path).unwrap();
    let column = |name: &str| table.require(name).unwrap();
    let plain = Strategy::ALL.map(|strategy| (strategy.name(), strategy, None));
    let shuttered = [("interaction_shutter0", 0.0), ("interaction_shutter1", 1.0)]
        .map(|(name, size)| (name, Strategy::Interaction, Some(size)));
    for row in table.rows() {
        let start = puzzles[find_puzzle(&puzzles, row, column("board")).unwrap()].start;
        let mut board = Board::new(&start);
        for name in row.text(column("moves")).split_whitespace() {
            board.place(square(&start, name));
        }
        for &(name, strategy, shutter_size) in plain.iter().chain(&shuttered) {
            let parameters = Parameters { shutter_size, ..Parameters::PLAIN };
            let ours = Policy::new(Rule::alert(strategy), board.k()).probabilities(&board, parameters);
            let (ours, theirs) = (ours[square(&start, row.text(column("square")))], row.number(column(name)));
            assert!((ours - theirs.unwrap().unwrap()).abs() < 1e-9, "{}: {name} is {ours}", row.origin());
        }
    }
}

#[test]
fn a_worked_example_of_each_strategy() {
    // Through a1: X's row (size 3), the empty diagonal (size 1), and O's column (size 1).
    let start = position("o.../..../..../.xx.", 4);
    let (board, corner) = (Board::new(&start), square(&start, "a1"));
    let value =
        |strategy, exponent, weight| Scoring::new(strategy, exponent, 4).parts(&board, corner).value(weight);
    let expected = [3.0 / 16.0, 5.0, 1.0 + 2.0 / 9.0, 1.25 + 2.0 / 9.0, 11.25 + 2.0 / 9.0];
    for (strategy, expected) in Strategy::ALL.into_iter().zip(expected) {
        assert!((value(strategy, 2.0, 0.5) - expected).abs() < 1e-12, "{strategy:?}");
    }
    assert!((value(Strategy::Interaction, 1.0, 0.5) - (1.5 + 2.0 / 3.0)).abs() < 1e-12);
    assert_eq!([0.0, 1.0].map(|weight| value(Strategy::Linear, 2.0, weight)), [8.0, 2.0]);
}

#[test]
fn distance_is_in_king_steps_and_does_not_wrap() {
    let start = position("...../...../o..../oo.../x....", 4);
    let core = Core::of(&Board::anchored(&start, Some(square(&start, "a1")))).unwrap();
    assert_eq!(
        ["d1", "e1", "e2", "a4", "e5"].map(|name| core.distance(square(&start, name))),
        [0, 1, 1, 3, 4]
    );
}

#[test]
fn the_likelihoods_shortcut_equals_the_policy() {
    for (seed, (rows, cols, k)) in (0..).zip([(6, 6, 4), (4, 9, 4), (3, 3, 3), (8, 16, 6), (2, 26, 3)]) {
        for placement in random_placements(Rules::new(rows, cols, k).unwrap(), seed) {
            let (board, step) = (Board::anchored(&placement.position, placement.anchor), placement.step);
            let rule = Rule { forced_reply: step % 3 == 0, ..Rule::alert(Strategy::ALL[step % 5]) };
            let (policy, choice) = (Policy::new(rule, k), Choice::new(&placement, rule));
            for shutter_size in [None, Some(0.0), Some(0.3), Some(1.0), Some(2.5), Some(25.0)] {
                for opponent_weight in [0.0, 0.5, 0.8] {
                    let parameters = Parameters { lapse: 0.0, shutter_size, opponent_weight };
                    let plain = policy.probabilities(&board, parameters)[placement.square];
                    let quick = choice.weighted(opponent_weight).probability(shutter_size);
                    assert!((plain - quick).abs() < 1e-12, "{placement:?} {parameters:?}");
                }
            }
        }
    }
}
