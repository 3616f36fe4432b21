//! The moves of one person's random coefficients.
//!
//! The window is a variable of the chain, whose probability is its share of the person's mean point. That leaves
//! the posterior as it is, and lets each move use the approximation that suits the place.

use super::approximation::{Approximation, Conditional};
use super::problem::{Coefficient, Evaluation, Hierarchy, Likelihood};
use super::scatter::Newcomer;
use crate::hamiltonian::Hamiltonian;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use stats::{Stream, shares_of_logs};

/// In an iteration, a settled person tries the first number of jumps, and one who is torn between two windows the
/// second.
const JUMPS: [f64; 2] = [0.25, 8.0];
/// A coefficient is redrawn once in an iteration if that moves it so far, in squared standard deviations of the
/// approximation; and in proportion otherwise, up to the second number of times.
const WORTHY_REDRAW: (f64, f64) = (20.0, 4.0);
/// On the axes of the windows, the correlation between the places before and after a jump, each measured by its own
/// approximation. On the others it is 1, since both approximations err alike there.
const LIKENESS: f64 = 0.5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Person {
    pub index: usize,
    pub random: Vec<f64>,
    pub window: usize,
    /// By window.
    pub approximations: Vec<Approximation>,
    /// By window, roughly the log of its probability. It says where jumps are worth trying.
    promise: Vec<f64>,
    hamiltonian: Hamiltonian,
    mean_row: Vec<f64>,
    /// By random coefficient, the sum of the squared distances by which the warm-up redrew it, and their number.
    #[serde(default)]
    redraws: Vec<[f64; 2]>,
    /// Where the person stands. It is worked out again after a checkpoint.
    #[serde(skip)]
    pub likelihood: Evaluation,
}

/// All that a person's moves hold fixed.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub hierarchy: &'a Hierarchy,
    pub likelihood: Likelihood<'a>,
    pub fixed: &'a [f64],
    /// The precision of the random coefficients.
    pub population: &'a DMatrix<f64>,
}

/// One of these windows, whose probabilities add up to 1.
fn chosen(windows: impl Iterator<Item = (usize, f64)>, random: &mut Stream) -> usize {
    let (mut left, mut last) = (random.random::<f64>(), 0);
    for (window, probability) in windows {
        (left, last) = (left - probability, window);
        if left <= 0.0 {
            break;
        }
    }
    last
}

/// Standard normal numbers for the random coefficients, which have a [`LIKENESS`] to these.
fn shaken(standard: &DVector<f64>, hierarchy: &Hierarchy, random: &mut Stream) -> DVector<f64> {
    standard.map_with_location(|at, _, own| {
        match hierarchy.windows.axes.iter().any(|&(axis, _)| axis == hierarchy.random[at].axis) {
            true => {
                own * LIKENESS + random.sample::<f64, _>(StandardNormal) * (1.0 - LIKENESS.powi(2)).sqrt()
            }
            false => own,
        }
    })
}

impl Person {
    pub fn new(hierarchy: &Hierarchy, index: usize, fixed: &[f64], window: usize) -> Self {
        let mean_row = hierarchy.mean_row(index);
        let middle = hierarchy.point(&mean_row, fixed, &[]);
        let start = |centre: &Vec<f64>| {
            let own = |coefficient: &Coefficient| {
                let place = hierarchy
                    .windows
                    .axes
                    .iter()
                    .position(|&(axis, _)| *coefficient == Coefficient { axis, column: 0 });
                place.map_or(0.0, |at| centre[at] - middle[coefficient.axis])
            };
            Approximation::new(
                hierarchy,
                fixed.iter().copied().chain(hierarchy.random.iter().map(own)).collect(),
            )
        };
        let (approximations, random) = (hierarchy.windows.centres.iter().map(start).collect(), Vec::new());
        Self {
            index,
            random,
            window,
            approximations,
            promise: vec![0.0; hierarchy.windows()],
            hamiltonian: Hamiltonian::default(),
            mean_row,
            redraws: Vec::new(),
            likelihood: Evaluation::default(),
        }
    }

    pub fn evaluate(&self, setting: Setting, random: &[f64]) -> Evaluation {
        setting.hierarchy.evaluate(setting.likelihood, self.index, setting.fixed, random)
    }

