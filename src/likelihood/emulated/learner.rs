//! The training of an emulator: Muon for the large matrices, and Adam for the other weights.

use super::network::{Lesson, Towers};
use nn::{Optimiser, Update, muon};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::Seed;

const LESSONS_A_STEP: usize = 2;
/// Muon's rate is this times the root of the fading, which keeps the weights' size in a training of any length.
const RATE: f64 = 0.37;
const HIGHEST_RATE: f64 = 0.03;
const ADAM_SHARE: f64 = 0.2;
/// The rate rises through the first of these shares of the steps, and falls through the second.
const RAMPS: [f64; 2] = [0.02, 0.75];

#[derive(Clone, Copy)]
pub struct Course {
    /// Then the board's tower begins as another emulator's, and not at random.
    pub is_tuning: bool,
    /// Otherwise the player's tower stays as it is, as it does for each member after the first.
    pub with_player: bool,
    /// At the full rate, the weights would fade by a factor of e so many times in a training.
    pub fadings: f64,
    pub epochs: usize,
}

/// All that one step hands on to the next.
#[derive(Serialize, Deserialize)]
pub struct Learner {
    pub weights: Vec<f32>,
    momenta: Vec<Vec<f32>>,
    adam: Optimiser,
    steps: usize,
    /// The mean cross-entropy of each epoch.
    pub losses: Vec<f64>,
}

fn large_matrices(towers: &Towers) -> Vec<(std::ops::Range<usize>, usize)> {
    let start = towers.board.weight_count();
    let later = towers
        .player
        .large_matrices()
        .into_iter()
        .map(|(own, columns)| (start + own.start..start + own.end, columns));
    towers.board.large_matrices().into_iter().chain(later).collect()
}

impl Learner {
    /// `start` has the weights that the course does not draw.
    pub fn new(towers: &Towers, course: Course, start: Option<&[f32]>, seed: Seed) -> Self {
        let mut weights =
            [towers.board.draw_weights(seed.nth(0)), towers.player.draw_weights(seed.nth(1))].concat();
        let drawn = if course.is_tuning { 0 } else { towers.board.weight_count() };
        start
            .into_iter()
            .for_each(|start| weights[drawn..].copy_from_slice(&start[drawn..towers.first_member()]));
        let momenta = large_matrices(towers).into_iter().map(|(own, _)| vec![0.0; own.len()]).collect();
        Self { weights, momenta, adam: Optimiser::default(), steps: 0, losses: Vec::new() }
    }

    /// Takes a few steps, and gives the share of the training that is done.
    pub fn advance(&mut self, towers: &Towers, lessons: &[Lesson], course: Course, seed: Seed) -> f64 {
        const STEPS_A_ROUND: usize = 25;
        let steps_an_epoch = lessons.len().div_ceil(LESSONS_A_STEP);
        let (epoch, total) = (self.steps / steps_an_epoch, (course.epochs * steps_an_epoch) as f64);
        let mut order = Vec::from_iter(0..lessons.len());
        order.sort_by_cached_key(|&at| seed.nth(epoch as u64).nth(at as u64).bits());
        self.losses.resize(epoch + 1, 0.0);
        let rate = (RATE * (course.fadings / total).sqrt()).min(HIGHEST_RATE);
        for batch in order.chunks(LESSONS_A_STEP).skip(self.steps % steps_an_epoch).take(STEPS_A_ROUND) {
            let parts: Vec<_> = batch
                .par_iter()
                .map(|&at| towers.gradient(&self.weights, &lessons[at], course.with_player))
                .collect();
            let mut gradient = vec![0.0; parts[0].1.len()];
            for (loss, part) in parts {
                self.losses[epoch] += loss / lessons.len() as f64;
                gradient.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
            }
            let share = (self.steps as f64 + 0.5) / total;
            let ramp = (share / RAMPS[0]).min((1.0 - share) / RAMPS[1]).min(1.0);
            self.step(towers, gradient, (ramp * rate) as f32, (ramp * (rate / RATE).powi(2)) as f32);
        }
        self.steps as f64 / total
    }

    /// Only the weights that the `gradient` reaches change.
    fn step(&mut self, towers: &Towers, mut gradient: Vec<f32>, rate: f32, fading: f32) {
        let mut matrices = large_matrices(towers);
        matrices.retain(|(own, _)| own.end <= gradient.len());
        let each = matrices.par_iter().zip(&mut self.momenta);
        let directions: Vec<_> = each
            .map(|((own, columns), momentum)| muon::direction(&gradient[own.clone()], momentum, *columns))
            .collect();
        let weights = &mut self.weights[..gradient.len()];
        weights.iter_mut().for_each(|weight| *weight *= 1.0 - fading);
        for ((own, _), direction) in matrices.into_iter().zip(directions) {
            weights[own.clone()]
                .iter_mut()
                .zip(direction)
                .for_each(|(weight, slope)| *weight -= rate * slope);
            gradient[own].fill(0.0);
        }
        self.adam.descend(weights, &gradient, Update::Adam { rate: ADAM_SHARE as f32 * rate, l2: 0.0 });
        self.steps += 1;
    }
}
