//! The value of a position: central squares, patterns within lines, and further features.

use super::Name;
use super::feature::Feature;
use super::pattern::{Occupancy, Pattern, centrality, occupancy};
use game::{Direction, Line, Player, Position, SquareSet};
use std::sync::Arc;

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

    /// Takes away the `lost` share of each number.
    pub(super) fn keep_shares(&mut self, lost: &Self) {
        self.0
            .as_flattened_mut()
            .iter_mut()
            .zip(lost.0.as_flattened())
            .for_each(|(own, lost)| *own *= 1.0 - lost);
    }

    pub(super) fn tells_rows_from_columns(&self) -> bool {
        self.0[Direction::Horizontal as usize] != self.0[Direction::Vertical as usize]
    }

    pub fn update(&mut self, directions: &[Direction], change: impl Fn(f64) -> f64) {
        for &direction in directions {
            self.0[direction as usize] = self.0[direction as usize].map(&change);
        }
    }
}

/// A pattern or feature in one place on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instance {
    /// An index into the board's lines.
    InLine { line: usize, held: Occupancy },
    /// Indices into [`Heuristic::features`], and into that feature's placements.
    OfFeature { feature: usize, placement: usize },
}

/// An instance that one player holds.
#[derive(Clone, Copy, Debug)]
pub struct Present {
    pub instance: Instance,
    /// The parameter that weighs it.
    pub name: Name,
    /// What it is worth to its owner while that player is to move, and while the other is.
    pub for_mover: f64,
    pub for_other: f64,
    pub pieces: SquareSet,
    /// The squares that it needs empty.
    pub room: SquareSet,
    /// Whether the passive and opponent scales apply.
    pub is_scaled: bool,
}

