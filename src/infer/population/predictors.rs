//! The values of predictors for each trial, from the log or from a table of covariates.

use super::formula::{Predictor, Transform};
use anyhow::{Result, bail, ensure};
use data::{DataError, Origin, Row, Table, TrialLog, is_missing, quoted};
use stats::{mean, standard_deviation};
use std::borrow::Cow;
use std::collections::HashMap;

const RESPONSE_TIME: &str = "rt_ms";
const MOST_CATEGORIES: usize = 20;

#[derive(Clone)]
pub struct Variable {
    pub predictor: Predictor,
    /// Empty for a number. The first is the reference.
    pub categories: Vec<String>,
    /// By trial: the number, or the index of its category.
    pub values: Vec<f64>,
}

pub struct Sources<'a> {
    log: &'a TrialLog,
    /// The table, and by trial its row.
    covariates: Option<(&'a Table, Vec<Row<'a>>)>,
}

impl<'a> Sources<'a> {
    /// A row of `covariates` applies to the trials that agree with it in every column that both have.
    pub fn new(log: &'a TrialLog, covariates: Option<&'a Table>, group: &str) -> Result<Self> {
        let Some(table) = covariates else { return Ok(Self { log, covariates: None }) };
        table.require(group)?;
        let keys = Vec::from_iter(
            table.columns().iter().enumerate().filter_map(|(at, name)| Some((at, log.column(name)?))),
        );
        ensure!(
            !keys.is_empty(),
            "the log has no column `{group}`, so {} cannot be matched to it",
            table.origin()
        );
        let described = |cells: &[Cow<str>]| {
            let parts = keys
                .iter()
                .zip(cells)
                .map(|((at, _), cell)| format!("{} {}", table.columns()[*at], quoted(cell)));
            Vec::from_iter(parts).join(", ")
        };
        let mut rows = HashMap::new();
        for row in table.rows() {
            let cells = Vec::from_iter(keys.iter().map(|&(at, _)| row.key(at)));
            if let Some(first) = rows.insert(cells.clone(), row) {
                let cause = format!(
                    "{} has a row already, at {}; keep one row for each",
                    described(&cells),
                    first.origin()
                );
                return Err(DataError::at(row.origin(), cause).into());
            }
        }
        let row_of = |trial| {
            let cells = Vec::from_iter(keys.iter().map(|&(_, column)| Cow::from(log.label(trial, column))));
            let lack = || {
                format!(
                    "it has no row for {}; add one, or leave that person out with --exclude",
                    described(&cells)
                )
            };
            rows.get(&cells).copied().ok_or_else(|| DataError::at(table.origin(), lack()))
        };
        Ok(Self {
            log,
            covariates: Some((table, log.trials().iter().map(row_of).collect::<Result<_, _>>()?)),
        })
    }

    /// By trial, the text of a column and where it stands.
    fn cells(&self, name: &str) -> Result<Vec<(Cow<'a, str>, Origin)>> {
        let (log, trials) = (self.log, self.log.trials().iter());
        if let Some(column) = log.column(name) {
            return Ok(trials.map(|trial| (log.label(trial, column).into(), log.origin(trial))).collect());
        }
        if let Some((column, rows)) =
            self.covariates.as_ref().and_then(|(table, rows)| Some((table.column(name)?, rows)))
        {
            return Ok(rows.iter().map(|row| (row.key(column), row.origin())).collect());
        }
        if name == RESPONSE_TIME {
            let text = |time: Option<f64>| time.map(|time| time.to_string()).unwrap_or_default();
            return Ok(trials.map(|trial| (text(trial.rt_ms).into(), log.origin(trial))).collect());
        }
        let known = log.label_columns().join(", ");
        match &self.covariates {
            Some((table, _)) => bail!(
                "there is no column `{name}`; the log has {known}, and {} has {}",
                table.origin(),
                table.columns().join(", ")
            ),
            None => bail!(
                "the log has no column `{name}`, only {known}; for facts about people, such as age, give --covariates FILE"
            ),
        }
    }

