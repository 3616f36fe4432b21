//! How metrics change with session or condition, and how they explain playing strength.

mod explain;
mod sources;

pub use explain::{Explanation, explain};
pub use sources::{Series, Sources};

use super::regression::{MixedFit, Observation, RandomEffects, fit_mixed};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;

/// More levels than this are almost surely an id or a number with a typing error.
const MAX_LEVELS: usize = 50;

/// What a user asks of each metric.
#[derive(serde::Serialize)]
pub struct Question<'a> {
    pub predictor: &'a str,
    pub categorical: bool,
    pub reference: Option<&'a str>,
    pub random_slopes: bool,
}

pub struct Trend {
    /// One name for each coefficient.
    pub terms: Vec<String>,
    pub effects: RandomEffects,
    pub fit: MixedFit,
    pub participants: usize,
}

/// Fits a series whose first key is the participant and whose last is the predictor.
pub fn trend(series: &Series, question: &Question) -> Result<Trend> {
    let coding = Coding::choose(levels(series.keys()), question)?;
    let mut people: BTreeMap<&str, Vec<Observation>> = BTreeMap::new();
    for (unit, &response) in series {
        let predictors = coding.encode(&unit[unit.len() - 1]);
        people.entry(&unit[0]).or_default().push(Observation { predictors, response });
    }
    let effects = match question.random_slopes {
        true => RandomEffects::Slopes,
        // With one value each, a person's intercept cannot be told from the residual.
        false if people.len() == series.len() => RandomEffects::None,
        false => RandomEffects::Intercepts,
    };
    let people: Vec<_> = people.into_values().collect();
    let fit = fit_mixed(&people, effects)?;
    Ok(Trend { terms: coding.terms(question.predictor), effects, fit, participants: people.len() })
}

fn number(level: &str) -> Option<f64> {
    level.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The distinct last keys of some units: numbers in rising order, then words alphabetically.
fn levels<'a>(units: impl Iterator<Item = &'a Vec<String>>) -> Vec<&'a str> {
    let mut levels: Vec<&str> = units.filter_map(|unit| unit.last()).map(String::as_str).collect();
    let rank = |level: &str| number(level).unwrap_or(f64::INFINITY);
    levels.sort_by(|a, b| rank(a).total_cmp(&rank(b)).then(a.cmp(b)));
    levels.dedup();
    levels
}

enum Coding<'a> {
    Numeric,
    /// An indicator for each of these levels, which are all but the reference.
    Indicators(Vec<&'a str>),
}

impl<'a> Coding<'a> {
    fn choose(mut levels: Vec<&'a str>, question: &Question) -> Result<Self> {
        let predictor = question.predictor;
        ensure!(levels.len() > 1, "`{predictor}` has only one value");
        if !question.categorical && question.reference.is_none() && number(levels[0]).is_some() {
            let last = levels[levels.len() - 1];
            ensure!(
                number(last).is_some(),
                "`{predictor}` mixes numbers with text such as {last:?}; mend that, or give --categorical"
            );
            return Ok(Self::Numeric);
        }
        ensure!(
            levels.len() <= MAX_LEVELS,
            "`{predictor}` has {} levels; the limit is {MAX_LEVELS}",
            levels.len()
        );
        let reference = question.reference.unwrap_or(levels[0]);
        ensure!(levels.contains(&reference), "`{predictor}` has no level {reference:?}; it has {levels:?}");
        levels.retain(|&level| level != reference);
        Ok(Self::Indicators(levels))
    }

    fn encode(&self, level: &str) -> Vec<f64> {
        match self {
            Self::Numeric => number(level).into_iter().collect(),
            Self::Indicators(levels) => levels.iter().map(|&other| f64::from(other == level)).collect(),
        }
    }

    fn terms(&self, predictor: &str) -> Vec<String> {
        let slopes = match self {
            Self::Numeric => vec![predictor.to_owned()],
            Self::Indicators(levels) => levels.iter().map(|level| format!("{predictor}={level}")).collect(),
        };
        [vec!["intercept".to_owned()], slopes].concat()
    }
}
