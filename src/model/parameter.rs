//! The parameters that models are built from.

use super::heuristic::{Pattern, PatternTable};
use super::{Limit, Planner};
use std::ops::RangeInclusive;

/// The axis along which a parameter is fitted, given a prior and given an interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Log,
    /// The log-odds of a rate that is squeezed just enough to make 0 and 1 finite.
    Logit,
    /// asinh(value / unit): linear within about `unit` of zero, logarithmic beyond.
    SignedLog {
        unit: f64,
    },
}

impl Scale {
    const SQUEEZE: f64 = 0.01;

    pub fn coordinate(self, value: f64) -> f64 {
        match self {
            Self::Log => value.ln(),
            Self::Logit => ((value + Self::SQUEEZE) / (1.0 - value + Self::SQUEEZE)).ln(),
            Self::SignedLog { unit } => (value / unit).asinh(),
        }
    }

    pub fn value(self, coordinate: f64) -> f64 {
        match self {
            Self::Log => coordinate.exp(),
            Self::Logit => {
                ((1.0 + 2.0 * Self::SQUEEZE) / (1.0 + (-coordinate).exp()) - Self::SQUEEZE).clamp(0.0, 1.0)
            }
            Self::SignedLog { unit } => unit * coordinate.sinh(),
        }
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    /// Values that can be simulated.
    pub valid: RangeInclusive<f64>,
    /// Values that a fit may reach.
    pub bounds: RangeInclusive<f64>,
    /// The published initialisation list of multilevel coordinate search.
    pub initial: [f64; 3],
    /// Starts below the two hills that people's likelihoods have: a deep search, and hardly any.
    pub hills: [f64; 2],
    pub scale: Scale,
    /// The weak prior is normal on `scale`, around this value.
    pub prior_median: f64,
    /// On `scale`.
    pub prior_sd: f64,
    /// Where `recover` draws true values, uniformly on `scale`.
    pub plausible: RangeInclusive<f64>,
    pub apply: fn(&mut Planner, f64),
}

impl Parameter {
    /// Whether it is measured against the value noise, like the weights.
    pub fn is_in_value_units(&self) -> bool {
        matches!(self.scale, Scale::SignedLog { .. }) || self.name == PRUNE_THRESHOLD.name
    }

    /// The value at a coordinate, within the bounds; exactly a bound at or beyond one.
    pub fn bounded_value(&self, coordinate: f64) -> f64 {
        let (lowest, highest) = (*self.bounds.start(), *self.bounds.end());
        match coordinate {
            low if low <= self.scale.coordinate(lowest) + 1e-9 => lowest,
            high if high >= self.scale.coordinate(highest) - 1e-9 => highest,
            within => self.scale.value(within),
        }
    }

