//! The tables of `effects`.

use analysis::effects::checks::Checked;
use analysis::effects::doubts::{self, Doubt, Finding};
use analysis::effects::sampling::{Posterior, Summary, interval};
use analysis::lookahead::is_of_horizon;
use analysis::statistics::STATISTICS;
use data::Frame;
use data::text::listed;
use data::units::PARTICIPANT;
use infer::draws::{Numbers, Vector};
use model::Scale;
use stats::{Estimate, Interval, group_by, mean};
use std::sync::Arc;

data::columns! {
    /// The posterior mean, and the central 95%.
    pub struct Range { estimate: f64, lo: f64, hi: f64 }
    pub struct Effect {
        parameter: String, term: String, range: Range, p_sign: f64, r_hat: f64, ess: f64, emulator_shift: Estimate,
        warnings: String, model: Option<String>,
    }
    pub struct Coefficient { parameter: String, scale: String, term: String, range: Range, people_sd: f64 }
    /// `value` is that of a level which is a number.
    pub struct Level { predictor: String, level: String, value: f64 }
    pub struct Mean { parameter: String, level: Level, range: Range }
    pub struct Check { statistic: String, level: Level, observed: f64, predicted: Interval }
    /// `gain` is the log-likelihood of left-out moves, minus that under the first formula.
    pub struct Comparison {
        formula: String, n_trials: usize, gain: Estimate, nll: Estimate, emulator_nll: f64, r_hat: f64, ess: f64,
    }
    pub struct Warning { warning: String, concerns: String, advice: String }
}

data::tables! {
    pub struct Effects {
        effects: Frame<Effect>, coefficients: Frame<Coefficient>, population: Frame<Mean>, people: Frame<Mean>,
        checks: Frame<Check>, formulas: Frame<Comparison>, warnings: Frame<Warning>, draws: Frame<Vector<Numbers>>,
    }
}

impl From<Interval> for Range {
    fn from(Interval { value, low, high }: Interval) -> Self {
        Self { estimate: value, lo: low, hi: high }
    }
}

impl Range {
    pub fn interval(&self) -> Interval {
        Interval::new(self.estimate, [self.lo, self.hi])
    }
}

impl Effect {
    pub fn is_slope(&self) -> bool {
        self.term != infer::population::design::INTERCEPT
    }
}

pub struct Fitted<'a> {
    pub formula: &'a str,
    pub posterior: Posterior<'a>,
    pub checked: Checked<'a>,
}

fn level(posterior: &Posterior, at: usize) -> Level {
    let own = &posterior.population.regression.design.levels[at];
    let value = own.label.parse().ok().filter(|_| own.is_number).unwrap_or(f64::NAN);
    Level { predictor: own.predictor.clone(), level: own.label.clone(), value }
}

/// By effect, its parameter and its term.
fn labels(Posterior { population, .. }: &Posterior) -> Vec<[String; 2]> {
    let (names, columns) = (population.names(), &population.regression.design.columns);
    population
        .effects
        .iter()
        .map(|own| [names[own.quantity].into(), columns[own.column].name.clone()])
        .collect()
}

/// Of `all`, the first is the question's. The `yardstick` gives the effects on the horizon, if that has none.
pub fn tabulate(all: &[Fitted], yardstick: Option<&Fitted>) -> Effects {
    let Fitted { posterior, checked, .. } = &all[0];
    let (count, length) = (posterior.draws.len(), posterior.samples[0].draws.len());
    let mut tables = Effects {
        effects: Frame::default(),
        coefficients: coefficients(posterior, &labels(posterior)),
        population: Frame::default(),
        people: Frame::new(&[PARTICIPANT]),
        checks: checks(posterior, checked),
        formulas: all.iter().map(|own| comparison(own, &all[0])).collect(),
        warnings: Frame::default(),
        draws: Frame::default(),
    };
    let (mut concerned, mut names, mut draws) = (Vec::new(), Vec::new(), vec![Vec::new(); count]);
    for (Fitted { posterior, checked, .. }, is_asked) in
        [(&all[0], true)].into_iter().chain(yardstick.map(|own| (own, false)))
    {
        let (general, mut shown) = (doubts::of_whole(posterior, checked), Vec::new());
        let each = labels(posterior).into_iter().zip(doubts::findings(posterior, checked)).enumerate();
        for (at, ([parameter, term], finding)) in
            each.filter(|(_, ([name, _], _))| is_asked || is_of_horizon(name))
        {
            let name = format!("{parameter}[{term}]");
            concerned.extend(finding.doubts.iter().map(|&doubt| (doubt, name.clone())));
            let is_blank = finding.doubts.contains(&Doubt::TooFewForcing);
            if !is_blank {
                // Shorter chains repeat some of their draws.
                let own = posterior.of_effect(at);
                draws.iter_mut().enumerate().for_each(|(row, all)| all.push(own[row * own.len() / count]));
                names.push(name);
                shown.push(parameter.clone());
            }
            let model = Some(posterior.population.regression.space.model.name.clone());
            tables.effects.extend([Effect {
                parameter,
                term,
                model,
                ..effect(&finding, &general, is_blank)
            }]);
        }
        concerned.extend(general.iter().filter(|_| is_asked).map(|&doubt| (doubt, "all effects".into())));
        add_means(&mut tables, posterior, &shown);
    }
    for (own, row) in all.iter().zip(tables.formulas.iter()).skip(1) {
        let has_mixed = Summary::is_mixed(row.r_hat, row.ess);
        concerned
            .extend((!has_mixed).then(|| (Doubt::ChainsDisagree, format!("the formula `{}`", own.formula))));
    }
    let names: Arc<[String]> = names.into();
    let draws = draws
        .into_iter()
        .enumerate()
        .map(|(at, own)| Vector::new(Numbers::of(at, length), names.clone(), own));
    Effects { warnings: warnings(concerned), draws: draws.collect(), ..tables }
}