impl Present {
    pub fn is_in_line(&self) -> bool {
        matches!(self.instance, Instance::InLine { .. })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heuristic {
    pub center_weight: f64,
    pub weights: PatternTable,
    /// Multiplies the patterns of the player who is not to move.
    pub passive_scale: f64,
    /// By pattern: added to its weight for the player to move alone.
    pub mover_extras: [f64; Pattern::ALL.len()],
    /// Within a search, how much the opponent's patterns count against those of the player who searches.
    pub opponent_scale: f64,
    /// With their weights.
    pub features: Vec<(Arc<Feature>, f64)>,
}

/// The lines in which a player holds a pattern, each after its index.
fn patterns(position: &Position, player: Player) -> impl Iterator<Item = (usize, &Line, Occupancy, Pattern)> {
    let (rules, own, other) = (position.rules(), position.pieces(player), position.pieces(player.opponent()));
    let is_open = move |(_, line): &(usize, &Line)| {
        (line.squares & other).is_empty() & ((line.squares & own).len() > 1)
    };
    rules.lines().iter().enumerate().filter(is_open).filter_map(move |(number, line)| {
        let held = occupancy(line, own);
        Some((number, line, held, Pattern::of(held, rules.k())?))
    })
}

impl Heuristic {
    pub const BLANK: Self = Self {
        center_weight: 0.0,
        weights: PatternTable::filled(0.0),
        passive_scale: 1.0,
        mover_extras: [0.0; _],
        opponent_scale: 1.0,
        features: Vec::new(),
    };

    /// What multiplies the patterns of the player who searches, and those of the opponent.
    pub fn side_scales(&self) -> [f64; 2] {
        [2.0, 2.0 * self.opponent_scale].map(|share| share / (1.0 + self.opponent_scale))
    }

    /// A pattern's weight while its owner is to move, and while the other player is.
    #[inline(always)]
    pub fn worth(&self, direction: Direction, pattern: Pattern) -> [f64; 2] {
        let weight = self.weights.get(direction, pattern);
        [weight + self.mover_extras[pattern as usize], weight * self.passive_scale]
    }

    /// The value for the player to move, with nothing dropped.
    pub fn value(&self, position: &Position) -> f64 {
        self.value_keeping(position, |_| 1.0, |instance| self.counts_from(position, instance))
    }

    /// Whether an instance counts in a search from `root`.
    pub fn counts_from(&self, root: &Position, instance: Instance) -> bool {
        match instance {
            Instance::InLine { .. } => true,
            Instance::OfFeature { feature, .. } => self.features[feature].0.counts_from(root),
        }
    }

    /// The value for the player to move, from the instances that are kept.
    pub fn value_keeping(
        &self,
        position: &Position,
        scale_of: impl Fn(Player) -> f64,
        kept: impl Fn(Instance) -> bool,
    ) -> f64 {
        let worth = |player: Player| {
            let mut sum = self.central_value(position, player);
            self.each_present(position, player, |present| {
                if kept(present.instance) {
                    let weight =
                        if player == position.mover() { present.for_mover } else { present.for_other };
                    sum += weight * if present.is_scaled { scale_of(player) } else { 1.0 };
                }
            });
            sum
        };
        worth(position.mover()) - worth(position.mover().opponent())
    }

    pub fn central_value(&self, position: &Position, player: Player) -> f64 {
        let pieces = position.pieces(player).iter();
        self.center_weight * pieces.map(|square| centrality(position.rules(), square)).sum::<f64>()
    }

    /// [`Self::value`] under each of several heuristics, which share the search for patterns.
    pub fn values(all: &[&Self], position: &Position) -> Vec<f64> {
        if all.iter().any(|own| !own.features.is_empty()) {
            return all.iter().map(|own| own.value(position)).collect();
        }
        let mut values = vec![0.0; all.len()];
        for (side, (player, sign)) in
            [(position.mover(), 1.0), (position.mover().opponent(), -1.0)].into_iter().enumerate()
        {
            let central = Self { center_weight: sign, ..Self::BLANK }.central_value(position, player);
            values.iter_mut().zip(all).for_each(|(value, own)| *value += own.center_weight * central);
            for (_, line, _, pattern) in patterns(position, player) {
                let each = values.iter_mut().zip(all);
                each.for_each(|(value, own)| *value += sign * own.worth(line.direction, pattern)[side]);
            }
        }
        values
    }

    pub fn each_present(&self, position: &Position, player: Player, mut visit: impl FnMut(Present)) {
        let (rules, empty, own) = (position.rules(), position.empty_squares(), position.pieces(player));
        for (number, line, held, pattern) in patterns(position, player) {
            let [for_mover, for_other] = self.worth(line.direction, pattern);
            visit(Present {
                instance: Instance::InLine { line: number, held },
                name: pattern.weight_name(),
                for_mover,
                for_other,
                pieces: line.squares & own,
                room: line.squares - own,
                is_scaled: true,
            });
        }
        for (number, &(ref feature, weight)) in self.features.iter().enumerate() {
            for (index, placement) in feature.on(rules).placements.iter().enumerate() {
                if own.contains_all(placement.pieces) && placement.has_room(empty) {
                    visit(Present {
                        instance: Instance::OfFeature { feature: number, placement: index },
                        name: feature.name,
                        for_mover: weight,
                        for_other: weight * if feature.is_scaled() { self.passive_scale } else { 1.0 },
                        pieces: placement.pieces,
                        room: placement.surround & empty,
                        is_scaled: feature.is_scaled(),
                    });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use game::{Rules, Square};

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
        let heuristic = Heuristic { weights, passive_scale: 0.5, ..Heuristic::BLANK };
        let position = Position::parse("...xx..../........./........./o..o.....", 4, None).unwrap();
        assert_eq!(heuristic.value(&position), 3.0 - 0.5 * 100.0);
        let central = Heuristic { center_weight: 0.7, mover_extras: [0.2; _], ..heuristic.clone() };
        let values = Heuristic::values(&[&heuristic, &central], &position);
        assert!(
            values[0] == heuristic.value(&position) && (values[1] - central.value(&position)).abs() < 1e-12
        );
    }

    #[test]
    fn the_centre_square_of_an_odd_board_is_finite_and_best() {
        let rules = Rules::new(3, 3, 3).unwrap();
        assert_eq!(centrality(rules, Square::new(4)), 2.0);
        assert_eq!(centrality(rules, Square::new(1)), 1.0);
    }
}
