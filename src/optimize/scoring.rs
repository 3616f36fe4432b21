//! Stochastic Fisher scoring: Newton's method for a likelihood that is known only by simulation.
//!
//! Each round simulates at the current guess, folds the result into running means, and steps towards
//! the top of the quadratic that those means describe. First each start *climbs* on its own, in growing
//! rounds that soon fade. Then the best goes on *averaging*, in rounds that fade slowly, so that the
//! noise falls as about one over the square root of the work.

use crate::box_step::BoxStep;
use nalgebra::{DMatrix, DVector};
use stats::gaussian::{Gaussian, invert, map_eigenvalues};
use stats::{Score, Seed, Surface};

/// The share of the work that goes into climbing, and the least that is left for averaging.
const CLIMBING_SHARE: f64 = 0.4;
const LEAST_AVERAGING_SHARE: f64 = 0.3;
/// The last round of a climb gets this many times the work of the first.
const CLIMBING_GROWTH: f64 = 5.0;
/// The weight of the latest climbing round in the means.
const CLIMBING_WEIGHT: f64 = 0.7;
/// The share of its weight that an averaging round keeps in the next.
const AVERAGING_MEMORY: f64 = 0.9;
/// Steps as multiples of Newton's. The means lag and the information overstates the curvature far from
/// the top, so a climb overshoots; the last step is never checked, so it is timid.
const CLIMBING_GAIN: f64 = 1.5;
const LAST_GAIN: f64 = 0.5;
/// Curvature added to each step, in units of the spread: a constant, and a multiple of the gradient's noise.
const BASE_DAMPING: f64 = 2.0;
const NOISE_DAMPING: f64 = 0.6;
/// The share of a climb's rounds in which the late axis stays put.
const HELD_SHARE: f64 = 0.3;
/// A lead of this many standard errors is clear.
const CLEAR_LEAD: f64 = 2.0;

#[derive(Clone)]
pub struct Problem {
    pub lower: DVector<f64>,
    pub upper: DVector<f64>,
    /// A distance along each axis that is large but not absurd. It limits steps, and pulls nowhere.
    pub spread: DVector<f64>,
    pub prior: Gaussian,
    /// An axis that decides which mode a climb is on. It stays put until the others have suited it.
    pub late_axis: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub work: f64,
    /// Of each start.
    pub climbing_rounds: usize,
    pub averaging_rounds: usize,
}

pub struct Outcome<S> {
    pub best: DVector<f64>,
    pub surface: S,
    /// The other starts that ended far from the best.
    pub other_modes: Vec<OtherMode>,
}

pub struct OtherMode {
    pub point: DVector<f64>,
    /// Whether it was not clearly worse.
    pub is_credible: bool,
}

impl Problem {
    /// The curvature that steps use. Some noise is left in, and damping is added, more of it where the
    /// gradient is too noisy to be followed. Damping slows the steps, and does not move their goal.
    fn damped_curvature(&self, score: &Score) -> DMatrix<f64> {
        let scale = &self.spread * self.spread.transpose();
        let damp = |noise: f64| NOISE_DAMPING * noise.max(0.0).sqrt() + BASE_DAMPING;
        let damping = map_eigenvalues(score.gradient_noise.component_mul(&scale), damp).component_div(&scale);
        score.information(0.9) + &self.prior.precision + damping
    }

    fn next_point(&self, score: &Score, gain: f64) -> DVector<f64> {
        let gradient = (&score.gradient + self.prior.gradient(&score.at)) * gain;
        let lower = (&self.lower - &score.at).sup(&-&self.spread);
        let upper = (&self.upper - &score.at).inf(&self.spread);
        let limits: Vec<_> = lower.iter().copied().zip(upper.iter().copied()).collect();
        let hessian = &self.damped_curvature(score);
        let step = BoxStep { gradient: &-gradient, hessian, limits: &limits }.to_convex_minimum();
        (&score.at + step).sup(&self.lower).inf(&self.upper)
    }

    /// The covariance that Monte Carlo noise gives to the optimum.
    fn noise_covariance(&self, score: &Score) -> DMatrix<f64> {
        let response = invert(self.damped_curvature(score));
        &response * &score.gradient_noise * &response
    }

    /// The Laplace approximation, widened by the Monte Carlo noise. Where neither data nor prior
    /// hold a coordinate, its bounds do.
    pub fn covariance(&self, score: &Score) -> DMatrix<f64> {
        let bounds = DMatrix::from_diagonal(&(&self.upper - &self.lower).map(|width| width.powi(-2)));
        invert(score.information(1.0) + &self.prior.precision + bounds) + self.noise_covariance(score)
    }

