//! What a network is trained towards.

use game::{Square, SquareSet};

/// An input: each plane is 1 on these squares and 0 elsewhere. A network may read fewer than three.
pub type Planes = [SquareSet; 3];

pub trait Example: Sync {
    fn planes(&self) -> Planes;
    /// Also writes the loss's derivative by each output into `slopes`, which holds zeros.
    fn loss(&self, outputs: &[f32], slopes: &mut [f32]) -> f64;
}

/// A probability for each of `choices`, in their order. None is 0.
pub fn softmax(choices: SquareSet, preference: impl Fn(Square) -> f64) -> Vec<f64> {
    let highest = choices.iter().map(&preference).fold(f64::MIN, f64::max);
    let weight = |square| (preference(square) - highest).exp().max(f64::MIN_POSITIVE);
    let weights: Vec<f64> = choices.iter().map(weight).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// Of a distribution over `choices`, against the softmax of their outputs.
pub fn cross_entropy(
    outputs: &[f32],
    choices: SquareSet,
    target: impl Fn(Square) -> f64,
    slopes: &mut [f32],
) -> f64 {
    let mut loss = 0.0;
    for (square, probability) in choices.iter().zip(softmax(choices, |square| outputs[square.index()].into()))
    {
        let wanted = target(square);
        slopes[square.index()] = (probability - wanted) as f32;
        if wanted > 0.0 {
            loss -= wanted * probability.ln();
        }
    }
    loss
}

/// With its derivative by the estimate.
pub fn squared_error(estimate: f32, target: f32) -> (f64, f32) {
    (f64::from(estimate - target).powi(2), 2.0 * (estimate - target))
}
