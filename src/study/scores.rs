//! Likelihoods of single trials, and their summary.

use super::moments::{mean, standard_error};
use super::units::{Keys, group_by};
use crate::data::Trial;
use crate::likelihood::ibs::Estimate;
use crate::likelihood::{Observation, chance_nll};
use crate::model::Model;

/// One model's estimate for each trial that it scored.
pub struct Scores<'a> {
    pub model: &'static Model,
    pub trials: Vec<(&'a Trial, Estimate)>,
}

pub struct UnitScore<'a> {
    pub keys: Vec<&'a str>,
    pub trials: usize,
    pub estimate: Estimate,
    pub chance_nll: f64,
}

pub struct Summary {
    /// The mean over units of each unit's mean.
    pub estimate: Estimate,
    /// The standard error across participants.
    pub nll_sem: f64,
    pub chance_nll: f64,
    pub units: usize,
}

impl<'a> Scores<'a> {
    pub fn by_unit(&self, keys: &Keys<'a>) -> Vec<UnitScore<'a>> {
        let score = |(keys, trials): (_, Vec<&(&Trial, Estimate)>)| {
            let (observations, estimates): (Vec<_>, Vec<_>) =
                trials.iter().map(|(trial, estimate)| (Observation::of(trial), *estimate)).unzip();
            UnitScore {
                keys,
                trials: trials.len(),
                estimate: Estimate::mean(&estimates),
                chance_nll: chance_nll(&observations),
            }
        };
        group_by(&self.trials, |(trial, _)| keys.of(trial)).into_iter().map(score).collect()
    }

    pub fn summary(&self, keys: &Keys<'a>, participant: &Keys<'a>) -> Summary {
        let units = self.by_unit(keys);
        let person_mean = |(_, trials): (_, Vec<&(&'a Trial, Estimate)>)| {
            let own = Scores { model: self.model, trials: trials.into_iter().copied().collect() };
            mean(&own.by_unit(keys).iter().map(|unit| unit.estimate.nll).collect::<Vec<_>>())
        };
        let people: Vec<f64> =
            group_by(&self.trials, |(trial, _)| participant.of(trial)).into_iter().map(person_mean).collect();
        Summary {
            estimate: Estimate::mean(&units.iter().map(|unit| unit.estimate).collect::<Vec<_>>()),
            nll_sem: standard_error(&people),
            chance_nll: mean(&units.iter().map(|unit| unit.chance_nll).collect::<Vec<_>>()),
            units: units.len(),
        }
    }
}