    /// Whether two ends lie further apart than the data's uncertainty and their own noise allow.
    fn disagree(&self, ends: [&Score; 2]) -> bool {
        let vague = Gaussian::independent(ends[0].at.clone(), &self.spread).precision;
        let [first, second] =
            ends.map(|end| invert(end.information(1.0) + &vague) / 2.0 + self.noise_covariance(end));
        let gap = &ends[0].at - &ends[1].at;
        // Roughly the 95% point of a chi-square with this many degrees of freedom.
        let axes = gap.len() as f64;
        gap.dot(&(invert(first + second) * &gap)) > axes + 2.7 * axes.sqrt()
    }

    /// The log posterior, up to a constant.
    fn height(&self, score: &Score) -> f64 {
        score.log_likelihood + self.prior.log_density(&score.at)
    }

    /// How far the first log posterior lies above the second, in standard errors. One nat counts as
    /// error too, since so small a difference means nothing.
    fn lead(&self, [first, second]: [&Score; 2]) -> f64 {
        (self.height(first) - self.height(second))
            / (first.log_likelihood_variance + second.log_likelihood_variance + 1.0).sqrt()
    }

    /// Whether a further step promises clearly more than noise would.
    pub fn is_still_rising(&self, score: &Score) -> bool {
        const NOISE_MARGIN: f64 = 3.0;
        const NEGLIGIBLE_NATS: f64 = 1.0;
        let (curvature, step) = (self.damped_curvature(score), self.next_point(score, 1.0) - &score.at);
        let gradient = &score.gradient + self.prior.gradient(&score.at);
        let promised = step.dot(&(gradient - &curvature * &step / 2.0));
        let by_noise = (invert(curvature) * &score.gradient_noise).trace() / 2.0;
        promised > NEGLIGIBLE_NATS + NOISE_MARGIN * by_noise
    }

