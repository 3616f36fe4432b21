//! Deep Q-learning (Mnih et al., 2013) of the value of a placement, with replay and no discount.

use super::values::{DESIGN, GRID, Lookahead, planes};
use super::{ALGORITHM_VERSION, agent::Agent, agent::EXPLORATION};
use crate::network::{WEIGHTS_FILE, train_once};
use crate::tiling::board::{Generator, Kind, Placement, Puzzle, State};
use data::Frame;
use nn::{Example, Network, Optimiser, Planes, Update, squared_error};
use rand::RngExt;
use rayon::prelude::*;
use run::{Run, Session, proceed};
use serde::{Deserialize, Serialize};
use stats::{Seed, mean};
use std::collections::VecDeque;

const EPISODES_A_ROUND: u32 = 100;
const STEPS_A_ROUND: usize = 16;
const BATCH: usize = 64;
const REMEMBERED: usize = 50_000;
const FIRST_RATE: f32 = 0.001;
/// Validations in the course of a training.
const CHECKUPS: u32 = 20;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Syllabus {
    pub generator: Generator,
    pub kind: Kind,
    pub puzzles: u32,
    /// Of each unrestricted kind.
    pub validation_puzzles: u32,
    pub episodes: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Experience {
    puzzle: usize,
    before: State,
    placement: Placement,
}

struct Target(Planes, f32);

impl Example for Target {
    fn planes(&self) -> Planes {
        self.0
    }

    fn loss(&self, outputs: &[f32], slopes: &mut [f32]) -> f64 {
        let loss;
        (loss, slopes[0]) = squared_error(outputs[0], self.1);
        loss
    }
}

#[derive(Serialize, Deserialize)]
struct Checkup {
    episodes: u32,
    /// Of the latest round; NaN before the first.
    loss: f64,
    /// The mean reward, and the share solved, on the validation puzzles.
    score: f64,
    solved: f64,
}

#[derive(Default, Serialize, Deserialize)]
struct Outcome {
    checkups: Vec<Checkup>,
    /// The index of the one with the best score, and its weights.
    kept: usize,
    weights: Vec<f32>,
}

/// All that a round hands on to the next.
#[derive(Default, Serialize, Deserialize)]
struct Learner {
    round: u32,
    weights: Vec<f32>,
    optimiser: Optimiser,
    memory: VecDeque<Experience>,
    outcome: Outcome,
}

struct Course {
    rounds: u32,
    seed: Seed,
    training: Vec<Puzzle>,
    validation: Vec<Puzzle>,
}

fn recognising(network: &Network) -> Lookahead<'_> {
    Lookahead { network, depth: 1, width: 1 }
}

fn episode(network: &Network, puzzle: &Puzzle, seed: Seed) -> Vec<Placement> {
    Agent::Learned(recognising(network)).attempts(puzzle, EXPLORATION, 1, seed).remove(0)
}

impl Course {
    fn new(syllabus: Syllabus, seed: Seed) -> Self {
        let puzzles = |purpose: &str, kind, count: u32| -> Vec<Puzzle> {
            let puzzle = |at: u32| syllabus.generator.puzzle(kind, seed.named(purpose).nth(at.into()));
            (0..count).into_par_iter().map(puzzle).collect()
        };
        let training = puzzles("training", syllabus.kind, syllabus.puzzles);
        let by_kind = Kind::UNRESTRICTED.map(|kind| puzzles("validation", kind, syllabus.validation_puzzles));
        let rounds = syllabus.episodes.div_ceil(EPISODES_A_ROUND);
        Self { rounds, seed, training, validation: by_kind.concat() }
    }

    fn begin(&self) -> Learner {
        let network = DESIGN.untrained(GRID, self.seed.named("weights"));
        let mut outcome = Outcome::default();
        self.validate(&network, 0, f64::NAN, &mut outcome);
        Learner { weights: network.weights, outcome, ..Learner::default() }
    }

