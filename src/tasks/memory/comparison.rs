//! Tests a measure for effects of the group, the condition and both.

use analysis::trend::testing::Effect;
use anyhow::Result;
use data::text::levels;
use stats::group_by;
use stats::regression::{Observation, RandomEffects, fit_mixed};

data::columns! {
    pub struct Difference { measure: String, term: String, effect: Effect, df: f64, p: f64 }
}

/// One person's mean in one condition.
pub struct Mean<'a> {
    pub participant: &'a str,
    /// The group, then the condition.
    pub levels: [&'a str; 2],
    pub value: f64,
}

/// Each level against the first of its factor. The indicators are centred, so that an effect of one factor is
/// its mean over the levels of the other. There is no row if neither factor varies.
pub fn differences(measure: &str, means: &[Mean]) -> Result<Vec<Difference>> {
    let terms = |factor: usize, name: &str| -> Vec<(String, Vec<f64>)> {
        let all = levels(means.iter().map(|mean| mean.levels[factor]));
        let term = |level: &&str| {
            let code = |mean: &Mean| f64::from(mean.levels[factor] == *level) - 1.0 / all.len() as f64;
            (format!("{name}: {level} minus {}", all[0]), means.iter().map(code).collect())
        };
        all.iter().skip(1).map(term).collect()
    };
    let (groups, conditions) = (terms(0, "group"), terms(1, "condition"));
    let mut all = [&groups[..], &conditions].concat();
    for (group, codes) in &groups {
        let product = |other: &[f64]| codes.iter().zip(other).map(|(a, b)| a * b).collect();
        all.extend(
            conditions.iter().map(|(condition, other)| (format!("{group}, by {condition}"), product(other))),
        );
    }
    if all.is_empty() {
        return Ok(Vec::new());
    }
    let observation = |at: usize| Observation {
        predictors: all.iter().map(|(_, codes)| codes[at]).collect(),
        response: means[at].value,
    };
    let people = group_by(0..means.len(), |&at| means[at].participant).into_iter();
    let people = Vec::from_iter(people.map(|(_, own)| Vec::from_iter(own.into_iter().map(observation))));
    let fit = fit_mixed(
        &people,
        if people.len() == means.len() { RandomEffects::None } else { RandomEffects::Intercepts },
    )?;
    let rows = all.into_iter().zip(&fit.coefficients[1..]).map(|((term, _), own)| Difference {
        measure: measure.into(),
        term,
        effect: Effect::of(own),
        df: own.degrees_of_freedom,
        p: own.p_value(),
    });
    Ok(rows.collect())
}