    /// Plain Fisher scoring, for a likelihood without noise. A step that does not rise is halved.
    pub fn maximize_exactly(&self, score_at: impl Fn(&DVector<f64>) -> Score, start: &DVector<f64>) -> Score {
        const MOST_STEPS: usize = 300;
        const NEGLIGIBLE_NATS: f64 = 1e-6;
        let (mut best, mut gain) = (score_at(&start.sup(&self.lower).inf(&self.upper)), 1.0);
        for _ in 0..MOST_STEPS {
            let next = score_at(&self.next_point(&best, gain));
            let rise = self.height(&next) - self.height(&best);
            if rise > 0.0 {
                best = next;
            } else {
                gain /= 2.0;
            }
            if rise.abs() < NEGLIGIBLE_NATS {
                break;
            }
        }
        best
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
        let mut done = 0.0;
        let mut explore = |surface: &mut S, point: &DVector<f64>, share: f64, weight: f64, seed: Seed| {
            done += surface.explore(point, share * options.work, weight, seed) / options.work;
            report(done);
            done
        };

        let size = |round: usize| CLIMBING_GROWTH.powf(round as f64 / options.climbing_rounds as f64);
        // Later starts are checks on the first, and get less.
        let portion = |number: usize| if number == 0 { 2.0 } else { 1.0 };
        let portions: f64 = (0..starts.len()).map(portion).sum();
        let unit = CLIMBING_SHARE / (portions * (0..options.climbing_rounds).map(size).sum::<f64>());
        let (mut climbs, mut climbed) = (Vec::new(), 0.0);
        for (number, start) in starts.iter().enumerate() {
            let (mut surface, mut point) = (blank.clone(), start.sup(&self.lower).inf(&self.upper));
            let mut held = self.clone();
            if let Some(axis) = self.late_axis {
                (held.lower[axis], held.upper[axis]) = (point[axis], point[axis]);
            }
            for round in 0..options.climbing_rounds {
                let seed = seed.named("climb").nth(number as u64).nth(round as u64);
                climbed = explore(
                    &mut surface,
                    &point,
                    unit * portion(number) * size(round),
                    CLIMBING_WEIGHT,
                    seed,
                );
                let problem =
                    if (round as f64) < HELD_SHARE * options.climbing_rounds as f64 { &held } else { self };
                point = problem.next_point(surface.score(), CLIMBING_GAIN);
            }
            climbs.push(surface);
        }

        // A toss-up goes to the earlier start, so that it goes the same way under any seed.
        let overtakes = |later: usize, earlier: usize| {
            self.lead([climbs[later].score(), climbs[earlier].score()]) > CLEAR_LEAD
        };
        let best = (1..climbs.len()).fold(0, |best, next| if overtakes(next, best) { next } else { best });
        let mut surface = climbs.remove(best);
        let share = (1.0 - climbed).max(LEAST_AVERAGING_SHARE) / options.averaging_rounds as f64;
        // The climb counts as one round.
        let mut rounds_held = 1.0;
        for round in 0..options.averaging_rounds {
            rounds_held = rounds_held * AVERAGING_MEMORY + 1.0;
            let point = self.next_point(surface.score(), 1.0);
            explore(
                &mut surface,
                &point,
                share,
                rounds_held.recip(),
                seed.named("average").nth(round as u64),
            );
        }

        let end = surface.score();
        let other_mode = |other: &Score| OtherMode {
            point: other.at.clone(),
            is_credible: self.lead([end, other]) < CLEAR_LEAD,
        };
        let other_modes =
            climbs.iter().map(S::score).filter(|other| self.disagree([end, other])).map(other_mode).collect();
        Outcome { best: self.next_point(end, LAST_GAIN), other_modes, surface }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::RngExt;
    use rand_distr::StandardNormal;

    /// In one dimension: a mode at -2, and one at 2 that is `lead` nats higher.
    #[derive(Clone)]
    struct TwoModes {
        lead: f64,
        score: Option<Score>,
    }

    impl Surface for TwoModes {
        fn explore(&mut self, point: &DVector<f64>, work: f64, weight: f64, seed: Seed) -> f64 {
            const CURVATURE: f64 = 50.0;
            let noise = seed.stream().sample::<f64, _>(StandardNormal) / work.sqrt();
            let gap = point[0] - 2.0 * point[0].signum();
            let height = if point[0] > 0.0 { self.lead } else { 0.0 } - CURVATURE * gap * gap / 2.0;
            let new = [point[0], height, noise - CURVATURE * gap];
            let old = self.score.as_ref().map_or(new, |old| [old.at[0], old.log_likelihood, old.gradient[0]]);
            let [at, log_likelihood, gradient] =
                [0, 1, 2].map(|index| old[index] + weight * (new[index] - old[index]));
            let mut score = Score { log_likelihood, ..Score::flat(DVector::repeat(1, at)) };
            (score.gradient[0], score.noisy_information[0]) = (gradient, CURVATURE);
            self.score = Some(score);
            work
        }

        fn score(&self) -> &Score {
            self.score.as_ref().unwrap()
        }
    }

    fn climb(lead: f64, upper: f64, prior_sd: f64) -> Outcome<TwoModes> {
        let one = |value: f64| DVector::repeat(1, value);
        let prior = Gaussian::independent(one(0.0), &one(prior_sd));
        let problem =
            Problem { lower: one(-9.0), upper: one(upper), spread: one(1.0), prior, late_axis: None };
        let options = Options { work: 10.0, climbing_rounds: 12, averaging_rounds: 10 };
        problem.maximize(
            &TwoModes { lead, score: None },
            &[one(-5.0), one(1.0)],
            options,
            Seed::new(1),
            |_| (),
        )
    }

    #[test]
    fn a_clearly_higher_mode_wins() {
        let outcome = climb(10.0, 9.0, f64::INFINITY);
        assert!((outcome.best[0] - 2.0).abs() < 0.03, "{}", outcome.best);
        assert!(matches!(outcome.other_modes[..], [OtherMode { is_credible: false, .. }]));
    }

    #[test]
    fn a_toss_up_goes_to_the_first_start_and_names_the_other_mode() {
        let outcome = climb(0.5, 9.0, f64::INFINITY);
        assert!((outcome.best[0] + 2.0).abs() < 0.03, "{}", outcome.best);
        assert!(outcome.other_modes[0].is_credible && (outcome.other_modes[0].point[0] - 2.0).abs() < 0.3);
    }

    #[test]
    fn bounds_and_priors_hold() {
        assert_eq!(climb(100.0, 1.5, f64::INFINITY).best[0], 1.5);
        // A prior as strong as the data halves the distance from zero.
        assert!((climb(100.0, 9.0, 50.0_f64.sqrt().recip()).best[0] - 1.0).abs() < 0.03);
    }
}