    /// Adds the population's density and the window's share to the `likelihood`.
    pub fn posterior(
        &self,
        setting: Setting,
        random: &[f64],
        window: usize,
        likelihood: &Evaluation,
    ) -> Evaluation {
        let Setting { hierarchy, fixed, population, .. } = setting;
        let (mut by_axis, mut gradient) = (vec![0.0; hierarchy.spread.len()], likelihood.gradient.clone());
        let share =
            hierarchy.windows.share(window, &hierarchy.point(&self.mean_row, fixed, random), &mut by_axis);
        hierarchy.add_gradient(&self.mean_row, &by_axis, &mut gradient);
        let random = DVector::from_column_slice(random);
        let pull = population * &random;
        gradient.rows_mut(fixed.len(), random.len()).axpy(-1.0, &pull, 1.0);
        Evaluation { value: likelihood.value + share - random.dot(&pull) / 2.0, gradient }
    }

    fn draw_window(&mut self, Setting { hierarchy, fixed, .. }: Setting, random: &mut Stream) {
        let point = hierarchy.point(&self.mean_row, fixed, &self.random);
        let share = |window| (window, hierarchy.windows.share(window, &point, &mut point.clone()).exp());
        self.window = chosen((0..hierarchy.windows()).map(share), random);
    }

    /// Proposes single coefficients from the population. So a person reaches or leaves a plateau at one step, where
    /// the approximation knows only the slope that leads to it.
    pub fn redraw(&mut self, setting: Setting, newcomer: &Newcomer, is_warm_up: bool, random: &mut Stream) {
        let (hierarchy, (worthy, most)) = (setting.hierarchy, WORTHY_REDRAW);
        self.redraws.resize(self.random.len(), [worthy / 4.0, 1.0]);
        let mut turns = Vec::new();
        for (at, [distances, tries]) in self.redraws.iter().enumerate() {
            let times = ((distances / tries / worthy).min(most) + random.random::<f64>()) as usize;
            turns.extend((0..times).map(|turn| (turn, at)));
        }
        turns.sort_unstable();
        for (_, at) in turns {
            let ([distances, tries], mut place) = (self.redraws[at], self.random.clone());
            place[at] = newcomer.redraw(&place, at, random);
            let plateau =
                |own| hierarchy.plateau_of(self.index, hierarchy.random[at].axis, setting.fixed, own);
            if plateau(&place).is_some_and(|end| plateau(&self.random) == Some(end)) {
                self.random = place;
                continue;
            }
            let there = self.evaluate(setting, &place);
            let acceptance = (there.value - self.likelihood.value).exp().min(1.0);
            if is_warm_up {
                let information = self.approximations[self.window].information_on(hierarchy, at);
                let distance = acceptance * (place[at] - self.random[at]).powi(2) * information;
                self.redraws[at] = [distances + distance, tries + 1.0];
            }
            if random.random::<f64>() < acceptance {
                (self.random, self.likelihood) = (place, there);
            }
        }
        self.draw_window(setting, random);
    }

