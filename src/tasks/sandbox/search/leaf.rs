//! The value of a position at which a search stops, seen from X's side.

use crate::sandbox::board::Board;
use crate::sandbox::strategy::{Scoring, Strategy};
use game::{Player, SquareSet};

pub const WON: f64 = 100_000.0;
/// Beyond the value of any position.
pub const UNBOUNDED: f64 = 1_000_000.0;

pub struct Evaluator {
    terms: Scoring,
    /// The empty squares and the marks of the paths met so far; kept to save allocations.
    met: Vec<(SquareSet, usize)>,
}

impl Evaluator {
    pub fn new(exponent: f64, k: usize) -> Self {
        Self { terms: Scoring::new(Strategy::Interaction, exponent, k), met: Vec::new() }
    }

    pub fn value(&mut self, board: &Board) -> f64 {
        if board.has_won(Player::X) {
            return WON;
        }
        // A fork makes a total infinite. O's counts first, whoever moves.
        let o = if board.has_won(Player::O) { f64::INFINITY } else { self.total(board, Player::O) };
        if o.is_infinite() { -WON } else { (self.total(board, Player::X) - o).min(WON) }
    }

    fn total(&mut self, board: &Board, player: Player) -> f64 {
        self.met.clear();
        let (empty, mut total) = (board.empty_squares(), 0.0);
        for path in board.open_paths(player).filter(|path| path.marks > 0) {
            let (gap, terms) = (path.squares & empty, &self.terms.pair[path.marks]);
            let pair = |&(other, marks): &(SquareSet, usize)| {
                if (gap & other).is_empty() { terms[marks] } else { 0.0 }
            };
            total += self.terms.single[path.marks] + self.met.iter().map(pair).sum::<f64>();
            self.met.push((gap, path.marks));
        }
        total
    }
}
