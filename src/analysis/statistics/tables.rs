//! The tables of `stats`.

use super::disagreement::{Disagreement, rank};
use super::openings::{Opening, openings};
use super::sources::{DescribedTrial, Mean, Sources, Summary};
use super::times::{Times, times};
use crate::prediction::{Prediction, piece_count};
use data::units::{Keys, PARTICIPANT};
use data::{Frame, TrialLog};
use infer::folds::Folds;
use infer::trial_keys::TrialKeys;
use stats::group_by;

data::columns! { pub struct MeanByPieces { n_pieces: usize, of_source: Mean } }
data::tables! {
    pub struct MoveStatistics {
        trials: Frame<DescribedTrial>, pieces: Frame<MeanByPieces>, units: Frame<Mean>,
        summary: Frame<Summary>, disagreement: Option<Frame<Disagreement>>, openings: Option<Frame<Opening>>,
        times: Option<Times>,
    }
}

/// The first of the `predictions`, if any, is described. A second is compared with it.
pub fn describe(
    log: &TrialLog,
    keys: &Keys,
    folds: &Folds,
    predictions: &[Vec<Prediction>],
) -> MoveStatistics {
    // All sources must describe the same positions.
    let trials = log.trials();
    let has_moves = trials.iter().any(|trial| trial.played.is_some());
    let places = || (0..trials.len()).filter(|&at| trials[at].played.is_some() == has_moves);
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
    let described = places().map(|at| (&trials[at], sources.of_trial(&trials[at], at)));
    MoveStatistics {
        trials: TrialKeys::table(log, folds, described),
        pieces: pieces.collect(),
        units,
        summary: sources.summarise(&by_person),
        disagreement: predictions.get(1).map(|second| rank(trials, [&predictions[0], second])),
        openings: openings(log, keys, predictions.first()),
        times: times(log, keys),
    }
}
