//! Models that give each move's probability outright.

use super::convnet::planes;
use super::horizon::Horizon;
use game::{Canonical, GameValue, Position, Solver, SolverLimits, Square, SquareSet};
use nn::{Network, softmax};
use seed::Seed;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

#[derive(Clone, Debug, PartialEq)]
pub enum Policy {
    /// Any of the moves with the best game-theoretic value.
    Optimal,
    /// Preferences by square; 0 for those past the end.
    Softmax(Vec<f64>),
    /// Preferences by square, from the position.
    Network(Arc<Network>),
    /// Forcing lines up to some length, and a heuristic.
    Horizon(Horizon),
}

impl Policy {
    /// By square.
    pub fn probabilities(&self, position: &Position, choices: SquareSet) -> Vec<f64> {
        let squares = if *self == Self::Optimal { best_moves(position, choices) } else { choices };
        let shares = match self {
            Self::Horizon(horizon) => return horizon.probabilities(position, choices),
            Self::Optimal => softmax(squares, |_| 0.0),
            Self::Softmax(weights) => softmax(squares, |at| weights.get(at.index()).copied().unwrap_or(0.0)),
            Self::Network(network) => {
                let outputs = network.outputs(&[planes(position)]);
                softmax(squares, |square| outputs[square.index()].into())
            }
        };
        let mut probabilities = vec![0.0; position.rules().square_count()];
        squares.iter().zip(shares).for_each(|(square, share)| probabilities[square.index()] = share);
        probabilities
    }

    pub fn sample(&self, position: &Position, choices: SquareSet, seed: Seed) -> Square {
        let probabilities = self.probabilities(position, choices);
        draw(choices.iter().map(|square| (square, probabilities[square.index()])), seed)
    }
}

/// One of the squares, each with its probability.
pub fn draw(squares: impl Iterator<Item = (Square, f64)>, seed: Seed) -> Square {
    let (mut left, mut chosen) = (seed.uniform(), Square::default());
    for (square, probability) in squares.filter(|&(_, probability)| probability > 0.0) {
        (left, chosen) = (left - probability, square);
        if left < 0.0 {
            break;
        }
    }
    chosen
}

/// Part of the model's definition: other limits would prove other moves.
const LIMITS: SolverLimits = SolverLimits { nodes: 200_000, memory_mib: 16 };
const MOST_REMEMBERED: usize = 1_000_000;

/// A move that is not proved within the limits counts as a draw, as it did in the papers.
fn best_moves(position: &Position, choices: SquareSet) -> SquareSet {
    /// The winning and the losing moves. A fit asks about each position hundreds of times.
    static PROVED: LazyLock<Mutex<HashMap<Position, [SquareSet; 2]>>> = LazyLock::new(Mutex::default);
    let proved = || PROVED.lock().expect("no holder panics");
    let canonical = Canonical::of(position);
    let known = proved().get(&canonical.image).copied();
    let on_image = known.unwrap_or_else(|| {
        let moves = Solver::new(LIMITS).solve(&canonical.image, true).moves;
        let worth = |wanted| {
            moves.iter().filter(|(_, value)| *value == Some(wanted)).map(|(square, _)| *square).collect()
        };
        let sets = [GameValue::Win, GameValue::Loss].map(worth);
        let mut proved = proved();
        if proved.len() >= MOST_REMEMBERED {
            proved.clear();
        }
        proved.insert(canonical.image, sets);
        sets
    });
    let [wins, losses] =
        on_image.map(|set| choices.iter().filter(|&square| set.contains(canonical.square(square))).collect());
    [wins, choices - losses].into_iter().find(|moves| !moves.is_empty()).unwrap_or(choices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn perfect_play_shares_its_probability_among_the_best_moves() {
        let probabilities = |board: &str| {
            let position = Position::parse(board, 3, None).unwrap();
            Policy::Optimal.probabilities(&position, position.empty_squares())
        };
        // Against a corner only the centre draws; against the centre, only a corner.
        assert_eq!(probabilities("..x/.../..."), [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(probabilities(".../.x./..."), [0.25, 0.0, 0.25, 0.0, 0.0, 0.0, 0.25, 0.0, 0.25]);
        assert_eq!(probabilities("o../x../x.o"), [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
    }
}
