//! What one chain does to test its model: moves from real searches, their likelihood, and left-out moves.

use crate::statistics::{STATISTICS, Statistics};
use game::{Observation, Square};
use infer::CHAINS;
use infer::engine::hierarchy::{Prepared, Study, played};
use infer::population::design::Cell;
use likelihood::Replay;
use likelihood::ibs::Nll;
use optimize::hierarchy::{Chain, Snapshot};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::{Estimate, Interval, Seed};

/// A study of observed moves. Trial after trial, those are its questions.
#[derive(Clone, Copy)]
pub struct Observed<'a> {
    pub study: &'a Study<'a>,
    pub prepared: &'a Prepared,
    pub observations: &'a [Observation],
}

/// The whole study played again by real searches, under one draw.
#[derive(Serialize, Deserialize)]
struct Replicate {
    /// By trial, the index of the square.
    played: Vec<u8>,
    /// Which way the emulator pulls the fixed coefficients on these moves. It would be 0 on average if it were exact.
    score: Vec<f64>,
}

/// The mean NLL of some trials, by real searches and by the emulator.
#[derive(Serialize, Deserialize)]
struct Scores {
    real: Nll,
    emulated: f64,
}

/// Those of one chain.
#[derive(Serialize, Deserialize)]
pub struct Checks {
    replicates: Vec<Replicate>,
    scores: Scores,
    inverse_probabilities: Vec<f32>,
}

/// Those of all chains.
pub struct Checked<'a> {
    pub observed: Observed<'a>,
    pub checks: Vec<&'a Checks>,
}

/// The precision of the real score, in repeats of inverse binomial sampling.
const REPEATS: f64 = 2.0;

impl Observed<'_> {
    fn replicates(&self, chain: &Chain, seed: Seed) -> Vec<Replicate> {
        const MOVES: usize = 20_000;
        let count = (MOVES / self.observations.len()).clamp(2, 10);
        let replicate = |number: usize| {
            let at = &chain.snapshots[number * chain.snapshots.len() / count];
            let (regression, question) =
                (self.study.regression, |trial: usize| self.observations[trial].question());
            let played =
                played(regression, question, |cell| regression.point(cell, at), seed.nth(number as u64));
            let again = Study::new(regression, self.prepared, |trial| (trial, played[trial]));
            let score = chain.score_of(&regression.hierarchy, &again.log_likelihood(), at);
            Replicate { played: played.iter().map(|square| square.index() as u8).collect(), score }
        };
        (0..count).map(replicate).collect()
    }

    /// On this chain's share of at most some thousand trials.
    fn scores(&self, snapshots: &[Snapshot], chain: usize, seed: Seed) -> Scores {
        const MOST_TRIALS: usize = 2000;
        const DRAWS: usize = 10;
        let (stride, regression) =
            (CHAINS * self.observations.len().div_ceil(MOST_TRIALS), self.study.regression);
        let snapshots = Vec::from_iter(snapshots.iter().step_by(snapshots.len().div_ceil(DRAWS)));
        let emulated = Vec::from_iter(snapshots.iter().map(|at| self.study.probabilities(at)));
        let all = regression
            .design
            .cells
            .iter()
            .flat_map(|cell| cell.trials.iter().map(move |&trial| (cell, trial)));
        let trials = Vec::from_iter(
            all.cycle().skip(chain).step_by(stride).take(self.observations.len().div_ceil(stride)),
        );
        let of_trial = |&(cell, trial): &(&Cell, usize)| {
            let guess = emulated.iter().map(|own| own[trial]).sum::<f64>() / emulated.len() as f64;
            if regression.space.emulated().is_none() {
                return (Nll { nll: -guess.ln(), variance: 0.0 }, -guess.ln());
            }
            let planners =
                Vec::from_iter(snapshots.iter().map(|at| regression.planner(regression.point(cell, at))));
            let replay = Replay { observations: &self.observations[trial..=trial], planners: &planners };
            (replay.mean_score(REPEATS, &[guess], seed.nth(trial as u64)), -guess.ln())
        };
        let (real, emulated): (Vec<_>, Vec<_>) = trials.par_iter().map(of_trial).unzip();
        Scores { real: Nll::mean(&real), emulated: stats::mean(&emulated) }
    }

    /// By trial, the mean of 1 / probability over the draws. That is 1 / its probability under the posterior of
    /// all other moves (Gelfand, Dey and Chang, 1992). Lapses bound each term, so the mean is stable.
    fn inverse_probabilities(&self, snapshots: &[Snapshot]) -> Vec<f32> {
        let mut sums = vec![0.0; self.observations.len()];
        for batch in snapshots.chunks(8) {
            for own in batch.par_iter().map(|at| self.study.probabilities(at)).collect::<Vec<_>>() {
                sums.iter_mut().zip(own).for_each(|(sum, probability)| {
                    *sum += (probability * snapshots.len() as f64).recip() as f32
                });
            }
        }
        sums
    }
}

impl Checks {
    /// `number` is that of the chain.
    pub fn of(study: &Observed, chain: &Chain, number: usize, seed: Seed) -> Self {
        Self {
            replicates: study.replicates(chain, seed.named("replicates")),
            scores: study.scores(&chain.snapshots, number, seed.named("scores")),
            inverse_probabilities: study.inverse_probabilities(&chain.snapshots),
        }
    }
}