    /// One round of play and of learning. Gives the share of the course that is done.
    fn advance(&self, learner: &mut Learner) -> f64 {
        if learner.round == self.rounds {
            return 1.0;
        }
        let mut network = DESIGN.with_weights(GRID, std::mem::take(&mut learner.weights));
        let seed = self.seed.named("round").nth(learner.round.into());
        learner.memory.extend(self.play(&network, seed.named("play")));
        learner.memory.drain(..learner.memory.len().saturating_sub(REMEMBERED));

        let targets = self.replay(&network, &learner.memory, seed.named("replay"));
        let rate = FIRST_RATE * (1.0 - learner.round as f32 / self.rounds as f32);
        let step = |batch| learner.optimiser.step(&mut network, batch, Update::Adam { rate, l2: 0.0 }, seed);
        let loss = targets.chunks(BATCH).map(step).sum::<f64>() / STEPS_A_ROUND as f64;
        learner.round += 1;
        if learner.round.is_multiple_of(self.rounds.div_ceil(CHECKUPS)) || learner.round == self.rounds {
            self.validate(&network, learner.round, loss, &mut learner.outcome);
        }
        learner.weights = network.weights;
        f64::from(learner.round) / f64::from(self.rounds)
    }

    fn play(&self, network: &Network, seed: Seed) -> Vec<Experience> {
        let experiences = |number: u32| -> Vec<Experience> {
            let seed = seed.nth(number.into());
            let puzzle = seed.stream().random_range(0..self.training.len());
            let made = episode(network, &self.training[puzzle], seed.nth(0));
            let at = |step| Experience { puzzle, before: State::of(&made[..step]), placement: made[step] };
            (0..made.len()).map(at).collect()
        };
        (0..EPISODES_A_ROUND).into_par_iter().flat_map_iter(experiences).collect()
    }

    /// The round's targets all come from the network that it began with.
    fn replay(&self, network: &Network, memory: &VecDeque<Experience>, seed: Seed) -> Vec<Target> {
        let target = |draw: usize| {
            let Experience { puzzle, before, placement } =
                memory[seed.nth(draw as u64).stream().random_range(0..memory.len())];
            let puzzle = &self.training[puzzle];
            // No reward lies outside this range, and an error beyond it would feed on itself.
            let value = recognising(network).value(puzzle, before.after(placement)).clamp(0.0, 1.0);
            Target(planes(puzzle, before, placement), value)
        };
        (0..STEPS_A_ROUND * BATCH).into_par_iter().map(target).collect()
    }

    fn validate(&self, network: &Network, round: u32, loss: f64, outcome: &mut Outcome) {
        let seed = self.seed.named("checkup");
        let reward = |(index, puzzle): (usize, &Puzzle)| {
            puzzle.reward(State::of(&episode(network, puzzle, seed.nth(index as u64))))
        };
        let rewards: Vec<f64> = self.validation.par_iter().enumerate().map(reward).collect();
        let score = mean(&rewards);
        let solved = rewards.iter().filter(|&&reward| reward == 100.0).count() as f64 / rewards.len() as f64;
        if outcome.checkups.iter().all(|earlier| earlier.score < score) {
            (outcome.kept, outcome.weights) = (outcome.checkups.len(), network.weights.clone());
        }
        outcome.checkups.push(Checkup { episodes: round * EPISODES_A_ROUND, loss, score, solved });
    }
}

data::columns! {
    pub struct Validation { episodes: u32, loss: f64, validation_score: f64, validation_solve_rate: f64, kept: bool }
}

data::tables! { pub struct Trained { training: Frame<Validation> } }

/// The weights are the record's file [`WEIGHTS_FILE`].
pub fn train(syllabus: Syllabus, session: &Session) -> crate::Ended<Trained> {
    let settings = serde_json::json!({ "algorithm": ALGORITHM_VERSION, "training": syllabus });
    let run = Run::open(session, "tiling train", &settings)?;
    let outcome = proceed!(train_once(&run, |job, progress| {
        let course = Course::new(syllabus, session.seed());
        Ok(run.in_rounds(job, progress, || course.begin(), |learner| course.advance(learner))?.outcome)
    }));
    run.attach(WEIGHTS_FILE, data::weights_file::bytes(&DESIGN.with_weights(GRID, outcome.weights)));
    let rows = outcome.checkups.iter().enumerate().map(|(at, checkup)| Validation {
        episodes: checkup.episodes,
        loss: checkup.loss,
        validation_score: checkup.score,
        validation_solve_rate: checkup.solved,
        kept: at == outcome.kept,
    });
    run.finish(Trained { training: rows.collect() })
}
