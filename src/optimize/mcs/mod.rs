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
mod problem;
#[cfg(test)]
mod tests;
mod triple;

use basket::Basket;
use evaluator::{Evaluator, Spend};
use partition::Partition;
pub use problem::{Axis, Options, Outcome};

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
