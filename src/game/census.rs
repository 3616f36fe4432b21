//! Estimates how many positions a game has in play.
//!
//! A position with no full line is reached by every order of its pieces. So a random game that shuns
//! winning moves, weighted by the choices it had, counts such positions without bias (Knuth's estimator).

use super::{Rules, SquareSet};
use seed::{Seed, Stream};
use serde::{Deserialize, Serialize};

/// Counts positions that can arise from the empty board and are neither won nor full. Mirror images
/// count separately.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Census {
    pub positions: f64,
    pub standard_error: f64,
    /// How many games of equal weight would tell as much. With few, even the error is unsure.
    pub effective_games: f64,
}

impl Census {
    /// Takes at least two `games`.
    pub fn estimate(rules: Rules, games: u32, seed: Seed) -> Self {
        let mut random = seed.stream();
        let (mut sum, mut sum_of_squares) = (0.0, 0.0);
        for _ in 0..games {
            let count = count_along_one_game(rules, &mut random);
            sum += count;
            sum_of_squares += count * count;
        }
        let games = f64::from(games);
        let variance = (sum_of_squares - sum * sum / games).max(0.0) / (games - 1.0);
        let standard_error = (variance / games).sqrt();
        Self { positions: sum / games, standard_error, effective_games: sum * sum / sum_of_squares }
    }
}

fn count_along_one_game(rules: Rules, random: &mut Stream) -> f64 {
    let lines_at = rules.lines_by_square();
    let mut empty = rules.squares();
    let mut pieces = [SquareSet::EMPTY; 2];
    let mut winning = [SquareSet::EMPTY; 2];
    let (mut at_this_ply, mut total) = (1.0, 1.0);
    for ply in 0..rules.square_count() - 1 {
        let side = ply % 2;
        let choices = empty - winning[side];
        if choices.is_empty() {
            break;
        }
        let square = choices.any(random);
        empty = empty - SquareSet::EMPTY.with(square);
        pieces[side] = pieces[side].with(square);
        let gaps = lines_at[square.index()].iter().map(|line| line.squares - pieces[side]);
        winning[side] = gaps.filter(|gap| gap.len() == 1).fold(winning[side], |all, gap| all | gap);
        // Any of the mover's pieces could have come last.
        at_this_ply *= choices.len() as f64 / pieces[side].len() as f64;
        total += at_this_ply;
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Position;
    use std::collections::HashSet;

    fn visit(position: Position, seen: &mut HashSet<Position>) {
        if position.check_in_play().is_ok() && seen.insert(position) {
            position.empty_squares().iter().for_each(|square| visit(position.after(square), seen));
        }
    }

    #[test]
    fn small_boards_match_an_exact_count() {
        for (rows, cols, k) in [(3, 3, 3), (2, 5, 3), (2, 5, 4)] {
            let rules = Rules::new(rows, cols, k).unwrap();
            let mut seen = HashSet::new();
            visit(Position::empty(rules), &mut seen);
            let census = Census::estimate(rules, 20_000, Seed::new(1));
            let exact = seen.len() as f64;
            assert!((census.positions - exact).abs() < 4.0 * census.standard_error, "{census:?}, {exact}");
            assert!(census.standard_error < 0.005 * exact);
        }
    }

    #[test]
    fn the_standard_error_matches_the_spread_between_seeds() {
        let runs: Vec<Census> =
            (0..100).map(|seed| Census::estimate(Rules::FOUR_IN_A_ROW, 200, Seed::new(seed))).collect();
        let spread = stats::standard_deviation(&Vec::from_iter(runs.iter().map(|run| run.positions)));
        let stated = runs.iter().map(|run| run.standard_error).sum::<f64>() / 100.0;
        assert!((0.8..1.25).contains(&(spread / stated)), "{spread} against {stated}");
    }
}