/// Without its names.
fn effect(
    Finding { summary, emulator_shift, doubts }: &Finding,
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

fn comparison(Fitted { formula, posterior, checked }: &Fitted, first: &Fitted) -> Comparison {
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

fn coefficients(posterior: &Posterior, labels: &[[String; 2]]) -> Frame<Coefficient> {
    let (population, regression) = (&posterior.population, posterior.population.regression);
    let draws = Vec::from_iter(posterior.draws.iter().map(|draw| population.coefficients(draw)));
    let name = |scale| match scale {
        Scale::Log => "log",
        Scale::Logit => "logit",
        Scale::SignedLog { .. } => "asinh",
    };
    let scales = Vec::from_iter(regression.space.free().map(|(_, own)| name(own.scale)));
    let row = |at: usize| {
        let (own, [parameter, term], design) =
            (population.effects[at], labels[at].clone(), &regression.design);
        let random =
            design.random.iter().position(|other| (other.axis, other.column) == (own.quantity, own.column));
        let spread =
            |row| mean(&Vec::from_iter(posterior.draws.iter().map(|draw| draw.root.row(row).norm())));
        let people_sd = random.map_or(f64::NAN, |row| spread(row) * design.columns[own.column].unit);
        let range = interval(&Vec::from_iter(draws.iter().map(|draw| draw[at]))).into();
        Coefficient { parameter, scale: scales[own.quantity].into(), term, range, people_sd }
    };
    (0..draws[0].len()).map(row).collect()
}

/// `draws` is by draw, then by quantity.
fn means<'a>(
    posterior: &'a Posterior,
    at: usize,
    draws: &'a [impl AsRef<[f64]>],
) -> impl Iterator<Item = Mean> {
    posterior.population.names().into_iter().enumerate().map(move |(quantity, name)| Mean {
        parameter: name.into(),
        level: level(posterior, at),
        range: interval(&Vec::from_iter(draws.iter().map(|own| own.as_ref()[quantity]))).into(),
    })
}

/// Those of the population and of each person, in the quantities that are `shown`.
fn add_means(tables: &mut Effects, posterior: &Posterior, shown: &[String]) {
    let (design, is_shown) =
        (&posterior.population.regression.design, |row: &Mean| shown.contains(&row.parameter));
    for at in 0..design.levels.len() {
        let draws = Vec::from_iter(posterior.derived.iter().map(|own| &own.levels[at]));
        tables.population.extend(means(posterior, at, &draws).filter(is_shown));
    }
    for (id, cells) in design.people.iter().zip(design.cells_by_person()) {
        for at in 0..design.levels.len() {
            if let cells @ [_, ..] =
                &Vec::from_iter(cells.iter().filter(|cell| cell.levels.contains(&at)))[..]
            {
                let draws = posterior.population.of_cells(cells, &posterior.snapshots);
                means(posterior, at, &draws).filter(is_shown).for_each(|row| tables.people.push(&[id], row));
            }
        }
    }
}

fn checks(posterior: &Posterior, checked: &Checked) -> Frame<Check> {
    let of_level = |(at, own): (usize, [(f64, Interval); STATISTICS.len()])| {
        let each = STATISTICS.into_iter().zip(own);
        each.map(move |(name, (observed, predicted))| Check {
            statistic: name.into(),
            level: level(posterior, at),
            observed,
            predicted,
        })
    };
    checked.predictive().into_iter().enumerate().flat_map(of_level).collect()
}
