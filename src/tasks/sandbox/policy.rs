//! From a strategy's values to the probabilities of moves.

use super::strategy::{DEFAULT_EXPONENT, EVEN_WEIGHT, Scoring, Strategy, WIN};
use super::{board::Board, shutter::Shutter, values::Values};
use game::{Square, SquareSet};
use serde::{Deserialize, Serialize};

const REPLY: f64 = 10.0;

/// How squares are scored, apart from what is fitted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub strategy: Strategy,
    pub exponent: f64,
    /// Whether a threat by the opponent overrides all values.
    pub forced_reply: bool,
}

impl Rule {
    /// As the searches use a strategy.
    pub const fn alert(strategy: Strategy) -> Self {
        Self { strategy, exponent: DEFAULT_EXPONENT, forced_reply: true }
    }
}

/// What is fitted to a person.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    pub lapse: f64,
    pub shutter_size: Option<f64>,
    pub opponent_weight: f64,
}

impl Parameters {
    pub const PLAIN: Self = Self { lapse: 0.0, shutter_size: None, opponent_weight: EVEN_WEIGHT };
}

/// A rule, made ready for one `k`.
pub struct Policy {
    pub scoring: Scoring,
    forced_reply: bool,
}

impl Policy {
    pub fn new(Rule { strategy, exponent, forced_reply }: Rule, k: usize) -> Self {
        let forced_reply = forced_reply && strategy != Strategy::Density;
        Self { scoring: Scoring::new(strategy, exponent, k), forced_reply }
    }

    /// If the mover has to answer a threat, the square that does: none against two paths, even where
    /// they lack the same square.
    pub fn forced_reply(&self, board: &Board) -> Option<SquareSet> {
        let opponent = board.mover().opponent();
        match board.paths_lacking(opponent, 1) {
            _ if !self.forced_reply || board.paths_lacking(board.mover(), 1) > 0 => None,
            0 => None,
            1 => Some(board.winning_squares(opponent)),
            _ => Some(SquareSet::EMPTY),
        }
    }

    pub fn values(&self, board: &Board, shutter: Shutter, opponent_weight: f64) -> Values {
        let (mut values, empty) = (Values::ZERO, board.empty_squares());
        if let Some(reply) = self.forced_reply(board) {
            for square in empty.iter() {
                values[square] = if reply.contains(square) { REPLY } else { -WIN };
            }
            return values;
        }
        for (square, weight) in shutter.weights(empty) {
            values[square] = weight * self.scoring.parts(board, square).value(opponent_weight);
        }
        for square in board.winning_squares(board.mover()).iter() {
            values[square] = WIN;
        }
        values
    }

    pub fn probabilities(&self, board: &Board, parameters: Parameters) -> Values {
        let shutter = Shutter::around(board, parameters.shutter_size);
        let mut values = self.values(board, shutter, parameters.opponent_weight);
        values.normalise(board.empty_squares());
        values.add_lapse(board.empty_squares(), parameters.lapse);
        values
    }

    /// All empty squares by falling value, and ties in reading order.
    pub fn ranking(&self, board: &Board) -> Vec<Square> {
        const TIE: f64 = 1e-9;
        let mut squares: Vec<Square> = board.empty_squares().iter().collect();
        let value = |square| self.scoring.parts(board, square).value(EVEN_WEIGHT);
        squares.sort_by_cached_key(|&square| -(value(square) / TIE).round() as i64);
        squares
    }
}
