//! What an emulator learns from: the model's own searches, in positions from its own games.

use super::emulator::Emulator;
use super::features::{Pilot, Pilots};
use super::network::{Lesson, Towers};
use super::region::{Region, WIDENING};
use game::{Position, Rules};
use model::{Group, Hold, Limit, Model, Sampler};
use rand::RngExt;
use rayon::prelude::*;
use stats::{Seed, Stream};
use std::sync::Arc;

/// Each lesion gets this share of the vectors.
const LESION_SHARE: f64 = 0.015;

/// The shares of the positions without the mover's own last move, and without the opponent's.
const UNKNOWN_HISTORY: [f64; 2] = [0.06, 0.04];

pub struct Teacher {
    pub model: Arc<Model>,
    pub rules: Rules,
    pub region: Region,
    pub pilots: Pilots,
    pub(super) pilot: Pilot,
    /// Built-in models that only hold some of this one's parameters fixed.
    pub lesions: Vec<Arc<Model>>,
}

impl Teacher {
    pub const POSITIONS_A_LESSON: usize = 32;

    /// Untrained towers of this width that suit its lessons.
    pub fn towers(&self, width: usize) -> Towers {
        Towers::new(self.pilot.width(), self.region.0.len(), width)
    }

    /// With a `start`, the pilots keep as close to that emulator's as they can.
    pub fn new(model: Arc<Model>, rules: Rules, start: Option<&Emulator>, seed: Seed) -> Self {
        let is_main = model.group == Group::Main;
        let region = Region::of(&model, if is_main { WIDENING } else { 0.0 });
        let mut pilots = Pilots::draw(&model, &region, seed);
        start.into_iter().for_each(|start| pilots.follow(&model, start));
        let pilots = pilots.with_extras(&model, rules, &region);
        Self::with(model, rules, region, pilots)
    }

    /// As version 0.1.0 had it, for the trainings that began then.
    pub fn of_format_1(model: Arc<Model>, rules: Rules, seed: Seed) -> Self {
        let region = Region::of(&model, 0.0);
        let pilots = Pilots::draw(&model, &region, seed);
        Self::with(model, rules, region, pilots)
    }

    fn with(model: Arc<Model>, rules: Rules, region: Region, pilots: Pilots) -> Self {
        let is_lesion = |other: &&Arc<Model>| {
            model.group == Group::Main && other.group == Group::Lesions && !other.held.is_empty()
        };
        let lesions = Model::all().iter().filter(is_lesion).cloned().collect();
        Self { pilot: pilots.of(&model), model, rules, region, pilots, lesions }
    }

    /// Roughly what one search of a lesson costs.
    pub fn mean_work(&self) -> f64 {
        let mut random = Seed::new(0).stream();
        stats::mean(&Vec::from_iter(
            (0..1000).map(|_| self.model.planner(&self.vector(None, &mut random)).mean_work()),
        ))
    }

    /// Values of the model, or of one of its lesions.
    pub(super) fn vector(&self, lesion: Option<&Arc<Model>>, random: &mut Stream) -> Vec<f64> {
        let mut values = self.region.draw(&self.model, 1.0, random);
        for (parameter, hold) in lesion.iter().flat_map(|lesion| &lesion.held) {
            let Hold::Fixed(value) = *hold else { unreachable!("a lesion ties nothing") };
            values[self.model.index_of(&parameter.name).expect("it is one of the model's")] = value;
        }
        values
    }

    /// A position from a game between two players of the region. Early ones are the commonest, as in a log.
    pub(super) fn position(&self, seed: Seed) -> Position {
        const MEAN_ITERATIONS: f64 = 25.0;
        const LAPSE_RATES: std::ops::Range<f64> = 0.0..0.1;
        /// Where games never last so long, one move fewer must do.
        const GAMES_A_LENGTH: usize = 16;
        let mut random = seed.stream();
        let longest = [(); 2]
            .map(|()| random.random_range(0..self.rules.square_count()))
            .into_iter()
            .fold(usize::MAX, usize::min);
        let play = |game: usize| {
            let players = [(); 2].map(|()| {
                let mut planner = self.model.planner(&self.region.draw(&self.model, 0.7, &mut random));
                planner.lapse_rate = random.random_range(LAPSE_RATES);
                let is_slow = planner.mean_work() > MEAN_ITERATIONS;
                if is_slow { planner.with_limit(Limit::Geometric(MEAN_ITERATIONS.recip())) } else { planner }
            });
            (0..longest - game / GAMES_A_LENGTH).try_fold(Position::empty(self.rules), |position, turn| {
                let seed = seed.nth(game as u64).nth(turn as u64);
                let next = position
                    .after(Sampler::at(&position, |sampler| sampler.choose(&players[turn % 2], seed).0));
                next.check_in_play().is_ok().then_some(next)
            })
        };
        let position = (0..).find_map(play).expect("a game of no moves cannot end");
        // As in a log, the last moves are not always known.
        let chance = seed.named("forgetting").uniform();
        let is_known = [chance > UNKNOWN_HISTORY[0], chance > UNKNOWN_HISTORY[1]];
        position.with_last_moves([0, 1].map(|side| position.last_moves()[side].filter(|_| is_known[side])))
    }

    pub fn lesson(&self, vectors: usize, seed: Seed) -> Lesson {
        let mut random = seed.named("vectors").stream();
        let draw =
            |_| self.vector(self.lesions.get((random.random::<f64>() / LESION_SHARE) as usize), &mut random);
        let vectors: Vec<Vec<f64>> = (0..vectors).map(draw).collect();
        let planners: Vec<_> = vectors.iter().map(|values| self.model.planner(values)).collect();
        let teach = |number: usize| {
            let seed = seed.nth(number as u64);
            let position = self.position(seed.named("position"));
            let choices = Sampler::at(&position, |sampler| {
                let choose =
                    |(at, planner)| place(&position, sampler.search(planner, seed.nth(at)).square()) as u8;
                (0..).zip(&planners).map(choose).collect()
            });
            (self.pilot.features(&position), choices)
        };
        let (features, choices) = (0..Self::POSITIONS_A_LESSON).into_par_iter().map(teach).unzip();
        let vectors = vectors.iter().flat_map(|values| self.region.inputs(&self.model, values)).collect();
        Lesson { vectors, features, choices }
    }
}

/// Among the empty squares, in reading order.
pub(super) fn place(position: &Position, square: game::Square) -> usize {
    (position.empty_squares().bits() & ((1 << square.index()) - 1)).count_ones() as usize
}
