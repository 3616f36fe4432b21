//! The work of one chain: its draws, and the real searches that turn them into metrics.

use super::population::{Derived, Population};
use super::surface::{self, Label, Surface};
use crate::metrics::Probes;
use infer::population::regression::Regression;
use optimize::hierarchy::{Chain, Draw, Snapshot};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use stats::{Interval, Seed, effective_sample_size, mean, quantiles, r_hat, standard_deviation};

#[derive(Serialize, Deserialize)]
pub struct Sample {
    pub draws: Vec<Draw>,
    pub snapshots: Vec<Snapshot>,
    /// By person, which way that person pulls the fixed coefficients.
    scores: Vec<Vec<f64>>,
    labels: Vec<Label>,
}

/// `count` vectors from the crowds of these draws and from the snapshots' people, each a little shaken.
pub fn label(
    regression: &Regression,
    probes: &Probes,
    draws: &[Draw],
    snapshots: &[Snapshot],
    count: usize,
    seed: Seed,
) -> Vec<Label> {
    /// In standard deviations of the weak prior.
    const SHAKE: f64 = 0.3;
    let (Regression { hierarchy, design, .. }, mut random) = (regression, seed.stream());
    let vector = |at: usize| {
        let cell = &design.cells[random.random_range(0..design.cells.len())];
        let mut point = if at.is_multiple_of(3) && !snapshots.is_empty() {
            regression.point(cell, &snapshots[random.random_range(0..snapshots.len())])
        } else {
            let Draw { fixed, root } = &draws[random.random_range(0..draws.len())];
            let person = root
                * nalgebra::DVector::from_fn(root.nrows(), |_, _| random.sample::<f64, _>(StandardNormal));
            hierarchy.point(&cell.row, fixed, person.as_slice())
        };
        point
            .iter_mut()
            .zip(&hierarchy.spread)
            .for_each(|(own, spread)| *own += SHAKE * spread * random.sample::<f64, _>(StandardNormal));
        regression.coordinates(point)
    };
    surface::labels(regression.space, probes, (0..count).map(vector).collect(), seed)
}

/// With metrics that are good enough to tell whether their effects have converged.
pub fn rough_population<'a>(
    regression: &'a Regression,
    probes: &Probes,
    draws: &[Draw],
    seed: Seed,
) -> Population<'a> {
    let labels = label(regression, probes, draws, &[], labels_a_chain(regression), seed);
    Population::new(regression, Surface::all(regression.space, probes, &labels))
}

/// A larger study has narrower intervals, and so gets more searches.
fn labels_a_chain(regression: &Regression) -> usize {
    (regression.design.moves() / 8).clamp(400, 2000)
}

impl Sample {
    pub fn of(chain: Chain, regression: &Regression, probes: &Probes, seed: Seed) -> Self {
        let Chain { draws, snapshots, scores, .. } = chain;
        let labels =
            label(regression, probes, &draws, &snapshots, labels_a_chain(regression), seed.named("labels"));
        Self { draws, snapshots, scores, labels }
    }
}

/// The draws of all chains, one chain after another, in natural units.
pub struct Posterior<'a> {
    pub population: Population<'a>,
    pub samples: Vec<&'a Sample>,
    pub draws: Vec<&'a Draw>,
    pub snapshots: Vec<&'a Snapshot>,
    pub derived: Vec<Derived>,
}

#[derive(Clone, Copy)]
pub struct Summary {
    /// The mean, and the central 95%.
    pub interval: Interval,
    pub deviation: f64,
    /// The probability that the value has the sign of the mean.
    pub p_sign: f64,
    pub r_hat: f64,
    pub ess: f64,
}

pub fn interval(values: &[f64]) -> Interval {
    Interval::new(mean(values), quantiles(values.iter().copied(), [0.025, 0.975]))
}

impl Summary {
    /// `values` holds equally long chains, one after another.
    pub fn of(values: &[f64], chains: usize) -> Self {
        let (interval, chains) =
            (interval(values), Vec::from_iter(values.chunks(values.len() / chains).map(<[f64]>::to_vec)));
        Self {
            interval,
            deviation: standard_deviation(values),
            p_sign: values.iter().filter(|&value| value * interval.value > 0.0).count() as f64
                / values.len() as f64,
            r_hat: r_hat(&chains),
            ess: effective_sample_size(&chains),
        }
    }

    /// How far the interval stays from 0; negative if it holds 0.
    pub fn margin(&self) -> f64 {
        self.interval.low.max(-self.interval.high)
    }
}

impl<'a> Posterior<'a> {
    pub fn new(regression: &'a Regression, probes: &Probes, samples: Vec<&'a Sample>, seed: Seed) -> Self {
        let labels = Vec::from_iter(samples.iter().flat_map(|own| own.labels.iter().cloned()));
        let population = Population::new(regression, Surface::all(regression.space, probes, &labels));
        let draws = Vec::from_iter(samples.iter().flat_map(|own| &own.draws));
        let snapshots = Vec::from_iter(samples.iter().flat_map(|own| &own.snapshots));
        Self {
            derived: population.derive_all(&draws, seed.named("surfaces")),
            population,
            samples,
            draws,
            snapshots,
        }
    }

    /// The draws of one of the population's effects.
    pub fn of_effect(&self, effect: usize) -> Vec<f64> {
        self.derived.iter().map(|own| own.effects[effect]).collect()
    }

    pub fn summary(&self, effect: usize) -> Summary {
        Summary::of(&self.of_effect(effect), self.samples.len())
    }

    /// By person, which way that person pulls the fixed coefficients.
    pub fn scores(&self) -> Vec<Vec<f64>> {
        let of = |person: usize, at: usize| {
            mean(&Vec::from_iter(self.samples.iter().map(|own| own.scores[person][at])))
        };
        let people = 0..self.samples[0].scores.len();
        people.map(|person| (0..self.draws[0].fixed.len()).map(|at| of(person, at)).collect()).collect()
    }

    /// How far each of these pulls on the fixed coefficients would move an effect (Giordano, Broderick and Jordan, 2018).
    pub fn responses(&self, effect: usize, pulls: &[Vec<f64>]) -> Vec<f64> {
        let values = self.of_effect(effect);
        let with = |at: usize| {
            stats::covariance(&values, &Vec::from_iter(self.draws.iter().map(|draw| draw.fixed[at])))
        };
        let covariances = Vec::from_iter((0..self.draws[0].fixed.len()).map(with));
        pulls.iter().map(|pull| pull.iter().zip(&covariances).map(|(a, b)| a * b).sum()).collect()
    }
}
