//! What every fit says of looking ahead, whichever model was asked for.

use analysis::lookahead::{LEAST_FORCING, MEASURES, TESTED, Tactics, measures, summary, tactics};
use analysis::metrics::standing::shrinkage;
use anyhow::Result;
use data::DataError;
use data::frame::{Columns, Saved, Sink};
use infer::{Effort, Fit, Space, Task};
use model::{Model, Planner};
use serde::{Deserialize, Serialize};
use stats::{Interval, Seed};

data::columns! {
    pub struct TacticsRow { model: String, kind: String, length: usize, n: usize, people: f64, predicted: f64 }
}

/// How much of a measure comes from the moves, and the mean of the prior that gives the rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shrinkage {
    pub share: Option<f64>,
    pub prior: Option<f64>,
}

impl Shrinkage {
    const SUFFIXES: [&str; 2] = ["_shrinkage", "_prior"];

    pub(crate) fn of(own: Option<Interval>, prior: Option<Interval>) -> Self {
        let share = own.zip(prior).map(|(own, prior)| shrinkage(own, prior)).filter(|own| !own.is_nan());
        Self { share, prior: share.and(prior).map(|own| own.value) }
    }
}

/// The columns of [`MEASURES`], each with its interval.
#[derive(Clone, Debug, Default)]
pub struct Horizon {
    pub measures: [Interval; MEASURES.len()],
    pub shrinkages: [Shrinkage; TESTED.len()],
    /// The moves that could win or avoid a loss by force, if the moves are known.
    pub n_forcing: Option<usize>,
    /// The model that was fitted for it, if that is not the row's own.
    pub model: Option<String>,
}

impl Horizon {
    /// Blank unless the planners have one.
    pub fn of(planners: &[Planner]) -> Self {
        let draws = measures(planners);
        Self { measures: MEASURES.map(|measure| summary(&draws, measure)), ..Self::default() }
    }

    pub fn is_blank(&self) -> bool {
        self.measures[0].value.is_nan()
    }
}

impl Columns for Horizon {
    fn put(&self, _: &str, out: Sink) {
        self.measures.iter().zip(MEASURES).for_each(|(own, (name, _))| own.put(name, out));
        for (own, (name, _)) in self.shrinkages.iter().zip(TESTED) {
            let each = [own.share, own.prior].into_iter().zip(Shrinkage::SUFFIXES);
            each.for_each(|(number, suffix)| out(name, suffix, number.map(Into::into)));
        }
        self.n_forcing.put("n_forcing", out);
        self.model.put("horizon_model", out);
    }

    fn take(_: &str, saved: &Saved) -> Result<Self, DataError> {
        let mut horizon = Self {
            n_forcing: saved.get("n_forcing")?,
            model: saved.get("horizon_model")?,
            ..Self::default()
        };
        for (own, (name, _)) in horizon.measures.iter_mut().zip(MEASURES) {
            *own = saved.get(name)?;
        }
        for (own, (name, _)) in horizon.shrinkages.iter_mut().zip(TESTED) {
            let [share, prior] = Shrinkage::SUFFIXES.map(|suffix| saved.get(&[name, suffix].concat()));
            *own = Shrinkage { share: share?, prior: prior? };
        }
        Ok(horizon)
    }

    fn round(&mut self) {
        self.measures.iter_mut().for_each(Columns::round);
        self.shrinkages.iter_mut().flat_map(|own| [&mut own.share, &mut own.prior]).for_each(Columns::round);
    }
}

/// Of one unit, as its job saves it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lookahead {
    measures: [[f64; 3]; MEASURES.len()],
    model: Option<String>,
    tactics: Vec<Tactics>,
}

/// That of the built-in model `horizon`, which measures the people of every other.
pub(crate) fn yardstick() -> Result<Space> {
    Space::of(&Model::named("horizon")?)
}

impl Lookahead {
    /// `planners` predict the moves of the task's `fit`. Unless that is a posterior with a horizon of its own, the
    /// `yardstick` is fitted too, as `fit` would fit it from the unit's `seed`.
    pub fn of(
        task: &Task,
        (fit, planners): (&Fit, &[Planner]),
        yardstick: &Space,
        effort: Effort,
        seed: Seed,
    ) -> Self {
        let tactics = tactics(&task.observations, planners, task.seed.named("tactics"));
        let is_own = task.space.model.has_horizon() && fit.posterior.is_some();
        let horizon = if tactics.iter().map(|own| own.count).sum::<usize>() < LEAST_FORCING {
            Horizon::of(&[])
        } else if is_own {
            Horizon::of(planners)
        } else {
            let seed = seed.named(&yardstick.model.name);
            Horizon::of(
                &Task::new(task.name.clone(), yardstick, task.observations.clone(), seed).posterior(effort),
            )
        };
        Self {
            measures: horizon.measures.map(Interval::numbers),
            model: (!is_own).then(|| yardstick.model.name.clone()),
            tactics,
        }
    }

    pub fn is_own(&self) -> bool {
        self.model.is_none()
    }

    /// `priors` are those of the [`TESTED`] measures, if they are known.
    pub fn horizon(&self, priors: Option<&[Interval]>) -> Horizon {
        let measures = self.measures.map(|[value, low, high]| Interval::new(value, [low, high]));
        Horizon {
            measures,
            shrinkages: std::array::from_fn(|at| {
                Shrinkage::of(Some(measures[at]), priors.map(|own| own[at]))
            }),
            n_forcing: Some(self.tactics.iter().map(|own| own.count).sum()),
            model: self.model.clone(),
        }
    }

    pub fn rows(&self, model: &Model) -> impl Iterator<Item = TacticsRow> {
        self.tactics.iter().cloned().map(|Tactics { kind, length, count, people, predicted }| TacticsRow {
            model: model.name.clone(),
            kind,
            length,
            n: count,
            people,
            predicted,
        })
    }
}
