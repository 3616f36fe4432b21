//! The positions among which a design chooses.

use crate::selfplay::{Start, play};
use game::{Canonical, Position, Rules};
use model::Planner;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use stats::Seed;
use std::collections::HashSet;

/// Without lapses, and with half the noise: an absurd move makes a board that no real game would reach.
fn steadied(planner: &Planner) -> Planner {
    Planner { lapse_rate: 0.0, noise: planner.noise / 2.0, ..planner.clone() }
}

/// Every position of so many games, in which the players take turns.
pub fn of_games(planners: &[Planner], rules: Rules, games: usize, seed: Seed) -> Vec<Start> {
    let game = |game: usize| {
        let players = [0, 1].map(|side| steadied(&planners[(2 * game + side) % planners.len()]));
        let moves = play(players.each_ref(), Position::empty(rules), usize::MAX, seed.nth(game as u64));
        let before =
            |position: &mut Position, square| Some(std::mem::replace(position, position.after(square)));
        moves.into_iter().scan(Position::empty(rules), before).map(|position| Start { position, row: None })
    };
    (0..games).into_par_iter().flat_map_iter(game).collect()
}

/// Those that leave a choice, in random order.
pub fn shuffled(mut positions: Vec<Start>, seed: Seed) -> Vec<Start> {
    positions.retain(|start| start.position.empty_squares().len() > 1);
    positions.shuffle(&mut seed.stream());
    positions
}

/// Each once, whatever its mirror image and colours.
pub fn distinct(positions: &[Start]) -> impl Iterator<Item = Start> {
    let mut seen = HashSet::new();
    positions.iter().copied().filter(move |start| seen.insert(Canonical::of(&start.position).image))
}
