//! An emulator that goes on learning, now from people's moves, and so leaves its model behind.

use super::evaluator::Emulated;
use super::features::FURTHER_INPUTS;
use super::lesson::place;
use super::network::Lesson;
use game::Observation;
use nn::{Optimiser, Update};
use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;
use stats::Seed;

const MOVES_A_LESSON: usize = 8;
const DRAWS_A_LESSON: usize = 4;
const LESSONS_A_STEP: usize = 8;
/// It falls evenly to 0.
const RATE: f32 = 9e-4;

/// One person's moves, and draws of their vector.
pub struct Person {
    pub draws: Vec<Vec<f64>>,
    pub observations: Vec<Observation>,
}

impl Emulated {
    /// Its first member, which reads more of a position. The further inputs have no weight yet.
    pub fn widened(&self) -> Self {
        let (mut wide, end) = (self.clone(), self.towers.board.inputs * self.towers.board.width);
        wide.weights.truncate(self.towers.first_member());
        wide.towers.members = 1;
        wide.weights.splice(end..end, vec![0.0; FURTHER_INPUTS * self.towers.board.width]);
        wide.towers.board.inputs += FURTHER_INPUTS;
        wide.sights = self.sights.whole().into();
        wide
    }

    /// For one that was widened. `report` hears the share of the work that is done.
    pub fn learn(&mut self, people: &[Person], epochs: usize, seed: Seed, report: &dyn Fn(f64)) {
        let example = |Observation { position, played, .. }: &Observation| {
            (self.sights.features(&self.sights.view(position)), place(position, *played) as u8)
        };
        let examples: Vec<Vec<_>> =
            people.iter().map(|own| own.observations.par_iter().map(example).collect()).collect();
        self.turned.take();
        let (mut random, mut adam) = (seed.stream(), Optimiser::default());
        for epoch in 0..epochs {
            let mut lessons = Vec::new();
            for (Person { draws, .. }, examples) in people.iter().zip(&examples) {
                let mut examples = examples.clone();
                examples.shuffle(&mut random);
                for examples in examples.chunks(MOVES_A_LESSON) {
                    let draws = Vec::from_iter(draws.sample(&mut random, DRAWS_A_LESSON).cloned());
                    lessons.push(Lesson {
                        vectors: self.inputs(&draws),
                        features: examples.iter().map(|(features, _)| features.to_vec()).collect(),
                        choices: examples.iter().map(|&(_, chosen)| vec![chosen; draws.len()]).collect(),
                    });
                }
            }
            lessons.shuffle(&mut random);
            let steps = lessons.chunks(LESSONS_A_STEP);
            let count = steps.len() as f64;
            for (step, batch) in steps.enumerate() {
                let parts: Vec<_> = batch
                    .par_iter()
                    .map(|lesson| self.towers.gradient(&self.weights, lesson, true).1)
                    .collect();
                let mut gradient = vec![0.0; self.weights.len()];
                for (part, lesson) in parts.into_iter().zip(batch) {
                    let moves = lesson.choices.len() as f32;
                    gradient.iter_mut().zip(part).for_each(|(sum, part)| *sum += moves * part);
                }
                let done = (epoch as f64 + step as f64 / count) / epochs as f64;
                adam.descend(
                    &mut self.weights,
                    &gradient,
                    Update::Adam { rate: RATE * (1.0 - done as f32), l2: 0.0 },
                );
                report(done);
            }
        }
    }
}
