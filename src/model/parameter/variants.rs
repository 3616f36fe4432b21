//! The parameters that other models add to the main one's.

use super::{DROP_RATE, Effect, PRUNE_THRESHOLD, Parameter, Scale, Stage, W_CENTER};
use crate::feature::{CENTRAL_COLUMNS, TRIANGLE};
use crate::heuristic::Pattern;
use crate::{Algorithm, Limit, Name};
use game::Direction::{self, Antidiagonal, Diagonal, Horizontal, Vertical};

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
    is_in_value_units: false,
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
    effect: Effect::Set(|planner, value| {
        planner.algorithm = Algorithm::FixedDepth(value.clamp(1.0, DEEPEST))
    }),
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
    valid: 0.0..=1000.0,
    bounds: 0.25..=4.0,
    initial: [0.5, 1.0, 2.0],
    mode_starts: [1.0; 2],
    prior_median: 1.0,
    prior_sd: 0.5,
    reach: 0.5,
    plausible: 0.4..=2.5,
    effect: Effect::Set(|planner, value| planner.heuristic.opponent_scale = value),
    ..ITERATIONS
};

pub const VERTICAL_SCALE: Parameter = Parameter {
    name: Name::new("vertical_scale"),
    effect: Effect::Set(|planner, value| {
        planner.heuristic.weights.update(&[Vertical], |weight| weight * value)
    }),
    stage: Stage::Scaling,
    ..OPPONENT_SCALE
};

pub const DIAGONAL_SCALE: Parameter = Parameter {
    name: Name::new("diagonal_scale"),
    effect: Effect::Set(|planner, value| {
        planner.heuristic.weights.update(&[Diagonal, Antidiagonal], |weight| weight * value);
    }),
    ..VERTICAL_SCALE
};

const fn rate(name: &str, stage: Stage, set: fn(&mut crate::Planner, f64)) -> Parameter {
    Parameter { name: Name::new(name), stage, effect: Effect::Set(set), ..DROP_RATE }
}

pub const TILE_DROP_RATE: Parameter =
    rate("tile_drop_rate", Stage::General, |planner, value| planner.tile_drop_rate = value);

pub const DROP_HORIZONTAL: Parameter = rate("drop_horizontal", Stage::ByDirection, |planner, value| {
    planner.drop_rates.update(&[Horizontal], |_| value);
});
pub const DROP_VERTICAL: Parameter = rate("drop_vertical", Stage::ByDirection, |planner, value| {
    planner.drop_rates.update(&[Vertical], |_| value);
});
pub const DROP_DIAGONAL: Parameter = rate("drop_diagonal", Stage::ByDirection, |planner, value| {
    planner.drop_rates.update(&[Diagonal, Antidiagonal], |_| value);
});

pub const DROP_2CONN: Parameter = rate("drop_2conn", Stage::ByPattern, |planner, value| {
    planner.drop_rates.set_pattern(Pattern::ConnectedTwo, value);
});
pub const DROP_2UNCONN: Parameter = rate("drop_2unconn", Stage::ByPattern, |planner, value| {
    planner.drop_rates.set_pattern(Pattern::UnconnectedTwo, value);
});
pub const DROP_3: Parameter =
    rate("drop_3", Stage::ByPattern, |planner, value| planner.drop_rates.set_pattern(Pattern::Three, value));
pub const DROP_4: Parameter =
    rate("drop_4", Stage::ByPattern, |planner, value| planner.drop_rates.set_pattern(Pattern::Four, value));

pub const W_TRIANGLE: Parameter = Parameter::weight_about_zero("w_triangle", Effect::Feature(&TRIANGLE));

pub const W_CENTRAL: Parameter = Parameter {
    name: Name::new("w_central"),
    initial: [0.2, 0.5, 1.0],
    mode_starts: [0.5; 2],
    prior_median: 0.5,
    effect: Effect::Feature(&CENTRAL_COLUMNS),
    ..W_CENTER
};
