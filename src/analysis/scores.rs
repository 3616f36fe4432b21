//! Likelihoods of single trials, and their means.

use data::Trial;
use data::units::Keys;
use likelihood::chance_nll;
use likelihood::ibs::Nll;
use model::Model;
use stats::{group_by, mean};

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

/// A mean over trials, or over units.
#[derive(Clone, Copy)]
pub struct Score {
    pub count: usize,
    pub estimate: Nll,
    pub chance_nll: f64,
    pub accuracy: f64,
}

impl Score {
    pub fn of(&Scored { trial, estimate, accuracy }: &Scored) -> Self {
        Self { count: 1, estimate, chance_nll: chance_nll(&[trial.observation()]), accuracy }
    }

    pub fn mean(parts: &[Self]) -> Self {
        let estimate = Nll::mean(&Vec::from_iter(parts.iter().map(|part| part.estimate)));
        let chance_nll = mean(&Vec::from_iter(parts.iter().map(|part| part.chance_nll)));
        let accuracy = mean(&Vec::from_iter(parts.iter().map(|part| part.accuracy)));
        Self { count: parts.len(), estimate, chance_nll, accuracy }
    }
}

/// Each unit's keys, and the means of the units.
pub fn by_unit<'a>(trials: &[Scored], keys: &Keys<'a>) -> (Vec<Vec<&'a str>>, Vec<Score>) {
    let units = group_by(trials, |scored| keys.of(scored.trial)).into_iter();
    units.map(|(keys, own)| (keys, Score::mean(&Vec::from_iter(own.into_iter().map(Score::of))))).unzip()
}
