//! How well one unit's responses match the model's, and the mean of that over units.

use super::{Case, oracle};
use stats::group_by;
use stats::{correlation, mean, standard_error};

pub struct Measure {
    pub name: String,
    pub trials: usize,
    /// NaN where the trials cannot tell.
    pub value: f64,
}

impl Measure {
    pub fn new(name: impl Into<String>, trials: usize, value: f64) -> Self {
        Self { name: name.into(), trials, value }
    }

    fn mean(name: &str, values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.collect();
        Self::new(name, values.len(), mean(&values))
    }

    pub fn correlation(name: &str, pairs: impl Iterator<Item = (f64, f64)>) -> Self {
        let (first, second): (Vec<f64>, Vec<f64>) = pairs.unzip();
        Self::new(name, first.len(), pearson(&first, &second))
    }
}

/// Whether the values differ by more than rounding.
pub fn varies(values: &[f64]) -> bool {
    values.iter().any(|value| (value - values[0]).abs() > 1e-12)
}

/// NaN for fewer than three pairs, or for a constant.
pub fn pearson(first: &[f64], second: &[f64]) -> f64 {
    if first.len() >= 3 && varies(first) && varies(second) { correlation(first, second) } else { f64::NAN }
}

/// The measures of moves, choices and ratings that these cases allow.
pub fn of_responses(cases: &[Case]) -> Vec<Measure> {
    let moves = || cases.iter().filter(|case| case.task.options.is_none() && case.task.response.is_some());
    let choices = || cases.iter().filter(|case| case.task.options.is_some());
    let judged = || choices().filter_map(|case| case.credit().zip(oracle::credit(case.task)));
    let rated = || cases.iter().filter_map(|case| Some((case, case.task.rating?)));
    let by_model = |(case, rating): (&Case, f64)| (case.prediction.rating, rating);
    let by_oracle = rated().filter_map(|(case, rating)| Some((oracle::rating(case.task)?, rating)));
    let oracle_rating = Measure::correlation("oracle_rating_correlation", by_oracle);
    let beside_oracle = rated().filter(|(case, _)| case.task.value.is_some()).map(by_model);
    let mut rating_advantage = Measure::correlation("rating_advantage", beside_oracle);
    rating_advantage.value -= oracle_rating.value;
    let measures = [
        Measure::mean("move_accuracy", moves().filter_map(Case::credit)),
        Measure::mean("move_chance", moves().map(|case| 1.0 / case.offered().len() as f64)),
        Measure::mean("choice_accuracy", choices().filter_map(Case::credit)),
        Measure::mean("oracle_choice_accuracy", judged().map(|(_, oracle)| oracle)),
        Measure::mean("choice_advantage", judged().map(|(model, oracle)| model - oracle)),
        Measure::correlation("rating_correlation", rated().map(by_model)),
        oracle_rating,
        rating_advantage,
    ];
    measures.into_iter().filter(|measure| measure.trials > 0).collect()
}

/// A measure's mean over the units that have a value.
pub struct Summary {
    pub measure: Measure,
    pub units: usize,
    /// The standard error across participants.
    pub sem: f64,
}

/// Takes each unit's measures, with the participant whose unit it is.
pub fn summarise<'a, 'b>(measures: impl IntoIterator<Item = (&'a str, &'b Measure)>) -> Vec<Summary> {
    let mean_of =
        |units: &[(&str, &Measure)]| mean(&units.iter().map(|(_, own)| own.value).collect::<Vec<_>>());
    let summary = |(name, mut units): (&str, Vec<(&str, &Measure)>)| {
        units.retain(|(_, measure)| !measure.value.is_nan());
        let people = group_by(units.iter().copied(), |(participant, _)| *participant);
        let trials = units.iter().map(|(_, measure)| measure.trials).sum();
        Summary {
            measure: Measure::new(name, trials, mean_of(&units)),
            units: units.len(),
            sem: standard_error(&people.iter().map(|(_, own)| mean_of(own)).collect::<Vec<_>>()),
        }
    };
    group_by(measures, |&(_, measure)| measure.name.as_str()).into_iter().map(summary).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_is_over_units_and_the_error_over_people() {
        let measures = [1.0, 3.0, 8.0, f64::NAN].map(|value| Measure::new("accuracy", 10, value));
        let summaries = summarise(["a", "a", "b", "c"].into_iter().zip(&measures));
        let [Summary { measure, units, sem }] = &summaries[..] else { panic!("one measure") };
        assert_eq!((measure.value, measure.trials, *units, *sem), (4.0, 30, 3, 3.0));
    }

    #[test]
    fn rounding_in_a_constant_makes_no_correlation() {
        assert!(pearson(&[0.1, 0.3 - 0.2, 0.1], &[1.0, 2.0, 4.0]).is_nan());
    }
}
