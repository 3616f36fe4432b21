//! Parameter recovery: people with known parameters, and how well their fits find them.

mod depth;
mod summary;

pub use depth::Depths;
pub use summary::{Measure, Recovered};

use data::units::Unit;
use game::{Observation, Position};
use infer::Space;
use model::{Planner, Sampler};
use rand::seq::SliceRandom;
use stats::Seed;
use std::ops::RangeInclusive;

/// True values for `people`. Each free parameter is uniform on its scale within its range, one person
/// from each equal slice, so that even a few people span it.
pub fn draw_truths(
    space: &Space,
    ranges: &[RangeInclusive<f64>],
    people: usize,
    seed: Seed,
) -> Vec<Vec<f64>> {
    let mut points = vec![Vec::new(); people];
    for (index, parameter) in space.free() {
        let seed = seed.named(&parameter.name);
        let [low, high] =
            [ranges[index].start(), ranges[index].end()].map(|&value| parameter.scale.coordinate(value));
        let mut slices: Vec<usize> = (0..people).collect();
        slices.shuffle(&mut seed.stream());
        for (point, slice) in points.iter_mut().zip(slices) {
            point
                .push(low + (high - low) * (slice as f64 + seed.nth(slice as u64).uniform()) / people as f64);
        }
    }
    points.iter().map(|point| space.values(point)).collect()
}

/// The positions of the `person`-th unit; with `moves`, that many, running on into the next units.
pub fn positions(units: &[Unit], person: usize, moves: Option<usize>) -> Vec<Position> {
    let first = person % units.len();
    let trials = units.iter().cycle().skip(first).flat_map(|unit| &unit.trials);
    trials.take(moves.unwrap_or(units[first].trials.len())).map(|trial| trial.position).collect()
}

pub fn play(positions: &[Position], planner: &Planner, seed: Seed) -> Vec<Observation> {
    let observe = |(index, position): (usize, &Position)| {
        let played = Sampler::at(position, |sampler| sampler.choose(planner, seed.nth(index as u64)).0);
        Observation { position: *position, played }
    };
    positions.iter().enumerate().map(observe).collect()
}
