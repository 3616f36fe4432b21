//! Compares human, model and random moves by their summary statistics, and two models by their moves.

pub use analysis::statistics::MoveStatistics;

use analysis::prediction::{ALGORITHM_VERSION, Sampling, predict_log};
use analysis::statistics::describe;
use anyhow::{Result, ensure};
use data::TrialLog;
use data::text::counted;
use data::units::Keys;
use infer::folds::Folds;
use infer::parameters::Parameters;
use run::{Finished, Outcome, Run, Session, proceed};
use serde_json::json;

const BYTES_PER_TRIAL: usize = 1_000;

pub struct Options {
    /// The columns that make a unit; by default the participant.
    pub by: Vec<String>,
    pub sampling: Sampling,
    pub average: bool,
}

/// The first of the `models`, if any, is described. A second is compared with it.
pub fn statistics(
    log: &TrialLog,
    models: &[Parameters],
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<MoveStatistics>>> {
    ensure!(models.len() <= 2, "give at most two models");
    log.require_memory(BYTES_PER_TRIAL * (1 + models.len()))?;
    let keys = if options.by.is_empty() { Keys::participant(log) } else { Keys::new(log, &options.by)? };
    let names: Vec<String> = models.iter().map(Parameters::model_identity).collect();
    let models = models.iter().map(|model| Ok((model, model.assign(log, options.average)?)));
    let models: Vec<_> = models.collect::<Result<_>>()?;
    let settings = json!({ "algorithm": ALGORITHM_VERSION, "models": names, "sampling": options.sampling });
    let unplayed = log.trials().iter().filter(|trial| trial.played.is_none()).count();
    if (1..log.trials().len()).contains(&unplayed) {
        session.warn(format_args!("the statistics leave out {} without a move", counted(unplayed, "trial")));
    }
    let run = Run::open(session, "stats", &settings)?;
    let predictions = proceed!(predict_log(&run, &models, |_| None, options.sampling, session.seed()));
    let Some(predictions) = predictions else { return Err(run.give_up()) };
    let folds = models.first().map_or(&Folds::Logged, |(_, assignment)| &assignment.folds);
    run.finish(describe(log, &keys, folds, &predictions))
}
