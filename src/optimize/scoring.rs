//! Stochastic Fisher scoring: Newton's method for a likelihood that is known only by simulation.
//!
//! Each round simulates at the current guess, folds the result into running means, and steps to the
//! top of the quadratic that those means describe. Rounds grow, and old ones fade. Several starts
//! climb on their own; then those that found the best hill pool their means, and the rest of the work
//! is averaged with equal weight, so that the noise falls as one over its square root.

use super::gaussian::{Gaussian, best_step_within, invert, map_eigenvalues};
use crate::likelihood::Slope;
use crate::seed::Seed;
use nalgebra::{DMatrix, DVector};

/// Running means of simulations, from which a [`Slope`] can be read.
pub trait Surface: Clone {
    /// Spends about `work` at `point`, gives the result `weight` in the means, and returns the work spent.
    fn explore(&mut self, point: &DVector<f64>, work: f64, weight: f64, seed: Seed) -> f64;
    fn absorb(&mut self, other: &Self, weight: f64);
    fn slope(&self) -> Slope;
}

pub struct Problem {
    pub lower: DVector<f64>,
    pub upper: DVector<f64>,
    /// A distance along each axis that is large but not absurd. It limits steps, and pulls nowhere.
    pub spread: DVector<f64>,
    pub prior: Gaussian,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub work: f64,
    /// Rounds of each start on its own.
    pub climbing_rounds: usize,
    pub averaging_rounds: usize,
}

pub fn tune(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

pub struct Outcome<S> {
    pub best: DVector<f64>,
    pub surface: S,
    pub starts_disagree: bool,
}

struct Climber<S> {
    surface: S,
    point: DVector<f64>,
}

impl Problem {
    /// The Fisher information less a share of the part that is Monte Carlo noise, and never negative.
    pub fn information(&self, slope: &Slope, noise_share: f64) -> DMatrix<f64> {
        let corrected =
            &slope.noisy_information - DMatrix::from_diagonal(&slope.information_noise) * noise_share;
        // Negative eigenvalues are cut where all axes are equally noisy, or a noisy axis would spoil a clear one.
        let scale = slope.noisy_information.diagonal().map(|entry| entry.sqrt().max(1e-9));
        let scale = &scale * scale.transpose();
        map_eigenvalues(corrected.component_div(&scale), |value| value.max(0.0)).component_mul(&scale)
    }

    /// The curvature that steps use: some noise is left in, and more is added where the gradient is
    /// too noisy to be followed.
    fn damped_curvature(&self, slope: &Slope) -> DMatrix<f64> {
        let curvature = self.information(slope, tune("NOISE_SHARE", 0.9)) + &self.prior.precision;
        let damping = slope.gradient_noise.zip_map(&self.spread, |noise, spread| {
            tune("DAMP_NOISE", 0.7) * noise.sqrt() / spread + tune("DAMP", 0.1) / (spread * spread)
        });
        curvature + DMatrix::from_diagonal(&damping)
    }

    fn next_point(&self, slope: &Slope) -> DVector<f64> {
        let gradient = &slope.gradient + self.prior.gradient(&slope.at);
        let reach = &self.spread * tune("REACH", 1.0);
        let lower = (&self.lower - &slope.at).sup(&-&reach);
        let upper = (&self.upper - &slope.at).inf(&reach);
        let step = best_step_within(&gradient, &self.damped_curvature(slope), &lower, &upper);
        (&slope.at + step).sup(&self.lower).inf(&self.upper)
    }

    /// The covariance that Monte Carlo noise gives to the optimum.
    pub fn noise_covariance(&self, slope: &Slope) -> DMatrix<f64> {
        let response = invert(self.damped_curvature(slope));
        &response * DMatrix::from_diagonal(&slope.gradient_noise) * &response
    }

    /// Whether two climbers lie further apart than the data's uncertainty and their own noise allow.
    fn disagree<S: Surface>(&self, climbers: [&Climber<S>; 2]) -> bool {
        let mut covariance = DMatrix::zeros(self.spread.len(), self.spread.len());
        for slope in climbers.map(|climber| climber.surface.slope()) {
            let vague = Gaussian::independent(slope.at.clone(), &self.spread).precision;
            covariance += invert(self.information(&slope, 1.0) + vague) / 2.0 + self.noise_covariance(&slope);
        }
        let gap = &climbers[0].point - &climbers[1].point;
        let distance = gap.dot(&(invert(covariance) * &gap));
        if tune("TRACE", 0.0) > 0.0 {
            eprintln!("distance {distance:.1}");
        }
        // Roughly the 95% point of a chi-square with this many degrees of freedom.
        let axes = gap.len() as f64;
        distance > axes + 2.7 * axes.sqrt()
    }

    /// `report` hears the share of the work that is done.
    pub fn maximize<S: Surface>(
        &self,
        blank: &S,
        starts: &[DVector<f64>],
        options: Options,
        seed: Seed,
        report: impl Fn(f64),
    ) -> Outcome<S> {
        let climbing_share = tune("CLIMB_SHARE", 0.4);
        let growth = tune("GROWTH", 1.25);
        let fade = tune("FADE", 0.7);
        let done = std::cell::Cell::new(0.0);
        let round = |climber: &mut Climber<S>, share: f64, weight: f64, seed: Seed| {
            let spent = climber.surface.explore(&climber.point, share * options.work, weight, seed);
            climber.point = self.next_point(&climber.surface.slope());
            if tune("TRACE", 0.0) > 1.0 {
                eprintln!(
                    "{share:.3} {:.1} {:.2?}",
                    climber.surface.slope().log_likelihood,
                    climber.point.as_slice()
                );
            }
            done.set(done.get() + spent / options.work);
            report(done.get());
        };

        let sizes: Vec<f64> = (0..options.climbing_rounds).map(|index| growth.powi(index as i32)).collect();
        let unit = climbing_share / (starts.len() as f64 * sizes.iter().sum::<f64>());
        let mut climbers = Vec::new();
        for (number, start) in starts.iter().enumerate() {
            let mut climber =
                Climber { surface: blank.clone(), point: start.sup(&self.lower).inf(&self.upper) };
            for (index, size) in sizes.iter().enumerate() {
                round(
                    &mut climber,
                    unit * size,
                    fade,
                    seed.named("climb").nth(number as u64).nth(index as u64),
                );
            }
            let slope = climber.surface.slope();
            climbers.push((slope.log_likelihood + self.prior.log_density(&slope.at), climber));
        }

        climbers.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (_, mut leader) = climbers.remove(0);
        let (apart, together): (Vec<_>, Vec<_>) =
            climbers.iter().partition(|(_, other)| self.disagree([&leader, other]));
        for (index, (_, other)) in together.iter().enumerate() {
            leader.surface.absorb(&other.surface, 1.0 / (index + 2) as f64);
        }
        leader.point = self.next_point(&leader.surface.slope());

        let share = (1.0 - done.get()).max(0.3) / options.averaging_rounds as f64;
        // What the climbers learnt last counts as about this many rounds.
        let mut rounds_held = tune("HELD", 1.0);
        for index in 0..options.averaging_rounds {
            rounds_held = rounds_held * tune("KEEP", 0.9) + 1.0;
            round(&mut leader, share, rounds_held.recip(), seed.named("average").nth(index as u64));
        }
        Outcome { best: leader.point, surface: leader.surface, starts_disagree: !apart.is_empty() }
    }
}
