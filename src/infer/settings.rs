//! How a fit is made, and how much work it gets.

use anyhow::{Result, bail, ensure};
use model::Model;
use optimize::scoring;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Raised whenever the same settings would give other fits, so that a run is never resumed across it.
pub const ALGORITHM_VERSION: u32 = 1;

data::choice! {
    #[derive(Default, Serialize)]
    #[serde(rename_all = "lowercase")]
    /// How the parameters are searched for.
    #[non_exhaustive]
    pub enum Optimizer {
        /// Sample the whole posterior, on an emulated likelihood
        Posterior = "posterior",
        /// Stochastic Fisher scoring, made for a simulated likelihood
        #[default] Scoring = "scoring",
        /// Multilevel coordinate search on inverse binomial sampling; far slower
        Mcs = "mcs",
    }
}

data::choice! {
    #[derive(Default, Serialize)]
    #[serde(rename_all = "lowercase")]
    /// How much work a fit gets.
    pub enum Effort {
        /// For a first look, or a large study
        Quick = "quick",
        /// For results
        #[default] Standard = "standard",
        /// About three times the work and a third start, for less Monte Carlo noise
        Thorough = "thorough",
    }
}

data::choice! {
    #[derive(Default, Serialize)]
    #[serde(rename_all = "lowercase")]
    /// What is assumed before the moves are seen.
    #[non_exhaustive]
    pub enum Prior {
        /// Plain maximum likelihood
        None = "none",
        /// A wide built-in prior
        #[default] Weak = "weak",
        /// Partial pooling: the prior is learnt from all units of the log
        Population = "population",
    }
}

/// The budget of multilevel coordinate search.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct McsBudget {
    pub evaluations: usize,
    /// Of inverse binomial sampling, in each evaluation.
    pub repeats: f64,
}

impl McsBudget {
    /// At most 4,000 evaluations of about 50 simulations a trial.
    pub const PUBLISHED: Self = Self { evaluations: 4000, repeats: 2.0 };
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Method {
    pub optimizer: Optimizer,
    pub effort: Effort,
    pub prior: Prior,
    pub mcs: McsBudget,
    /// Of inverse binomial sampling, for the in-sample score.
    pub repeats: f64,
}

impl Effort {
    /// `work` is in search iterations a trial.
    pub(crate) fn scoring(self) -> scoring::Options {
        let (work, climbing_rounds, averaging_rounds) = match self {
            Self::Quick => (80_000.0, 9, 6),
            Self::Standard => (320_000.0, 16, 12),
            Self::Thorough => (1_000_000.0, 20, 16),
        };
        scoring::Options { work, climbing_rounds, averaging_rounds }
    }

    pub(crate) fn starts(self) -> usize {
        if self == Self::Thorough { 3 } else { 2 }
    }

    pub(crate) fn mcs(self) -> McsBudget {
        match self {
            Self::Quick => McsBudget { evaluations: 100, repeats: 2.0 },
            Self::Standard => McsBudget { evaluations: 200, repeats: 8.0 },
            Self::Thorough => McsBudget { evaluations: 400, repeats: 16.0 },
        }
    }

    /// Of inverse binomial sampling, for a score that is reported.
    pub(crate) fn repeats(self) -> f64 {
        match self {
            Self::Quick => 2.0,
            Self::Standard => 10.0,
            Self::Thorough => 40.0,
        }
    }
}

/// A parameter's value that the user gives.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Setting {
    pub name: String,
    pub value: f64,
}

impl Setting {
    /// The values for `model`, by parameter. Each name must belong to one of `models`.
    pub fn values(settings: &[Self], model: &Model, models: &[Arc<Model>]) -> Result<Vec<Option<f64>>> {
        let mut values = vec![None; model.parameters.len()];
        for Self { name, value } in settings {
            if let Some(index) = model.index_of(name) {
                ensure!(values[index].is_none(), "{name} is given twice");
                values[index] = Some(model.parameters[index].check(*value)?);
            } else if models.iter().all(|other| other.index_of(name).is_none()) {
                let names: Vec<&str> = model.parameters.iter().map(|parameter| &*parameter.name).collect();
                bail!("model {} has no parameter `{name}`; it has {}", model.name, names.join(", "));
            }
        }
        Ok(values)
    }
}

