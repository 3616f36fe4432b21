//! Fits one hierarchical model to everybody's moves, in which the parameters follow formulas.

mod answer;
mod question;
mod rows;
mod tables;

pub use question::{Options, Question};
pub use rows::{Check, Coefficient, Comparison, Effect, Effects, Level, Mean, Score, Warning};

use crate::lookahead::yardstick;
use analysis::effects::EFFECTS_VERSION;
use analysis::effects::checks::{Checked, Checks, Observed};
use analysis::effects::sampling::{Posterior, Sample, rough_population};
use analysis::lookahead::is_of_horizon;
use analysis::metrics::Probes;
use anyhow::{Result, ensure};
use data::TrialLog;
use data::units::observations;
use game::Observation;
use infer::engine::hierarchy::{Prepared, Sampled, Study, run_chains};
use infer::engine::length::{Convergence, Length};
use infer::models::identity;
use infer::population::formula::Formulas;
use infer::population::predictors::Order;
use infer::population::regression::Regression;
use infer::{CHAINS, FitOptions, Optimizer, Space};
use model::Model;
use run::{Finished, FollowedBy, Outcome, Run, Session, proceed};
use serde_json::json;
use std::sync::Arc;
use tables::{Fitted, Role};

/// One model under one formula.
struct Part<'a> {
    role: Role,
    /// Among the spaces.
    space: usize,
    formula: String,
    regression: Regression<'a>,
}

/// The first model is compared with other formulas, and the others with it.
pub fn effects(
    log: &TrialLog,
    models: &[Arc<Model>],
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<Effects>>> {
    let fit = FitOptions { optimizer: Some(Optimizer::Posterior), ..options.fit.clone() };
    // A run of an earlier release keeps its prior, its lengths and its order of categories, so that it resumes.
    let is_earlier = options.references.is_empty()
        && session.saved_settings("effects").is_some_and(|saved| saved["effects"] == 1);
    let lacks_chains = session.merged_version("effects").is_some_and(|version| version == "0.1.0");
    let has_yardstick = !models.iter().any(|model| model.has_horizon()) && !lacks_chains;
    let yardstick = has_yardstick.then(yardstick).transpose()?;

    // A mistake in the question shows before any emulator is tuned.
    let mut spaces = Space::of_all(models, &fit)?;
    spaces.extend(yardstick);
    let order = if is_earlier { Order::CapitalsFirst } else { Order::Alphabetical(&options.references) };
    let (asked, versus) = options.formulas(log, &spaces, models.len())?;
    let designs = asked.iter().chain(&versus).map(|formulas| options.design(formulas, log, order));
    let designs = designs.collect::<Result<Vec<_>>>()?;
    options.check(log, &designs, session)?;

    let (method, settled) = fit.settle("effects", models, log, session)?;
    settled.iter().try_for_each(|space| space.likelihood().map(drop))?;
    Space::require_memory(&settled, [log.trials().len()], session)?;
    spaces.splice(..models.len(), settled);
    let part = |(at, (formulas, design)): (usize, (&Formulas, _))| {
        let (role, space) = match at {
            _ if at < models.len() => (Role::Asked, at),
            _ if at < spaces.len() => (Role::Yardstick, at),
            _ => (Role::Versus, 0),
        };
        let regression = Regression::new(&spaces[space], design);
        let regression = if is_earlier && space == 0 { regression.of_version_1() } else { regression };
        Part { role, space, formula: formulas.text.clone(), regression }
    };
    let parts = Vec::from_iter(asked.iter().chain(&versus).zip(designs).enumerate().map(part));
    let length = |part: &Part| match is_earlier {
        true => Length::of_version_1(method.effort),
        false => Length::of(method.effort, &part.regression),
    };

    let formulas = Vec::from_iter(parts.iter().filter(|own| own.space == 0).map(|own| &own.formula));
    for (at, own) in formulas.iter().enumerate() {
        ensure!(!formulas[..at].contains(own), "--versus: the formula `{own}` is given twice");
    }
    let mut settings = json!({
        "effects": if is_earlier { 1 } else { EFFECTS_VERSION }, "model": identity(&models[0]),
        "emulator": spaces[0].emulator(), "formulas": formulas, "fit": fit.recorded(method), "length": length(&parts[0]),
    });
    if !is_earlier {
        settings["references"] = json!(options.references);
    }
    if models.len() > 1 {
        settings["models"] = models[1..].iter().map(|own| identity(own)).collect();
        settings["emulators"] = json!(Vec::from_iter(spaces[1..].iter().map(Space::emulator)));
    }
    let (run, observations) = (Run::open(session, "effects", &settings)?, &observations(log.trials())[..]);
    if lacks_chains {
        session.warn("this run is older than the horizon; repeat its command to add the effects on it");
    }

    let questions = Vec::from_iter(observations.iter().map(Observation::question));
    let prepared = Prepared::all(&run, &Vec::from_iter(&spaces), &questions);
    let jobs = parts.iter().map(|part| length(part).jobs()).sum();
    let (prepared, probes) =
        (proceed!(prepared.followed_by(&[jobs])), Probes::built_in(questions[0].0.rules()));
    let sampled = |(at, part): (usize, &'_ Part<'_>)| {
        let (Part { role, space, regression, .. }, model) = (&parts[at], &spaces[part.space].model.name);
        let number = 1 + at.checked_sub(spaces.len()).map_or(0, |versus| versus + 1);
        let (seed, probes) = (session.seed().named(model).nth(number as u64), &probes);
        Sampled {
            name: if *space == 0 { format!("formula {number}") } else { model.clone() },
            study: Study::new(regression, &prepared[*space], |trial| (trial, observations[trial].played)),
            length: length(part),
            watched: Box::new(move |draws| {
                let population = rough_population(regression, probes, draws, seed.named("watch"));
                Box::new(move |draw| {
                    population.effects_on(draw, |name| *role != Role::Yardstick || is_of_horizon(name))
                })
            }),
            seed,
        }
    };
    let studies = Vec::from_iter(parts.iter().enumerate().map(sampled));
    let observed = |at: usize| Observed {
        study: &studies[at].study,
        prepared: &prepared[parts[at].space],
        observations,
    };
    let results =
        proceed!(run_chains(&run, (&studies, observations), &probes.digest(), |at, number, chain, seed| {
            let checks = Checks::of(&observed(at), &chain, number, seed.named("checks"));
            (Sample::of(chain, &parts[at].regression, &probes, seed), checks)
        }));

    let mut all = Vec::new();
    for (at, (part, own)) in parts.iter().zip(results.chunks(CHAINS)).enumerate() {
        let (samples, checks) = own.iter().map(|(sample, checks)| (sample, checks)).unzip();
        let posterior = Posterior::new(&part.regression, &probes, samples, session.seed());
        let checked = Checked { observed: observed(at), checks };
        all.push(Fitted { role: part.role, formula: &part.formula, posterior, checked });
    }
    let tables = tables::tabulate(&all, Convergence::of(method.effort));
    for Warning { warning, concerns, advice } in tables.warnings.iter().map(|row| &**row) {
        session.warn(format_args!("{warning} ({concerns}): {advice}"));
    }
    run.finish(tables)
}
