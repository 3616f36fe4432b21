//! The values of predictors for each trial, from the log or from a table of covariates.

use super::formula::{Predictor, Transform};
use anyhow::{Result, anyhow, bail, ensure};
use data::predictor::{Objection, is_date, misread, respelled, tidy};
use data::text::{counted, levels, levels_by_case};
use data::units::PARTICIPANT;
use data::{DataError, Origin, Row, Table, TrialLog, exclusion, is_missing, is_missing_label, quoted};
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

/// How categories are put in order, unless their table declares one.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// But these come first. Each is a column and one of its categories.
    Alphabetical(&'a [(String, String)]),
    /// That of the runs of earlier releases.
    CapitalsFirst,
}

/// The text of a predictor in one trial, and where it stands.
type Entry<'a> = (Cow<'a, str>, Origin);

pub struct Sources<'a> {
    log: &'a TrialLog,
    /// The table, and by trial its row.
    covariates: Option<(&'a Table, Vec<Row<'a>>)>,
}

impl<'a> Sources<'a> {
    /// A row of `covariates` applies to the trials that agree with it in every column that both have.
    pub fn new(log: &'a TrialLog, covariates: Option<&'a Table>, group: &str) -> Result<Self> {
        let Some(table) = covariates else { return Ok(Self { log, covariates: None }) };
        let group = log.column(group).map_or(group, |column| log.column_name(column));
        let advice = if group == PARTICIPANT { "; name the column of ids with --id-column" } else { "" };
        table.require(group).map_err(|error| anyhow!("{error}{advice}"))?;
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

    /// A warning of the covariates' rows whose keys the log has never had.
    pub fn unmatched(log: &TrialLog, table: &Table) -> Option<String> {
        let keys = Vec::from_iter(
            table.columns().iter().enumerate().filter_map(|(at, name)| Some((at, log.column(name)?))),
        );
        let mut rows = table.rows().filter_map(|row| {
            let &(at, _) = keys.iter().find(|&&(at, column)| !log.has_met(column, &row.key(at)))?;
            Some((row.origin(), &table.columns()[at], quoted(&row.key(at))))
        });
        let (origin, name, value) = rows.next()?;
        let unused = counted(rows.count() + 1, "row");
        Some(format!(
            "{origin}: the log has no {name} {value}; left out {unused} of this table that no trial matches"
        ))
    }

    /// By trial.
    fn cells(&self, name: &str) -> Result<Vec<Entry<'a>>> {
        let (log, trials) = (self.log, self.log.trials().iter());
        if let Some(column) = log.column(name) {
            return Ok(trials.map(|trial| (log.label(trial, column).into(), log.origin(trial))).collect());
        }
        if let Some((column, rows)) =
            self.covariates.as_ref().and_then(|(table, rows)| Some((table.column(name)?, rows)))
        {
            return Ok(rows.iter().map(|row| (row.value(column), row.origin())).collect());
        }
        if name == RESPONSE_TIME {
            let text = |time: Option<f64>| time.map(|time| time.to_string()).unwrap_or_default();
            return Ok(trials.map(|trial| (text(trial.rt_ms).into(), log.origin(trial))).collect());
        }
        let times = log.trials().iter().any(|trial| trial.rt_ms.is_some()).then(|| RESPONSE_TIME.into());
        let known = [log.label_columns(), times.as_slice()].concat().join(", ");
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
        if self.log.column(group).is_none() && group == PARTICIPANT {
            return Ok(vec![String::new(); self.log.trials().len()]);
        }
        Ok(self.complete_cells(group)?.into_iter().map(|(text, _)| text.into_owned()).collect())
    }

