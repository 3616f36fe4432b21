//! The ten parameters of the main model.

use super::{Effect, Parameter, Scale, Stage};
use crate::heuristic::PatternTable;
use crate::pattern::Pattern::{ConnectedTwo, Four, Three, UnconnectedTwo};
use crate::{Limit, Name};

pub const PRUNE_THRESHOLD: Parameter = Parameter {
    name: Name::new("prune_threshold"),
    valid: 1e-6..=1e9,
    bounds: 0.1..=10.0,
    initial: [3.0, 5.0, 7.0],
    mode_starts: [2.5, 6.0],
    scale: Scale::Log,
    prior_median: 3.0,
    prior_sd: 0.9,
    reach: 0.9,
    plausible: 1.0..=10.0,
    shares_scale: true,
    effect: Effect::Set(|planner, value| planner.prune_threshold = value),
    stage: Stage::General,
};

pub const STOP_PROB: Parameter = Parameter {
    name: Name::new("stop_prob"),
    // Smaller values would grow trees of gigabytes.
    valid: 1e-5..=1.0,
    bounds: 0.001..=1.0,
    initial: [0.005, 0.01, 0.02],
    mode_starts: [0.02, 0.4],
    scale: Scale::Log,
    prior_median: 0.01,
    prior_sd: 1.7,
    reach: 1.7,
    plausible: 0.001..=0.1,
    shares_scale: false,
    effect: Effect::Set(|planner, value| planner.limit = Limit::Geometric(value)),
    stage: Stage::General,
};

pub const DROP_RATE: Parameter = Parameter {
    name: Name::new("drop_rate"),
    valid: 0.0..=1.0,
    bounds: 0.0..=1.0,
    initial: [0.1, 0.2, 0.3],
    mode_starts: [0.2, 0.2],
    scale: Scale::Logit,
    prior_median: 0.2,
    prior_sd: 0.9,
    reach: 0.9,
    plausible: 0.05..=0.5,
    shares_scale: false,
    effect: Effect::Set(|planner, value| {
        (planner.drop_rates, planner.feature_drop_rate) = (PatternTable::filled(value), value);
    }),
    stage: Stage::General,
};

pub const LAPSE_RATE: Parameter = Parameter {
    name: Name::new("lapse_rate"),
    bounds: 0.01..=1.0,
    initial: [0.01, 0.02, 0.03],
    mode_starts: [0.02, 0.02],
    prior_median: 0.025,
    plausible: 0.01..=0.1,
    effect: Effect::Set(|planner, value| planner.lapse_rate = value),
    ..DROP_RATE
};

pub const PASSIVE_SCALE: Parameter = Parameter {
    name: Name::new("passive_scale"),
    valid: 0.0..=1e3,
    bounds: 0.25..=4.0,
    initial: [0.5, 1.0, 2.0],
    mode_starts: [0.8, 0.45],
    scale: Scale::Log,
    prior_median: 0.7,
    prior_sd: 0.6,
    reach: 0.6,
    plausible: 0.4..=2.0,
    shares_scale: false,
    effect: Effect::Set(|planner, value| planner.heuristic.passive_scale = value),
    stage: Stage::General,
};

pub const W_CENTER: Parameter = Parameter {
    name: Name::new("w_center"),
    valid: -1e6..=1e6,
    bounds: -10.0..=10.0,
    initial: [0.4, 0.8, 1.0],
    mode_starts: [0.8, 0.8],
    scale: Scale::SignedLog { unit: 1.0 },
    prior_median: 0.75,
    prior_sd: 0.5,
    reach: 0.5,
    plausible: 0.1..=1.5,
    shares_scale: true,
    effect: Effect::Set(|planner, value| planner.heuristic.center_weight = value),
    stage: Stage::General,
};

pub const W_2CONN: Parameter = Parameter {
    name: ConnectedTwo.weight_name(),
    initial: [0.8, 1.0, 1.5],
    mode_starts: [1.1, 1.5],
    prior_median: 1.15,
    plausible: 0.3..=1.6,
    effect: Effect::Set(|planner, value| planner.heuristic.weights.set_pattern(ConnectedTwo, value)),
    ..W_CENTER
};

pub const W_2UNCONN: Parameter = Parameter {
    name: UnconnectedTwo.weight_name(),
    initial: [0.0, 0.3, 0.5],
    mode_starts: [0.7, 1.2],
    prior_median: 0.7,
    plausible: 0.0..=1.0,
    effect: Effect::Set(|planner, value| planner.heuristic.weights.set_pattern(UnconnectedTwo, value)),
    ..W_CENTER
};

pub const W_3: Parameter = Parameter {
    name: Three.weight_name(),
    bounds: -30.0..=30.0,
    initial: [1.5, 2.5, 3.5],
    mode_starts: [4.5, 7.0],
    scale: Scale::SignedLog { unit: 2.0 },
    prior_median: 4.2,
    prior_sd: 0.6,
    reach: 0.6,
    plausible: 1.5..=6.0,
    effect: Effect::Set(|planner, value| planner.heuristic.weights.set_pattern(Three, value)),
    ..W_CENTER
};

pub const W_4: Parameter = Parameter {
    name: Four.weight_name(),
    bounds: -100.0..=100.0,
    initial: [10.0, 15.0, 20.0],
    mode_starts: [18.0, 25.0],
    scale: Scale::SignedLog { unit: 5.0 },
    prior_median: 15.0,
    prior_sd: 0.9,
    reach: 0.9,
    plausible: 5.0..=25.0,
    effect: Effect::Set(|planner, value| planner.heuristic.weights.set_pattern(Four, value)),
    ..W_CENTER
};
