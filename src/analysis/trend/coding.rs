//! A predictor as numbers for a regression.

use super::testing::{Design, MAX_LEVELS};
use anyhow::{Result, bail, ensure};
use data::predictor::{is_date, respelled};
use data::{Levels, column_key};

fn number(level: &str) -> Option<f64> {
    level.parse().ok().filter(|number: &f64| number.is_finite())
}

pub enum Coding<'a> {
    Numeric,
    /// An indicator for each of these levels, which are all but the reference.
    Indicators(Vec<&'a str>),
}

impl<'a> Coding<'a> {
    pub fn choose(
        mut levels: Vec<&'a str>,
        predictor: &str,
        design: &Design,
        declared: Option<&Levels>,
    ) -> Result<Self> {
        declared.into_iter().for_each(|declared| declared.sort(&mut levels));
        ensure!(levels.len() > 1, "`{predictor}` has only one value");
        if design.may_be_numeric(declared) {
            if let Some(date) = levels.iter().find(|level| is_date(level)) {
                bail!(
                    "`{predictor}` holds dates such as {date:?}; give numbers, such as ages, or --categorical"
                );
            }
            if levels.iter().any(|level| number(&level.replace(',', "")).is_some()) {
                return match levels.iter().find(|level| number(level).is_none()) {
                    None => Ok(Self::Numeric),
                    Some(word) => bail!(
                        "`{predictor}` mixes numbers with text such as {word:?}; mend that, or give --categorical"
                    ),
                };
            }
        }
        let count = levels.len();
        ensure!(count <= MAX_LEVELS, "`{predictor}` has {count} levels; the limit is {MAX_LEVELS}");
        if let Some((at, cause)) = respelled(&levels) {
            bail!("`{predictor}` is {:?}, {cause}", levels[at]);
        }
        let stated = design.reference.as_deref().map(|text| match text.split_once('=') {
            Some((column, level)) if column_key(column) == column_key(predictor) => data::label(level),
            _ => data::label(text),
        });
        let reference = stated.as_deref().unwrap_or(levels[0]);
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
        match self {
            Self::Numeric => vec![predictor.to_owned()],
            Self::Indicators(levels) => levels.iter().map(|level| format!("{predictor}={level}")).collect(),
        }
    }
}
