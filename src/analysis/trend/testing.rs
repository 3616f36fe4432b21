//! Tests each metric for an effect of one predictor.

use super::provenance::{Provenance, is_fitted};
use super::scale::TestScale;
use super::sources::Series;
use anyhow::{Result, ensure};
use data::frame::Exact;
use data::text::levels;
use data::{Frame, Keyed, Levels};
use stats::regression::{Coefficient, Observation, RandomEffects, fit_mixed};

/// More levels than this are almost surely an id or a number with a typing error.
pub const MAX_LEVELS: usize = 50;

#[derive(serde::Serialize)]
pub struct Design {
    pub categorical: bool,
    pub reference: Option<String>,
    pub random_slopes: bool,
    #[serde(skip_serializing_if = "TestScale::is_raw")]
    pub scale: TestScale,
}

fn number(level: &str) -> Option<f64> {
    level.parse().ok().filter(|number: &f64| number.is_finite())
}

enum Coding<'a> {
    Numeric,
    /// An indicator for each of these levels, which are all but the reference.
    Indicators(Vec<&'a str>),
}

impl<'a> Coding<'a> {
    fn choose(
        mut levels: Vec<&'a str>,
        predictor: &str,
        design: &Design,
        declared: Option<&Levels>,
    ) -> Result<Self> {
        declared.into_iter().for_each(|declared| declared.sort(&mut levels));
        ensure!(levels.len() > 1, "`{predictor}` has only one value");
        if !design.categorical
            && declared.is_none()
            && design.reference.is_none()
            && number(levels[0]).is_some()
        {
            let last = levels[levels.len() - 1];
            ensure!(
                number(last).is_some(),
                "`{predictor}` mixes numbers with text such as {last:?}; mend that, or give --categorical"
            );
            return Ok(Self::Numeric);
        }
        let count = levels.len();
        ensure!(count <= MAX_LEVELS, "`{predictor}` has {count} levels; the limit is {MAX_LEVELS}");
        let reference = design.reference.as_deref().unwrap_or(levels[0]);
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

data::columns! {
    /// A coefficient with its 95% interval.
    pub struct Effect { estimate: f64, se: f64, low: f64, high: f64 }
    pub struct Term {
        metric: String, term: String, effect: Effect, df: f64, participant_sd: f64, test: Option<TTest>,
    }
    pub struct TTest { t: f64, p_value: f64 }
    /// Of all a predictor's terms together.
    pub struct Test {
        metric: String, predictor: String, random_effects: String, n_participants: usize, n_units: usize,
        chi_square: f64, df: usize, p_value: f64, loglik: f64, residual_sd: f64, singular: bool,
        /// In a folder of planfit 0.1.0 there is none, and the p-value is that of the chi-square.
        f_test: Option<FTest>,
    }
    pub struct FTest { f: f64, df_denominator: f64 }
    pub struct Value { metric: String, value: Exact }
}

data::tables! {
    pub struct Trends {
        values: Frame<Value>, tests: Frame<Test>, coefficients: Frame<Term>, provenance: Provenance,
    }
}

impl Effect {
    pub fn of(&Coefficient { estimate, degrees_of_freedom, .. }: &Coefficient) -> Self {
        let interval = estimate.t_interval(degrees_of_freedom);
        Self { estimate: estimate.value, se: estimate.se, low: interval.low, high: interval.high }
    }

    pub fn numbers(&self) -> [f64; 4] {
        [self.estimate, self.se, self.low, self.high]
    }
}

impl Trends {
    /// Fits a series whose first key is the participant and whose last is the predictor.
    pub fn add(
        &mut self,
        metric: &str,
        series: &Series,
        design: &Design,
        declared: Option<&Levels>,
    ) -> Result<&Test> {
        let predictor = self.values.key_names().last().cloned().unwrap_or_default();
        let values = series.keys().map(|unit| &*unit[unit.len() - 1]);
        let coding = Coding::choose(levels(values), &predictor, design, declared)?;
        let observation = |(unit, &response): (&Vec<String>, _)| Observation {
            predictors: coding.encode(&unit[unit.len() - 1]),
            response,
        };
        let people = stats::group_by(series, |&(unit, _)| &unit[0]).into_iter();
        let people: Vec<Vec<_>> = people.map(|(_, own)| own.into_iter().map(observation).collect()).collect();
        let (effects, effects_name) = match design.random_slopes {
            true => (RandomEffects::Slopes, "slopes"),
            // With one value each, a person's intercept cannot be told from the residual.
            false if people.len() == series.len() => (RandomEffects::None, "none"),
            false => (RandomEffects::Intercepts, "intercepts"),
        };
        let fit = fit_mixed(&people, effects)?;
        for (unit, &value) in series {
            self.values.push(unit, Value { metric: metric.into(), value: Exact(value) });
        }
        for (term, coefficient) in coding.terms(&predictor).into_iter().zip(&fit.coefficients) {
            let (effect, df) = (Effect::of(coefficient), coefficient.degrees_of_freedom);
            let participant_sd = coefficient.person_sd.unwrap_or(f64::NAN);
            let test = Some(TTest { t: effect.estimate / effect.se, p_value: coefficient.p_value() });
            self.coefficients.extend([Term {
                metric: metric.into(),
                term,
                effect,
                df,
                participant_sd,
                test,
            }]);
        }
        self.tests.extend([Test {
            metric: metric.into(),
            predictor,
            random_effects: effects_name.into(),
            n_participants: people.len(),
            n_units: series.len(),
            chi_square: fit.chi_square,
            df: fit.test.numerator,
            p_value: fit.test.p_value(),
            loglik: fit.log_likelihood,
            residual_sd: fit.residual_sd,
            singular: fit.singular,
            f_test: Some(FTest { f: fit.test.f, df_denominator: fit.test.denominator }),
        }]);
        Ok(&self.tests[self.tests.len() - 1])
    }

    /// Each term but the intercepts.
    pub fn slopes(&self) -> impl Iterator<Item = &Keyed<Term>> {
        self.coefficients.iter().filter(|row| row.term != "intercept")
    }

    /// The tests that say more than a single term's own: those of three or more levels.
    pub fn joint_tests(&self) -> impl Iterator<Item = &Keyed<Test>> {
        self.tests.iter().filter(|test| test.df > 1 || test.f_test.is_none())
    }

    /// The command that tests the same on the moves themselves, if the metrics come from fits.
    pub fn better_command(&self) -> Option<String> {
        let test = self.tests.iter().find(|test| is_fitted(TestScale::metric_in(&test.metric)))?;
        let (predictor, quote) = (&test.predictor, run::slurm::quote);
        let question = match self.coefficients.iter().any(|row| row.term == *predictor) {
            true => format!("--formula {}", quote(&format!("all ~ {predictor} + (1 | participant)"))),
            false => format!("--differs-by {}", quote(predictor)),
        };
        (predictor != "model").then(|| format!("planfit effects moves.csv {question}"))
    }
}
