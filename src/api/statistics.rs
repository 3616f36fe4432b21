//! Compares human, model and random moves by their summary statistics, and two models by their moves.

use analysis::prediction::{ALGORITHM_VERSION, Sampling, piece_count, predict_log};
use analysis::statistics::disagreement::{Disagreement, rank};
use analysis::statistics::{DescribedTrial, Mean, Sources, Summary};
use anyhow::{Result, ensure};
use data::text::counted;
use data::units::{Keys, PARTICIPANT};
use data::{Frame, TrialLog};
use infer::folds::Folds;
use infer::parameters::Parameters;
use infer::trial_keys::TrialKeys;
use run::{Finished, Outcome, Run, Session, proceed};
use serde_json::json;
use stats::group_by;

pub struct Options {
    /// The columns that make a unit; by default the participant.
    pub by: Vec<String>,
    pub sampling: Sampling,
    pub average: bool,
}

data::columns! { pub struct MeanByPieces { n_pieces: usize, of_source: Mean } }
data::tables! {
    pub struct MoveStatistics {
        trials: Frame<DescribedTrial>, pieces: Frame<MeanByPieces>, units: Frame<Mean>,
        summary: Frame<Summary>, disagreement: Option<Frame<Disagreement>>,
    }
}

/// The first of the `models`, if any, is described. A second is compared with it.
pub fn statistics(
    log: &TrialLog,
    models: &[Parameters],
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<MoveStatistics>>> {
    ensure!(models.len() <= 2, "give at most two models");
    let keys = if options.by.is_empty() { Keys::participant(log) } else { Keys::new(log, &options.by)? };
    let names: Vec<String> = models.iter().map(Parameters::model_identity).collect();
    let models = models.iter().map(|model| Ok((model, model.assign(log, options.average)?)));
    let models: Vec<_> = models.collect::<Result<_>>()?;
    let settings = json!({ "algorithm": ALGORITHM_VERSION, "models": names, "sampling": options.sampling });
    let run = Run::open(session, "stats", &settings)?;
    let predictions = proceed!(predict_log(&run, &models, |_| None, options.sampling, session.seed()));
    let Some(predictions) = predictions else { return Err(run.give_up()) };

    // All sources must describe the same positions.
    let trials = log.trials();
    let has_moves = trials.iter().any(|trial| trial.played.is_some());
    let places = || (0..trials.len()).filter(|&at| trials[at].played.is_some() == has_moves);
    let left_out = trials.len() - places().count();
    if left_out > 0 {
        session.warn(format_args!("the statistics leave out {} without a move", counted(left_out, "trial")));
    }
    let sources = Sources::new(trials, predictions.first());
    let mut by_pieces = group_by(places(), |&at| piece_count(&trials[at].position));
    by_pieces.sort_unstable();
    let pieces = by_pieces.into_iter().flat_map(|(n_pieces, places)| {
        sources.means(&places).into_iter().map(move |of_source| MeanByPieces { n_pieces, of_source })
    });
    // Units that cut across people have no error across people.
    let person_at = keys.names().iter().position(|name| name == PARTICIPANT);
    let (mut units, mut by_person) = (Frame::new(keys.names()), Vec::new());
    for (keys, places) in group_by(places(), |&at| keys.of(&trials[at])) {
        let means = sources.means(&places);
        means.iter().for_each(|mean| units.push(&keys, mean.clone()));
        by_person.push((person_at.map_or("", |at| keys[at]), means));
    }
    let folds = models.first().map_or(&Folds::Logged, |(_, assignment)| &assignment.folds);
    let described = places().map(|at| (&trials[at], sources.of_trial(&trials[at], at)));
    run.finish(MoveStatistics {
        trials: TrialKeys::table(log, folds, described),
        pieces: pieces.collect(),
        units,
        summary: sources.summarise(&by_person),
        disagreement: predictions.get(1).map(|second| rank(trials, [&predictions[0], second])),
    })
}