    pub fn check(&self, value: f64) -> Result<f64, OutOfRange> {
        if self.valid.contains(&value) {
            Ok(value)
        } else {
            Err(OutOfRange {
                name: self.name,
                value,
                lowest: *self.valid.start(),
                highest: *self.valid.end(),
            })
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{name} is {value}, out of range; it must be from {lowest} to {highest}")]
pub struct OutOfRange {
    name: &'static str,
    value: f64,
    lowest: f64,
    highest: f64,
}

const ANY_WEIGHT: RangeInclusive<f64> = -1e6..=1e6;

pub const PRUNE_THRESHOLD: Parameter = Parameter {
    name: "prune_threshold",
    valid: 1e-6..=1e9,
    bounds: 0.1..=10.0,
    initial: [3.0, 5.0, 7.0],
    hills: [2.5, 6.0],
    scale: Scale::Log,
    prior_median: 3.0,
    prior_sd: 0.9,
    plausible: 1.0..=10.0,
    apply: |planner, value| planner.prune_threshold = value,
};

pub const STOP_PROB: Parameter = Parameter {
    name: "stop_prob",
    // Smaller values would grow trees of gigabytes.
    valid: 1e-5..=1.0,
    bounds: 0.001..=1.0,
    initial: [0.005, 0.01, 0.02],
    hills: [0.02, 0.4],
    scale: Scale::Log,
    prior_median: 0.01,
    prior_sd: 1.7,
    plausible: 0.001..=0.1,
    apply: |planner, value| planner.limit = Limit::Geometric(value),
};

pub const DROP_RATE: Parameter = Parameter {
    name: "drop_rate",
    valid: 0.0..=1.0,
    bounds: 0.0..=1.0,
    initial: [0.1, 0.2, 0.3],
    hills: [0.2, 0.2],
    scale: Scale::Logit,
    prior_median: 0.2,
    prior_sd: 0.9,
    plausible: 0.05..=0.5,
    apply: |planner, value| planner.drop_rates = PatternTable::filled(value),
};

pub const LAPSE_RATE: Parameter = Parameter {
    name: "lapse_rate",
    valid: 0.0..=1.0,
    bounds: 0.01..=1.0,
    initial: [0.01, 0.02, 0.03],
    hills: [0.02, 0.02],
    scale: Scale::Logit,
    prior_median: 0.025,
    prior_sd: 0.9,
    plausible: 0.01..=0.1,
    apply: |planner, value| planner.lapse_rate = value,
};

pub const PASSIVE_SCALE: Parameter = Parameter {
    name: "passive_scale",
    valid: 0.0..=1e3,
    bounds: 0.25..=4.0,
    initial: [0.5, 1.0, 2.0],
    hills: [0.8, 0.45],
    scale: Scale::Log,
    prior_median: 0.7,
    prior_sd: 0.6,
    plausible: 0.4..=2.0,
    apply: |planner, value| planner.heuristic.passive_scale = value,
};

pub const W_CENTER: Parameter = Parameter {
    name: "w_center",
    valid: ANY_WEIGHT,
    bounds: -10.0..=10.0,
    initial: [0.4, 0.8, 1.0],
    hills: [0.8, 0.8],
    scale: Scale::SignedLog { unit: 1.0 },
    prior_median: 0.75,
    prior_sd: 0.5,
    plausible: 0.1..=1.5,
    apply: |planner, value| planner.heuristic.center_weight = value,
};

pub const W_2CONN: Parameter = Parameter {
    name: "w_2conn",
    valid: ANY_WEIGHT,
    bounds: -10.0..=10.0,
    initial: [0.8, 1.0, 1.5],
    hills: [1.1, 1.5],
    scale: Scale::SignedLog { unit: 1.0 },
    prior_median: 1.15,
    prior_sd: 0.5,
    plausible: 0.3..=1.6,
    apply: |planner, value| planner.heuristic.weights.set_pattern(Pattern::ConnectedTwo, value),
};

pub const W_2UNCONN: Parameter = Parameter {
    name: "w_2unconn",
    valid: ANY_WEIGHT,
    bounds: -10.0..=10.0,
    initial: [0.0, 0.3, 0.5],
    hills: [0.7, 1.2],
    scale: Scale::SignedLog { unit: 1.0 },
    prior_median: 0.7,
    prior_sd: 0.5,
    plausible: 0.0..=1.0,
    apply: |planner, value| planner.heuristic.weights.set_pattern(Pattern::UnconnectedTwo, value),
};

pub const W_3: Parameter = Parameter {
    name: "w_3",
    valid: ANY_WEIGHT,
    bounds: -30.0..=30.0,
    initial: [1.5, 2.5, 3.5],
    hills: [4.5, 7.0],
    scale: Scale::SignedLog { unit: 2.0 },
    prior_median: 4.2,
    prior_sd: 0.6,
    plausible: 1.5..=6.0,
    apply: |planner, value| planner.heuristic.weights.set_pattern(Pattern::Three, value),
};

pub const W_4: Parameter = Parameter {
    name: "w_4",
    valid: ANY_WEIGHT,
    bounds: -100.0..=100.0,
    initial: [10.0, 15.0, 20.0],
    hills: [18.0, 25.0],
    scale: Scale::SignedLog { unit: 5.0 },
    prior_median: 15.0,
    prior_sd: 0.9,
    plausible: 5.0..=25.0,
    apply: |planner, value| planner.heuristic.weights.set_pattern(Pattern::Four, value),
};

#[cfg(test)]
mod tests {
    use crate::model::Model;

    #[test]
    fn every_bound_has_a_finite_coordinate_that_maps_back() {
        for parameter in Model::MAIN.parameters {
            for value in [*parameter.bounds.start(), parameter.prior_median, *parameter.bounds.end()] {
                let back = parameter.scale.value(parameter.scale.coordinate(value));
                assert!((back - value).abs() < 1e-9, "{} {value}", parameter.name);
            }
        }
    }
}
