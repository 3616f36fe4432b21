//! Chooses the trials whose answers tell most about a target: planning depth, the horizon, a parameter, or the model.
//!
//! The measure is how well the best linear rule predicts the target from the answers, across simulated people
//! from the whole prior. It chooses as well as Fisher information does, and needs no gradient, so it also serves
//! for a choice between models and for answers that only real searches give.

pub mod candidates;
mod likeness;
mod people;
mod puzzles;
mod regression;

pub use likeness::unlike_earlier;
pub use people::{People, Target, Trial};
pub use puzzles::Puzzle;

use game::{Position, Square, SquareSet};
use model::Planner;
use people::play;
use rayon::prelude::*;
use regression::{Answers, Regression};
use serde::{Deserialize, Serialize};
use stats::{Seed, correlation, mean};

/// Raised whenever the same settings would give another design, so that a run is never resumed across it.
pub const DESIGN_VERSION: u32 = 1;
/// So many people from each end of the target screen a choice.
const EXTREMES: usize = 100;

/// What a candidate would tell if it were the only trial.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Merit {
    pub gain: f32,
    pub options: Option<SquareSet>,
}

#[derive(Serialize, Deserialize)]
pub struct Chosen {
    /// Into the shortlist.
    pub index: usize,
    /// The index of each common move, and its probability among people below and above the target's mean.
    pub moves: Vec<(usize, [f64; 2])>,
}

fn centred(targets: &[f64]) -> Vec<f32> {
    let mean = mean(targets);
    targets.iter().map(|target| (target - mean) as f32).collect()
}

/// The emulator knows only free moves, so a choice takes one real search for each person.
fn choices(planners: &[Planner], trial: &Trial, seed: Seed) -> Answers {
    let played = play(planners, trial, seed.named(&trial.position.to_string()));
    let takers = |option| (option, played.iter().map(|&square| f32::from(square == option)).collect());
    Answers::new(trial.options.into_iter().flat_map(SquareSet::iter).map(takers).collect())
}

pub struct Designer<'a> {
    people: &'a People,
    /// By person, less their mean.
    targets: Vec<f32>,
    mean: f64,
    /// Those who screen choices, and their targets less their own mean.
    extremes: (Vec<Planner>, Vec<f32>),
    for_choices: bool,
    seed: Seed,
}

impl<'a> Designer<'a> {
    pub fn new(people: &'a People, targets: &[f64], for_choices: bool, seed: Seed) -> Self {
        let mut ranked = Vec::from_iter(people.planners.iter().cloned().zip(targets.iter().copied()));
        ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
        let end = EXTREMES.min(ranked.len() / 2);
        ranked.drain(end..ranked.len() - end);
        let (planners, own): (Vec<_>, Vec<_>) = ranked.into_iter().unzip();
        let extremes = (planners, centred(&own));
        Self { people, targets: centred(targets), mean: mean(targets), extremes, for_choices, seed }
    }

    /// The odds of two free moves are no guide to a choice between them, since an offered move is never pruned.
    pub fn screen(&self, trial: Trial) -> Merit {
        let gain = match self.needs_searches(&trial) {
            false => self.answers(&trial).gain(&self.targets),
            true => choices(&self.extremes.0, &trial, self.seed.named("screen")).gain(&self.extremes.1),
        };
        Merit { gain, options: trial.options }
    }

    fn needs_searches(&self, trial: &Trial) -> bool {
        trial.options.is_some() && self.people.planners.iter().any(Planner::searches)
    }

    /// A choice is between the two most probable moves.
    pub fn trial(&self, position: Position) -> Trial {
        let best_two = || {
            let total = |(square, each): (Square, Vec<f32>)| (square, each.iter().sum::<f32>());
            let mut moves = Vec::from_iter(
                self.people.probabilities(&Trial { position, options: None }).into_iter().map(total),
            );
            moves.sort_by(|a, b| b.1.total_cmp(&a.1));
            moves.iter().take(2).map(|&(square, _)| square).collect()
        };
        Trial { position, options: self.for_choices.then(best_two) }
    }

    fn answers(&self, trial: &Trial) -> Answers {
        match self.needs_searches(trial) {
            false => Answers::new(self.people.probabilities(trial)),
            true => choices(&self.people.planners, trial, self.seed),
        }
    }

    /// Each next trial is the one that tells most about what those before it leave unexplained. Each has a
    /// class, and the classes take turns.
    pub fn select(
        &self,
        shortlist: &[Trial],
        classes: &[usize],
        count: usize,
        report: &dyn Fn(f64),
    ) -> Vec<Chosen> {
        const BATCH: usize = 32;
        let mut left = Vec::new();
        for batch in shortlist.chunks(BATCH) {
            let places = left.len()..left.len() + batch.len();
            left.par_extend(places.into_par_iter().map(|index| (index, self.answers(&shortlist[index]))));
            report(0.8 * left.len() as f64 / shortlist.len() as f64);
        }
        let mut regression = Regression::new(&self.targets, 0);
        let mut taken = vec![0; classes.iter().max().map_or(0, |last| last + 1)];
        let choose = |done: usize| {
            report(0.8 + 0.2 * done as f64 / count as f64);
            let gains: Vec<f32> = left.par_iter().map(|(_, own)| own.gain(&regression.residuals)).collect();
            let turn = |at: usize| std::cmp::Reverse(taken[classes[left[at].0]]);
            let best =
                (0..left.len()).max_by(|&a, &b| turn(a).cmp(&turn(b)).then(gains[a].total_cmp(&gains[b])));
            let (index, answers) = left.remove(best.expect("the shortlist is long enough"));
            taken[classes[index]] += 1;
            regression.add(&answers, &[]);
            Chosen { index, moves: answers.by_side(&self.targets) }
        };
        (0..count).map(choose).collect()
    }

    /// Lets other people answer by real searches. After each trial: how their estimates correlate with their
    /// `truths`, and the share that lie on the right side of the mean.
    pub fn check(
        &self,
        trials: &[Trial],
        (people, truths): (&People, &[f64]),
        seed: Seed,
        report: &dyn Fn(f64),
    ) -> Vec<[f64; 2]> {
        let mut regression = Regression::new(&self.targets, truths.len());
        let after = |(done, trial): (usize, &Trial)| {
            report(done as f64 / trials.len() as f64);
            regression.add(&self.answers(trial), &play(&people.planners, trial, seed.nth(done as u64)));
            let estimates = Vec::from_iter(regression.estimates.iter().copied().map(f64::from));
            let is_right = |(&estimate, &truth): (&f64, &f64)| (estimate > 0.0) == (truth > self.mean);
            let right = Vec::from_iter(estimates.iter().zip(truths).map(is_right).map(f64::from));
            // Answers that everybody shares tell nothing.
            let varies = estimates.iter().any(|&estimate| estimate != estimates[0]);
            [if varies { correlation(&estimates, truths) } else { 0.0 }, mean(&right)]
        };
        trials.iter().enumerate().map(after).collect()
    }
}
