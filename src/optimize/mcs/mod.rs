//! Multilevel coordinate search: global minimisation over a box, without derivatives.
//!
//! After Huyer and Neumaier (1999), "Global optimization by multilevel coordinate search", Journal of
//! Global Optimization 14, 331-355. The box is split along one coordinate at a time ([`cell`]), in sweeps
//! from the largest boxes to the smallest ([`partition`]). Boxes that reach the last level start local
//! searches ([`local`]), unless they lie in a valley that is already known ([`basket`]).

mod basket;
mod cell;
mod evaluator;
mod line;
mod local;
mod partition;
#[cfg(test)]
mod tests;
mod triple;

use basket::Basket;
use evaluator::{Evaluator, Spend};
use partition::Partition;

/// One coordinate of the box to search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub lower: f64,
    pub upper: f64,
    /// The initialisation list: rising, and possibly on a bound. The middle value is the start.
    pub initial: [f64; 3],
}

impl Axis {
    /// The length by which local steps are measured, so that the coordinate's unit does not matter.
    fn scale(&self) -> f64 {
        self.initial[2] - self.initial[0]
    }

    fn clamp(&self, position: f64) -> f64 {
        position.clamp(self.lower, self.upper)
    }

    fn is_bound(&self, position: f64) -> bool {
        position <= self.lower || position >= self.upper
    }

    fn is_valid(&self) -> bool {
        let [low, start, high] = self.initial;
        self.lower <= low && low < start && start < high && high <= self.upper && self.scale().is_finite()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The level at which a box is too small to split, and starts a local search instead.
    pub levels: usize,
    pub max_evaluations: usize,
    /// The search ends after this many sweeps in a row without a new best value.
    pub stalled_sweeps: usize,
    /// The most quadratic models that one local search builds; 0 turns local search off.
    pub local_steps: usize,
    /// Roughly the standard deviation of the objective's values. Local models are fitted to points far
    /// enough apart to see through it; at 0 they use finite differences, which any noise ruins.
    pub noise: f64,
}

impl Options {
    pub fn for_dimension(dimension: usize) -> Self {
        Self {
            levels: 5 * dimension + 10,
            max_evaluations: (50 * dimension * dimension).max(1000),
            stalled_sweeps: 5 * dimension + 10,
            local_steps: 50,
            noise: 0.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub best: Vec<f64>,
    /// The lowest value seen, so too low if the objective is noisy. Infinite if none was a number.
    pub value: f64,
    pub evaluations: usize,
}

/// Searches the box for the objective's lowest value, beginning at the middle of the initial lists.
///
/// No point is evaluated twice or outside the box. NaN counts as worse than any number.
///
/// # Panics
/// If an initial list does not rise strictly within its bounds.
pub fn minimize(axes: &[Axis], options: &Options, mut objective: impl FnMut(&[f64]) -> f64) -> Outcome {
    for axis in axes {
        assert!(axis.is_valid(), "the initial list must rise within the bounds: {axis:?}");
    }
    let mut evaluator = Evaluator::new(axes, *options, &mut objective);
    // A spent budget ends the search like any other stop.
    let _ = search(&mut evaluator, options);
    evaluator.into_outcome()
}

fn search(evaluator: &mut Evaluator, options: &Options) -> Spend<()> {
    let mut partition = Partition::initialize(evaluator, options.levels)?;
    let mut basket = Basket::default();
    let mut stalled = 0;
    loop {
        let before = evaluator.best_value();
        partition.sweep(evaluator)?;
        let candidates = std::mem::take(&mut partition.finished);
        if options.local_steps > 0 {
            basket.consider(evaluator, candidates)?;
        }
        stalled = if evaluator.best_value() < before { 0 } else { stalled + 1 };
        if partition.is_exhausted() || stalled >= options.stalled_sweeps {
            return Ok(());
        }
    }
}
