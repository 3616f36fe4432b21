//! The tables of `loglik` and `crossval`.

use analysis::comparison::standings;
use analysis::prediction::piece_count;
use analysis::scores::{Scored, Scores};
use data::units::Keys;
use data::{Frame, TrialLog};
use infer::folds::Folds;
use infer::trial_keys::TrialKeys;
use likelihood::chance_nll;
use stats::Estimate;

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
    let mut units = Frame::new(keys.names());
    for scores in &mut models {
        scores.trials.sort_by_key(|scored| scored.trial.row);
        let model = || scores.model.name.clone();
        for &Scored { trial, estimate, accuracy } in &scores.trials {
            let (n_pieces, chance_nll) = (piece_count(&trial.position), chance_nll(&[trial.observation()]));
            let (nll, accuracy) = (estimate.estimate(), compared(accuracy));
            trials.push(
                &trial_keys.of(trial),
                TrialScore { model: model(), nll, n_pieces, chance_nll, accuracy },
            );
        }
        for unit in scores.by_unit(keys) {
            let (nll, chance_nll, accuracy) =
                (unit.estimate.estimate(), unit.chance_nll, compared(unit.accuracy));
            units.push(
                &unit.keys,
                UnitScore { model: model(), n_trials: unit.trials, nll, chance_nll, accuracy },
            );
        }
    }
    let summaries: Vec<_> =
        models.iter().map(|scores| scores.summary(keys, &Keys::participant(log))).collect();
    let people: Vec<_> = summaries.iter().map(|summary| summary.people.clone()).collect();
    let standings = standings(&people, comparison.map_or(0, |(reference, _)| reference));
    let summary = summaries.iter().enumerate().map(|(at, summary)| ModelScore {
        model: models[at].model.name.clone(),
        n_units: summary.units,
        n_trials: models[at].trials.len(),
        nll: summary.estimate.estimate(),
        nll_sem: summary.nll_sem(),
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
