//! Holds the two versions of the search to each other, and to the authors' program.

mod conformance;
mod later_twins;
mod reference;
mod twins;

use super::{Model, Planner};
use game::{Position, Rules, Square};
use rand::RngExt;
use seed::{Seed, Stream};
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::collections::BTreeMap;
use std::sync::Arc;

const GAMES: [(usize, usize, usize); 10] = [
    (4, 9, 4),
    (4, 4, 4),
    (3, 3, 3),
    (2, 3, 3),
    (6, 6, 4),
    (5, 5, 4),
    (6, 7, 5),
    (10, 10, 5),
    (7, 7, 6),
    (8, 16, 3),
];

/// A position in play after some random moves.
fn random_position(rules: Rules, stream: &mut Stream) -> Position {
    let mut position = Position::empty(rules);
    for _ in 0..stream.random_range(0..rules.square_count() * 3 / 2).saturating_sub(2) {
        let next = position.after(position.empty_squares().any(stream));
        if next.check_in_play().is_ok() {
            position = next;
        }
    }
    position
}

pub fn random_positions(per_game: usize, seed: u64) -> impl Iterator<Item = Position> {
    let mut stream = Seed::new(seed).stream();
    let games = GAMES.into_iter().map(|(rows, cols, k)| Rules::new(rows, cols, k).unwrap());
    // The plain search is slow on large boards.
    let count = move |rules: Rules| if rules.square_count() > 36 { per_game.div_ceil(8) } else { per_game };
    games
        .flat_map(move |rules| std::iter::repeat_n(rules, count(rules)))
        .map(move |rules| random_position(rules, &mut stream))
}

/// The built-in ones, and the example of a model file.
fn every_model() -> Vec<Arc<Model>> {
    let example = Model::from_text(include_str!("../../../data/corners.model"), "").unwrap();
    Model::all().iter().cloned().chain([example]).collect()
}

/// Off the medians, at which many a parameter does nothing.
fn typical_planner(model: &Model) -> Planner {
    let value = |parameter: &super::Parameter| {
        parameter.bounded_value(parameter.scale.coordinate(parameter.prior_median) + parameter.prior_sd / 2.0)
    };
    model.planner(&model.parameters.iter().map(value).collect::<Vec<_>>())
}

type Counts = BTreeMap<Square, f64>;

fn counts(moves: impl Iterator<Item = Square>) -> Counts {
    let mut counts = Counts::new();
    moves.for_each(|square| *counts.entry(square).or_default() += 1.0);
    counts
}

/// A two-sample chi-square test, pooled over positions.
#[derive(Default)]
struct Homogeneity {
    statistic: f64,
    freedom: f64,
}

impl Homogeneity {
    fn add(&mut self, first: &Counts, second: &Counts) {
        let count = |counts: &Counts, square| counts.get(square).copied().unwrap_or(0.0);
        let squares: std::collections::BTreeSet<_> = first.keys().chain(second.keys()).collect();
        // Rare moves share a cell, so that the statistic keeps its distribution.
        let (mut cells, rare): (Vec<_>, Vec<_>) = squares
            .into_iter()
            .map(|square| (count(first, square), count(second, square)))
            .partition(|(a, b)| a + b >= 10.0);
        cells.extend(rare.into_iter().reduce(|sum, cell| (sum.0 + cell.0, sum.1 + cell.1)));
        let ratio = (second.values().sum::<f64>() / first.values().sum::<f64>()).sqrt();
        self.statistic += cells.iter().map(|(a, b)| (a * ratio - b / ratio).powi(2) / (a + b)).sum::<f64>();
        self.freedom += cells.len() as f64 - 1.0;
    }

    fn p_value(&self) -> f64 {
        ChiSquared::new(self.freedom).unwrap().sf(self.statistic)
    }
}
