//! The statistics of human, model and random moves in the same trials, and their means.

use super::moves::{STATISTICS, Statistics};
use crate::prediction::measures::pearson;
use crate::prediction::{Prediction, piece_count};
use data::{Frame, Trial};
use rayon::prelude::*;
use stats::{Estimate, known};

data::columns! {
    pub struct DescribedTrial { n_pieces: usize, source: String, statistics: Statistics }
    /// Over the trials in which the statistic is defined.
    pub struct Mean { source: String, statistic: String, n_trials: usize, mean: f64, sem: f64 }
    /// Over units, with the error across people and the correlation with the human means.
    pub struct Summary {
        statistic: String, source: String, n_units: usize, n_trials: usize, mean: f64, sem: f64,
        correlation: f64,
    }
}

/// Each kind of mover, with its statistics in the log's order. People come first, and lack them in a
/// trial without a move.
pub struct Sources(Vec<(&'static str, Vec<Statistics>)>);

impl Sources {
    pub fn new(trials: &[Trial], model: Option<&Vec<Prediction>>) -> Self {
        let each = |describe: &(dyn Fn(usize) -> Statistics + Sync)| {
            (0..trials.len()).into_par_iter().map(describe).collect()
        };
        let mut sources = Vec::new();
        if trials.iter().any(|trial| trial.played.is_some()) {
            let played = |at: usize| Some(Statistics::of_move(&trials[at].position, trials[at].played?));
            sources.push(("human", each(&|at| played(at).unwrap_or(Statistics([f64::NAN; _])))));
        }
        if let Some(model) = model {
            let expected =
                |at: usize| Statistics::expected(&trials[at].position, |to| model[at].probability(to));
            sources.push(("model", each(&expected)));
        }
        sources.push(("random", each(&|at| Statistics::random(&trials[at].position))));
        Self(sources)
    }

    pub fn of_trial(&self, trial: &Trial, place: usize) -> Vec<DescribedTrial> {
        let n_pieces = piece_count(&trial.position);
        let row = |name: &str, statistics| DescribedTrial { n_pieces, source: name.into(), statistics };
        self.0.iter().map(|(name, by_trial)| row(name, by_trial[place])).collect()
    }

    /// Over the trials at these places; by source, then statistic.
    pub fn means(&self, places: &[usize]) -> Vec<Mean> {
        let mut rows = Vec::new();
        for &(source, ref by_trial) in &self.0 {
            for (index, name) in STATISTICS.into_iter().enumerate() {
                let values = known(places.iter().map(|&at| by_trial[at].0[index]));
                let (n_trials, Estimate { value: mean, se: sem }) = (values.len(), Estimate::mean(values));
                rows.push(Mean { source: source.into(), statistic: name.into(), n_trials, mean, sem });
            }
        }
        rows
    }

    /// Takes each unit's participant and [`Self::means`].
    pub fn summarise(&self, units: &[(&str, Vec<Mean>)]) -> Frame<Summary> {
        let summary = |statistic: usize, source: usize| {
            let at = |source: usize| source * STATISTICS.len() + statistic;
            let means =
                |source: usize| units.iter().map(move |(person, own)| (*person, own[at(source)].mean));
            let [first, own] = [0, source].map(|source| known(means(source).map(|(_, mean)| mean)));
            let (Estimate { value: mean, se: sem }, _) = Estimate::across_people(means(source));
            let n_trials = units.iter().map(|(_, own)| own[at(source)].n_trials).sum();
            let has_human = source > 0 && self.0[0].0 == "human";
            let correlation = if has_human { pearson(&first, &own) } else { f64::NAN };
            let (statistic, source) = (STATISTICS[statistic].into(), self.0[source].0.into());
            Summary { statistic, source, n_units: own.len(), n_trials, mean, sem, correlation }
        };
        let of_statistic = |at| (0..self.0.len()).map(move |source| summary(at, source));
        (0..STATISTICS.len()).flat_map(of_statistic).collect()
    }
}