/// What the user asks for.
#[derive(Clone, Debug, Default)]
pub struct FitOptions {
    pub effort: Effort,
    pub prior: Prior,
    /// By default the posterior, wherever an emulator is close enough.
    pub optimizer: Option<Optimizer>,
    /// The published method, in place of those three.
    pub as_published: bool,
    pub set: Vec<Setting>,
    pub start: Vec<Setting>,
    /// In place of a parameter's own.
    pub bounds: Vec<(String, [f64; 2])>,
    /// Files of `planfit emulate`, which go before the built-in one.
    pub emulators: Vec<data::Input>,
    /// The most that multilevel coordinate search gets.
    pub evaluations: Option<u32>,
}

/// What decides a fit, as `run.json` records it.
#[derive(Serialize)]
pub struct Recorded<'a> {
    algorithm: u32,
    #[serde(flatten)]
    method: Method,
    set: BTreeMap<&'a str, f64>,
    start: BTreeMap<&'a str, f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    bounds: BTreeMap<&'a str, [f64; 2]>,
}

impl FitOptions {
    pub(crate) fn method(&self, optimizer: Optimizer) -> Result<Method> {
        let Self { effort, prior, .. } = *self;
        let mut method = Method { optimizer, effort, prior, mcs: effort.mcs(), repeats: effort.repeats() };
        if self.as_published {
            method =
                Method { optimizer: Optimizer::Mcs, prior: Prior::None, mcs: McsBudget::PUBLISHED, ..method };
        }
        let is_mcs = method.optimizer == Optimizer::Mcs;
        ensure!(
            is_mcs || self.evaluations.is_none(),
            "--evaluations is for --optimizer mcs; --effort sets the work of the default"
        );
        ensure!(
            !is_mcs || self.start.is_empty(),
            "--start is for --optimizer scoring; mcs starts from the published list"
        );
        method.mcs.evaluations = self.evaluations.map_or(method.mcs.evaluations, |count| count as usize);
        Ok(method)
    }

    pub fn recorded(&self, method: Method) -> Recorded<'_> {
        fn by_name(settings: &[Setting]) -> BTreeMap<&str, f64> {
            settings.iter().map(|setting| (setting.name.as_str(), setting.value)).collect()
        }
        Recorded {
            algorithm: ALGORITHM_VERSION,
            method,
            set: by_name(&self.set),
            start: by_name(&self.start),
            bounds: self.bounds.iter().map(|(name, ends)| (name.as_str(), *ends)).collect(),
        }
    }
}

impl Method {
    /// How many equal draws a posterior's weighted ones are to be worth, and how many draws are kept.
    pub(crate) fn draws(self) -> [usize; 2] {
        let is_rough = self.repeats < self.effort.repeats();
        match self.effort {
            Effort::Quick => [800, 400],
            Effort::Standard if is_rough => [800, 400],
            Effort::Standard => [1600, 1000],
            Effort::Thorough => [16_000, 4000],
        }
    }

    /// Of a posterior on an exact likelihood. Fewer could not show that the chains agree.
    pub(crate) fn walked_draws(self) -> usize {
        match self.effort {
            Effort::Quick | Effort::Standard => 600,
            Effort::Thorough => 4000,
        }
    }

    /// For the in-sample score of a posterior, which is only a check. Many moves make it precise by themselves.
    pub(crate) fn check_repeats(self, moves: usize) -> f64 {
        self.repeats * (150.0 / moves as f64).clamp(0.1, 0.3)
    }

    /// The fewest from which a held-out trial's most probable move is found.
    pub fn accuracy_searches(self) -> u64 {
        match self.effort {
            Effort::Quick => 60,
            Effort::Standard => 120,
            Effort::Thorough => 600,
        }
    }

    /// For the held-out moves of a unit with so many in all. Units count alike in a mean, so the moves of a
    /// small one weigh more and get more.
    pub fn test_repeats(self, moves: usize) -> f64 {
        const MOVES: f64 = 300.0;
        self.effort.repeats() * (MOVES / moves as f64).clamp(1.0, 4.0)
    }

    /// For a fit that is judged on other moves, where its in-sample score is only a check.
    pub fn with_rough_score(self) -> Self {
        Self { repeats: Effort::Quick.repeats(), ..self }
    }
}
