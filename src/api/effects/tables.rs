//! From the posteriors of `effects` to its tables.

use super::rows::{Check, Coefficient, Comparison, Effect, Effects, Level, Mean, Score, Warning, Widened};
use analysis::effects::checks::Checked;
use analysis::effects::doubts::{self, Doubt, Finding};
use analysis::effects::people::{FEWEST_PEOPLE, Individuals};
use analysis::effects::sampling::{Posterior, interval};
use analysis::individuals::{Individual, Link};
use analysis::lookahead::is_of_horizon;
use analysis::statistics::STATISTICS;
use data::Frame;
use data::text::listed;
use data::units::PARTICIPANT;
use infer::draws::{Numbers, Vector};
use infer::engine::length::Convergence;
use infer::population::people::{Place, Spread};
use infer::population::regression::Regression;
use model::Scale;
use stats::{Estimate, Interval, group_by, mean};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Asked,
    /// It gives the effects on the horizon, if no model that was asked for has one.
    Yardstick,
    /// Another formula for the first model.
    Versus,
}

pub struct Fitted<'a> {
    pub role: Role,
    pub formula: &'a str,
    pub posterior: Posterior<'a>,
    pub checked: Checked<'a>,
}

impl Fitted<'_> {
    fn regression(&self) -> &Regression<'_> {
        self.posterior.population.regression
    }

    fn model(&self) -> Option<String> {
        Some(self.regression().space.model.name.clone())
    }
}

/// The first of `all` is the first model under the question's formula.
pub fn tabulate(all: &[Fitted], convergence: Convergence) -> Effects {
    let (first, models) = (&all[0], Vec::from_iter(all.iter().filter(|own| own.role != Role::Versus)));
    let formulas = all.iter().filter(|own| own.role == Role::Versus);
    let asked = || all.iter().filter(|own| own.role == Role::Asked);
    let mut tables = Effects {
        effects: Frame::default(),
        coefficients: asked().flat_map(coefficients).collect(),
        population: Frame::default(),
        people: Frame::new(&[PARTICIPANT]),
        checks: asked().flat_map(checks).collect(),
        formulas: [first].into_iter().chain(formulas).map(|own| comparison(own, first)).collect(),
        warnings: Frame::default(),
        draws: Frame::default(),
        models: Some(models.iter().map(|own| score(own, first)).collect()),
        individuals: None,
        correlations: None,
        spread: Some(spread(&models)).filter(|own| !own.is_empty()),
    };
    let (mut concerned, mut columns) = (Vec::new(), Vec::<(String, Vec<f64>)>::new());
    for &fitted @ Fitted { role, posterior, checked, .. } in &models {
        let (general, mut shown) = (doubts::of_whole(posterior, checked), Vec::new());
        let (names, earlier) = (
            posterior.population.names(),
            Vec::from_iter(tables.effects.iter().map(|row| row.parameter.clone())),
        );
        let model = &fitted.regression().space.model.name;
        for (at, finding) in doubts::findings(posterior, checked, convergence).into_iter().enumerate() {
            let own = &posterior.population.effects[at];
            let (parameter, term) = (names[own.quantity].to_owned(), own.term.clone());
            if *role == Role::Yardstick && !is_of_horizon(&parameter) {
                continue;
            }
            let whose = if earlier.contains(&parameter) { format!("{model}:") } else { String::new() };
            let (name, is_blank) =
                (format!("{whose}{parameter}[{term}]"), finding.doubts.contains(&Doubt::TooFewForcing));
            concerned.extend(finding.doubts.iter().map(|&doubt| (doubt, name.clone())));
            if !is_blank {
                columns.push((name, posterior.of_effect(at)));
                shown.extend((!shown.contains(&own.quantity)).then_some(own.quantity));
            }
            tables.effects.extend([Effect {
                parameter,
                term,
                model: fitted.model(),
                ..effect(&finding, &general, is_blank)
            }]);
        }
        let whose =
            if asked().count() > 1 { format!("all effects under {model}") } else { "all effects".into() };
        concerned
            .extend(general.iter().filter(|_| *role == Role::Asked).map(|&doubt| (doubt, whose.clone())));
        add_means(&mut tables, fitted, &shown);
        add_individuals(&mut tables, fitted, &shown);
    }
    let unsettled = tables.formulas.iter().skip(1).filter(|row| !convergence.holds(row.r_hat, row.ess));
    concerned.extend(unsettled.map(|row| (Doubt::ChainsDisagree, format!("the formula `{}`", row.formula))));
    Effects { warnings: warnings(concerned), draws: draws(columns), ..tables }
}

