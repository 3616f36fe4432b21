//! Tests each metric for an effect of one predictor.

use super::coding::Coding;
use super::provenance::{Provenance, is_fitted};
use super::scale::TestScale;
use super::shrinkage::{has_doubtful_share, with_doubtful_share};
use super::sources::{Series, Sources};
use anyhow::Result;
use data::frame::Exact;
use data::text::levels;
use data::{Frame, Keyed, Levels};
use stats::regression::{Coefficient, Observation, RandomEffects, fit_controlled};

/// More levels than this are almost surely an id or a number with a typing error.
pub const MAX_LEVELS: usize = 50;

#[derive(Default, serde::Serialize)]
pub struct Design {
    pub categorical: bool,
    pub reference: Option<String>,
    pub random_slopes: bool,
    #[serde(skip_serializing_if = "TestScale::is_raw")]
    pub scale: TestScale,
    /// Further predictors, which are not tested.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<String>,
}

impl Design {
    pub fn may_be_numeric(&self, declared: Option<&Levels>) -> bool {
        !self.categorical && declared.is_none() && self.reference.is_none()
    }
}

data::columns! {
    /// A coefficient with its 95% interval.
    pub struct Effect { estimate: f64, se: f64, low: f64, high: f64 }
    pub struct Term {
        metric: String, term: String, effect: Effect, df: f64, participant_sd: f64, test: Option<TTest>,
        widened: Option<Widened>,
    }
    /// The interval with random slopes, where the model has none and they matter.
    pub struct Widened { wide_low: f64, wide_high: f64 }
    pub struct TTest { t: f64, p_value: f64 }
    /// Of all a predictor's terms together.
    pub struct Test {
        metric: String, predictor: String, random_effects: String, n_participants: usize, n_units: usize,
        chi_square: f64, df: usize, p_value: f64, loglik: f64, residual_sd: f64, singular: bool,
        /// In a folder of planfit 0.1.0 there is none, and the p-value is that of the chi-square.
        f_test: Option<FTest>,
        /// The share of a difference that the fits showed, if the values were corrected for that.
        shrinkage: Option<f64>,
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
    pub const PURPOSE: &str = "These tests rest on one estimate from each fit. A better test fits the effect to the moves \
                               themselves; put your log in place of moves.csv:";
}

impl Test {
    pub fn has_doubtful_share(&self) -> bool {
        has_doubtful_share(&self.metric, self.shrinkage)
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
    /// Fits a series whose first key is the participant and whose last is the predictor. The controls are keys too.
    pub fn add(
        &mut self,
        metric: &str,
        series: &Series,
        shrinkage: Option<f64>,
        design: &Design,
        sources: &Sources,
    ) -> Result<&Test> {
        /// A smaller widening does not matter.
        const WIDER: f64 = 1.15;
        let (keys, as_it_looks) = (self.values.key_names().to_vec(), Design::default());
        let predictor = keys.last().cloned().unwrap_or_default();
        let code = |(name, design): (&String, _)| {
            let at = keys.iter().position(|key| key == name).expect("it is a key");
            let coding = Coding::choose(
                levels(series.keys().map(|unit| &*unit[at])),
                name,
                design,
                sources.levels(name),
            )?;
            anyhow::Ok((at, coding))
        };
        let named =
            [(&predictor, design)].into_iter().chain(design.controls.iter().map(|own| (own, &as_it_looks)));
        let codings = named.map(code).collect::<Result<Vec<_>>>()?;
        let terms = Vec::from_iter(codings.iter().map(|(at, coding)| coding.terms(&keys[*at])));
        let observation = |(unit, &response): (&Vec<String>, _)| Observation {
            predictors: codings.iter().flat_map(|(at, coding)| coding.encode(&unit[*at])).collect(),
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
        let (tested, controls) = (1..=terms[0].len(), terms[1..].concat().len());
        let fit = fit_controlled(&people, effects, controls)?;
        let with_slopes = (effects == RandomEffects::Intercepts)
            .then(|| fit_controlled(&people, RandomEffects::Slopes, controls));
        let with_slopes = with_slopes.and_then(Result::ok);
        for (unit, &value) in series {
            self.values.push(unit, Value { metric: metric.into(), value: Exact(value) });
        }
        let terms = ["intercept".to_owned()].into_iter().chain(terms.concat());
        for (at, (term, coefficient)) in terms.zip(&fit.coefficients).enumerate() {
            let is_doubtful = at > 0 && has_doubtful_share(metric, shrinkage);
            let effect_of =
                |own| if is_doubtful { with_doubtful_share(Effect::of(own)) } else { Effect::of(own) };
            let (effect, df) = (effect_of(coefficient), coefficient.degrees_of_freedom);
            let participant_sd = coefficient.person_sd.unwrap_or(f64::NAN);
            let test = Some(TTest { t: effect.estimate / effect.se, p_value: coefficient.p_value() });
            let wide = with_slopes
                .as_ref()
                .filter(|_| tested.contains(&at))
                .map(|own| effect_of(&own.coefficients[at]));
            let widened = wide
                .filter(|own| own.se > WIDER * effect.se)
                .map(|own| Widened { wide_low: own.low, wide_high: own.high });
            self.coefficients.extend([Term {
                widened,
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
            shrinkage,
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
    pub fn better_command(
        &self,
        sources: &Sources,
        controls: &[String],
        ids: Option<&str>,
    ) -> Option<String> {
        let test = self.tests.iter().find(|test| is_fitted(TestScale::metric_in(&test.metric)))?;
        let (metric, predictor) = (TestScale::metric_in(&test.metric), &test.predictor);
        let is_number = self.coefficients.iter().any(|row| row.term == *predictor);
        let written = |name: &String| {
            if name.chars().all(|mark| mark.is_alphanumeric() || mark == '_') {
                name.clone()
            } else {
                format!("`{name}`")
            }
        };
        let mut flags = Vec::new();
        if is_number || !controls.is_empty() {
            let term = if is_number { written(predictor) } else { format!("factor({})", written(predictor)) };
            let people = self.values.groups(Keyed::participant);
            let varies = people
                .iter()
                .any(|(_, own)| own.iter().any(|row| row.key(predictor) != own[0].key(predictor)));
            let slope = if varies { format!(" + {term}") } else { String::new() };
            let others = String::from_iter(controls.iter().map(|name| format!(" + {}", written(name))));
            flags.push(("formula", format!("all ~ {term}{others} + (1{slope} | participant)")));
        } else {
            flags.push(("differs-by", predictor.clone()));
        }
        if !is_number {
            flags.push(("reference", format!("{predictor}={}", self.categories(&test.metric).first()?)));
        }
        if let Some(table) =
            [predictor].into_iter().chain(controls).find_map(|name| sources.lender(metric, name))
        {
            flags.push(("covariates", table.origin().to_string()));
            flags.extend(ids.map(|ids| ("id-column", ids.into())));
        }
        flags.extend(sources.model_of(metric).filter(|model| model != "main").map(|model| ("model", model)));
        let flags = flags.iter().map(|(flag, value)| format!(" --{flag} {}", run::slurm::quote(value)));
        (predictor != "model").then(|| format!("planfit effects moves.csv{}", String::from_iter(flags)))
    }
}
