use super::agent::Agent;
use super::fit::selection::Entropies;
use super::policy::{Parameters, Policy, Rule, Strategy};
use super::proof::{OutOfNodes, Prover, Solution};
use super::puzzle::{Puzzle, find_puzzle, read_puzzles};
use super::{agent::mcts::Mcts, board::Board, fit::choice::Choice, log::Placement, shutter::Core};
use crate::reference_data;
use data::{Choice as _, Table};
use game::{Player, Position, Rules, Square, SquareSet};
use stats::Seed;

fn position(picture: &str, k: usize) -> Position {
    Position::parse(picture, k, Some(Player::X)).unwrap()
}

fn square(position: &Position, name: &str) -> Square {
    position.rules().parse_square(name).unwrap()
}

/// Random placements until the board is full, whoever wins on the way.
fn random_placements(rules: Rules, seed: u64) -> Vec<Placement> {
    let (mut position, mut anchor, mut random) = (Position::empty(rules), None, Seed::new(seed).stream());
    let place = |step| {
        let square = position.empty_squares().any(&mut random);
        let placement = Placement { step, position, anchor, square, rt_ms: None };
        anchor = if position.mover() == Player::X { Some(square) } else { anchor };
        position = position.after(square);
        placement
    };
    (1..=rules.square_count()).map(place).collect()
}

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
    let value = |strategy, exponent, weight| {
        Policy::new(Rule { exponent, ..Rule::alert(strategy) }, 4).parts(&board, corner).value(weight)
    };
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
    let distances = ["d1", "e1", "e2", "a4", "e5"].map(|name| core.distance(square(&start, name)));
    assert_eq!(distances, [0, 1, 1, 3, 4]);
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

/// Tries every move and every reply.
fn wins_with(position: Position, first: Square, moves: usize) -> bool {
    let attacked = position.after(first);
    let loses = |reply| {
        let next = attacked.after(reply);
        next.winner().is_none()
            && next.empty_squares().iter().any(|square| wins_with(next, square, moves - 1))
    };
    let replies = attacked.empty_squares();
    attacked.winner().is_some() || (moves > 1 && !replies.is_empty() && replies.iter().all(loses))
}

#[test]
fn proofs_equal_those_of_brute_force() {
    let mut lengths = [0; 5];
    for (rows, cols, k, marks, games) in [(3, 4, 3, 2, 30), (4, 4, 3, 4, 60), (5, 5, 4, 14, 300)] {
        for seed in 0..games {
            let start = random_placements(Rules::new(rows, cols, k).unwrap(), seed)[marks].position;
            if start.winner().is_some() {
                continue;
            }
            let plain = (1..=4).find_map(|moves| {
                let first_moves: SquareSet =
                    start.empty_squares().iter().filter(|&first| wins_with(start, first, moves)).collect();
                (!first_moves.is_empty()).then_some(Solution { moves, first_moves })
            });
            assert_eq!(Prover::new(&start, u64::MAX).shortest_win(4), Ok(plain), "{start}");
            lengths[plain.map_or(0, |solution| solution.moves)] += 1;
        }
    }
    assert!(lengths.iter().all(|&count| count > 0), "{lengths:?}");
}

#[test]
fn a_proof_that_runs_out_of_nodes_claims_nothing() {
    let empty = Position::empty(Rules::new(6, 6, 4).unwrap());
    assert_eq!(Prover::new(&empty, 100).shortest_win(8), Err(OutOfNodes));
}

#[test]
fn mcts_finds_the_only_defence_and_keeps_its_tree() {
    let mut random = Seed::new(1).stream();
    let start = position("oo./.x./x..", 3).after(Square::new(8));
    let (mut board, mut tree) = (Board::new(&start), Mcts::default());
    assert_eq!(tree.choose(&mut board, 500, &mut random), square(&start, "c3"));

    let start = position("o../ox./..x", 3);
    let (mut board, mut tree) = (Board::new(&start), Mcts::default());
    assert_eq!(tree.choose(&mut board, 2000, &mut random), square(&start, "a1"));
    tree.follow(square(&start, "a1"));
    board.place(square(&start, "a1"));
    let reply = tree.choose(&mut board, 1, &mut random);
    tree.follow(reply);
    board.place(reply);
    // One simulation could not find this win without the earlier ones.
    assert!(board.winning_squares(Player::X).contains(tree.choose(&mut board, 1, &mut random)));
}

#[test]
fn the_entropy_after_selection_is_that_of_the_simulated_people_who_get_there() {
    let start = position("..../.xo./..../....", 3);
    let moves = ["b2", "b1"].map(|name| square(&start, name));
    let puzzle = |start, last_moves| Puzzle {
        name: String::new(),
        start,
        moves_to_win: Some(2),
        winning_moves: None,
        last_moves,
        paper_complexity: None,
    };
    let (full, truncated) = (puzzle(start, None), puzzle(start.after(moves[0]).after(moves[1]), Some(moves)));
    let agents = [0.0, 1.0].map(|lapse| {
        let parameters = Parameters { lapse, shutter_size: Some(0.0), ..Parameters::PLAIN };
        Agent { rule: Rule::alert(Strategy::Forcing), parameters, search: None }
    });
    let mut counts = [0.0; 16];
    for line in agents.iter().flat_map(|agent| agent.attempt(&full, 180_000, Seed::new(1)).lines) {
        counts[line[2]] += f64::from(line[..2] == moves.map(Square::index));
    }
    let (expected, simulated) =
        (Entropies::expected(&agents, &truncated).unwrap(), super::values::entropy(&counts));
    assert!((expected.full_selected - simulated).abs() < 0.1, "{expected:?} {simulated}");
    assert!(expected.full > simulated + 0.4, "{expected:?} {simulated}");
}