/// Each column holds equally long chains. Those of another length than the first's are thinned or repeated.
fn draws(columns: Vec<(String, Vec<f64>)>) -> Frame<Vector<Numbers>> {
    let (names, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let (names, count): (Arc<[String]>, _) = (names.into(), columns[0].len());
    let row = |at: usize| {
        let values = columns.iter().map(|own| own[at * own.len() / count]).collect();
        Vector::new(Numbers::of(at, count / infer::CHAINS), names.clone(), values)
    };
    (0..count).map(row).collect()
}

/// Without its names.
fn effect(
    Finding { summary, widened, emulator_shift, doubts }: &Finding,
    general: &[Doubt],
    is_blank: bool,
) -> Effect {
    let unless_blank = |number: f64| if is_blank { f64::NAN } else { number };
    Effect {
        range: summary.interval.map(unless_blank).into(),
        p_sign: unless_blank(summary.p_sign),
        r_hat: summary.r_hat,
        ess: summary.ess.round(),
        emulator_shift: *emulator_shift,
        warnings: Vec::from_iter(doubts.iter().chain(general).map(|own| own.words()[0])).join("; "),
        converged: Some(!doubts.contains(&Doubt::ChainsDisagree)),
        widened: widened.filter(|_| !is_blank).map(|own| Widened { wide_lo: own.low, wide_hi: own.high }),
        ..Effect::default()
    }
}

fn warnings(mut concerned: Vec<(Doubt, String)>) -> Frame<Warning> {
    const MOST_NAMED: usize = 6;
    concerned.sort_by_key(|&(doubt, _)| doubt);
    let row = |(doubt, own): (Doubt, Vec<(Doubt, String)>)| {
        let [warning, advice] = doubt.words().map(String::from);
        let mut names = Vec::from_iter(own.into_iter().map(|(_, name)| name));
        if names.len() > MOST_NAMED {
            let rest = names.split_off(MOST_NAMED - 1);
            names.push(format!("{} more in effects.csv", rest.len()));
        }
        Warning { warning, concerns: listed(&names), advice }
    };
    group_by(concerned, |&(doubt, _)| doubt).into_iter().map(row).collect()
}

fn comparison(Fitted { formula, posterior, checked, .. }: &Fitted, first: &Fitted) -> Comparison {
    let summaries =
        Vec::from_iter((0..posterior.population.effects.len()).map(|effect| posterior.summary(effect)));
    let (nll, emulator_nll) = checked.nll();
    Comparison {
        formula: (*formula).into(),
        n_trials: checked.observed.observations.len(),
        gain: checked.gain_over(&first.checked),
        nll,
        emulator_nll: posterior.population.regression.space.emulated().map_or(f64::NAN, |_| emulator_nll),
        r_hat: summaries.iter().map(|own| own.r_hat).fold(f64::NAN, f64::max),
        ess: summaries.iter().map(|own| own.ess).fold(f64::NAN, f64::min).round(),
    }
}

/// Errors are those across people, with those of the real searches.
fn score(fitted: &Fitted, first: &Fitted) -> Score {
    let [(own, noise), (of_first, first_noise)] = [fitted, first].map(|own| own.checked.left_out_nlls());
    let moves = fitted.regression().design.moves() as f64;
    let per_move = |sums: Vec<f64>, noise: f64| {
        let value = sums.iter().sum::<f64>() / moves;
        let gaps = Vec::from_iter(sums.iter().zip(&own).map(|(sum, &(count, _))| sum - value * count as f64));
        Estimate { value, se: (stats::standard_error(&gaps) * gaps.len() as f64 / moves).hypot(noise) }
    };
    let noises = if std::ptr::eq(fitted, first) { 0.0 } else { noise.hypot(first_noise) };
    Score {
        model: fitted.regression().space.model.name.clone(),
        held_out_nll: per_move(own.iter().map(|&(_, sum)| sum).collect(), noise),
        nll_diff: per_move(own.iter().zip(&of_first).map(|(own, other)| own.1 - other.1).collect(), noises),
        draws: fitted.posterior.samples[0].draws.len(),
    }
}

/// The mean covariance of two random coefficients, each given by its axis and its column.
fn covariance(fitted: &Fitted, coefficients: [(usize, usize); 2]) -> f64 {
    let random = &fitted.regression().design.random;
    let places = coefficients.map(|wanted| random.iter().position(|own| (own.axis, own.column) == wanted));
    let [Some(first), Some(second)] = places else { return f64::NAN };
    mean(&Vec::from_iter(
        fitted.posterior.draws.iter().map(|draw| draw.root.row(first).dot(&draw.root.row(second))),
    ))
}

fn spread(models: &[&Fitted]) -> Frame<Spread> {
    let all = group_by(models.iter().flat_map(|own| own.regression().names()), |name| *name);
    let (all, mut rows): (Arc<[String]>, _) =
        (all.into_iter().map(|(name, _)| name.into()).collect(), Vec::new());
    for fitted in models {
        let (Regression { design, space, .. }, names) = (fitted.regression(), fitted.regression().names());
        let intercepts = design.fixed.iter().enumerate().filter(|(_, own)| own.column == 0);
        for (at, axis) in intercepts
            .map(|(at, own)| (at, own.axis))
            .filter(|&(_, axis)| covariance(fitted, [(axis, 0); 2]) > 0.0)
        {
            let slope = design.random.iter().find(|own| own.axis == axis && own.column > 0);
            let head = Place {
                model: space.model.name.clone(),
                parameter: names[axis].into(),
                mean: mean(&Vec::from_iter(fitted.posterior.draws.iter().map(|draw| draw.fixed[at]))),
                slope_sd: slope.map_or(f64::NAN, |own| covariance(fitted, [(axis, own.column); 2]).sqrt()),
            };
            let with = |name: &String| {
                names
                    .iter()
                    .position(|own| own == name)
                    .map_or(f64::NAN, |other| covariance(fitted, [(axis, 0), (other, 0)]))
            };
            rows.push(Vector::new(head, all.clone(), all.iter().map(with).collect()));
        }
    }
    rows.into_iter().collect()
}

fn coefficients(fitted @ Fitted { posterior, .. }: &Fitted) -> Vec<Coefficient> {
    let (population, Regression { design, space, .. }) = (&posterior.population, fitted.regression());
    let draws = Vec::from_iter(posterior.draws.iter().map(|draw| population.coefficients(draw)));
    let row = |at: usize| {
        let own = &population.effects[at];
        let (_, parameter) = space.free().nth(own.quantity).filter(|_| !own.is_span)?;
        let random =
            design.random.iter().position(|other| (other.axis, other.column) == (own.quantity, own.column));
        let spread =
            |row| mean(&Vec::from_iter(posterior.draws.iter().map(|draw| draw.root.row(row).norm())));
        let scale = match parameter.scale {
            Scale::Log => "log",
            Scale::Logit => "logit",
            Scale::SignedLog { .. } => "asinh",
        };
        Some(Coefficient {
            parameter: parameter.name.to_string(),
            scale: scale.into(),
            term: own.term.clone(),
            range: interval(&Vec::from_iter(draws.iter().map(|draw| draw[at]))).into(),
            people_sd: random.map_or(f64::NAN, |row| spread(row) * design.columns[own.column].unit),
            model: fitted.model(),
        })
    };
    (0..draws[0].len()).filter_map(row).collect()
}

/// Those of the population and of each person, in the quantities that are `shown`.
fn add_means(tables: &mut Effects, fitted @ Fitted { posterior, .. }: &Fitted, shown: &[usize]) {
    /// Along a number with many values.
    const STEPS: u8 = 20;
    const MOST_DRAWS: usize = 600;
    let (population, design, names) =
        (&posterior.population, &fitted.regression().design, posterior.population.names());
    // The draws are by draw, then by quantity.
    let means = |level: Level, draws: Vec<Vec<f64>>| {
        let row = |&at: &usize| Mean {
            parameter: names[at].into(),
            level: level.clone(),
            range: interval(&Vec::from_iter(draws.iter().map(|own| own[at]))).into(),
            model: fitted.model(),
        };
        Vec::from_iter(shown.iter().map(row))
    };
    let some =
        Vec::from_iter(posterior.draws.iter().copied().step_by(posterior.draws.len().div_ceil(MOST_DRAWS)));
    for predictor in &design.shown {
        if predictor.is_binned {
            let [low, high] = design.ends(predictor);
            for value in (0..=STEPS).map(|step| low + (high - low) * f64::from(step) / f64::from(STEPS)) {
                let [_, row] = design.rows_at(predictor, value);
                tables
                    .population
                    .extend(means((&predictor.level_at(value)).into(), population.under_row(&row, &some)));
            }
        } else {
            for at in predictor.levels.clone() {
                let draws = posterior.derived.iter().map(|own| own.levels[at].clone()).collect();
                tables.population.extend(means((&design.levels[at]).into(), draws));
            }
        }
    }
    for (id, cells) in design.people.iter().zip(design.cells_by_person()) {
        for (level, cells) in design.shown.iter().flat_map(|predictor| design.by_level(predictor, cells)) {
            let rows = means((&level).into(), population.of_cells(&cells, &posterior.snapshots));
            rows.into_iter().for_each(|row| tables.people.push(&[id], row));
        }
    }
}

fn add_individuals(tables: &mut Effects, fitted: &Fitted, shown: &[usize]) {
    let Regression { design, links, .. } = fitted.regression();
    if design.people.len() < FEWEST_PEOPLE
        || design.random.iter().filter(|own| own.column == 0).count() < links.len()
    {
        return;
    }
    let people = Individuals::of(&fitted.posterior);
    for &quantity in shown {
        let row = Individual { model: fitted.model(), ..people.reliability(quantity) };
        tables.individuals.get_or_insert_default().extend([row]);
        for link in design.shown.iter().filter_map(|predictor| people.link(quantity, predictor)) {
            tables.correlations.get_or_insert_default().extend([Link { model: fitted.model(), ..link }]);
        }
    }
}

fn checks(fitted: &Fitted) -> Vec<Check> {
    let of_level = |(level, own): (_, [(f64, Interval); STATISTICS.len()])| {
        STATISTICS.into_iter().zip(own).map(move |(name, (observed, predicted))| Check {
            statistic: name.into(),
            level: Level::from(level),
            observed,
            predicted,
            model: fitted.model(),
        })
    };
    fitted.regression().design.levels.iter().zip(fitted.checked.predictive()).flat_map(of_level).collect()
}
