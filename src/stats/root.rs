//! Roots of a function of one number.

use argmin::core::{CostFunction, Error, Executor};
use argmin::solver::brent::BrentRoot;

const TOLERANCE: f64 = 1e-12;

struct Finite<F>(F);

impl<F: Fn(f64) -> f64> CostFunction for Finite<F> {
    type Param = f64;
    type Output = f64;

    /// Brent's method cannot interpolate from an infinity.
    fn cost(&self, point: &f64) -> Result<f64, Error> {
        Ok(self.0(*point).clamp(-1e100, 1e100))
    }
}

/// Where a decreasing function is zero, or else the nearer end. For the slope of a concave log-likelihood,
/// that is the maximum. The function may be infinite at an end.
pub fn root(function: impl Fn(f64) -> f64, low: f64, high: f64) -> f64 {
    if function(low) <= 0.0 {
        return low;
    }
    if function(high) >= 0.0 {
        return high;
    }
    let search = Executor::new(Finite(function), BrentRoot::new(low, high, TOLERANCE));
    let found = search.configure(|state| state.max_iters(500)).run().expect("the ends differ in sign");
    found.state.param.unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_is_found_between_infinities_or_at_an_end() {
        for share in [1e-6, 0.3, 0.999] {
            assert!((root(|p| share / p - (1.0 - share) / (1.0 - p), 0.0, 1.0) - share).abs() < 1e-11);
        }
        assert_eq!([-1.0, 0.0, 1.0, 2.0].map(|zero| root(|x| zero - x, 0.0, 1.0)), [0.0, 0.0, 1.0, 1.0]);
    }
}
