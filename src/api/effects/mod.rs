//! Fits one hierarchical model to everybody's moves, in which the parameters follow formulas.

mod tables;

pub use tables::{Check, Coefficient, Comparison, Effect, Effects, Level, Mean, Warning};

use analysis::effects::EFFECTS_VERSION;
use analysis::effects::checks::{Checked, Checks, Observed};
use analysis::effects::sampling::{Posterior, Sample};
use analysis::metrics::Probes;
use anyhow::{Context, Result, ensure};
use data::text::counted;
use data::units::observations;
use data::{Table, TrialLog};
use infer::engine::hierarchy::{Chains, Prepared, Study, length};
use infer::models::identity;
use infer::population::design::Design;
use infer::population::formula::Formulas;
use infer::population::predictors::Sources;
use infer::population::regression::Regression;
use infer::{CHAINS, FitOptions, Optimizer, Space};
use model::Model;
use run::{Finished, Outcome, Run, Session, proceed};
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
    space.likelihood()?;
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
        "effects": EFFECTS_VERSION, "model": identity(model), "emulator": space.emulator(), "formulas": formulas,
        "fit": fit.recorded(method), "length": length,
    });
    let run = Run::open(session, "effects", &settings)?;
    let questions = Vec::from_iter(observations.iter().map(game::Observation::question));
    let (prepared, probes) =
        (proceed!(Prepared::new(&run, space, &questions)), Probes::built_in(questions[0].0.rules()));
    let regressions = Vec::from_iter(designs.into_iter().map(|design| Regression::new(space, design)));
    let study = |(number, regression)| {
        (
            format!("formula {number}"),
            Study::new(regression, &prepared, |trial| (trial, observations[trial].played)),
        )
    };
    let (studies, observations) = (&Vec::from_iter((1..).zip(&regressions).map(study)), &observations[..]);
    let observed =
        |formula: usize| Observed { study: &studies[formula].1, prepared: &prepared, observations };
    let chains = Chains {
        studies,
        observations,
        sequel: probes.digest(),
        effort: method.effort,
        seed: session.seed(),
    };
    let results = proceed!(chains.run(&run, |formula, number, chain, seed| {
        let checks = Checks::of(&observed(formula), &chain, number, seed.named("checks"));
        (Sample::of(chain, &regressions[formula], &probes, seed), checks)
    }));

    let mut all = Vec::new();
    for (formula, own) in results.chunks(CHAINS).enumerate() {
        let (samples, checks) = own.iter().map(|(sample, checks)| (sample, checks)).unzip();
        let posterior = Posterior::new(&regressions[formula], &probes, samples, session.seed());
        all.push(tables::Fitted {
            formula: &formulas[formula],
            posterior,
            checked: Checked { observed: observed(formula), checks },
        });
    }
    let tables = tables::tabulate(&all);
    for Warning { warning, concerns, advice } in tables.warnings.iter().map(|row| &**row) {
        session.warn(format_args!("{warning} ({concerns}): {advice}"));
    }
    run.finish(tables)
}
