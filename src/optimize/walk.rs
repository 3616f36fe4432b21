//! Chains of Hamiltonian Monte Carlo through a posterior with one mode, whose likelihood has a gradient.

use crate::hamiltonian::{Hamiltonian, normals};
use crate::target::Target;
use nalgebra::DVector;
use rayon::prelude::*;
use stats::Seed;

/// Of a point: the log-likelihood, and its gradient.
pub type Slopes<'a> = &'a (dyn Fn(&DVector<f64>) -> (f64, DVector<f64>) + Sync);

/// So many chains of this length, one after another. The curvature at the mode shapes their steps, and each begins
/// at its own draw from the normal distribution that has that curvature.
pub fn walk(
    target: &Target,
    slopes: Slopes,
    start: &DVector<f64>,
    [chains, length]: [usize; 2],
    seed: Seed,
) -> Vec<DVector<f64>> {
    const WARMUP: usize = 30;
    let mode = target.climb(start);
    let mass = mode.precision.cholesky().expect("the probits' own density keeps it positive");
    let chain = |number: usize| {
        let mut random = seed.nth(number as u64).stream();
        let offset =
            mass.l().tr_solve_lower_triangular(&normals(start.len(), &mut random)).expect("it is regular");
        let mut here = &mode.mean + offset;
        let (mut density, mut hamiltonian) = (target.with_gradient(&here, slopes), Hamiltonian { step: 0.5 });
        let step = |done: usize| {
            let gain = if done < WARMUP { (4.0 / (done + 10) as f64).powf(0.7) } else { 0.0 };
            let moved =
                hamiltonian.transition((&mass, false), density.clone(), gain, &mut random, |displacement| {
                    let there = &here + displacement;
                    let (value, gradient) = target.with_gradient(&there, slopes);
                    (value, gradient.clone(), (there, (value, gradient)))
                });
            if let Some(moved) = moved {
                (here, density) = moved;
            }
            target.point(&here)
        };
        Vec::from_iter((0..WARMUP + length).map(step)).split_off(WARMUP)
    };
    (0..chains).into_par_iter().flat_map_iter(chain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use stats::gaussian::Gaussian;

    /// The first coordinate falls off exponentially from its lower bound, and the second follows it.
    #[test]
    fn the_draws_have_the_moments_of_a_skewed_posterior_at_a_bound() {
        let vector = |entries: [f64; 2]| DVector::from_row_slice(&entries);
        let gap = |point: &DVector<f64>| (point[1] - point[0]) / 0.2;
        let slopes = |point: &DVector<f64>| {
            (-5.0 * point[0] - gap(point).powi(2) / 2.0, vector([-5.0 + gap(point) / 0.2, -gap(point) / 0.2]))
        };
        // Single observations pull in opposite directions, as hard as the curvature implies.
        let terms = |points: &[DVector<f64>]| {
            let of = |point| {
                [1.0, -1.0].map(|sign| (slopes(point).0 / 2.0 + sign * gap(point) / 2f64.sqrt()) as f32)
            };
            points.iter().map(|point| of(point).to_vec()).collect()
        };
        let prior = Gaussian::independent(vector([0.0; 2]), &vector([1e3; 2]));
        let target =
            Target { terms: &terms, prior: &prior, lower: vector([0.0, -5.0]), upper: vector([4.0, 5.0]) };
        let draws = walk(&target, &slopes, &vector([1.0, 0.0]), [4, 2000], Seed::new(1));
        let mean = |of: &dyn Fn(&DVector<f64>) -> f64| draws.iter().map(of).sum::<f64>() / 8000.0;
        let moments =
            [mean(&|point| point[0]), mean(&|point| point[0].powi(2)), mean(&|point| gap(point).powi(2))];
        for (found, exact) in moments.into_iter().zip([0.2, 0.08, 1.0]) {
            assert!((found / exact - 1.0).abs() < 0.1, "{moments:?}");
        }
    }
}
