//! The parameter vectors on which an emulator is trained.

use crate::lapses::LAPSE_RATE;
use model::{Hold, Model, Parameter, Scale};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use stats::Stream;

/// People with many moves have larger weights than the weak prior expects, and lie further apart. Both are
/// in that prior's standard deviations.
const SHIFT: f64 = 0.6;
const SPREAD: f64 = 1.3;
/// This share of the vectors lies so much wider again.
const WIDE: [f64; 2] = [0.15, 1.6];
/// This share has a `stop_prob` between these two, below where fits go unless their bound is moved.
const DEEPEST: (f64, [f64; 2]) = (0.12, [0.0002, 0.01]);
/// Real people pile up at the bounds of thresholds and scales. For `main`, those reach this
/// much further, in the prior's standard deviations.
pub(super) const WIDENING: f64 = 2.6;
/// A vector lies in the region if its squared distance from the centre, for each axis, is less on average.
const FURTHEST: f64 = 4.0;

/// One parameter, on the scale on which it is fitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub name: String,
    /// Into the model's parameters.
    pub index: usize,
    centre: f64,
    pub(super) spread: f64,
    /// Values, not coordinates.
    pub bounds: [f64; 2],
}

impl Axis {
    pub(super) fn input(&self, coordinate: f64) -> f32 {
        ((coordinate - self.centre) / self.spread) as f32
    }

    pub(super) fn coordinate(&self, input: f64) -> f64 {
        self.centre + input * self.spread
    }
}

/// All parameters but the lapse rate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region(pub Vec<Axis>);

fn is_limit(parameter: &Parameter) -> bool {
    Parameter::SEARCH_LIMITS.contains(&&*parameter.name)
}

impl Region {
    pub(super) fn of(model: &Model, widening: f64) -> Self {
        let axis = |(index, parameter): (usize, &Parameter)| {
            let (mut bounds, name) =
                ([*parameter.bounds.start(), *parameter.bounds.end()], parameter.name.to_string());
            let [low, high] = bounds.map(|bound| parameter.scale.coordinate(bound));
            let shift = if parameter.shares_scale { SHIFT * parameter.prior_sd } else { 0.0 };
            let usual =
                (parameter.scale.coordinate(parameter.prior_median) + shift, SPREAD * parameter.prior_sd);
            let (centre, spread) =
                if is_limit(parameter) { (low.midpoint(high), (high - low) / 3.0) } else { usual };
            if name == "stop_prob" && bounds[1] >= DEEPEST.1[1] {
                bounds[0] = bounds[0].min(DEEPEST.1[0]);
            }
            if parameter.scale == Scale::Log && !is_limit(parameter) {
                let (factor, valid) = ((widening * parameter.prior_sd).exp(), &parameter.valid);
                bounds = [(bounds[0] / factor).max(*valid.start()), (bounds[1] * factor).min(*valid.end())];
                // As a user would type them.
                bounds = bounds.map(|end| {
                    if widening > 0.0 { format!("{end:.1e}").parse().unwrap_or(end) } else { end }
                });
            }
            Axis { name, index, centre, spread, bounds }
        };
        Self(
            model.parameters.iter().enumerate().filter(|(_, own)| own.name != LAPSE_RATE).map(axis).collect(),
        )
    }

    /// What the network reads of the model's `values`.
    pub fn inputs(&self, model: &Model, values: &[f64]) -> impl Iterator<Item = f32> {
        self.0
            .iter()
            .map(|axis| axis.input(model.parameters[axis.index].scale.coordinate(values[axis.index])))
    }

    /// `skipped` names parameters that a covered lesion holds.
    pub fn holds(&self, model: &Model, values: &[f64], skipped: &[(Parameter, Hold)]) -> bool {
        let counts = |(axis, _): &(&Axis, f32)| skipped.iter().all(|(held, _)| held.name != &*axis.name);
        let distances = self.0.iter().zip(self.inputs(model, values)).filter(counts);
        distances.map(|(_, distance)| f64::from(distance).powi(2)).sum::<f64>()
            <= FURTHEST * self.0.len() as f64
    }

    /// Whether each of the model's `values` is a usual one here.
    pub fn is_near(&self, model: &Model, values: &[f64]) -> bool {
        self.inputs(model, values).all(|distance| f64::from(distance).powi(2) <= FURTHEST)
    }

    /// The model's values, with its usual lapse rate. `narrowing` multiplies the spread.
    pub fn draw(&self, model: &Model, narrowing: f64, random: &mut Stream) -> Vec<f64> {
        let width = narrowing * if random.random_bool(WIDE[0]) { WIDE[1] } else { 1.0 };
        // A less noisy player has larger weights all round.
        let (shared, mut values) = (random.sample::<f64, _>(StandardNormal), model.typical_values());
        for axis in &self.0 {
            let parameter = &model.parameters[axis.index];
            let coordinates = |ends: [f64; 2]| ends.map(|value| parameter.scale.coordinate(value));
            let own = [*parameter.bounds.start(), *parameter.bounds.end()];
            let [mut low, mut high] = coordinates(if is_limit(parameter) { own } else { axis.bounds });
            if is_limit(parameter) && axis.bounds[0] < own[0] && random.random_bool(DEEPEST.0) {
                [low, high] = coordinates(DEEPEST.1);
            }
            let anywhere = random.random_range(low..=high);
            let tries = std::iter::repeat_with(|| {
                let own: f64 = random.sample(StandardNormal);
                let distance = if parameter.shares_scale { (shared + own) / 2f64.sqrt() } else { own };
                axis.centre + width * axis.spread * distance
            });
            let inside = tries
                .take(if is_limit(parameter) { 0 } else { 20 })
                .find(|drawn| (low..=high).contains(drawn));
            values[axis.index] = parameter.scale.value(inside.unwrap_or(anywhere));
        }
        values
    }
}
