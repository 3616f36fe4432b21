//! Likelihoods of single trials, and their summary.

use data::Trial;
use data::units::Keys;
use likelihood::chance_nll;
use likelihood::ibs::Nll;
use model::Model;
use stats::{group_by, mean, standard_error};

/// One model's estimate for each trial that it scored.
pub struct Scores<'a> {
    pub model: &'a Model,
    pub trials: Vec<Scored<'a>>,
}

#[derive(Clone, Copy)]
pub struct Scored<'a> {
    pub trial: &'a Trial,
    pub estimate: Nll,
    /// Whether the most probable move was played; NaN where that was not measured.
    pub accuracy: f64,
}

pub struct UnitScore<'a> {
    pub keys: Vec<&'a str>,
    pub trials: usize,
    pub estimate: Nll,
    pub chance_nll: f64,
    pub accuracy: f64,
}

pub struct Summary<'a> {
    /// The mean over units of each unit's mean.
    pub estimate: Nll,
    pub chance_nll: f64,
    pub accuracy: f64,
    pub units: usize,
    /// The mean NLL of each participant's units.
    pub people: Vec<(Vec<&'a str>, f64)>,
}

impl Summary<'_> {
    /// The standard error across participants.
    pub fn nll_sem(&self) -> f64 {
        standard_error(&self.people.iter().map(|&(_, nll)| nll).collect::<Vec<_>>())
    }
}

fn mean_of<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    mean(&items.iter().map(value).collect::<Vec<_>>())
}

impl<'a> Scores<'a> {
    pub fn by_unit(&self, keys: &Keys<'a>) -> Vec<UnitScore<'a>> {
        let score = |(keys, trials): (_, Vec<&Scored>)| {
            let (observations, estimates): (Vec<_>, Vec<_>) =
                trials.iter().map(|scored| (scored.trial.observation(), scored.estimate)).unzip();
            UnitScore {
                keys,
                trials: trials.len(),
                estimate: Nll::mean(&estimates),
                chance_nll: chance_nll(&observations),
                accuracy: mean_of(&trials, |scored| scored.accuracy),
            }
        };
        group_by(&self.trials, |scored| keys.of(scored.trial)).into_iter().map(score).collect()
    }

    pub fn summary(&self, keys: &Keys<'a>, participant: &Keys<'a>) -> Summary<'a> {
        let units = self.by_unit(keys);
        let person_mean = |(person, trials): (_, Vec<&Scored<'a>>)| {
            let own = Scores { model: self.model, trials: trials.into_iter().copied().collect() };
            (person, mean_of(&own.by_unit(keys), |unit| unit.estimate.nll))
        };
        Summary {
            estimate: Nll::mean(&units.iter().map(|unit| unit.estimate).collect::<Vec<_>>()),
            chance_nll: mean_of(&units, |unit| unit.chance_nll),
            accuracy: mean_of(&units, |unit| unit.accuracy),
            units: units.len(),
            people: group_by(&self.trials, |scored| participant.of(scored.trial))
                .into_iter()
                .map(person_mean)
                .collect(),
        }
    }
}
