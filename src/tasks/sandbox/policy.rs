//! The five scoring strategies: what an empty square is worth to the player who moves, and so how likely it is.

use super::{board::Board, shutter::Shutter, values::Values};
use game::{MAX_K, Player, Square, SquareSet};
use serde::{Deserialize, Serialize};

/// The value of a winning square or a fork, and the cap on all others.
pub const WIN: f64 = 100.0;
const FORCING_BONUS: f64 = 10.0;
const REPLY: f64 = 10.0;
pub const DEFAULT_EXPONENT: f64 = 2.0;
/// The opponent weight at which both players' paths count alike.
pub const EVEN_WEIGHT: f64 = 0.5;

data::choice! {
    #[derive(Hash, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Strategy {
        Density = "density",
        Linear = "linear",
        NonLinear = "non-linear" | "non_linear" | "nonlinear",
        Interaction = "interaction",
        Forcing = "forcing",
    }
}

impl Strategy {
    pub const ALL: [Self; 5] =
        [Self::Density, Self::Linear, Self::NonLinear, Self::Interaction, Self::Forcing];
}

/// What a square owes to X's paths and to O's.
#[derive(Clone, Copy, Debug)]
pub struct Parts([f64; 2]);

impl Parts {
    #[inline]
    pub fn value(self, opponent_weight: f64) -> f64 {
        let [x, o] = self.0;
        (2.0 * ((1.0 - opponent_weight) * x + opponent_weight * o)).min(WIN)
    }
}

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

/// A rule, made ready for one `k`: its terms by the sizes of paths.
pub struct Policy {
    strategy: Strategy,
    forced_reply: bool,
    pub single: [f64; MAX_K],
    /// Infinite for a fork.
    pub pair: [[f64; MAX_K]; MAX_K],
}

impl Policy {
    pub fn new(Rule { strategy, exponent, forced_reply }: Rule, k: usize) -> Self {
        let (mut single, mut pair) = ([0.0; MAX_K], [[0.0; MAX_K]; MAX_K]);
        for a in 1..k {
            single[a] =
                if strategy == Strategy::Linear { a as f64 } else { ((k - a) as f64).powf(-exponent) };
            for (b, term) in pair[a].iter_mut().enumerate().take(k).skip(1) {
                *term = ((a * b) as f64 / ((k - 1).pow(2) - a * b) as f64).powf(exponent);
            }
        }
        Self { strategy, forced_reply: forced_reply && strategy != Strategy::Density, single, pair }
    }

    pub fn parts(&self, board: &Board, square: Square) -> Parts {
        if self.strategy == Strategy::Density {
            // Split evenly, so that the opponent weight leaves it alone.
            return Parts([density(board, square) / 2.0; 2]);
        }
        Parts([self.part(board, square, Player::X), self.part(board, square, Player::O)])
    }

    fn part(&self, board: &Board, square: Square, player: Player) -> f64 {
        let (k, is_own) = (board.k(), player == board.mover());
        let has_pairs = matches!(self.strategy, Strategy::Interaction | Strategy::Forcing);
        let other_empties = board.empty_squares() - SquareSet::EMPTY.with(square);
        let (mut gaps, mut sizes) = ([SquareSet::EMPTY; 4 * MAX_K], [0_u8; 4 * MAX_K]);
        let (mut count, mut sum, mut threatens) = (0, 0.0, false);
        for path in board.open_paths_through(square, player) {
            let size = path.marks + usize::from(is_own);
            if size == 0 || size == k {
                continue;
            }
            sum += self.single[size];
            threatens |= is_own && size == k - 1;
            if has_pairs {
                let (gap, terms) = (path.squares & other_empties, &self.pair[size]);
                for (&other_gap, &other_size) in gaps[..count].iter().zip(&sizes) {
                    sum += if (gap & other_gap).is_empty() { terms[usize::from(other_size)] } else { 0.0 };
                }
                (gaps[count], sizes[count]) = (gap, size as u8);
                count += 1;
            }
        }
        match self.strategy {
            _ if sum.is_infinite() => WIN,
            Strategy::Forcing if threatens => sum + FORCING_BONUS,
            _ => sum,
        }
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
            values[square] = weight * self.parts(board, square).value(opponent_weight);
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
        let value = |square| self.parts(board, square).value(EVEN_WEIGHT);
        squares.sort_by_cached_key(|&square| -(value(square) / TIE).round() as i64);
        squares
    }
}

fn density(board: &Board, square: Square) -> f64 {
    let (own, near) = (board.pieces(board.mover()), board.paths().around(square));
    let further = board.paths().grow(near) - near;
    (own & near).len() as f64 / 8.0 + (own & further).len() as f64 / 16.0
}
