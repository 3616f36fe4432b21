//! The value of a position: central squares, and patterns within lines.

use crate::game::{Direction, Line, Player, Position, Rules, Square, SquareSet};

/// Named for k = 4. At any k, `Four` fills a line, `Three` lacks one piece and the twos lack two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    ConnectedTwo,
    UnconnectedTwo,
    Three,
    Four,
}

/// Which squares of a line hold a piece: bit `i` is its `i`-th square.
pub type Occupancy = u8;

impl Pattern {
    pub const ALL: [Self; 4] = [Self::ConnectedTwo, Self::UnconnectedTwo, Self::Three, Self::Four];

    /// The pattern that one colour makes in an otherwise empty line. A lone piece makes none.
    #[inline(always)]
    pub const fn of(occupancy: Occupancy, k: usize) -> Option<Self> {
        let pieces = occupancy.count_ones();
        if pieces < 2 {
            return None;
        }
        let connected = occupancy >> occupancy.trailing_zeros() == (1 << pieces) - 1;
        match k as u32 - pieces {
            0 => Some(Self::Four),
            1 => Some(Self::Three),
            2 if connected => Some(Self::ConnectedTwo),
            2 => Some(Self::UnconnectedTwo),
            _ => None,
        }
    }
}

pub fn occupancy(line: &Line, pieces: SquareSet) -> Occupancy {
    line.squares.iter().enumerate().map(|(index, square)| u8::from(pieces.contains(square)) << index).sum()
}

/// One over the distance to the board's centre point. A square on that point counts as half a
/// square away, the least distance on any other board.
pub fn centrality(rules: Rules, square: Square) -> f64 {
    let (row, col) = rules.coordinates(square);
    let down = row as f64 - (rules.rows() - 1) as f64 / 2.0;
    let across = col as f64 - (rules.cols() - 1) as f64 / 2.0;
    1.0 / (down * down + across * across).sqrt().max(0.5)
}

/// A number for each direction of line and each pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatternTable([[f64; Pattern::ALL.len()]; Direction::ALL.len()]);

impl PatternTable {
    pub const fn filled(value: f64) -> Self {
        Self([[value; Pattern::ALL.len()]; Direction::ALL.len()])
    }

    #[inline(always)]
    pub fn get(&self, direction: Direction, pattern: Pattern) -> f64 {
        self.0[direction as usize][pattern as usize]
    }

    pub fn set_pattern(&mut self, pattern: Pattern, value: f64) {
        self.0.iter_mut().for_each(|patterns| patterns[pattern as usize] = value);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heuristic {
    pub center_weight: f64,
    pub weights: PatternTable,
    /// Multiplies the patterns of the player who is not to move.
    pub passive_scale: f64,
}

impl Heuristic {
    /// The value for the player to move, with nothing dropped.
    pub fn value(&self, position: &Position) -> f64 {
        self.value_keeping(position, |_, _| true)
    }

    /// The value for the player to move, from the instances (line number, occupancy) that are kept.
    pub fn value_keeping(&self, position: &Position, kept: impl Fn(usize, Occupancy) -> bool) -> f64 {
        let rules = position.rules();
        let central =
            |player| position.pieces(player).iter().map(|square| centrality(rules, square)).sum::<f64>();
        let patterns = |player: Player| {
            let (own, other) = (position.pieces(player), position.pieces(player.opponent()));
            let mut sum = 0.0;
            for (number, line) in rules.lines().iter().enumerate() {
                if (line.squares & other).is_empty() && !(line.squares & own).is_empty() {
                    let held = occupancy(line, own);
                    let pattern = Pattern::of(held, rules.k()).filter(|_| kept(number, held));
                    sum += pattern.map_or(0.0, |pattern| self.weights.get(line.direction, pattern));
                }
            }
            sum
        };
        let (mover, other) = (position.mover(), position.mover().opponent());
        self.center_weight * (central(mover) - central(other)) + patterns(mover)
            - self.passive_scale * patterns(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_four_has_eleven_instances() {
        let count = |pattern| (0..16).filter(|&held| Pattern::of(held, 4) == Some(pattern)).count();
        assert_eq!(Pattern::ALL.map(count), [3, 3, 4, 1]);
    }

    #[test]
    fn a_pair_counts_once_for_each_line_with_room_and_the_waiting_player_is_scaled() {
        let mut weights = PatternTable::filled(0.0);
        weights.set_pattern(Pattern::ConnectedTwo, 1.0);
        weights.set_pattern(Pattern::UnconnectedTwo, 100.0);
        let heuristic = Heuristic { center_weight: 0.0, weights, passive_scale: 0.5 };
        let position = Position::parse("...xx..../........./........./o..o.....", 4, None).unwrap();
        assert_eq!(heuristic.value(&position), 3.0 - 0.5 * 100.0);
    }

    #[test]
    fn the_centre_square_of_an_odd_board_is_finite_and_best() {
        let rules = Rules::new(3, 3, 3).unwrap();
        assert_eq!(centrality(rules, Square::new(4)), 2.0);
        assert_eq!(centrality(rules, Square::new(1)), 1.0);
    }
}
