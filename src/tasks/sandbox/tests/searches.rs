use super::*;
use crate::sandbox::proof::{OutOfNodes, Prover, Solution};
use crate::sandbox::{agent::mcts::Mcts, board::Board};
use game::SquareSet;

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
    assert_eq!(
        Prover::new(&Position::empty(Rules::new(6, 6, 4).unwrap()), 100).shortest_win(8),
        Err(OutOfNodes)
    );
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
