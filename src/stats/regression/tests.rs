use super::*;
use crate::{Seed, mean, standard_deviation};
use rand_distr::{Distribution, StandardNormal};

/// Five sessions a person, with no mean slope. Intercepts and residuals have a deviation of 1.
fn null_study(seed: u64, people: usize, slope_sd: f64) -> Vec<Vec<Observation>> {
    let mut stream = Seed::new(seed).stream();
    let mut normal = || -> f64 { StandardNormal.sample(&mut stream) };
    let person = |_| {
        let (intercept, slope) = (normal(), slope_sd * normal());
        let mut response = |at: f64| intercept + slope * (at - 3.0) + normal();
        let session = |at| Observation { predictors: vec![at], response: response(at) };
        [1.0, 2.0, 3.0, 4.0, 5.0].map(session).to_vec()
    };
    (0..people).map(person).collect()
}

/// Turns a person's number and a session into the predictors.
type Coding = fn(usize, f64) -> Vec<f64>;

const SESSION: Coding = |_, session| vec![session];
const GROUP: Coding = |person, _| vec![(person % 2) as f64];
/// It hardly changes within a person.
const AGE: Coding = |person, session| vec![20.0 + (7 * person % 23) as f64 + session / 50.0];
const LEVELS: Coding = |_, session| [2.0, 3.0, 4.0, 5.0].map(|level| f64::from(level == session)).to_vec();

fn coded(mut study: Vec<Vec<Observation>>, coding: Coding) -> Vec<Vec<Observation>> {
    for (person, rows) in study.iter_mut().enumerate() {
        rows.iter_mut().for_each(|row| row.predictors = coding(person, row.predictors[0]));
    }
    study
}

/// Every second person lacks one or two late sessions.
fn with_dropout(mut study: Vec<Vec<Observation>>) -> Vec<Vec<Observation>> {
    study.iter_mut().enumerate().for_each(|(person, rows)| rows.truncate([5, 3, 5, 4][person % 4]));
    study
}

fn false_positive_rate(
    studies: u64,
    effects: RandomEffects,
    study: &dyn Fn(u64) -> Vec<Vec<Observation>>,
) -> f64 {
    let rejects = |&seed: &u64| fit_mixed(&study(seed), effects).unwrap().test.p_value() < 0.05;
    (0..studies).filter(rejects).count() as f64 / studies as f64
}

#[test]
fn with_six_people_one_null_in_twenty_is_rejected() {
    for coding in [SESSION, GROUP, AGE] {
        let study = |seed| coded(null_study(seed, 6, 0.0), coding);
        let rate = false_positive_rate(3000, RandomEffects::Intercepts, &study);
        assert!((0.04..0.06).contains(&rate), "{rate}");
    }
}

#[test]
fn when_slopes_differ_only_random_slopes_keep_that_rate() {
    let study = |seed| null_study(seed, 10, 0.5);
    let ignoring = false_positive_rate(400, RandomEffects::Intercepts, &study);
    println!("slopes differ, random intercepts: {:.1}", 100.0 * ignoring);
    assert!(ignoring > 0.12);
    assert!((0.025..0.085).contains(&false_positive_rate(400, RandomEffects::Slopes, &study)));
}

/// Prints the rates that docs/evidence.md sums up.
#[test]
#[ignore = "takes two minutes"]
fn with_dropout_the_rate_holds_for_6_10_and_20_people() {
    use RandomEffects::{Intercepts, Slopes};
    // A variance of slopes that is 0 can only be overestimated, which makes that test cautious.
    for (name, coding, slope_sd, effects, studies, least) in [
        ("two groups", GROUP, 0.0, Intercepts, 5000, 4.0),
        ("age", AGE, 0.0, Intercepts, 5000, 4.0),
        ("session", SESSION, 0.0, Intercepts, 5000, 4.0),
        ("five levels", LEVELS, 0.0, Intercepts, 5000, 4.0),
        ("slopes differ, random slopes", SESSION, 0.5, Slopes, 2500, 4.0),
        ("slopes equal, random slopes", SESSION, 0.0, Slopes, 2500, 0.0),
    ] {
        let rates = [6, 10, 20].map(|people| {
            let study = |seed| coded(with_dropout(null_study(seed, people, slope_sd)), coding);
            100.0 * false_positive_rate(studies, effects, &study)
        });
        println!("{name}: {rates:.2?}");
        assert!(rates.iter().all(|rate| (least..6.0).contains(rate)));
    }
}

