//! Computer opponents of graded strength, made from fitted players (van Opheusden et al., 2021, Methods 1.3).

use super::rating::{Pairing, rate};
use super::record::Score;
use crate::selfplay::play;
use anyhow::Result;
use game::{Player, Position, Rules};
use model::{Model, Planner};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use stats::{Estimate, Seed};

/// The ladder reaches this share of the fitted players' range beyond the weakest and the strongest.
const MARGIN: f64 = 0.1;

data::columns! {
    /// How a candidate differs from the fitted player.
    pub struct Gifts { half_drop_rate: bool, double_tree: bool, half_noise: bool }
}

impl Gifts {
    /// The first is the fitted player itself.
    pub fn all() -> [Self; 8] {
        std::array::from_fn(|n| Self {
            half_drop_rate: n & 1 > 0,
            double_tree: n & 2 > 0,
            half_noise: n & 4 > 0,
        })
    }

    /// Values are measured in units of the noise, so half the noise is twice the weights and the threshold. A
    /// player with a horizon gets twice the odds of noticing a line, and of going on.
    pub fn given_to(&self, model: &Model, values: &[f64]) -> Vec<f64> {
        let factor = |name: &str| match name {
            "drop_rate" if self.half_drop_rate => 0.5,
            "stop_prob" if self.double_tree => 0.5,
            "notice_odds" if self.half_drop_rate => 2.0,
            "go_on_ratio" if self.double_tree => 2.0,
            _ if self.half_noise && (name == "prune_threshold" || name.starts_with("w_")) => 2.0,
            _ => 1.0,
        };
        model
            .parameters
            .iter()
            .zip(values)
            .map(|(parameter, value)| {
                (value * factor(&parameter.name)).clamp(*parameter.valid.start(), *parameter.valid.end())
            })
            .collect()
    }
}

/// The places of x and o among the players, and the winner's side: 0 for x, 1 for o.
pub type Outcome = ([usize; 2], Option<u8>);

/// The players are paired at random, and each pair plays once with either colour.
pub fn round(players: &[Planner], rules: Rules, seed: Seed) -> Vec<Outcome> {
    let mut order = Vec::from_iter(0..players.len());
    order.shuffle(&mut seed.stream());
    let games =
        Vec::from_iter(order.chunks_exact(2).flat_map(|pair| [[pair[0], pair[1]], [pair[1], pair[0]]]));
    let outcome = |sides: [usize; 2]| {
        let start = Position::empty(rules);
        let moves = play(sides.map(|side| &players[side]), start, usize::MAX, seed.nth(sides[0] as u64));
        (sides, moves.into_iter().fold(start, Position::after).winner().map(|side| side as u8))
    };
    games.into_par_iter().map(outcome).collect()
}

pub fn ratings(players: usize, games: &[Outcome], prior_sd: f64) -> Result<Vec<Estimate>> {
    let pairing = |&(players, winner): &Outcome| Pairing {
        players,
        side: Some(Player::X),
        score: winner.map_or(Score::Draw, |side| if side == 0 { Score::Win } else { Score::Loss }),
    };
    Ok(rate(players, &Vec::from_iter(games.iter().map(pairing)), prior_sd)?.players)
}

/// The places of `count` different candidates whose ratings lie evenly over the range of the `fitted` ones.
pub fn evenly_spread(ratings: &[f64], fitted: &[f64], count: usize) -> Vec<usize> {
    let [low, high] = stats::quantiles(fitted.iter().copied(), [0.0, 1.0]);
    let mut free = Vec::from_iter(0..ratings.len());
    let nearest_to_step = |step: usize| {
        let share = step as f64 / (count - 1) as f64 * (1.0 + 2.0 * MARGIN) - MARGIN;
        let distance = |at: &usize| (ratings[free[*at]] - (low + share * (high - low))).abs();
        let nearest = (0..free.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        free.remove(nearest.expect("there are enough candidates"))
    };
    (0..count).map(nearest_to_step).collect()
}
