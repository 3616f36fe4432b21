//! The tables of `loglik` and `crossval`.

use analysis::comparison::standings;
use analysis::prediction::piece_count;
use analysis::scores::{Score, Scores, by_unit};
use data::units::Keys;
use data::{Frame, TrialLog};
use infer::folds::Folds;
use infer::trial_keys::TrialKeys;
use stats::{Estimate, group_by, standard_error};

data::columns! {
    pub struct TrialScore { model: String, nll: Estimate, n_pieces: usize, chance_nll: f64, accuracy: Option<f64> }
    pub struct UnitScore { model: String, n_trials: usize, nll: Estimate, chance_nll: f64, accuracy: Option<f64> }
    pub struct ModelScore {
        model: String, n_units: usize, n_trials: usize, nll: Estimate, nll_sem: f64, chance_nll: f64,
        standing: Option<Standing>,
    }
    /// What a cross-validation adds.
    pub struct Standing {
        accuracy: f64, reference: String, nll_diff: f64, nll_diff_sem: f64, n_best: usize, n_unconverged: usize,
    }
}

data::tables! {
    pub struct Likelihoods { summary: Frame<ModelScore>, units: Frame<UnitScore>, trials: Frame<TrialScore> }
}

/// A `comparison` holds the index of the reference model, and by model the fits that had not converged.
pub(crate) fn tabulate<'a>(
    log: &'a TrialLog,
    keys: &Keys<'a>,
    folds: &Folds,
    mut models: Vec<Scores<'a>>,
    comparison: Option<(usize, &[usize])>,
) -> Likelihoods {
    let compared = |accuracy: f64| comparison.map(|_| accuracy);
    let (trial_keys, mut trials) =
        TrialKeys::frame(log, folds, TrialScore { accuracy: compared(0.0), ..Default::default() });
    let (mut units, participant) = (Frame::new(keys.names()), Keys::participant(log));
    let (mut summaries, mut people) = (Vec::new(), Vec::new());
    for scores in &mut models {
        scores.trials.sort_by_key(|scored| scored.trial.row);
        let model = || scores.model.name.clone();
        for scored in &scores.trials {
            let Score { estimate, chance_nll, accuracy, .. } = Score::of(scored);
            let (nll, accuracy) = (estimate.estimate(), compared(accuracy));
            let n_pieces = piece_count(&scored.trial.position);
            let row = TrialScore { model: model(), nll, n_pieces, chance_nll, accuracy };
            trials.push(&trial_keys.of(scored.trial), row);
        }
        let (unit_keys, means) = by_unit(&scores.trials, keys);
        for (keys, &Score { count, estimate, chance_nll, accuracy }) in unit_keys.iter().zip(&means) {
            let (nll, accuracy) = (estimate.estimate(), compared(accuracy));
            units.push(keys, UnitScore { model: model(), n_trials: count, nll, chance_nll, accuracy });
        }
        summaries.push(Score::mean(&means));
        let persons = group_by(scores.trials.clone(), |scored| participant.of(scored.trial)).into_iter();
        let nlls = persons.map(|(person, own)| (person, Score::mean(&by_unit(&own, keys).1).estimate.nll));
        people.push(Vec::from_iter(nlls));
    }
    let standings = standings(&people, comparison.map_or(0, |(reference, _)| reference));
    let summary = summaries.iter().enumerate().map(|(at, summary)| ModelScore {
        model: models[at].model.name.clone(),
        n_units: summary.count,
        n_trials: models[at].trials.len(),
        nll: summary.estimate.estimate(),
        nll_sem: standard_error(&Vec::from_iter(people[at].iter().map(|&(_, nll)| nll))),
        chance_nll: summary.chance_nll,
        standing: comparison.map(|(reference, unconverged)| Standing {
            accuracy: summary.accuracy,
            reference: models[reference].model.name.clone(),
            nll_diff: standings[at].difference,
            nll_diff_sem: standings[at].difference_sem,
            n_best: standings[at].best_for,
            n_unconverged: unconverged[at],
        }),
    });
    Likelihoods { summary: summary.collect(), units, trials }
}
