//! Scores of held-out moves, made so that models can be compared closely.
//!
//! Models that are given the same seed share their random draws, so some of their Monte Carlo error
//! cancels in a difference.

use crate::counted::{self, Draw};
use crate::habits::Habits;
use crate::ibs::Nll;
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
    /// Each is as large as its score's error, and varies with other models' as that does. Run folders of the first
    /// release have none.
    #[serde(default)]
    pub deviations: Vec<f64>,
}

/// How many searches the trials get.
#[derive(Clone, Copy)]
pub struct Precision<'a> {
    /// The error is that of so many repeats of inverse binomial sampling.
    pub repeats: f64,
    /// For each trial, to find its most probable move.
    pub fewest: u64,
    /// By trial, roughly the model's probability of the move. They only say where searches are worth most.
    pub guesses: Option<&'a [f64]>,
}

impl Replay<'_> {
    pub fn held_out(&self, habits: &Habits, precision: Precision, seed: Seed) -> HeldOut {
        let judge =
            |(trial, observation @ Observation { position, played, offered }): (usize, &Observation)| {
                let exact = Planner::mean_probabilities(self.planners, position, *offered);
                let (weights, estimate) = match exact {
                    Some(weights) => (weights, None),
                    None => {
                        let guess = precision.guesses.map(|own| own[trial]);
                        let (counts, estimate) =
                            self.count(observation, habits, (guess, precision), seed.nth(trial as u64));
                        (counts, Some(estimate))
                    }
                };
                let (total, habit) = (weights.iter().sum::<f64>(), habits.on(position));
                let share = |square: game::Square| {
                    let own = weights[square.index()] / total;
                    habit.map_or(own, |habit| habit.mixed(square, own))
                };
                let shares = Vec::from_iter(position.empty_squares().iter().map(share));
                let highest = shares.iter().copied().fold(0.0, f64::max);
                let favourites = shares.iter().filter(|&&own| own == highest).count().max(1);
                let (score, deviation) =
                    estimate.unwrap_or((Nll { nll: -share(*played).ln(), variance: 0.0 }, 0.0));
                (score, f64::from(share(*played) == highest) / favourites as f64, deviation)
            };
        let all: Vec<_> = self.observations.par_iter().enumerate().with_max_len(1).map(judge).collect();
        let (scores, accuracy, deviations) = all.into_iter().collect();
        HeldOut { scores, accuracy, deviations }
    }

    /// The mean score alone, without habits. The arguments are those of [`Precision`].
    pub fn mean_score(&self, repeats: f64, guesses: &[f64], seed: Seed) -> Nll {
        let precision = Precision { repeats, fewest: 0, guesses: Some(guesses) };
        Nll::mean(&self.held_out(&Habits::default(), precision, seed).scores)
    }

    /// By square, how often a search chose it; and the estimate, with its deviation.
    fn count(
        &self,
        observation @ Observation { position, played, offered }: &Observation,
        habits: &Habits,
        (guess, Precision { repeats, fewest, .. }): (Option<f64>, Precision),
        seed: Seed,
    ) -> (Vec<f64>, (Nll, f64)) {
        const PILOTS: u64 = 100;
        let (habit, mut counts) = (habits.on(position), vec![0.0; position.rules().square_count()]);
        let with_habit = |by_model: f64| habit.map_or(by_model, |habit| habit.mixed(*played, by_model));
        let lapse_rate =
            self.planners.iter().map(|own| own.lapse_rate).sum::<f64>() / self.planners.len() as f64;
        let floor = with_habit(lapse_rate / observation.question().1.len() as f64) - with_habit(0.0);
        let estimate = Sampler::offering(position, *offered, |sampler| {
            let guess = guess.unwrap_or_else(|| {
                let seeds = (0..PILOTS).map(|number| seed.named("pilot").nth(number));
                let hits =
                    seeds.filter(|&seed| sampler.choose(any_of(self.planners, seed), seed).0 == *played);
                (hits.count() as f64 + 0.4) / (PILOTS + 1) as f64
            });
            counted::estimate(
                counted::draws(with_habit(guess), floor, repeats).max(fewest),
                floor,
                |number| {
                    let seed = seed.nth(number);
                    let (square, search) = sampler.choose(any_of(self.planners, seed), seed);
                    counts[square.index()] += f64::from(search.is_some());
                    match habit.and_then(|habit| habit.repeated(seed.named("habit"))) {
                        Some(repeated) if repeated == *played => Draw::Hit,
                        None if square == *played => {
                            if search.is_some() {
                                Draw::Hit
                            } else {
                                Draw::Luck
                            }
                        }
                        _ => Draw::Miss,
                    }
                },
            )
        });
        (counts, estimate)
    }
}