#[test]
fn a_predictor_that_hardly_changes_within_people_has_their_degrees_of_freedom() {
    let fit = fit_mixed(&coded(null_study(1, 10, 0.0), AGE), RandomEffects::Intercepts).unwrap();
    assert!((8.0..8.1).contains(&fit.test.denominator), "{fit:?}");
}

#[test]
fn the_test_rejects_exactly_where_the_interval_lacks_zero() {
    for seed in 0..300 {
        let study = coded(with_dropout(null_study(seed, 6, 0.0)), GROUP);
        let fit = fit_mixed(&study, RandomEffects::Intercepts).unwrap();
        let slope = fit.coefficients[1];
        let interval = slope.estimate.t_interval(slope.degrees_of_freedom);
        assert_close(fit.test.p_value(), slope.p_value());
        assert_eq!(slope.p_value() < 0.05, interval.low * interval.high > 0.0);
    }
}

fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4 * expected.abs(), "{found} is not {expected}");
}

#[test]
fn two_sessions_give_the_paired_t_test() {
    let mut people = null_study(3, 12, 0.0);
    people.iter_mut().for_each(|rows| rows.truncate(2));
    let gains: Vec<f64> = people.iter().map(|rows| rows[1].response - rows[0].response).collect();
    let fit = fit_mixed(&people, RandomEffects::Intercepts).unwrap();
    let (slope, se) = (fit.coefficients[1].estimate, standard_deviation(&gains) / 12f64.sqrt());
    assert_close(slope.value, mean(&gains));
    assert_close(slope.se, se);
    let interval = slope.t_interval(fit.coefficients[1].degrees_of_freedom);
    assert_close(interval.high - slope.value, 2.200_985 * se);
    assert_close(fit.chi_square, 12.0 * (1.0 + (mean(&gains) / se).powi(2) / 11.0).ln());
}

#[test]
fn balanced_random_slopes_give_the_t_test_of_each_persons_slope() {
    let people = null_study(4, 20, 1.0);
    let own_slope = |rows: &Vec<Observation>| {
        rows.iter().map(|row| (row.predictors[0] - 3.0) * row.response / 10.0).sum()
    };
    let slopes: Vec<f64> = people.iter().map(own_slope).collect();
    let slope = fit_mixed(&people, RandomEffects::Slopes).unwrap().coefficients[1];
    assert_close(slope.degrees_of_freedom, 19.0);
    assert_close(slope.estimate.value, mean(&slopes));
    assert_close(slope.estimate.se, standard_deviation(&slopes) / 20f64.sqrt());
}

#[test]
fn data_that_cannot_carry_the_model_are_refused() {
    let refusal = |change: fn(usize, &mut Observation), people: usize| {
        let mut study = null_study(5, people, 0.0);
        for (person, rows) in study.iter_mut().enumerate() {
            rows.iter_mut().for_each(|row| change(person, row));
        }
        fit_mixed(&study, RandomEffects::Intercepts).unwrap_err().to_string()
    };
    assert!(refusal(|_, row| row.response = 0.1, 6).contains("are the same"));
    assert!(refusal(|person, row| row.response = person as f64, 6).contains("exactly"));
    assert!(refusal(|_, row| row.response = row.predictors[0], 6).contains("exactly"));
    assert!(refusal(|_, row| row.predictors.push(2.0 * row.predictors[0]), 6).contains("combination"));
    assert!(refusal(|_, _| (), 1).contains("too few"));
}
