//! Plain Monte Carlo tree search: UCT with uniformly random playouts and no knowledge of the game.
//!
//! A child is chosen by `mean reward + sqrt(2 ln N / n)` (Kocsis and Szepesvári, 2006), with a reward of
//! 1 for a win and 1/2 for a draw. Each simulation adds one node.

use crate::sandbox::board::Board;
use game::{Player, Square, SquareSet};
use rand::RngExt;
use stats::Stream;

/// A search tree. It can follow the moves of a game, and so keep what it has learnt.
#[derive(Default)]
pub struct Mcts {
    visits: f64,
    /// Summed, for the player who moved into this position.
    reward: f64,
    tried: SquareSet,
    children: Vec<(Square, Mcts)>,
}

impl Mcts {
    /// The most visited move after at least one further simulation. The game must not be over.
    pub fn choose(&mut self, board: &mut Board, simulations: u32, random: &mut Stream) -> Square {
        for _ in 0..simulations.max(1) {
            self.simulate(board, random);
        }
        // Children stand in random order, which settles what ties remain.
        let order = |a: &Self, b: &Self| a.visits.total_cmp(&b.visits).then(a.reward.total_cmp(&b.reward));
        self.children.iter().max_by(|(_, a), (_, b)| order(a, b)).expect("a simulation has added a child").0
    }

    /// Keeps only the tree below this move.
    pub fn follow(&mut self, square: Square) {
        let child = self.children.drain(..).find(|(own, _)| *own == square);
        *self = child.map(|(_, child)| child).unwrap_or_default();
    }

    /// Returns the winner.
    fn simulate(&mut self, board: &mut Board, random: &mut Stream) -> Option<Player> {
        let untried = board.empty_squares() - self.tried;
        let winner = if board.is_over() {
            play_out(board, random)
        } else if untried.is_empty() {
            let spread = 2.0 * self.visits.ln();
            let bound = |child: &Self| child.reward / child.visits + (spread / child.visits).sqrt();
            let bounds = self.children.iter_mut().map(|child| (bound(&child.1), child));
            let (_, (square, child)) =
                bounds.max_by(|a, b| a.0.total_cmp(&b.0)).expect("all moves are tried");
            board.place(*square);
            let winner = child.simulate(board, random);
            board.take_back(*square);
            winner
        } else {
            let (square, mut child) = (untried.any(random), Self::default());
            board.place(square);
            let winner = play_out(board, random);
            child.record(winner, board);
            board.take_back(square);
            self.tried = self.tried.with(square);
            self.children.push((square, child));
            winner
        };
        self.record(winner, board);
        winner
    }

    fn record(&mut self, winner: Option<Player>, board: &Board) {
        self.visits += 1.0;
        self.reward += winner.map_or(0.5, |winner| f64::from(winner != board.mover()));
    }
}

fn play_out(board: &Board, random: &mut Stream) -> Option<Player> {
    let (paths, mut mover) = (board.paths(), board.mover());
    if board.has_won(mover.opponent()) {
        return Some(mover.opponent());
    }
    let mut pieces = [Player::X, Player::O].map(|player| board.pieces(player));
    let mut empty: Vec<Square> = board.empty_squares().iter().collect();
    while !empty.is_empty() {
        let square = empty.swap_remove(random.random_range(0..empty.len()));
        let own = &mut pieces[mover as usize];
        *own = own.with(square);
        if paths.through(square).any(|path| own.contains_all(paths.squares[path])) {
            return Some(mover);
        }
        mover = mover.opponent();
    }
    None
}
