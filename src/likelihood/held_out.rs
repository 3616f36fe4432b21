//! Scores of held-out moves, made so that models can be compared closely.
//!
//! Models that are given the same seed share their random draws, so much of their Monte Carlo error
//! cancels in a difference. To tell how much, each score is the mean of two independent halves.

use crate::habits::Habits;
use crate::ibs::{Allocation, Nll, Simulator};
use crate::replay::{Replay, any_of};
use game::Observation;
use model::{Planner, Sampler};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::Seed;

/// By trial.
#[derive(Serialize, Deserialize)]
pub struct HeldOut {
    pub scores: Vec<Nll>,
    /// Whether the most probable move is the one played. Moves that tie share the credit.
    pub accuracy: Vec<f64>,
    /// Half the difference between the two halves, which is as large as the score's error and varies with
    /// other models' as that does. Run folders of the first release have none.
    #[serde(default)]
    pub deviations: Vec<f64>,
}

/// A replay in which habits make some of the moves.
struct Habitual<'a>(&'a Replay<'a>, &'a Habits);

impl Simulator for Habitual<'_> {
    fn trials(&self) -> usize {
        self.0.trials()
    }

    fn with_trial<T>(&self, trial: usize, work: impl FnOnce(&mut dyn FnMut(Seed) -> bool) -> T) -> T {
        let Observation { position, played, .. } = &self.0.observations[trial];
        let habit = self.1.on(position);
        self.0.with_trial(trial, |hits| {
            work(&mut |seed| match habit.and_then(|habit| habit.repeated(seed.named("habit"))) {
                Some(square) => square == *played,
                None => hits(seed),
            })
        })
    }
}

impl Replay<'_> {
    /// The first `searches` find each trial's most probable move, and how rare the played one is. The
    /// rest go where they lessen the error most, to the precision of `repeats`.
    pub fn held_out(&self, habits: &Habits, searches: u64, repeats: f64, seed: Seed) -> HeldOut {
        let survey = |(trial, observation)| {
            self.survey(observation, habits, searches, seed.named("survey").nth(trial as u64))
        };
        let (accuracy, guesses): (Vec<f64>, Vec<f64>) =
            self.observations.par_iter().enumerate().with_max_len(1).map(survey).unzip();
        if !self.planners[0].searches() {
            let mixed = |(score, own): (Nll, &Observation)| match habits.on(&own.position) {
                Some(habit) => Nll { nll: -habit.mixed(own.played, (-score.nll).exp()).ln(), ..score },
                None => score,
            };
            let scores = self.score(repeats, seed).into_iter().zip(self.observations).map(mixed).collect();
            return HeldOut { scores, deviations: vec![0.0; accuracy.len()], accuracy };
        }
        let allocation = Allocation::from_guesses(&guesses, repeats / 2.0);
        let [first, second] = [0, 1].map(|half| allocation.estimate(&Habitual(self, habits), seed.nth(half)));
        let joined = |(one, other): (Nll, Nll)| (Nll::mean(&[one, other]), (one.nll - other.nll) / 2.0);
        let (scores, deviations) = first.into_iter().zip(second).map(joined).unzip();
        HeldOut { scores, accuracy, deviations }
    }

    /// The credit for accuracy, and roughly the move's probability. Lapses favour no move, so none is sampled.
    fn survey(
        &self,
        Observation { position, played, offered }: &Observation,
        habits: &Habits,
        searches: u64,
        seed: Seed,
    ) -> (f64, f64) {
        let mut weights =
            Planner::mean_probabilities(self.planners, position, *offered).unwrap_or_else(|| {
                let mut counts = vec![0.0; position.rules().square_count()];
                Sampler::offering(position, *offered, |sampler| {
                    for seed in (0..searches).map(|draw| seed.nth(draw)) {
                        counts[sampler.search(any_of(self.planners, seed), seed).square().index()] += 1.0;
                    }
                });
                counts
            });
        if let Some(habit) = habits.on(position) {
            let total: f64 = weights.iter().sum();
            for square in position.empty_squares().iter() {
                weights[square.index()] = total * habit.mixed(square, weights[square.index()] / total);
            }
        }
        let highest = weights.iter().copied().fold(0.0, f64::max);
        let favourites = weights.iter().filter(|&&weight| weight == highest).count();
        let own = weights[played.index()];
        (f64::from(own == highest) / favourites as f64, (own + 0.4) / (searches as f64 + 1.0))
    }
}