    /// Proposes places from the approximations of other windows. Only in the warm-up may it be that it `reweighs` the
    /// windows.
    pub fn jump(&mut self, setting: Setting, newcomer: &Newcomer, reweighs: bool, random: &mut Stream) {
        let Setting { hierarchy, fixed, .. } = setting;
        let doubt = 1.0 - self.softened_promise(2.0).into_iter().fold(0.0, f64::max);
        let tries = (JUMPS[0] + 2.0 * doubt * (JUMPS[1] - JUMPS[0]) + random.random::<f64>()) as usize;
        if hierarchy.windows() == 1 || tries == 0 && !reweighs {
            return;
        }
        let normal = |own: &Approximation| {
            let rough = own.conditional(fixed, &newcomer.precision_at(&own.centre[fixed.len()..]));
            own.conditional(fixed, &newcomer.precision_at(rough.mean.as_slice()))
        };
        let normals = Vec::from_iter(self.approximations.iter().map(normal));
        let mean_row = self.mean_row.clone();
        let density = |place: &[f64], window: usize, likelihood: &Evaluation| {
            let point = hierarchy.point(&mean_row, fixed, place);
            let share = hierarchy.windows.share(window, &point, &mut point.clone());
            likelihood.value + share + newcomer.log_density(place)
                - normals[window].precision.ln_determinant() / 2.0
        };
        if reweighs {
            let height = |(window, own): (usize, &Conditional)| {
                density(own.mean.as_slice(), window, &self.evaluate(setting, own.mean.as_slice()))
            };
            let heights = Vec::from_iter(normals.iter().enumerate().map(height));
            let best = (0..heights.len())
                .max_by(|&a, &b| heights[a].total_cmp(&heights[b]))
                .expect("there are windows");
            // No jump leaves a poor mode that the approximations do not know, since none could come back.
            if heights[best] - density(&self.random, self.window, &self.likelihood)
                > 3.0 + self.random.len() as f64
            {
                (self.random, self.window) = (normals[best].mean.as_slice().to_vec(), best);
                self.likelihood = self.evaluate(setting, &self.random);
            }
            let shares = shares_of_logs(&heights);
            self.promise
                .iter_mut()
                .zip(shares)
                .for_each(|(old, new)| *old += 0.3 * (new.max(1e-20).ln() - *old));
        }
        let aims = self.softened_promise(3.0);
        for _ in 0..tries {
            self.draw_window(setting, random);
            let others = (0..aims.len()).filter(|&other| other != self.window);
            let window = chosen(others.map(|other| (other, aims[other] / (1.0 - aims[self.window]))), random);
            let (from, to) = (&normals[self.window], &normals[window]);
            let here = from.precision.l().tr_mul(&(DVector::from_column_slice(&self.random) - &from.mean));
            let standard = shaken(&here, hierarchy, random);
            let place =
                &to.mean + to.precision.l().tr_solve_lower_triangular(&standard).expect("it is regular");
            let there = self.evaluate(setting, place.as_slice());
            let weight = |place: &[f64], standard: &DVector<f64>, window: usize, likelihood: &Evaluation| {
                density(place, window, likelihood) + standard.norm_squared() / 2.0
                    - (aims[window] * (1.0 - aims[window])).ln()
            };
            let gain = weight(place.as_slice(), &standard, window, &there)
                - weight(&self.random, &here, self.window, &self.likelihood);
            if random.random::<f64>().ln() < gain {
                (self.random, self.window, self.likelihood) = (place.data.into(), window, there);
            }
        }
    }

    /// By window, its share if the differences in promise were so many times smaller.
    fn softened_promise(&self, divisor: f64) -> Vec<f64> {
        const LEAST: f64 = -14.0;
        shares_of_logs(&Vec::from_iter(self.promise.iter().map(|own| own.max(LEAST) / divisor)))
    }

    /// Takes in the `share` of the time that the chains have spent in a window.
    pub fn expect_in(&mut self, window: usize, share: f64) {
        self.promise[window] = share.midpoint(self.promise[window].exp()).ln();
    }

    /// Whether a window is so unlikely that its approximation needs no more work.
    pub fn is_hopeless(&self, window: usize) -> bool {
        window != self.window && self.promise[window] < -25.0
    }

    /// Moves within the window. The step size adapts at the rate `gain`.
    pub fn glide(&mut self, setting: Setting, gain: f64, random: &mut Stream) {
        if self.random.is_empty() {
            return;
        }
        let mass = self.approximations[self.window].conditional(setting.fixed, setting.population).precision;
        let own_part = |place: &[f64], likelihood: &Evaluation| {
            let Evaluation { value, gradient } = self.posterior(setting, place, self.window, likelihood);
            (value, DVector::from_column_slice(&gradient.as_slice()[setting.fixed.len()..]))
        };
        let (mut hamiltonian, start) = (self.hamiltonian.clone(), own_part(&self.random, &self.likelihood));
        let moved = hamiltonian.transition((&mass, true), start, gain, random, |displacement| {
            let place = Vec::from_iter(self.random.iter().zip(displacement).map(|(from, by)| from + by));
            let there = self.evaluate(setting, &place);
            let (value, gradient) = own_part(&place, &there);
            (value, gradient, (place, there))
        });
        self.hamiltonian = hamiltonian;
        if let Some(moved) = moved {
            (self.random, self.likelihood) = moved;
        }
    }
}
