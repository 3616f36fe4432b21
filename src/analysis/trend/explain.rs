//! The regression of playing strength on the metrics, after van Opheusden and others (2021), section S12.
//!
//! Each session gets its own multiple regression, so that no slope is owed to the trend across sessions.
//! The slopes are then averaged, and predict every unit with one intercept.

use super::correlations::Related;
use super::provenance::Provenance;
use super::sources::Series;
use super::testing::Effect;
use anyhow::{Context, Result, ensure};
use data::text::levels;
use data::{Frame, Levels};
use stats::regression::{Coefficient, Observation, RandomEffects, fit_mixed};
use stats::{Estimate, mean, standard_deviation};
use std::collections::BTreeMap;

data::columns! {
    pub struct Weight { term: String, effect: Effect, r_squared: f64, n_units: usize }
    pub struct Prediction { observed: f64, predicted: f64 }
    /// From the first session to the last, among the people who have both: the observed change, and then
    /// each metric's slope times its own change.
    pub struct Change { term: String, from: String, to: String, change: f64, se: f64 }
}

data::tables! {
    pub struct Explanation {
        regression: Frame<Weight>, predictions: Frame<Prediction>, changes: Option<Changes>,
        correlations: Option<Frame<Related>>, provenance: Provenance,
    }
}

type Changes = Frame<Change>;
type Units<'a> = BTreeMap<&'a [String], Observation>;

/// `series` holds the outcome and then each metric. To fit `within` sessions, give them as the last key,
/// and any order that is `declared` for them.
pub fn explain(
    series: &[Series],
    metrics: &[String],
    keys: &[String],
    within: bool,
    declared: Option<&Levels>,
) -> Result<Explanation> {
    let complete = series[0].iter().filter_map(|(unit, &response)| {
        let predictors = series[1..].iter().map(|series| series.get(unit).copied()).collect::<Option<_>>()?;
        Some((&unit[..], Observation { predictors, response }))
    });
    let units: Units = complete.collect();
    let is_joined = !units.is_empty();
    ensure!(is_joined, "no unit has both the outcome and every metric; do the inputs use the same ids?");
    let mut sessions = levels(units.keys().filter(|_| within).map(|unit| &*unit[unit.len() - 1]));
    declared.into_iter().for_each(|declared| declared.sort(&mut sessions));
    let slopes = if sessions.len() > 1 { mean_slopes(&units, &sessions)? } else { least_squares(&units)? };
    let weighted = |row: &Observation| -> f64 {
        row.predictors.iter().zip(&slopes).map(|(x, slope)| x * slope.estimate.value).sum()
    };
    let residuals: Vec<f64> = units.values().map(|row| row.response - weighted(row)).collect();
    let responses: Vec<f64> = units.values().map(|row| row.response).collect();
    let r_squared = 1.0 - (standard_deviation(&residuals) / standard_deviation(&responses)).powi(2);
    let intercept = Effect { estimate: mean(&residuals), se: f64::NAN, low: f64::NAN, high: f64::NAN };
    let mut predictions = Frame::new(keys);
    for (unit, row) in &units {
        let predicted = intercept.estimate + weighted(row);
        predictions.push(unit, Prediction { observed: row.response, predicted });
    }
    let terms = metrics.iter().cloned().zip(slopes.iter().map(Effect::of));
    let weight = |(term, effect)| Weight { term, effect, r_squared, n_units: units.len() };
    let regression = [("intercept".into(), intercept)].into_iter().chain(terms).map(weight).collect();
    let changes = changes(&units, &sessions, metrics, &slopes);
    Ok(Explanation {
        regression,
        predictions,
        changes,
        correlations: None,
        provenance: Provenance::default(),
    })
}

fn least_squares(units: &Units) -> Result<Vec<Coefficient>> {
    let rows: Vec<Vec<Observation>> = units.values().map(|row| vec![row.clone()]).collect();
    Ok(fit_mixed(&rows, RandomEffects::None)?.coefficients.split_off(1))
}

/// By their other keys.
fn in_session<'a>(units: &Units<'a>, session: &str) -> Units<'a> {
    let own = units.iter().filter(|(unit, _)| unit[unit.len() - 1] == session);
    own.map(|(unit, row)| (&unit[..unit.len() - 1], row.clone())).collect()
}

fn mean_slopes(units: &Units, sessions: &[&str]) -> Result<Vec<Coefficient>> {
    let fit =
        |at| least_squares(&in_session(units, at)).with_context(|| format!("in the regression at {at:?}"));
    let fits = sessions.iter().copied().map(fit).collect::<Result<Vec<_>>>()?;
    let slope = |metric: usize| {
        let estimate = Estimate::mean(fits.iter().map(|slopes| slopes[metric].estimate.value));
        Coefficient { estimate, degrees_of_freedom: (fits.len() - 1) as f64, person_sd: None }
    };
    Ok((0..fits[0].len()).map(slope).collect())
}

fn changes(units: &Units, sessions: &[&str], metrics: &[String], slopes: &[Coefficient]) -> Option<Changes> {
    let [first, .., last] = sessions[..] else { return None };
    let [before, after] = [first, last].map(|session| in_session(units, session));
    let pairs = Vec::from_iter(after.iter().filter_map(|(person, own)| Some((before.get(person)?, own))));
    let change_in = |value: &dyn Fn(&Observation) -> f64| {
        Estimate::mean(pairs.iter().map(|(before, after)| value(after) - value(before)))
    };
    let (from, to) = (|| first.into(), || last.into());
    let row = |term: &str, change, se| Change { term: term.into(), from: from(), to: to(), change, se };
    let observed = change_in(&|row| row.response);
    let mut rows = vec![row("observed", observed.value, observed.se)];
    for (at, metric) in metrics.iter().enumerate() {
        let (slope, change) = (slopes[at].estimate, change_in(&|row| row.predictors[at]));
        // The delta method, with the two errors taken as independent.
        let se = (slope.value * change.se).hypot(slope.se * change.value);
        rows.push(row(metric, slope.value * change.value, se));
    }
    (pairs.len() > 1).then(|| rows.into_iter().collect())
}
