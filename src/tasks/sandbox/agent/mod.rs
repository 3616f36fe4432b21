//! Simulated people: a strategy alone, or a search in the head before each placement.

mod lookahead;
pub(super) mod mcts;
pub mod prediction;
pub mod roster;

use super::policy::{Parameters, Policy, Rule};
use super::{board::Board, puzzle::Puzzle, search::Evaluator};
use game::{Player, Position, Square};
use lookahead::{Lookahead, Tree};
use mcts::Mcts;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use stats::{Seed, Stream};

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

/// An agent along one line of play, with all that it remembers.
struct Line<'a> {
    agent: &'a Agent,
    policy: Policy,
    board: Board,
    lookahead: Tree,
    mcts: Mcts,
}

impl<'a> Line<'a> {
    fn new(agent: &'a Agent, start: &Position) -> Self {
        let (policy, board) = (Policy::new(agent.rule, start.rules().k()), Board::new(start));
        Self { agent, policy, board, lookahead: Tree::default(), mcts: Mcts::default() }
    }

    /// The move that the agent means to make, lapses aside.
    fn think(&mut self, random: &mut Stream) -> Square {
        let parameters = Parameters { lapse: 0.0, ..self.agent.parameters };
        let Self { policy, board, .. } = self;
        match self.agent.search {
            None => policy.probabilities(board, parameters).draw(board.empty_squares(), 1, 0.0, random)[0],
            Some(InternalSearch::Mcts { simulations }) => self.mcts.choose(board, simulations, random),
            Some(InternalSearch::AlphaBeta { plies, branching }) => {
                let evaluator = Evaluator::new(self.agent.rule.exponent, board.k());
                Lookahead { policy, parameters, branching: branching.into(), evaluator, board, random }
                    .choose(&mut self.lookahead, plies)
            }
        }
    }

    fn play(&mut self, square: Square) {
        self.board.place(square);
        self.lookahead.follow(square);
        self.mcts.follow(square);
    }
}

/// A simulated attempt. Squares are given by index.
#[derive(Serialize, Deserialize)]
pub struct Play {
    /// A reset stands between one line and the next.
    pub lines: Vec<Vec<usize>>,
    /// The first move of most of the lines that X won, or else of most lines.
    pub answer: usize,
}

impl Agent {
    /// Plays lines until the game ends or X's moves are used up, for at least one placement in all.
    pub fn attempt(&self, puzzle: &Puzzle, placements: usize, seed: Seed) -> Play {
        let longest = puzzle.moves_to_win.map_or(usize::MAX, |moves| 2 * moves - 1);
        let (mut random, mut left) = (seed.stream(), placements.max(1));
        let (mut lines, mut support) = (Vec::new(), vec![(0, 0); puzzle.rules().square_count()]);
        while left > 0 {
            let (mut line, mut squares) = (Line::new(self, &puzzle.start), Vec::new());
            while squares.len() < longest.min(left) && !line.board.is_over() {
                let lapses = random.random::<f64>() < self.parameters.lapse;
                let empty = line.board.empty_squares();
                let square = if lapses { empty.any(&mut random) } else { line.think(&mut random) };
                line.play(square);
                squares.push(square.index());
            }
            let (wins, tries) = &mut support[squares[0]];
            *wins += usize::from(line.board.has_won(Player::X));
            *tries += 1_usize;
            left -= squares.len();
            lines.push(squares);
        }
        let answer = lines.iter().map(|line| line[0]).max_by_key(|&first| support[first]);
        Play { answer: answer.expect("there is a line"), lines }
    }
}
