//! Fits the strategies to each person's placements. The likelihood is exact.

pub(super) mod choice;
mod maximise;

use super::policy::{Parameters, Rule};
use super::{log::Person, strategy::Strategy};
use choice::Choice;
use maximise::{Optimum, Space, TIE, loglik};
use serde::{Deserialize, Serialize};
use stats::Seed;

/// Without lapses, one held-out placement could have probability 0.
const LEAST_HELD_OUT_LAPSE: f64 = 0.01;

/// A strategy, and what is fitted besides the lapse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Model {
    pub strategy: Strategy,
    pub shutter: bool,
    pub weighted: bool,
}

impl Model {
    /// Forcing is charged for its constant, as in the paper.
    pub fn parameter_count(self) -> usize {
        let is_forcing = self.strategy == Strategy::Forcing;
        1 + usize::from(self.shutter) + usize::from(self.weighted) + usize::from(is_forcing)
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Settings {
    pub exponent: f64,
    pub forced_reply: bool,
    pub continuous: bool,
    pub with_opponent_weight: bool,
    pub folds: u32,
}

impl Settings {
    pub fn rule(self, strategy: Strategy) -> Rule {
        Rule { strategy, exponent: self.exponent, forced_reply: self.forced_reply }
    }

    fn models_of(self, strategy: Strategy) -> impl Iterator<Item = Model> {
        let can_weigh = self.with_opponent_weight && strategy != Strategy::Density;
        [(false, false), (true, false), (false, true), (true, true)]
            .into_iter()
            .filter(move |&(_, weighted)| can_weigh || !weighted)
            .map(move |(shutter, weighted)| Model { strategy, shutter, weighted })
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Fit {
    pub model: Model,
    pub parameters: Parameters,
    pub placements: usize,
    /// The mean over placements.
    pub loglik: f64,
    /// The same when each is held out; `None` with too few placements to fold.
    pub cv_loglik: Option<f64>,
}

impl Fit {
    pub fn summed_loglik(&self) -> f64 {
        self.loglik * self.placements as f64
    }

    pub fn aic(&self) -> f64 {
        2.0 * (self.model.parameter_count() as f64 - self.summed_loglik())
    }
}

/// All models of one person, in the same order for everyone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PersonFit {
    pub fits: Vec<Fit>,
    /// The placements on which a shutter could have any effect.
    pub anchored: usize,
}

impl PersonFit {
    /// The person must have a placement.
    pub fn new(person: &Person, settings: Settings, seed: Seed) -> Self {
        let folds = person.folds(settings.folds, seed);
        let (mut fits, mut anchored) = (Vec::new(), 0);
        for strategy in Strategy::ALL {
            let rule = settings.rule(strategy);
            let choices = Vec::from_iter(person.placements().map(|placement| Choice::new(placement, rule)));
            anchored = choices.iter().filter(|choice| choice.widest_shutter() > 0).count();
            let placements = choices.len();
            for model in settings.models_of(strategy) {
                let space = Space { model, continuous: settings.continuous, least_lapse: 0.0 };
                let Optimum { parameters, loglik } = space.maximise(&choices.iter().collect::<Vec<_>>());
                let held_out =
                    folds.as_ref().map(|own| held_out_loglik(space, &choices, own, settings.folds));
                let cv_loglik = held_out.map(|sum| sum / placements as f64);
                fits.push(Fit {
                    model,
                    parameters,
                    placements,
                    loglik: loglik / placements as f64,
                    cv_loglik,
                });
            }
        }
        Self { fits, anchored }
    }

    fn with_shutter(&self) -> impl Iterator<Item = &Fit> {
        self.fits.iter().filter(|fit| fit.model.shutter && !fit.model.weighted)
    }

    /// Of any strategy with a shutter, with no charge for parameters.
    pub fn highest_loglik(&self) -> f64 {
        self.with_shutter().map(|fit| fit.loglik).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The strategy with the least AIC, with a shutter. A tie goes to the simpler one.
    pub fn best(&self) -> &Fit {
        let beats = |fit: &Fit, best: &Fit| fit.aic() < best.aic() - 2.0 * TIE;
        let best = self.with_shutter().reduce(|best, fit| if beats(fit, best) { fit } else { best });
        best.expect("every strategy is fitted with a shutter")
    }
}

fn held_out_loglik(space: Space, choices: &[Choice], folds: &[u32], count: u32) -> f64 {
    let space = Space { least_lapse: LEAST_HELD_OUT_LAPSE, ..space };
    let of_fold = |fold: u32| {
        let (held_out, others): (Vec<_>, Vec<_>) =
            choices.iter().zip(folds).partition(|(_, own)| **own == fold);
        let others: Vec<&Choice> = others.into_iter().map(|(choice, _)| choice).collect();
        let Parameters { lapse, shutter_size, opponent_weight } = space.maximise(&others).parameters;
        let odds = held_out.iter().map(|(choice, _)| choice.weighted(opponent_weight).odds(shutter_size));
        loglik(&Vec::from_iter(odds), lapse)
    };
    (1..=count).map(of_fold).sum()
}