    fn complete_cells(&self, name: &str) -> Result<Vec<Entry<'a>>> {
        let (log, cells) = (self.log, self.cells(name)?);
        let gaps = Vec::from_iter((0..cells.len()).filter(|&at| is_missing_label(&cells[at].0)));
        let Some(&first) = gaps.first() else { return Ok(cells) };
        let is_of_log = log.column(name).is_some() || name == RESPONSE_TIME;
        let advice = match log.column(PARTICIPANT).filter(|_| !is_of_log) {
            Some(ids) => {
                let people = levels(gaps.iter().map(|&at| log.label(&log.trials()[at], ids)));
                format!("give {}", exclusion(&people, &log.distinct(ids)))
            }
            None => "leave out those trials".into(),
        };
        Err(DataError::at(cells[first].1.clone(), format!("{name} is missing; fill it in, or {advice}"))
            .into())
    }

    pub fn variable(&self, predictor: &Predictor, order: Order) -> Result<Variable> {
        let (name, cells) = (&predictor.column, self.complete_cells(&predictor.column)?);
        let cells = Vec::from_iter(cells.into_iter().map(|(text, origin)| (tidy(text), origin)));
        let texts = Vec::from_iter(cells.iter().map(|(text, _)| &**text));
        let refusal = |(at, cause): Objection| {
            DataError::at(cells[at].1.clone(), format!("{name} is {}, {cause}", quoted(texts[at])))
        };
        ensure!(
            texts.iter().any(|text| *text != texts[0]),
            "{name} is {} in every trial, so it can have no effect",
            quoted(texts[0])
        );
        let declared = self.log.levels(name).or_else(|| self.covariates.as_ref()?.0.levels(name));
        let is_word = |text: &&str| number(&text.replace(',', "")).is_none() && !is_date(text);
        let has_categories = predictor.curve.is_none() && (declared.is_some() || texts.iter().all(is_word));
        if predictor.transform != Some(Transform::Factor)
            && !(predictor.transform.is_none() && has_categories)
        {
            let table =
                self.covariates.as_ref().filter(|_| self.log.column(name).is_none() && name != RESPONSE_TIME);
            let values =
                numbers(predictor, &texts, table.is_some_and(|(table, _)| table.hides_decimal_mark()))
                    .map_err(refusal)?;
            return Ok(Variable { predictor: predictor.clone(), categories: Vec::new(), values });
        }
        let (mut categories, references) = match order {
            Order::Alphabetical(references) => (levels(texts.iter().copied()), references),
            Order::CapitalsFirst => (levels_by_case(texts.iter().copied()), &[][..]),
        };
        declared.into_iter().for_each(|declared| declared.sort(&mut categories));
        ensure!(
            categories.len() <= MOST_CATEGORIES,
            "{name} has {} categories, such as {}, and at most {MOST_CATEGORIES} can be fitted; write numbers plainly, or join categories",
            categories.len(),
            quoted(categories[0])
        );
        let place = |all: &[&str], text: &str| all.iter().position(|own| *own == text).expect("it is listed");
        if let Some((at, cause)) = respelled(&categories) {
            return Err(refusal((place(&texts, categories[at]), cause)).into());
        }
        if let Some((_, first)) = references.iter().find(|(column, _)| predictor.is_of(column)) {
            let known = || Vec::from_iter(categories.iter().map(|own| quoted(own))).join(", ");
            ensure!(
                categories.contains(&&**first),
                "--reference: {name} is never {}, only {}",
                quoted(first),
                known()
            );
            categories.sort_by_key(|own| own != first);
        }
        Ok(Variable {
            predictor: predictor.clone(),
            values: texts.iter().map(|text| place(&categories, text) as f64).collect(),
            categories: categories.into_iter().map(String::from).collect(),
        })
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// By trial, after the predictor's transform.
fn numbers(predictor: &Predictor, texts: &[&str], hides_decimal_mark: bool) -> Result<Vec<f64>, Objection> {
    let read = |(at, &text): (usize, &&'_ str)| {
        number(text).ok_or_else(|| {
            let advice = match text {
                _ if is_date(text) => {
                    "which is a date; give a number in its place, such as an age or a count of days"
                }
                _ if is_missing(text) => "which is no number; write NA if it is missing",
                _ => "which is no number; correct it",
            };
            (at, format!("{advice}, or write factor({}) for categories", predictor.column))
        })
    };
    let plain = texts.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
    misread(&Vec::from_iter(texts.iter().copied().zip(plain.iter().copied())), hides_decimal_mark)
        .map_or(Ok(()), Err)?;
    let [centre, spread] = moments(&plain);
    let values = Vec::from_iter(plain.into_iter().map(|plain| match predictor.transform {
        Some(Transform::Log) => plain.ln(),
        Some(Transform::Log2) => plain.log2(),
        Some(Transform::Sqrt) => plain.sqrt(),
        Some(Transform::Scale) => (plain - centre) / spread,
        Some(Transform::Factor) | None => plain,
    }));
    match values.iter().position(|value| !value.is_finite()) {
        Some(at) => Err((at, format!("for which {predictor} has no value"))),
        None => Ok(values),
    }
}

/// The mean and the standard deviation.
pub fn moments(values: &[f64]) -> [f64; 2] {
    [mean(values), standard_deviation(values)]
}
