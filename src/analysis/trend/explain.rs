//! The regression of playing strength on the metrics, after van Opheusden and others (2021), section S12.
//!
//! Each session gets its own multiple regression, so that no slope is owed to the trend across sessions.
//! The slopes are then averaged, and predict every unit with one intercept.

use super::{Series, levels};
use crate::regression::{Coefficient, Observation, RandomEffects, fit_mixed, mean, standard_deviation};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;

/// A mean and its standard error.
#[derive(Clone, Copy)]
pub struct Change {
    pub estimate: f64,
    pub se: f64,
}

pub struct Prediction {
    pub unit: Vec<String>,
    pub observed: f64,
    pub predicted: f64,
}

/// The change from the first session to the last, among the people who have both.
pub struct Breakdown {
    pub sessions: [String; 2],
    pub observed: Change,
    /// Each metric's slope times its own change.
    pub shares: Vec<Change>,
}

pub struct Explanation {
    pub intercept: f64,
    /// One for each metric.
    pub slopes: Vec<Coefficient>,
    pub r_squared: f64,
    pub predictions: Vec<Prediction>,
    /// Units that lack the outcome or a metric.
    pub incomplete: usize,
    pub breakdown: Option<Breakdown>,
}

type Units<'a> = BTreeMap<&'a Vec<String>, Observation>;

/// All series have the same keys. If `by_session`, the last key is the session.
pub fn explain(outcome: &Series, metrics: &[Series], by_session: bool) -> Result<Explanation> {
    let complete = outcome.iter().filter_map(|(unit, &response)| {
        let predictors = metrics.iter().map(|series| series.get(unit).copied()).collect::<Option<_>>()?;
        Some((unit, Observation { predictors, response }))
    });
    let units: Units = complete.collect();
    ensure!(
        !units.is_empty(),
        "no unit has both the outcome and every metric; do the inputs use the same ids?"
    );
    let mentioned: std::collections::BTreeSet<_> =
        metrics.iter().chain([outcome]).flat_map(Series::keys).collect();

    let sessions = if by_session { levels(units.keys().copied()) } else { Vec::new() };
    let slopes = match sessions[..] {
        [] | [_] => least_squares(units.values())?,
        _ => mean_slopes(&units, &sessions)?,
    };
    let weighted = |row: &Observation| -> f64 {
        row.predictors.iter().zip(&slopes).map(|(x, slope)| x * slope.estimate).sum()
    };
    let residuals: Vec<f64> = units.values().map(|row| row.response - weighted(row)).collect();
    let responses: Vec<f64> = units.values().map(|row| row.response).collect();
    let intercept = mean(&residuals);
    let prediction = |(unit, row): (&&Vec<String>, &Observation)| Prediction {
        unit: unit.to_vec(),
        observed: row.response,
        predicted: intercept + weighted(row),
    };
    Ok(Explanation {
        intercept,
        r_squared: 1.0 - (standard_deviation(&residuals) / standard_deviation(&responses)).powi(2),
        predictions: units.iter().map(prediction).collect(),
        incomplete: mentioned.len() - units.len(),
        breakdown: breakdown(&units, &sessions, &slopes),
        slopes,
    })
}

fn least_squares<'a>(rows: impl Iterator<Item = &'a Observation>) -> Result<Vec<Coefficient>> {
    let rows: Vec<Vec<Observation>> = rows.map(|row| vec![row.clone()]).collect();
    Ok(fit_mixed(&rows, RandomEffects::None)?.coefficients.split_off(1))
}

fn in_session<'a>(
    units: &'a Units,
    session: &'a str,
) -> impl Iterator<Item = (&'a [String], &'a Observation)> {
    units.iter().filter_map(move |(unit, row)| {
        let (last, rest) = unit.split_last()?;
        (last == session).then_some((rest, row))
    })
}

fn mean_slopes(units: &Units, sessions: &[&str]) -> Result<Vec<Coefficient>> {
    let fit = |session: &&str| {
        least_squares(in_session(units, session).map(|(_, row)| row))
            .with_context(|| format!("in the regression at {session:?}"))
    };
    let fits = sessions.iter().map(fit).collect::<Result<Vec<_>>>()?;
    let slope = |metric: usize| {
        let Change { estimate, se } = average(fits.iter().map(|slopes| slopes[metric].estimate).collect());
        Coefficient { estimate, se, degrees_of_freedom: fits.len() - 1, person_sd: None }
    };
    Ok((0..fits[0].len()).map(slope).collect())
}

fn breakdown(units: &Units, sessions: &[&str], slopes: &[Coefficient]) -> Option<Breakdown> {
    let [first, .., last] = sessions[..] else { return None };
    let before: BTreeMap<_, _> = in_session(units, first).collect();
    let pairs: Vec<_> =
        in_session(units, last).filter_map(|(person, after)| Some((*before.get(person)?, after))).collect();
    let share = |(metric, slope): (usize, &Coefficient)| {
        let change = average(
            pairs
                .iter()
                .map(|(before, after)| after.predictors[metric] - before.predictors[metric])
                .collect(),
        );
        // The delta method, with the two errors taken as independent.
        Change {
            estimate: slope.estimate * change.estimate,
            se: (slope.estimate * change.se).hypot(slope.se * change.estimate),
        }
    };
    (pairs.len() > 1).then(|| Breakdown {
        sessions: [first, last].map(String::from),
        observed: average(pairs.iter().map(|(before, after)| after.response - before.response).collect()),
        shares: slopes.iter().enumerate().map(share).collect(),
    })
}

fn average(values: Vec<f64>) -> Change {
    Change { estimate: mean(&values), se: standard_deviation(&values) / (values.len() as f64).sqrt() }
}
