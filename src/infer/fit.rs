//! What an engine is asked, and what it answers.

use crate::models::fingerprint_for;
use crate::space::Space;
use crate::warnings::Warning;
use game::Observation;
use likelihood::ibs::Nll;
use run::{Fingerprint, Job};
use serde::{Deserialize, Serialize};
use stats::Seed;

/// One fit to make. All that the fit may see is here.
pub struct Task<'a> {
    pub name: String,
    pub space: &'a Space,
    /// The one that is held out. Tasks of one model and fold make one population.
    pub fold: Option<u32>,
    pub observations: Vec<Observation>,
    /// By observation, whether it only tells a training when to stop. If empty, those are drawn.
    pub is_validation: Vec<bool>,
    pub seed: Seed,
    /// Of what the work after the fit reads, such as held-out trials.
    pub sequel: Fingerprint,
}

impl<'a> Task<'a> {
    pub fn new(name: String, space: &'a Space, observations: Vec<Observation>, seed: Seed) -> Self {
        Self {
            name,
            space,
            fold: None,
            observations,
            is_validation: Vec::new(),
            seed,
            sequel: Fingerprint::of(&()),
        }
    }

    /// The emulator's probabilities of other moves under this task's `fit`, if it has one.
    pub fn guesses(&self, fit: &Fit, observations: &[Observation]) -> Option<Vec<f64>> {
        let (likelihood, posterior) =
            self.space.emulated().and(self.space.likelihood.clone()).zip(fit.posterior.as_ref())?;
        let draws = self.coordinates(&Posterior::thinned(&posterior.draws));
        Some(likelihood.moves(observations, &|_| ()).mean_probabilities(&draws))
    }

    pub(crate) fn coordinates(&self, vectors: &[Vec<f64>]) -> Vec<Vec<f64>> {
        vectors.iter().map(|values| self.space.model.coordinates(values)).collect()
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        fingerprint_for(&self.space.model, &self.observations)
    }

    pub(crate) fn job<T>(&self, mut inputs: Fingerprint, task: T) -> Job<T> {
        if let Some(statements) = self.space.model.statements() {
            inputs = Fingerprint::of(&(inputs, statements));
        }
        Job { name: self.name.clone(), inputs, cost: self.observations.len() as u64, task }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fit {
    /// By parameter of the model.
    pub values: Vec<f64>,
    /// Central 90%; `None` for a parameter that was held fixed.
    pub intervals: Vec<Option<[f64; 2]>>,
    /// Of the free parameters' coordinates, column by column.
    pub covariance: Vec<f64>,
    pub trials: usize,
    /// In-sample, from fresh draws, without the prior.
    pub score: Nll,
    pub warnings: Vec<Warning>,
    /// `None` for a point estimate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub posterior: Option<Posterior>,
}

pub const CHAINS: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Posterior {
    /// Chain after chain; each is by parameter of the model.
    pub draws: Vec<Vec<f64>>,
    /// The worst of any parameter.
    pub r_hat: f64,
    pub ess: f64,
    /// The fit's score, as the emulator sees it.
    pub emulator_nll: f64,
    /// By parameter of the model: the share of the weak prior's variance that is gone. NaN if it is fixed.
    pub shrinkage: Vec<f64>,
    /// The deep and the shallow one, if the fit could choose between them.
    pub modes: Vec<Mode>,
}

impl Posterior {
    /// Evenly spaced draws, enough to average predictions over.
    pub fn thinned<T: Clone>(draws: &[T]) -> Vec<T> {
        const MOST: usize = 200;
        draws.iter().step_by(draws.len().div_ceil(MOST).max(1)).cloned().collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mode {
    /// By parameter of the model.
    pub values: Vec<f64>,
    pub probability: f64,
    /// Its log-likelihood minus the other's.
    pub advantage: stats::Estimate,
}
