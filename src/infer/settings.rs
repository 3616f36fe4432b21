//! How a fit is made, and how much work it gets.

use optimize::scoring;
use serde::Serialize;

/// Raised whenever the same settings would give other fits, so that a run is never resumed across it.
pub const ALGORITHM_VERSION: u32 = 1;

data::choice! {
    #[derive(Serialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Optimizer {
        /// Stochastic Fisher scoring, made for a simulated likelihood
        Scoring = "scoring",
        /// Multilevel coordinate search on inverse binomial sampling; far slower
        Mcs = "mcs",
    }
}

data::choice! {
    #[derive(Serialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Effort {
        /// For a first look, or a large study
        Quick = "quick",
        /// For results
        Standard = "standard",
        /// About three times the work and a third start, for less Monte Carlo noise
        Thorough = "thorough",
    }
}

data::choice! {
    #[derive(Serialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Prior {
        /// Plain maximum likelihood
        None = "none",
        /// A wide built-in prior
        Weak = "weak",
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
    pub fn scoring(self) -> scoring::Options {
        let (work, climbing_rounds, averaging_rounds) = match self {
            Self::Quick => (80_000.0, 9, 6),
            Self::Standard => (320_000.0, 16, 12),
            Self::Thorough => (1_000_000.0, 20, 16),
        };
        scoring::Options { work, climbing_rounds, averaging_rounds }
    }

    pub fn starts(self) -> usize {
        if self == Self::Thorough { 3 } else { 2 }
    }

    pub fn mcs(self) -> McsBudget {
        match self {
            Self::Quick => McsBudget { evaluations: 100, repeats: 2.0 },
            Self::Standard => McsBudget { evaluations: 200, repeats: 8.0 },
            Self::Thorough => McsBudget { evaluations: 400, repeats: 16.0 },
        }
    }

    /// From which a held-out trial's most probable move is found.
    pub fn accuracy_searches(self) -> u64 {
        match self {
            Self::Quick => 100,
            Self::Standard => 250,
            Self::Thorough => 1000,
        }
    }

    /// Of inverse binomial sampling, for a score that is reported.
    pub fn repeats(self) -> f64 {
        match self {
            Self::Quick => 2.0,
            Self::Standard => 10.0,
            Self::Thorough => 40.0,
        }
    }
}
