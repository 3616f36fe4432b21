//! One transition of Hamiltonian Monte Carlo (Neal, 2011), with a step size that can adapt.

use nalgebra::{Cholesky, DVector, Dyn};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use stats::Stream;
use std::ops::Range;

/// Of a path, in standard deviations. A quarter of a period would make a normal's draws independent.
const LENGTHS: Range<f64> = 1.2..2.4;
/// Of a wary chain's kept draws, so many take far smaller steps. They free it from a narrow place that its warm-up missed.
const CAREFUL_SHARE: f64 = 0.12;
const MOST_STEPS: usize = 24;
const WANTED_ACCEPTANCE: f64 = 0.75;
/// A path whose energy has risen so far will not be accepted.
const HOPELESS: f64 = 50.0;

pub fn normals(count: usize, random: &mut Stream) -> DVector<f64> {
    DVector::from_fn(count, |_, _| random.sample(StandardNormal))
}

/// A log-density, its gradient, and whatever else is worth keeping of the place.
pub type Place<T> = (f64, DVector<f64>, T);

#[derive(Clone, Serialize, Deserialize)]
pub struct Hamiltonian {
    pub step: f64,
}

impl Default for Hamiltonian {
    fn default() -> Self {
        Self { step: 0.3 }
    }
}

impl Hamiltonian {
    /// `visit` takes a displacement from `start`. The step adapts at the rate `gain`, which must be 0 for draws
    /// that are kept. Gives what was kept of the new place, if it is accepted.
    pub fn transition<T>(
        &mut self,
        (mass, is_wary): (&Cholesky<f64, Dyn>, bool),
        start: (f64, DVector<f64>),
        gain: f64,
        random: &mut Stream,
        visit: impl Fn(&DVector<f64>) -> Place<T>,
    ) -> Option<T> {
        let step = self.step * random.random_range(0.6..1.3);
        let steps = ((random.random_range(LENGTHS) / step).round() as usize).clamp(1, MOST_STEPS);
        let is_careful = gain == 0.0 && is_wary && random.random_bool(CAREFUL_SHARE);
        let step = if is_careful { step / 4.0 } else { step };
        let kinetic = |momentum: &DVector<f64>| momentum.dot(&mass.solve(momentum)) / 2.0;
        let mut momentum = mass.l() * normals(start.1.len(), random);
        let (energy, mut gradient) = (kinetic(&momentum) - start.0, start.1);
        let (mut displacement, mut end, mut rise) = (&gradient * 0.0, None, 0.0);
        for _ in 0..steps {
            momentum.axpy(step / 2.0, &gradient, 1.0);
            displacement.axpy(step, &mass.solve(&momentum), 1.0);
            let (density, slopes, kept) = visit(&displacement);
            momentum.axpy(step / 2.0, &slopes, 1.0);
            (gradient, end, rise) = (slopes, Some(kept), kinetic(&momentum) - density - energy);
            if rise.is_nan() || rise > HOPELESS {
                rise = f64::INFINITY;
                break;
            }
        }
        let acceptance = (-rise).exp().min(1.0);
        self.step = (self.step * (gain * (acceptance - WANTED_ACCEPTANCE)).exp()).min(1.2);
        end.filter(|_| random.random::<f64>() < acceptance)
    }
}
