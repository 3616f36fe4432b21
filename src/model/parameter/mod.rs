//! The parameters that models are built from.

pub mod horizon;
mod later;
mod main_model;
mod variants;

pub use later::*;
pub use main_model::*;
pub use variants::*;

use super::feature::Feature;
use super::horizon::Setting;
use super::policy::Policy;
use super::{Algorithm, Model, Name, Planner};
use anyhow::{Result, ensure};
use game::Square;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

/// The axis along which a parameter is fitted, given a prior and given an interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// The natural logarithm.
    Log,
    /// The log-odds of a rate that is squeezed just enough to make 0 and 1 finite.
    Logit,
    /// asinh(value / unit): linear within about `unit` of zero, logarithmic beyond.
    SignedLog { unit: f64 },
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

    /// The derivative of [`Self::value`].
    pub fn slope(self, coordinate: f64) -> f64 {
        match self {
            Self::Log => coordinate.exp(),
            Self::Logit if coordinate.abs() > self.coordinate(1.0) + 1e-9 => 0.0,
            Self::Logit => (1.0 + 2.0 * Self::SQUEEZE) / (2.0 + 2.0 * coordinate.cosh()),
            Self::SignedLog { unit } => unit * coordinate.cosh(),
        }
    }
}

/// What a parameter's value does to a planner.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    Set(fn(&mut Planner, f64)),
    /// It is this built-in feature's weight.
    Feature(&'static LazyLock<Arc<Feature>>),
    /// It is the weight of the model's own feature of this index.
    OwnFeature(usize),
    /// It is this square's softmax preference.
    Square(Square),
    /// It does nothing to a planner without a horizon.
    Horizon(Setting),
}

impl Effect {
    pub fn feature(self, own_features: &[Arc<Feature>]) -> Option<&Arc<Feature>> {
        match self {
            Self::Feature(feature) => Some(feature),
            Self::OwnFeature(index) => Some(&own_features[index]),
            Self::Set(_) | Self::Square(_) | Self::Horizon(_) => None,
        }
    }

    pub fn apply(self, planner: &mut Planner, value: f64, own_features: &[Arc<Feature>]) {
        match self {
            Self::Set(set) => set(planner, value),
            Self::Feature(_) | Self::OwnFeature(_) => {
                let feature = self.feature(own_features).expect("both are features");
                if let Some(horizon) = planner.horizon_mut() {
                    return horizon.add_feature(feature.clone(), value);
                }
                let list =
                    if feature.is_root_only { &mut planner.biases } else { &mut planner.heuristic.features };
                list.push((feature.clone(), value));
            }
            Self::Horizon(setting) => {
                if let Some(horizon) = planner.horizon_mut() {
                    horizon.set(setting, value);
                }
            }
            Self::Square(square) => match &mut planner.algorithm {
                Algorithm::Direct(Policy::Softmax(preferences)) => {
                    preferences.resize(preferences.len().max(square.index() + 1), 0.0);
                    preferences[square.index()] = value;
                }
                other => {
                    *other = Algorithm::Direct(Policy::Softmax(Vec::new()));
                    self.apply(planner, value, own_features);
                }
            },
        }
    }
}

/// Effects are applied stage by stage, so that the particular overrides the general.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    General,
    ByDirection,
    ByPattern,
    /// Multiplies what the other stages have set.
    Scaling,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::General, Self::ByDirection, Self::ByPattern, Self::Scaling];
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    /// Values that can be simulated.
    pub valid: RangeInclusive<f64>,
    /// Values that a fit may reach.
    pub bounds: RangeInclusive<f64>,
    /// The published initialisation list of multilevel coordinate search.
    pub initial: [f64; 3],
    /// Starts near the two modes that people's likelihoods have: a deep search, and hardly any.
    pub mode_starts: [f64; 2],
    pub scale: Scale,
    /// The weak prior is normal on `scale`, around this value.
    pub prior_median: f64,
    /// On `scale`.
    pub prior_sd: f64,
    /// How far a fit may shift its coordinate to estimate a gradient.
    pub reach: f64,
    /// Where `recover` draws true values, uniformly on `scale`.
    pub plausible: RangeInclusive<f64>,
    /// Whether it grows with the main weights as the value noise shrinks, and so goes with them in the prior.
    pub shares_scale: bool,
    pub effect: Effect,
    pub stage: Stage,
}