impl Checked<'_> {
    /// Per move: by real searches, and by the emulator on the same moves.
    pub fn nll(&self) -> (Estimate, f64) {
        let (real, emulated): (Vec<_>, Vec<_>) =
            self.checks.iter().map(|own| (own.scores.real, own.scores.emulated)).unzip();
        (Nll::mean(&real).estimate(), stats::mean(&emulated))
    }

    /// By replicate, which way the emulator pulls the fixed coefficients.
    pub fn pulls(&self) -> Vec<Vec<f64>> {
        self.checks.iter().flat_map(|own| &own.replicates).map(|own| own.score.clone()).collect()
    }

    /// The log-probability of a trial that is left out, by some of the chains.
    fn held_out(checks: &[&Checks], trial: usize) -> f64 {
        -(checks.iter().map(|own| f64::from(own.inverse_probabilities[trial])).sum::<f64>()
            / checks.len() as f64)
            .ln()
    }

    /// By person: the number of moves, and their NLL when each is left out. For an emulator, real searches say how far
    /// that is off on average; their error is given too.
    pub fn left_out_nlls(&self) -> (Vec<(usize, f64)>, f64) {
        let (real, emulated) = self.nll();
        let of_person = |cells: &[Cell]| {
            let trials = cells.iter().flat_map(|cell| &cell.trials);
            let sum: f64 =
                trials.clone().map(|&at| real.value - emulated - Self::held_out(&self.checks, at)).sum();
            (trials.count(), sum)
        };
        (self.observed.study.regression.design.cells_by_person().map(of_person).collect(), real.se)
    }

    /// The log-likelihood of all left-out moves, minus that under the `other` formula. The error is that across the
    /// other's people, or across the moves of a single one, together with that of the draws.
    pub fn gain_over(&self, other: &Self) -> Estimate {
        let gain = |chains: std::ops::Range<usize>, trial: usize| {
            Self::held_out(&self.checks[chains.clone()], trial) - Self::held_out(&other.checks[chains], trial)
        };
        let (design, trials) = (&other.observed.study.regression.design, 0..self.observed.observations.len());
        let of_person = |cells: &[Cell]| {
            cells.iter().flat_map(|cell| &cell.trials).map(|&trial| gain(0..CHAINS, trial)).sum()
        };
        let parts: Vec<f64> = match design.people.len() {
            1 => trials.clone().map(|trial| gain(0..CHAINS, trial)).collect(),
            _ => design.cells_by_person().map(of_person).collect(),
        };
        let by_chain = Vec::from_iter(
            (0..CHAINS).map(|chain| trials.clone().map(|trial| gain(chain..chain + 1, trial)).sum::<f64>()),
        );
        let se = (stats::standard_error(&parts) * parts.len() as f64).hypot(stats::standard_error(&by_chain));
        Estimate { value: parts.iter().sum(), se }
    }

    /// By level and statistic: the observed mean, and where 95% of the replicates' means would lie.
    pub fn predictive(&self) -> Vec<[(f64, Interval); STATISTICS.len()]> {
        let (Observed { study: Study { regression, .. }, observations, .. }, replicates) =
            (self.observed, Vec::from_iter(self.checks.iter().flat_map(|own| &own.replicates)));
        let (design, count) = (&regression.design, replicates.len() as f64);
        // By statistic: the observed value, and the replicates' mean and variance.
        let of_trial = |trial: usize| -> [[f64; 3]; STATISTICS.len()] {
            let Observation { position, played, .. } = &observations[trial];
            let square = |own: &&Replicate| {
                position
                    .empty_squares()
                    .iter()
                    .find(|square: &Square| square.index() == usize::from(own.played[trial]))
            };
            let others = Vec::from_iter(
                replicates.iter().filter_map(square).map(|square| Statistics::of_move(position, square).0),
            );
            let observed = Statistics::of_move(position, *played).0;
            std::array::from_fn(|at| {
                let values = Vec::from_iter(others.iter().map(|own| own[at]));
                [observed[at], stats::mean(&values), stats::covariance(&values, &values)]
            })
        };
        let by_trial: Vec<_> = (0..observations.len()).into_par_iter().map(of_trial).collect();
        let of_level = |level: usize| {
            let cells = design.cells.iter().filter(|cell| cell.levels.contains(&level));
            std::array::from_fn(|at| {
                let own = cells.clone().flat_map(|cell| &cell.trials).map(|&trial| by_trial[trial][at]);
                let own = Vec::from_iter(own.filter(|numbers| !numbers[0].is_nan()));
                let [observed, predicted, variance] = [0, 1, 2]
                    .map(|part| own.iter().map(|numbers| numbers[part]).sum::<f64>() / own.len() as f64);
                (
                    observed,
                    Interval::around(
                        predicted,
                        stats::Z_95 * (variance * (1.0 + count.recip()) / own.len() as f64).sqrt(),
                    ),
                )
            })
        };
        (0..design.levels.len()).map(of_level).collect()
    }
}
