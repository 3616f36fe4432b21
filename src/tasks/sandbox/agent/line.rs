//! An agent along one line of play, and its shallow alpha-beta search before each move.

use super::mcts::Mcts;
use crate::sandbox::policy::{Parameters, Policy, Rule};
use crate::sandbox::search::{Evaluator, UNBOUNDED, limited::CANDIDATE_FLOOR};
use crate::sandbox::{board::Board, values::Values};
use game::{Player, Position, Square, SquareSet};
use serde::Serialize;
use stats::Stream;
use std::collections::HashMap;

/// Probabilities take a kilobyte for each position.
const MOST_CACHED: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum InternalSearch {
    AlphaBeta { plies: u8, branching: u8 },
    Mcts { simulations: u32 },
}

impl InternalSearch {
    pub fn name(self) -> &'static str {
        if let Self::Mcts { .. } = self { "mcts" } else { "alpha-beta" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Agent {
    pub rule: Rule,
    pub parameters: Parameters,
    pub search: Option<InternalSearch>,
}

/// Alpha-beta's memory is its pruning: a position that it has searched keeps only the moves that were tried.
#[derive(Default)]
struct Tree(Vec<(Square, Tree)>);

pub(super) struct Line {
    /// Without its lapses.
    agent: Agent,
    pub policy: Policy,
    pub board: Board,
    tree: Tree,
    mcts: Mcts,
    evaluator: Evaluator,
    /// By X's and O's squares, since searches from one start meet the same positions. No choice changes.
    leaves: HashMap<[SquareSet; 2], f64>,
    probabilities: HashMap<([SquareSet; 2], Option<Square>), Values>,
}

impl Line {
    pub fn new(agent: &Agent, start: &Position) -> Self {
        let (policy, board) = (Policy::new(agent.rule, start.rules().k()), Board::new(start));
        let evaluator = Evaluator::new(agent.rule.exponent, board.k());
        let agent = Agent { parameters: Parameters { lapse: 0.0, ..agent.parameters }, ..*agent };
        let (tree, mcts, leaves, probabilities) = Default::default();
        Self { agent, policy, board, tree, mcts, evaluator, leaves, probabilities }
    }

    /// Forgets the line and its searches. `start` is the same as before.
    pub fn restart(&mut self, start: &Position) {
        (self.board, self.tree, self.mcts) = (Board::new(start), Tree::default(), Mcts::default());
    }

    /// The move that the agent means to make, lapses aside. The game must not be over.
    pub fn think(&mut self, random: &mut Stream) -> Square {
        let Self { agent: Agent { parameters, search, .. }, policy, board, .. } = self;
        match *search {
            None => policy.probabilities(board, *parameters).draw(board.empty_squares(), 1, 0.0, random)[0],
            Some(InternalSearch::Mcts { simulations }) => self.mcts.choose(board, simulations, random),
            Some(InternalSearch::AlphaBeta { plies, branching }) => {
                if self.probabilities.len() > MOST_CACHED {
                    self.probabilities.clear();
                    self.leaves.clear();
                }
                let mut tree = std::mem::take(&mut self.tree);
                let (_, best) = self.visit(&mut tree, plies, branching, [-UNBOUNDED, UNBOUNDED], random);
                self.tree = tree;
                best.expect("some move has a value")
            }
        }
    }

    pub fn play(&mut self, square: Square) {
        self.board.place(square);
        let child = self.tree.0.drain(..).find(|(own, _)| *own == square);
        self.tree = child.map(|(_, child)| child).unwrap_or_default();
        self.mcts.follow(square);
    }

    /// The value for the mover, and the move that has it.
    fn visit(
        &mut self,
        tree: &mut Tree,
        plies: u8,
        branching: u8,
        [alpha, beta]: [f64; 2],
        random: &mut Stream,
    ) -> (f64, Option<Square>) {
        let board = &self.board;
        let marks = [Player::X, Player::O].map(|own| board.pieces(own));
        if plies == 0 || board.is_over() {
            let value = *self.leaves.entry(marks).or_insert_with(|| self.evaluator.value(board));
            return (if board.mover() == Player::X { value } else { -value }, None);
        }
        if tree.0.is_empty() {
            let known = self.probabilities.entry((marks, board.anchor()));
            let known = known.or_insert_with(|| self.policy.probabilities(board, self.agent.parameters));
            let drawn = known.draw(board.empty_squares(), branching.into(), CANDIDATE_FLOOR, random);
            tree.0 = drawn.into_iter().map(|square| (square, Tree::default())).collect();
        }
        let (mut best, mut best_move, mut tried) = (-UNBOUNDED, None, 0);
        for (square, child) in &mut tree.0 {
            self.board.place(*square);
            let value = -self.visit(child, plies - 1, branching, [-beta, -alpha.max(best)], random).0;
            self.board.take_back(*square);
            tried += 1;
            if value > best {
                (best, best_move) = (value, Some(*square));
            }
            if best >= beta {
                break;
            }
        }
        tree.0.truncate(tried);
        (best, best_move)
    }
}
