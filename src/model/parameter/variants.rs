//! The parameters that other models add to the main one's.

use super::Stage::{ByDirection, ByPattern};
use super::{DROP_RATE, Effect, PASSIVE_SCALE, PRUNE_THRESHOLD, Parameter, Scale, Stage, W_CENTER};
use crate::feature::{CENTRAL_COLUMNS, TRIANGLE};
use crate::pattern::Pattern::{ConnectedTwo, Four, Three, UnconnectedTwo};
use crate::{Algorithm, Limit, Name};
use game::Direction::{self, Antidiagonal, Diagonal, Horizontal, Vertical};

const DIAGONALS: [Direction; 2] = [Diagonal, Antidiagonal];

pub const ITERATIONS: Parameter = Parameter {
    name: Name::new("iterations"),
    valid: 1.0..=1e6,
    bounds: 1.0..=1000.0,
    initial: [50.0, 100.0, 200.0],
    mode_starts: [50.0, 2.5],
    scale: Scale::Log,
    prior_median: 100.0,
    prior_sd: 1.7,
    reach: 1.7,
    plausible: 10.0..=1000.0,
    shares_scale: false,
    // The margin keeps a whole number whole on its way through the logarithm.
    effect: Effect::Set(|planner, value| planner.limit = Limit::Fixed(((value + 1e-9) as u32).max(1))),
    stage: Stage::General,
};

/// Beyond this, one move could take minutes.
const DEEPEST: f64 = 6.0;

pub const DEPTH: Parameter = Parameter {
    name: Name::new("depth"),
    valid: 1.0..=DEEPEST,
    bounds: 1.0..=DEEPEST,
    initial: [2.0, 3.0, 4.0],
    mode_starts: [3.5, 1.5],
    prior_median: 2.8,
    prior_sd: 0.4,
    // Each further ply multiplies the work of a search.
    reach: 0.15,
    plausible: 1.0..=4.5,
    effect: Effect::Set(|planner, ply| planner.algorithm = Algorithm::FixedDepth(ply.clamp(1.0, DEEPEST))),
    ..ITERATIONS
};

pub const BRANCHING: Parameter = Parameter {
    name: Name::new("branching"),
    valid: 1.0..=1000.0,
    bounds: 1.0..=10.0,
    initial: [3.0, 5.0, 7.0],
    mode_starts: [4.0, 7.0],
    prior_median: 5.5,
    prior_sd: 0.5,
    reach: 0.5,
    plausible: 2.0..=10.0,
    effect: Effect::Set(|planner, value| planner.branching = Some(value.max(1.0))),
    ..ITERATIONS
};

pub const EXPLORATION: Parameter = Parameter {
    name: Name::new("exploration"),
    valid: 0.0..=1000.0,
    bounds: 0.0..=10.0,
    initial: [0.2, 0.5, 1.0],
    mode_starts: [0.4; 2],
    scale: Scale::SignedLog { unit: 0.2 },
    prior_median: 0.4,
    prior_sd: 0.9,
    reach: 0.9,
    plausible: 0.1..=1.5,
    effect: Effect::Set(|planner, exploration| {
        let is_plain_uct = matches!(planner.algorithm, Algorithm::MonteCarlo { is_plain_uct: true, .. });
        planner.algorithm = Algorithm::MonteCarlo { exploration, is_plain_uct };
    }),
    ..ITERATIONS
};

pub const STOP_GAP: Parameter = Parameter {
    name: Name::new("stop_gap"),
    valid: 0.0..=1e9,
    bounds: 0.1..=100.0,
    mode_starts: [6.0, 3.0],
    prior_median: 5.0,
    prior_sd: 1.0,
    reach: 1.0,
    effect: Effect::Set(|planner, value| planner.stop_gap = Some(value)),
    ..PRUNE_THRESHOLD
};

pub const WEIGHT_SCALE: Parameter = Parameter {
    name: Name::new("weight_scale"),
    valid: 0.0..=1000.0,
    bounds: 0.003..=0.5,
    initial: [0.04, 0.08, 0.12],
    mode_starts: [0.08, 0.11],
    prior_median: 0.08,
    prior_sd: 0.7,
    reach: 0.7,
    plausible: 0.03..=0.15,
    effect: Effect::Set(|planner, value| {
        planner.heuristic.center_weight *= value;
        planner.heuristic.weights.update(&Direction::ALL, |weight| weight * value);
    }),
    stage: Stage::Scaling,
    ..PRUNE_THRESHOLD
};

pub const OPPONENT_SCALE: Parameter = Parameter {
    name: Name::new("opponent_scale"),
    mode_starts: [1.0; 2],
    prior_median: 1.0,
    prior_sd: 0.5,
    reach: 0.5,
    plausible: 0.4..=2.5,
    effect: Effect::Set(|planner, value| planner.heuristic.opponent_scale = value),
    ..PASSIVE_SCALE
};

const fn scaling(name: &str, set: fn(&mut crate::Planner, f64)) -> Parameter {
    Parameter { name: Name::new(name), stage: Stage::Scaling, effect: Effect::Set(set), ..OPPONENT_SCALE }
}

pub const SCALES_BY_DIRECTION: [Parameter; 2] = [
    scaling("vertical_scale", |planner, by| planner.heuristic.weights.update(&[Vertical], |own| own * by)),
    scaling("diagonal_scale", |planner, by| planner.heuristic.weights.update(&DIAGONALS, |own| own * by)),
];

pub(super) const fn rate(name: &str, stage: Stage, set: fn(&mut crate::Planner, f64)) -> Parameter {
    Parameter { name: Name::new(name), stage, effect: Effect::Set(set), ..DROP_RATE }
}

pub const TILE_DROP_RATE: Parameter =
    rate("tile_drop_rate", Stage::General, |planner, value| planner.tile_drop_rate = value);

pub const DROPS_BY_DIRECTION: [Parameter; 3] = [
    rate("drop_horizontal", ByDirection, |planner, rate| planner.drop_rates.update(&[Horizontal], |_| rate)),
    rate("drop_vertical", ByDirection, |planner, rate| planner.drop_rates.update(&[Vertical], |_| rate)),
    rate("drop_diagonal", ByDirection, |planner, rate| planner.drop_rates.update(&DIAGONALS, |_| rate)),
];

pub const DROPS_BY_PATTERN: [Parameter; 4] = [
    rate("drop_2conn", ByPattern, |planner, rate| planner.drop_rates.set_pattern(ConnectedTwo, rate)),
    rate("drop_2unconn", ByPattern, |planner, rate| planner.drop_rates.set_pattern(UnconnectedTwo, rate)),
    rate("drop_3", ByPattern, |planner, rate| planner.drop_rates.set_pattern(Three, rate)),
    rate("drop_4", ByPattern, |planner, rate| planner.drop_rates.set_pattern(Four, rate)),
];

pub const W_TRIANGLE: Parameter = Parameter::weight_about_zero("w_triangle", Effect::Feature(&TRIANGLE));

pub const W_CENTRAL: Parameter = Parameter {
    name: Name::new("w_central"),
    initial: [0.2, 0.5, 1.0],
    mode_starts: [0.5; 2],
    prior_median: 0.5,
    effect: Effect::Feature(&CENTRAL_COLUMNS),
    ..W_CENTER
};