impl Parameter {
    /// Those that say how far the search goes, and so decide which mode a fit finds.
    pub const SEARCH_LIMITS: [&str; 3] =
        [STOP_PROB.name.as_str(), ITERATIONS.name.as_str(), DEPTH.name.as_str()];

    /// Those of every built-in model, some more than once, and those that only a model file can free.
    pub fn built_in() -> impl Iterator<Item = &'static Self> {
        static ALONE: [Parameter; SPARE.len()] = SPARE;
        Model::all().iter().flat_map(|model| model.all_parameters()).chain(&ALONE)
    }

    /// The weight of something that people may seek or avoid.
    pub(super) const fn weight_about_zero(name: &str, effect: Effect) -> Self {
        Self {
            name: Name::new(name),
            initial: [-0.5, 0.0, 0.5],
            mode_starts: [0.0; 2],
            prior_median: 0.0,
            prior_sd: 0.7,
            reach: 0.7,
            plausible: -1.0..=1.5,
            shares_scale: false,
            effect,
            ..W_CENTER
        }
    }

    /// With other bounds, and with starts, prior and plausible range moved inside them.
    pub fn within(self, low: f64, high: f64) -> Self {
        let clamp = |value: f64| value.clamp(low, high);
        let [from, to] = [low, high].map(|bound| self.scale.coordinate(bound));
        let quartiles = [0.25, 0.5, 0.75].map(|share| self.scale.value(from + share * (to - from)));
        let plausible = clamp(*self.plausible.start())..=clamp(*self.plausible.end());
        Self {
            bounds: low..=high,
            initial: if self.initial.map(clamp) == self.initial { self.initial } else { quartiles },
            mode_starts: self.mode_starts.map(clamp),
            prior_median: clamp(self.prior_median),
            plausible: if plausible.start() < plausible.end() { plausible } else { low..=high },
            ..self
        }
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

    /// Whether larger values than this `bound` would change next to nothing: then nothing is pruned, or a win is
    /// always seen.
    pub fn levels_off_at(&self, bound: f64) -> bool {
        [PRUNE_THRESHOLD, W_4].iter().any(|own| own.name == self.name && bound >= *own.bounds.end())
    }

    pub fn check(&self, value: f64) -> Result<f64> {
        let (name, lowest, highest) = (self.name, self.valid.start(), self.valid.end());
        let is_valid = self.valid.contains(&value);
        ensure!(is_valid, "{name} is {value}, out of range; it must be from {lowest} to {highest}");
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_usual_upper_bounds_of_pruning_and_wins_level_off() {
        use super::{PRUNE_THRESHOLD, W_3, W_4};
        assert!(PRUNE_THRESHOLD.levels_off_at(10.0) && W_4.levels_off_at(100.0));
        assert!(
            !PRUNE_THRESHOLD.levels_off_at(5.0) && !W_4.levels_off_at(-100.0) && !W_3.levels_off_at(30.0)
        );
    }

    #[test]
    fn every_bound_has_a_finite_coordinate_that_maps_back_and_holds_the_starts() {
        for parameter in super::Parameter::built_in() {
            for value in [*parameter.bounds.start(), parameter.prior_median, *parameter.bounds.end()] {
                let back = parameter.scale.value(parameter.scale.coordinate(value));
                assert!((back - value).abs() < 1e-9, "{} {value}", parameter.name);
            }
            let mut starts = parameter.initial.iter().chain(&parameter.mode_starts);
            assert!(starts.all(|start| parameter.bounds.contains(start)), "{}", parameter.name);
        }
    }
}
