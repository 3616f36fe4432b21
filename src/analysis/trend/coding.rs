//! How a predictor enters a regression.

use anyhow::{Result, ensure};

/// More levels than this are almost surely an id or a number with a typing error.
const MAX_LEVELS: usize = 50;

#[derive(serde::Serialize)]
pub struct Design {
    pub categorical: bool,
    pub reference: Option<String>,
    pub random_slopes: bool,
}

fn number(level: &str) -> Option<f64> {
    level.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The distinct values: numbers in rising order, then words alphabetically.
pub fn levels<'a>(values: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut levels: Vec<&str> = values.collect();
    let rank = |level: &str| number(level).unwrap_or(f64::INFINITY);
    levels.sort_by(|a, b| rank(a).total_cmp(&rank(b)).then(a.cmp(b)));
    levels.dedup();
    levels
}

pub(super) enum Coding<'a> {
    Numeric,
    /// An indicator for each of these levels, which are all but the reference.
    Indicators(Vec<&'a str>),
}

impl<'a> Coding<'a> {
    pub fn choose(mut levels: Vec<&'a str>, predictor: &str, design: &Design) -> Result<Self> {
        ensure!(levels.len() > 1, "`{predictor}` has only one value");
        if !design.categorical && design.reference.is_none() && number(levels[0]).is_some() {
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
        let reference = design.reference.as_deref().unwrap_or(levels[0]);
        ensure!(levels.contains(&reference), "`{predictor}` has no level {reference:?}; it has {levels:?}");
        levels.retain(|&level| level != reference);
        Ok(Self::Indicators(levels))
    }

    pub fn encode(&self, level: &str) -> Vec<f64> {
        match self {
            Self::Numeric => number(level).into_iter().collect(),
            Self::Indicators(levels) => levels.iter().map(|&other| f64::from(other == level)).collect(),
        }
    }

    pub fn terms(&self, predictor: &str) -> Vec<String> {
        let slopes = match self {
            Self::Numeric => vec![predictor.to_owned()],
            Self::Indicators(levels) => levels.iter().map(|level| format!("{predictor}={level}")).collect(),
        };
        [vec!["intercept".to_owned()], slopes].concat()
    }
}
