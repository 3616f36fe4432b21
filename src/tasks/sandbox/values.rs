//! A number for each square.

use game::{MAX_SQUARES, Square, SquareSet};
use rand::RngExt;
use stats::Stream;
use std::ops::{Index, IndexMut};

#[derive(Clone, Debug)]
pub struct Values([f64; MAX_SQUARES]);

impl Values {
    pub const ZERO: Self = Self([0.0; MAX_SQUARES]);

    /// Makes probabilities of the values of these squares. Negative ones count as 0, and a total of 0
    /// gives equal probabilities.
    pub fn normalise(&mut self, squares: SquareSet) {
        let mut total = 0.0;
        for square in squares.iter() {
            self[square] = self[square].max(0.0);
            total += self[square];
        }
        let chance = 1.0 / squares.len() as f64;
        for square in squares.iter() {
            self[square] = if total > 0.0 { self[square] / total } else { chance };
        }
    }

    /// Mixes probabilities with a choice at random.
    pub fn add_lapse(&mut self, squares: SquareSet, lapse: f64) {
        let at_random = lapse / squares.len() as f64;
        for square in squares.iter() {
            self[square] = (1.0 - lapse) * self[square] + at_random;
        }
    }

    /// Draws squares without replacement, each with its probability plus `floor` as its weight. Without
    /// a floor, ask for only one.
    pub fn draw(&self, mut squares: SquareSet, count: usize, floor: f64, random: &mut Stream) -> Vec<Square> {
        let mut total = 1.0 + floor * squares.len() as f64;
        let mut drawn = Vec::with_capacity(count.min(squares.len()));
        while drawn.len() < count {
            let mut left = random.random::<f64>() * total;
            // Rounding may carry the draw past the end, where the last possible square takes it.
            let mut chosen = None;
            for square in squares.iter().filter(|&square| self[square] + floor > 0.0) {
                chosen = Some(square);
                left -= self[square] + floor;
                if left < 0.0 {
                    break;
                }
            }
            let Some(square) = chosen else { break };
            total -= self[square] + floor;
            squares = squares - SquareSet::EMPTY.with(square);
            drawn.push(square);
        }
        drawn
    }
}

impl Index<Square> for Values {
    type Output = f64;
    #[inline]
    fn index(&self, square: Square) -> &f64 {
        &self.0[square.index()]
    }
}

impl IndexMut<Square> for Values {
    #[inline]
    fn index_mut(&mut self, square: Square) -> &mut f64 {
        &mut self.0[square.index()]
    }
}

/// In nats, of the shares that these weights have of their total. NaN if that is 0.
pub fn entropy(weights: &[f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    let shares = weights.iter().filter(|&&weight| weight > 0.0).map(|weight| weight / total);
    if total > 0.0 { shares.map(|share| share * share.recip().ln()).sum() } else { f64::NAN }
}
