//! Simulates people with known parameters on the positions of a log, and fits them.

pub mod confusion;
mod design;
pub mod parameters;

pub use design::Options;

use anyhow::{Result, ensure};
use data::units::Keys;
use data::{Frame, TrialLog};
use infer::models::identity;
use infer::table::{FitRow, Learnt};
use infer::{Prior, Space};
use run::{Finished, Outcome, Run, Session, proceed};
use serde_json::json;

data::tables! {
    /// Of the parameters for one model, and of the model for several.
    pub struct Recovery {
        params: Frame<FitRow>, learnt: Learnt, parameters: Option<parameters::Tables>,
        confusion: Option<Frame<confusion::Confusion>>,
    }
}

pub fn recover(log: &TrialLog, options: &Options, session: &Session) -> Result<Outcome<Finished<Recovery>>> {
    let mut models = options.models.clone();
    if let Some(place) = models.iter().position(|model| model.is_network) {
        let cause = format!("{} has no parameters to draw players from", models.remove(place).name);
        ensure!(!models.is_empty(), "{cause}; choose another model");
        session.warn(format_args!("{cause}, so it is left out"));
    }
    if log.column("option_1").is_some() && !options.takes_choices() {
        session.warn(
            "the simulated people move freely: option_1 and option_2 are ignored, since a model that searches is fitted only to free moves",
        );
    }
    let (method, spaces) = options.fit.settle("recover", &models, log, session)?;
    let ranges =
        spaces.iter().map(|space| options.ranges(&space.model, &models)).collect::<Result<Vec<_>>>()?;
    let mut settings =
        json!({ "people": options.people, "moves": options.moves, "fit": options.fit.recorded(method) });
    if options.from_prior {
        settings["from_prior"] = json!(true);
    }
    if let [model] = &models[..] {
        ensure!(!model.parameters.is_empty(), "model {} has no parameter to recover", model.name);
        (settings["model"], settings["ranges"]) = (json!(identity(model)), json!(ranges[0]));
    } else {
        ensure!(
            method.prior != Prior::Population,
            "model recovery fits each person alone; use --prior weak or none"
        );
        (settings["models"], settings["ranges"]) =
            (models.iter().map(|model| identity(model)).collect(), json!(ranges));
    }
    let units = Keys::participant(log).units();
    let moves =
        units.iter().cycle().map(|unit| options.moves.map_or(unit.trials.len(), |moves| moves as usize));
    Space::require_memory(&spaces, moves.take(options.people as usize), session)?;
    let run = Run::open(session, "recover", &settings)?;
    let study =
        design::Study { run: &run, units: &units, ranges: &ranges, options, method, seed: session.seed() };
    let recovery = if let [space] = &spaces[..] {
        let (params, learnt, tables) = proceed!(parameters::recover(&study, space));
        Recovery { params, learnt, parameters: Some(tables), confusion: None }
    } else {
        let (params, confusion) = proceed!(confusion::recover(&study, &spaces));
        Recovery { params, learnt: Learnt::default(), parameters: None, confusion: Some(confusion) }
    };
    run.finish(recovery)
}
