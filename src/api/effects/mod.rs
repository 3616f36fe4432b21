//! Fits one hierarchical model to everybody's moves, in which the parameters follow formulas.

mod tables;

pub use tables::{Check, Coefficient, Comparison, Effect, Effects, Level, Mean, Warning};

use analysis::effects::EFFECTS_VERSION;
use analysis::effects::checks::{Checked, Checks, Study};
use analysis::effects::design::Design;
use analysis::effects::formula::Formulas;
use analysis::effects::positions::Positions;
use analysis::effects::predictors::Sources;
use analysis::effects::regression::Regression;
use analysis::effects::sampling::{Posterior, Sample, length};
use analysis::metrics::Probes;
use anyhow::{Context, Result, ensure};
use data::text::counted;
use data::units::observations;
use data::{Table, TrialLog};
use infer::models::identity;
use infer::{CHAINS, FitOptions, Optimizer, Space};
use model::Model;
use optimize::hierarchy::Chain;
use run::{Fingerprint, Finished, Job, Outcome, Run, Session, fingerprint, proceed};
use serde_json::json;
use std::sync::Arc;

pub enum Question {
    /// One or more, with semicolons between them.
    Formulas(String),
    /// A column, whose values are conditions.
    DiffersBy(String),
}

pub struct Options {
    pub question: Question,
    /// Other formulas, which are only compared with the question's.
    pub versus: Vec<String>,
    pub covariates: Option<Table>,
    /// Its effort, settings, bounds and emulators apply.
    pub fit: FitOptions,
}

/// The formulas as they were understood, and their design.
fn design(text: &str, log: &TrialLog, options: &Options, space: &Space) -> Result<(String, Design)> {
    let formulas = Formulas::parse(text, space)?;
    let sources = Sources::new(log, options.covariates.as_ref(), &formulas.group)?;
    let variables = formulas.predictors().iter().map(|own| sources.variable(own)).collect::<Result<_>>()?;
    let design = Design::new(&formulas, &sources.people(&formulas.group)?, variables)?;
    Ok((formulas.text, design))
}

/// Conditions that vary within people get a random slope.
fn formula_of(column: &str, log: &TrialLog, options: &Options, space: &Space) -> Result<String> {
    let is_plain = column.starts_with(char::is_alphabetic)
        && column.chars().all(|mark| mark.is_alphanumeric() || mark == '_');
    let term = if is_plain { format!("factor({column})") } else { format!("factor(`{column}`)") };
    let (plain, design) = design(&format!("all ~ {term}"), log, options, space).context("--differs-by")?;
    Ok(match (design.people.len(), (1..design.columns.len()).all(|own| design.varies_within_people(own))) {
        (1, _) => plain,
        (_, true) => format!("{plain} + (1 + {term} | participant)"),
        (_, false) => format!("{plain} + (1 | participant)"),
    })
}

fn tell_of_size(design: &Design, trials: usize, session: &Session) {
    /// With fewer moves for each set of values, most of the time goes into the sets.
    const FEW_MOVES: usize = 5;
    if design.cells.len() > 1000 && trials < FEW_MOVES * design.cells.len() {
        session.note(format_args!(
            "People and predictors come in {}, which is slow. Rounding a predictor to a few values is much faster.",
            counted(design.cells.len(), "combination")
        ));
    }
}

pub fn effects(
    log: &TrialLog,
    model: &Arc<Model>,
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<Effects>>> {
    let fit = FitOptions { optimizer: Some(Optimizer::Posterior), ..options.fit.clone() };
    let (method, spaces) = fit.settle("effects", std::slice::from_ref(model), log, session)?;
    let space = &spaces[0];
    let (emulator, divergence) = space.emulator().with_context(|| {
        format!("model {} does not search, so no emulator covers it; choose another", model.name)
    })?;
    let question = match &options.question {
        Question::Formulas(text) => text.clone(),
        Question::DiffersBy(column) => formula_of(column.trim(), log, options, space)?,
    };
    let designs =
        [&question].into_iter().chain(&options.versus).map(|text| design(text, log, options, space));
    let (formulas, designs): (Vec<_>, Vec<_>) = designs.collect::<Result<_>>()?;
    for (at, own) in formulas.iter().enumerate() {
        ensure!(!formulas[..at].contains(own), "--versus: the formula `{own}` is given twice");
    }
    tell_of_size(&designs[0], log.trials().len(), session);

    let (observations, length) = (observations(log.trials()), length(method.effort));
    let settings = json!({
        "effects": EFFECTS_VERSION, "model": identity(model), "emulator": emulator.digest, "formulas": formulas,
        "fit": fit.recorded(method), "length": length,
    });
    let run = Run::open(session, "effects", &settings)?;
    let positions = proceed!(Positions::prepare(&run, emulator, observations.iter().map(|own| own.position)));
    let (probes, moves) = (Probes::built_in(observations[0].position.rules()), fingerprint(&observations));
    let regressions = Vec::from_iter(designs.into_iter().map(|design| Regression::new(space, design)));
    let study = |formula: usize| Study {
        regression: &regressions[formula],
        emulator,
        positions: &positions,
        observations: &observations,
    };

    let job = |at: usize| {
        let (formula, chain) = (at / CHAINS, at % CHAINS);
        let cells =
            regressions[formula].design.cells.iter().map(|cell| (cell.person, &cell.trials, &cell.raw));
        let inputs = Fingerprint::of(&(&moves, Vec::from_iter(cells), probes.digest()));
        Job { name: format!("formula {}, chain {}", formula + 1, chain + 1), inputs, cost: 1, task: at }
    };
    let jobs = Vec::from_iter((0..formulas.len() * CHAINS).map(job));
    let results = proceed!(run.stage("chains", &jobs, |&at, progress| {
        let (study, seed) = (study(at / CHAINS), session.seed().named("chain").nth(at as u64));
        let (hierarchy, moves) = (&study.regression.hierarchy, study.moves());
        let advance = |chain: &mut Chain| chain.advance(hierarchy, &moves.of_cells(), length, seed);
        let chain = run.in_rounds(&jobs[at], progress, || Chain::new(hierarchy, seed), advance)?;
        let checks = Checks::of(&study, &chain, at % CHAINS, seed.named("checks"));
        Ok((Sample::of(chain, study.regression, &probes, seed), checks))
    }));
    let results = results.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| run.give_up())?;

    let mut all = Vec::new();
    for (formula, own) in results.chunks(CHAINS).enumerate() {
        let (samples, checks) = own.iter().map(|(sample, checks)| (sample, checks)).unzip();
        let posterior = Posterior::new(&regressions[formula], &probes, samples, session.seed());
        all.push(tables::Fitted {
            formula: &formulas[formula],
            posterior,
            checked: Checked { study: study(formula), checks },
        });
    }
    let tables = tables::tabulate(&all, divergence);
    for Warning { warning, concerns, advice } in tables.warnings.iter().map(|row| &**row) {
        session.warn(format_args!("{warning} ({concerns}): {advice}"));
    }
    run.finish(tables)
}
