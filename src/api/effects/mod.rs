//! Fits one hierarchical model to everybody's moves, in which the parameters follow formulas.

mod tables;

pub use tables::{Check, Coefficient, Comparison, Effect, Effects, Level, Mean, Warning};

use crate::lookahead::yardstick;
use analysis::effects::EFFECTS_VERSION;
use analysis::effects::checks::{Checked, Checks, Observed};
use analysis::effects::sampling::{Posterior, Sample};
use analysis::lookahead::HORIZON;
use analysis::metrics::Probes;
use anyhow::{Context, Result, ensure};
use data::text::counted;
use data::units::observations;
use data::{Table, TrialLog, column_key};
use game::Observation;
use infer::engine::hierarchy::{Chains, Prepared, Study, length};
use infer::models::identity;
use infer::population::design::Design;
use infer::population::formula::Formulas;
use infer::population::predictors::{Order, Sources};
use infer::population::regression::Regression;
use infer::{CHAINS, FitOptions, Optimizer, Space};
use model::Model;
use run::{Finished, FollowedBy, Outcome, Run, Session, proceed};
use serde_json::json;
use std::sync::Arc;

const REFERENCES: &str = "references";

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
    /// Each is a column, and the category that its others are compared with.
    pub references: Vec<(String, String)>,
    /// Its effort, settings, bounds and emulators apply.
    pub fit: FitOptions,
}

fn design(formulas: &Formulas, log: &TrialLog, options: &Options, order: Order) -> Result<Design> {
    let sources = Sources::new(log, options.covariates.as_ref(), &formulas.group)?;
    let variables =
        formulas.predictors().iter().map(|own| sources.variable(own, order)).collect::<Result<_>>()?;
    Design::new(formulas, &sources.people(&formulas.group)?, variables)
}

/// Conditions that vary within people get a random slope.
fn formula_of(column: &str, log: &TrialLog, options: &Options, space: &Space) -> Result<String> {
    let is_plain = column.starts_with(char::is_alphabetic)
        && column.chars().all(|mark| mark.is_alphanumeric() || mark == '_');
    let term = if is_plain { format!("factor({column})") } else { format!("factor(`{column}`)") };
    let plain = format!("all ~ {term}");
    let design = Formulas::parse(&plain, space)
        .and_then(|own| design(&own, log, options, Order::Alphabetical(&[])))
        .context("--differs-by")?;
    Ok(match (design.people.len(), (1..design.columns.len()).all(|own| design.varies_within_people(own))) {
        (1, _) => plain,
        (_, true) => format!("{plain} + (1 + {term} | participant)"),
        (_, false) => format!("{plain} + (1 | participant)"),
    })
}

fn check_references(references: &[(String, String)], regressions: &[Regression]) -> Result<()> {
    for (at, (column, _)) in references.iter().enumerate() {
        let is_it = |name: &str| column_key(name) == column_key(column);
        ensure!(
            !references[..at].iter().any(|(name, _)| is_it(name)),
            "--reference: {column} is given twice"
        );
        let mut levels = regressions.iter().flat_map(|own| &own.design.levels);
        ensure!(
            levels.any(|level| !level.is_number && is_it(&level.predictor)),
            "--reference: no formula has categories of {column}; if its numbers name conditions, write factor({column})"
        );
    }
    Ok(())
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
    Space::require_memory(&spaces, [log.trials().len()], session)?;
    let question = match &options.question {
        Question::Formulas(text) => text.clone(),
        Question::DiffersBy(column) => formula_of(column.trim(), log, options, space)?,
    };
    let asked = [&question].into_iter().chain(&options.versus).map(|text| Formulas::parse(text, space));
    let asked = asked.collect::<Result<Vec<_>>>()?;
    let formulas = Vec::from_iter(asked.iter().map(|own| &own.text));
    for (at, own) in formulas.iter().enumerate() {
        ensure!(!formulas[..at].contains(own), "--versus: the formula `{own}` is given twice");
    }
    // A run of an earlier release keeps its order, so that it resumes.
    let is_earlier = options.references.is_empty()
        && session.saved_settings("effects").is_some_and(|saved| saved[REFERENCES].is_null());
    let order = if is_earlier { Order::CapitalsFirst } else { Order::Alphabetical(&options.references) };
    let regression = |space, formulas: &Formulas| {
        anyhow::Ok(Regression::new(space, design(formulas, log, options, order)?))
    };
    let mut regressions = asked.iter().map(|own| regression(space, own)).collect::<Result<Vec<_>>>()?;
    // The last gives the effects on the horizon, if the model has none.
    let lacks_chains = session.merged_version("effects").is_some_and(|version| version == "0.1.0");
    let yardstick = (!model.has_horizon() && !lacks_chains).then(yardstick).transpose()?;
    if let Some(space) = &yardstick {
        regressions.push(regression(space, &asked[0].for_all(space.free().count()))?);
    }
    check_references(&options.references, &regressions)?;
    options
        .covariates
        .iter()
        .filter_map(|table| Sources::unmatched(log, table))
        .for_each(|doubt| session.warn(doubt));
    tell_of_size(&regressions[0].design, log.trials().len(), session);

    let mut settings = json!({
        "effects": EFFECTS_VERSION, "model": identity(model), "emulator": space.emulator(), "formulas": formulas,
        "fit": fit.recorded(method), "length": length(method.effort, space),
    });
    if !is_earlier {
        settings[REFERENCES] = json!(options.references);
    }
    let (run, observations) = (Run::open(session, "effects", &settings)?, &observations(log.trials())[..]);
    if lacks_chains {
        session.warn("this run is older than the horizon; repeat its command to add the effects on it");
    }
    let (questions, mut prepared) =
        (Vec::from_iter(observations.iter().map(Observation::question)), Vec::new());
    for space in [space].into_iter().chain(&yardstick) {
        prepared.push(proceed!(
            Prepared::new(&run, space, &questions).followed_by(&[regressions.len() * CHAINS])
        ));
    }
    let (prepared, probes) =
        (|at: usize| &prepared[at / asked.len()], Probes::built_in(questions[0].0.rules()));
    let study = |(at, regression)| {
        let name = if at < asked.len() { format!("formula {}", at + 1) } else { HORIZON.into() };
        (name, Study::new(regression, prepared(at), |trial| (trial, observations[trial].played)))
    };
    let studies = &Vec::from_iter(regressions.iter().enumerate().map(study));
    let observed = |at: usize| Observed { study: &studies[at].1, prepared: prepared(at), observations };
    let chains = Chains {
        studies,
        observations,
        sequel: probes.digest(),
        effort: method.effort,
        seed: session.seed(),
    };
    let results = proceed!(chains.run(&run, |at, number, chain, seed| {
        let checks = Checks::of(&observed(at), &chain, number, seed.named("checks"));
        (Sample::of(chain, &regressions[at], &probes, seed), checks)
    }));

    let mut all = Vec::new();
    for (at, own) in results.chunks(CHAINS).enumerate() {
        let (samples, checks) = own.iter().map(|(sample, checks)| (sample, checks)).unzip();
        all.push(tables::Fitted {
            formula: formulas[at % asked.len()],
            posterior: Posterior::new(&regressions[at], &probes, samples, session.seed()),
            checked: Checked { observed: observed(at), checks },
        });
    }
    let (of_model, of_yardstick) = all.split_at(asked.len());
    let tables = tables::tabulate(of_model, of_yardstick.first());
    for Warning { warning, concerns, advice } in tables.warnings.iter().map(|row| &**row) {
        session.warn(format_args!("{warning} ({concerns}): {advice}"));
    }
    run.finish(tables)
}
