//! The minimum of a smooth function of a few unknowns, by argmin's Nelder-Mead method.

use argmin::core::{CostFunction, Error, Executor};
use argmin::solver::neldermead::NelderMead;
use argmin_math::{ArgminAdd, ArgminMul, ArgminSub};
use nalgebra::DVector;

const MAX_ITERATIONS_PER_UNKNOWN: u64 = 300;
const MAX_RESTARTS: usize = 30;

type Function<'a> = &'a dyn Fn(&[f64]) -> f64;

/// Sets out from the best of the `starts`. Values within `tolerance` count as equal.
pub fn minimize(function: Function, starts: &[DVector<f64>], tolerance: f64) -> Result<DVector<f64>, Error> {
    let starts =
        starts.iter().map(|start| (Point(start.clone()), function(start.as_slice()).min(f64::INFINITY)));
    let (mut best, mut lowest) = starts.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a start");
    let unknowns = best.0.len();
    // Steps that shrink with the dimension, after Gao and Han (2012).
    let inverse = 1.0 / unknowns.max(2) as f64;
    // A simplex can go flat before it arrives, so a fresh one sets out from where it stopped.
    for _ in 0..MAX_RESTARTS {
        let mut simplex = vec![best.clone(); unknowns + 1];
        (0..unknowns).for_each(|axis| simplex[axis].0[axis] += 0.05 + 0.2 * best.0.amax());
        let solver = NelderMead::new(simplex).with_gamma(1.0 + 2.0 * inverse)?.with_sigma(1.0 - inverse)?;
        let search = Executor::new(Cost(function), solver.with_sd_tolerance(tolerance)?);
        let most = MAX_ITERATIONS_PER_UNKNOWN * unknowns as u64;
        let end = search.configure(|state| state.max_iters(most)).run()?.state;
        let has_gained = end.best_cost < lowest - 1e6 * tolerance;
        (best, lowest) = (end.best_param.unwrap_or(best), end.best_cost);
        if !has_gained {
            break;
        }
    }
    Ok(best.0)
}

struct Cost<'a>(Function<'a>);

impl CostFunction for Cost<'_> {
    type Param = Point;
    type Output = f64;

    /// The solver cannot rank NaN, which `min` turns into infinity.
    fn cost(&self, point: &Point) -> Result<f64, Error> {
        Ok(self.0(point.0.as_slice()).min(f64::INFINITY))
    }
}

/// argmin-math does not know our version of nalgebra, and its own vectors are slow to compile.
#[derive(Clone)]
struct Point(DVector<f64>);

impl ArgminAdd<Self, Self> for Point {
    fn add(&self, other: &Self) -> Self {
        Self(&self.0 + &other.0)
    }
}

impl ArgminSub<Self, Self> for Point {
    fn sub(&self, other: &Self) -> Self {
        Self(&self.0 - &other.0)
    }
}

impl ArgminMul<f64, Self> for Point {
    fn mul(&self, factor: &f64) -> Self {
        Self(&self.0 * *factor)
    }
}
