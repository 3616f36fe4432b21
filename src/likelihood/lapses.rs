//! Lapses, which every likelihood mixes in exactly.

use model::{Hold, Model, Scale};

pub(crate) const LAPSE_RATE: &str = "lapse_rate";

/// The probability of one of so many `choices`, from its `share` where the player does not lapse.
#[inline(always)]
pub(crate) fn mixed(share: f32, rate: f32, choices: usize) -> f32 {
    share + rate * ((choices as f32).recip() - share)
}

/// How a model's lapse rate follows from a vector.
pub(crate) enum Lapses {
    Constant(f64),
    /// A multiple of the parameter with this index.
    Following {
        index: usize,
        scale: Scale,
        factor: f64,
    },
}

impl Lapses {
    pub fn of(model: &Model) -> Self {
        let (name, factor) = match model.held.iter().find(|(held, _)| held.name == LAPSE_RATE) {
            Some((_, Hold::Tied { factor, to })) => (to.as_str(), *factor),
            _ => (LAPSE_RATE, 1.0),
        };
        match model.index_of(name) {
            Some(index) => Self::Following { index, scale: model.parameters[index].scale, factor },
            None => Self::Constant(model.planner(&model.typical_values()).lapse_rate),
        }
    }

    fn nudged(&self, vector: &[f64], nudge: f64) -> f64 {
        match *self {
            Self::Constant(rate) => rate,
            Self::Following { index, scale, factor } => {
                (factor * scale.value(vector[index] + nudge)).clamp(0.0, 1.0)
            }
        }
    }

    pub fn rate(&self, vector: &[f64]) -> f32 {
        self.nudged(vector, 0.0) as f32
    }

    /// Adds what the tally's moves say of the rate.
    pub fn add_slope(&self, vector: &[f64], tally: &Tally, gradient: &mut [f64]) {
        const NUDGE: f64 = 1e-5;
        if let Self::Following { index, .. } = *self {
            gradient[index] +=
                tally.by_rate * (self.nudged(vector, NUDGE) - self.nudged(vector, 0.0)) / NUDGE;
        }
    }
}

/// The log-probabilities of moves under one vector, as they come in.
pub struct Tally {
    rate: f32,
    pub(crate) logs: Vec<f32>,
    /// The derivative of their sum.
    by_rate: f64,
}

impl Tally {
    pub(crate) fn new(rate: f32, moves: usize) -> Self {
        Self { rate, logs: Vec::with_capacity(moves), by_rate: 0.0 }
    }

    /// Gives the chance that this move was no lapse, which is its weight in the chooser's gradient.
    #[inline(always)]
    pub fn add(&mut self, share: f32, choices: usize) -> f32 {
        let probability = mixed(share, self.rate, choices);
        self.logs.push(probability.ln());
        self.by_rate += f64::from(((choices as f32).recip() - share) / probability);
        (1.0 - self.rate) * share / probability
    }
}
