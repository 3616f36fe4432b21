//! A person's habit of repeating their moves on boards that they have met before, which are mostly openings.
//!
//! After `n` earlier moves on a board, one of them is repeated with the chance `n / (n + novelty)`, and otherwise the
//! model chooses. This is a Dirichlet process around the model.

use crate::replay::{Replay, any_of};
use game::{Observation, Position, Square};
use model::Sampler;
use rayon::prelude::*;
use stats::{Seed, group_by};
use std::collections::HashMap;

/// The log-normal prior of a person's novelty, chosen on the generalization and learning experiments.
const MEDIAN_NOVELTY: f64 = 10.0;
const LOG_NOVELTY_SD: f64 = 1.5;
/// From which the model's probabilities on a board that recurs are found.
const SEARCHES: u64 = 400;

/// By board. The default has none.
#[derive(Default)]
pub struct Habits(HashMap<Position, Habit>);

pub(crate) struct Habit {
    earlier: Vec<Square>,
    /// The chance that one of them is repeated.
    strength: f64,
}

impl Habit {
    /// Turns the model's probability of a square into the person's.
    pub fn mixed(&self, square: Square, by_model: f64) -> f64 {
        let share =
            self.earlier.iter().filter(|&&own| own == square).count() as f64 / self.earlier.len() as f64;
        by_model + self.strength * (share - by_model)
    }

    /// `None` where the model chooses.
    pub fn repeated(&self, seed: Seed) -> Option<Square> {
        self.earlier.get((seed.uniform() / self.strength * self.earlier.len() as f64) as usize).copied()
    }
}

impl Habits {
    /// From one person's training moves, and the model that was fitted to them.
    pub fn learn(training: &Replay, seed: Seed) -> Self {
        Self::beside(training.observations, |number, position| {
            model_probabilities(training, position, seed.nth(number))
        })
    }

    /// `probabilities` gives the model's on a board that recurs, by square. It also gets the board's number.
    pub fn beside(
        training: &[Observation],
        probabilities: impl Fn(u64, &Position) -> Vec<f64> + Sync,
    ) -> Self {
        let boards = group_by(training, |own| own.position);
        let recurring = Vec::from_iter(boards.iter().map(|(_, own)| own).filter(|own| own.len() > 1));
        let recurrences = |(number, own): (usize, &&Vec<&Observation>)| {
            let by_model = probabilities(number as u64, &own[0].position);
            let recurrence = |at: usize| Recurrence {
                earlier: at as f64,
                alike: own[..at].iter().filter(|earlier| earlier.played == own[at].played).count() as f64,
                by_model: by_model[own[at].played.index()],
            };
            Vec::from_iter((1..own.len()).map(recurrence))
        };
        let novelties =
            novelties(&recurring.par_iter().enumerate().flat_map(recurrences).collect::<Vec<_>>());
        let habit = |(board, own): (Position, Vec<&Observation>)| {
            let count = own.len() as f64;
            let strength = novelties.iter().map(|(novelty, weight)| weight * count / (count + novelty)).sum();
            (board, Habit { earlier: own.iter().map(|own| own.played).collect(), strength })
        };
        Self(boards.into_iter().map(habit).collect())
    }

    /// Turns the model's probability of a move into the person's.
    pub fn mixed(&self, Observation { position, played, .. }: &Observation, by_model: f64) -> f64 {
        self.on(position).map_or(by_model, |habit| habit.mixed(*played, by_model))
    }

    pub(crate) fn on(&self, position: &Position) -> Option<&Habit> {
        self.0.get(position)
    }
}

/// A move on a board with `earlier` moves, of which so many were `alike`.
struct Recurrence {
    earlier: f64,
    alike: f64,
    by_model: f64,
}

/// The posterior on a grid: each novelty with its weight.
fn novelties(recurrences: &[Recurrence]) -> Vec<(f64, f64)> {
    let with_log_weight = |step: i32| {
        let deviation = f64::from(step) / 5.0;
        let novelty = MEDIAN_NOVELTY * (LOG_NOVELTY_SD * deviation).exp();
        let log_probability =
            |own: &Recurrence| ((own.alike + novelty * own.by_model) / (own.earlier + novelty)).ln();
        (novelty, recurrences.iter().map(log_probability).sum::<f64>() - deviation * deviation / 2.0)
    };
    let grid = Vec::from_iter((-20..=20).map(with_log_weight));
    let highest = grid.iter().map(|&(_, log_weight)| log_weight).fold(f64::NEG_INFINITY, f64::max);
    let total: f64 = grid.iter().map(|(_, log_weight)| (log_weight - highest).exp()).sum();
    grid.into_iter().map(|(novelty, log_weight)| (novelty, (log_weight - highest).exp() / total)).collect()
}

/// By square, and never 0.
fn model_probabilities(replay: &Replay, position: &Position, seed: Seed) -> Vec<f64> {
    let mut shares = vec![0.1 / SEARCHES as f64; position.rules().square_count()];
    Sampler::at(position, |sampler| {
        for seed in (0..SEARCHES).map(|draw| seed.nth(draw)) {
            shares[sampler.choose(any_of(replay.planners, seed), seed).0.index()] += 1.0 / SEARCHES as f64;
        }
    });
    shares
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ibs::Nll;
    use game::Rules;
    use model::Model;

    fn openings(squares: impl IntoIterator<Item = usize>) -> Vec<Observation> {
        let position = Position::empty(Rules::FOUR_IN_A_ROW);
        let all = Vec::from_iter(position.empty_squares().iter());
        squares.into_iter().map(|index| Observation { position, played: all[index], offered: None }).collect()
    }

    #[test]
    fn a_habit_is_as_strong_as_the_moves_show() {
        let planners = &[Model::named("chance").unwrap().planner(&[])];
        let strength = |observations: &[Observation]| {
            let habits = Habits::learn(&Replay { observations, planners }, Seed::new(1));
            assert!(habits.on(&observations[0].position.after(observations[0].played)).is_none());
            habits.on(&observations[0].position).unwrap().strength
        };
        let [always, never] = [openings([3; 12]), openings(0..12)].map(|own| strength(&own));
        assert!(always > 0.9 && never < 0.25, "{always} {never}");
    }

    /// Without weights, a search plays at random, as the exact model `chance` does.
    #[test]
    fn sampled_scores_with_habits_agree_with_exact_ones() {
        let (chance, searching) = ([Model::named("chance").unwrap().planner(&[])], [model::Planner::BARE]);
        let training = Replay { observations: &openings([3, 3, 3, 3, 7, 7, 20]), planners: &chance };
        let habits = Habits::learn(&training, Seed::new(1));
        let precision = crate::Precision { repeats: 10.0, fewest: 50, guesses: None };
        for square in [3, 7, 11] {
            let observations = &openings([square; 100]);
            let [exact, sampled] = [&chance, &searching]
                .map(|planners| Replay { observations, planners }.held_out(&habits, precision, Seed::new(2)));
            let [exact_nll, sampled_nll] = [&exact, &sampled].map(|own| Nll::mean(&own.scores).estimate());
            assert!((exact_nll.value - sampled_nll.value).abs() < 3.5 * sampled_nll.se, "{square}");
            assert_eq!(exact_nll.value < 36f64.ln(), square != 11);
            assert_eq!([exact.accuracy[0], sampled.accuracy[0]], [f64::from(square == 3); 2]);
        }
    }
}