    /// By trial. A log without the column `participant` is of one person.
    pub fn people(&self, group: &str) -> Result<Vec<String>> {
        if self.log.column(group).is_none() && group == data::units::PARTICIPANT {
            return Ok(vec![String::new(); self.log.trials().len()]);
        }
        Ok(self.complete_cells(group)?.into_iter().map(|(text, _)| text.into_owned()).collect())
    }

    fn complete_cells(&self, name: &str) -> Result<Vec<(Cow<'a, str>, Origin)>> {
        let cells = self.cells(name)?;
        if let Some((_, origin)) = cells.iter().find(|(text, _)| is_missing(text)) {
            return Err(DataError::at(
                origin.clone(),
                format!("{name} is missing; fill it in, or leave out those trials"),
            )
            .into());
        }
        Ok(cells)
    }

    pub fn variable(&self, predictor: &Predictor) -> Result<Variable> {
        let (name, cells) = (&predictor.column, self.complete_cells(&predictor.column)?);
        let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
        let has_numbers = cells.iter().any(|(text, _)| number(text).is_some());
        let fault = |(text, origin): &(Cow<str>, Origin), cause: &str| {
            DataError::at(origin.clone(), format!("{name} is {}, {cause}", quoted(text)))
        };
        ensure!(
            cells.iter().any(|(text, _)| *text != cells[0].0),
            "{name} is {} in every trial, so it can have no effect",
            quoted(&cells[0].0)
        );
        let declared = self.log.levels(name).or_else(|| self.covariates.as_ref()?.0.levels(name));
        let has_categories = !has_numbers || declared.is_some();
        if predictor.transform == Some(Transform::Factor) || predictor.transform.is_none() && has_categories {
            let mut categories = data::text::levels(cells.iter().map(|(text, _)| &**text));
            declared.into_iter().for_each(|declared| declared.sort(&mut categories));
            ensure!(
                categories.len() <= MOST_CATEGORIES,
                "{name} has {} categories, such as {}, and at most {MOST_CATEGORIES} can be fitted; write numbers plainly, or join categories",
                categories.len(),
                quoted(categories[0])
            );
            let plain = |text: &str| text.trim_end_matches('.').to_lowercase();
            let index = |cell: &(Cow<str>, Origin)| {
                let first =
                    categories.iter().position(|own| plain(own) == plain(&cell.0)).expect("it is listed");
                let cause =
                    || format!("but {} elsewhere; spell a category in one way", quoted(categories[first]));
                if categories[first] == cell.0 { Ok(first as f64) } else { Err(fault(cell, &cause())) }
            };
            let values = cells.iter().map(index).collect::<Result<_, _>>()?;
            return Ok(Variable {
                predictor: predictor.clone(),
                categories: categories.into_iter().map(String::from).collect(),
                values,
            });
        }
        let value = |cell: &(Cow<str>, Origin)| {
            let plain = number(&cell.0).ok_or_else(|| {
                fault(
                    cell,
                    &format!("which is no number; correct it, or write factor({name}) for categories"),
                )
            })?;
            let value = match predictor.transform {
                Some(Transform::Log) => plain.ln(),
                Some(Transform::Log2) => plain.log2(),
                Some(Transform::Sqrt) => plain.sqrt(),
                _ => plain,
            };
            if value.is_finite() {
                Ok(value)
            } else {
                Err(fault(cell, &format!("for which {predictor} has no value")))
            }
        };
        Ok(Variable {
            predictor: predictor.clone(),
            categories: Vec::new(),
            values: cells.iter().map(value).collect::<Result<_, _>>()?,
        })
    }
}

/// The mean and the standard deviation.
pub fn moments(values: &[f64]) -> [f64; 2] {
    [mean(values), standard_deviation(values)]
}
