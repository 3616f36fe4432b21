//! Tests each metric for an effect of one predictor.

use super::provenance::{Provenance, is_fitted};
use super::scale::TestScale;
use super::sources::{Series, Sources};
use anyhow::{Result, bail, ensure};
use data::frame::Exact;
use data::predictor::{is_date, respelled};
use data::text::levels;
use data::{Frame, Keyed, Levels, column_key};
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

impl Design {
    pub fn may_be_numeric(&self, declared: Option<&Levels>) -> bool {
        !self.categorical && declared.is_none() && self.reference.is_none()
    }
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
    pub struct BetterTest { command: String }
    pub struct Value { metric: String, value: Exact }
}

data::tables! {
    pub struct Trends {
        values: Frame<Value>, tests: Frame<Test>, coefficients: Frame<Term>, provenance: Provenance,
        better_test: Option<Frame<BetterTest>>,
    }
}

impl BetterTest {
    pub const PURPOSE: &str = "These tests take each fit as exact. A better test fits the effect to the moves \
                               themselves; put your log in place of moves.csv:";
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

    /// The categories of the predictor for one metric, with the reference first.
    pub fn categories(&self, metric: &str) -> Vec<&str> {
        let Some(predictor) = self.values.key_names().last() else { return Vec::new() };
        let own = self.values.iter().filter(|row| row.metric == metric);
        let mut categories = levels(own.map(|row| row.key(predictor)));
        let place = |term: String| self.slopes().position(|row| row.metric == metric && row.term == term);
        categories.sort_by_cached_key(|level| place(format!("{predictor}={level}")));
        categories
    }

    /// The command that tests the same on the moves themselves, if the metrics come from fits. `ids` is the
    /// column that names the participants in a table of covariates.
    pub fn better_command(&self, sources: &Sources, ids: Option<&str>) -> Option<String> {
        let test = self.tests.iter().find(|test| is_fitted(TestScale::metric_in(&test.metric)))?;
        let (metric, predictor) = (TestScale::metric_in(&test.metric), &test.predictor);
        let mut flags = Vec::new();
        if self.coefficients.iter().any(|row| row.term == *predictor) {
            let is_plain = predictor.chars().all(|mark| mark.is_alphanumeric() || mark == '_');
            let term = if is_plain { predictor.clone() } else { format!("`{predictor}`") };
            let slope = if test.random_effects == "slopes" { format!(" + {term}") } else { String::new() };
            flags.push(("formula", format!("all ~ {term} + (1{slope} | participant)")));
        } else {
            flags.push(("differs-by", predictor.clone()));
            flags.push(("reference", format!("{predictor}={}", self.categories(&test.metric).first()?)));
        }
        if let Some(table) = sources.lender(metric, predictor) {
            flags.push(("covariates", table.origin().to_string()));
            flags.extend(ids.map(|ids| ("id-column", ids.into())));
        }
        flags.extend(sources.model_of(metric).filter(|model| model != "main").map(|model| ("model", model)));
        let flags = flags.iter().map(|(flag, value)| format!(" --{flag} {}", run::slurm::quote(value)));
        (predictor != "model").then(|| format!("planfit effects moves.csv{}", String::from_iter(flags)))
    }
}
