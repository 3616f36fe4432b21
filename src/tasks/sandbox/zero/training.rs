//! Learning by self-play: the policy from the search's visits, the value from the games' results.

use super::{DESIGN, contest::draw_move, planes, search::Searcher};
use crate::sandbox::board::Board;
use game::{Player, Position, Rules, SquareSet, Symmetry};
use nn::{Example, Network, Optimiser, Planes, Update, cross_entropy, softmax, squared_error};
use rand::{RngExt, seq::IndexedRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::{Seed, Stream};
use std::collections::VecDeque;

const GAMES_A_ROUND: u32 = 20;
const STEPS_A_ROUND: usize = 60;
const BATCH: usize = 128;
/// Positions.
const REMEMBERED: usize = 5000;
const FIRST_RATE: f32 = 0.002;
const L2: f32 = 1e-4;
/// How far a round should move the policy, in nats.
const WANTED_DIVERGENCE: f64 = 0.05;

#[derive(Clone, Serialize, Deserialize)]
struct Lesson {
    planes: Planes,
    /// By square.
    visit_shares: Vec<f32>,
    /// For the mover: 1, 0 or -1.
    result: f32,
}

impl Lesson {
    fn choices(&self) -> SquareSet {
        let all = SquareSet::from_bits(u128::MAX >> (u128::BITS as usize - self.visit_shares.len()));
        all - self.planes[0] - self.planes[1]
    }

    fn image(&self, symmetry: Symmetry) -> Self {
        let mut visit_shares = vec![0.0; self.visit_shares.len()];
        for square in self.choices().iter() {
            visit_shares[symmetry.square(square).index()] = self.visit_shares[square.index()];
        }
        Self { planes: self.planes.map(|plane| symmetry.squares(plane)), visit_shares, result: self.result }
    }
}

impl Example for Lesson {
    fn planes(&self) -> Planes {
        self.planes
    }

    fn loss(&self, outputs: &[f32], slopes: &mut [f32]) -> f64 {
        let last = outputs.len() - 1;
        let value = outputs[last].tanh();
        let (error, slope) = squared_error(value, self.result);
        slopes[last] = slope * (1.0 - value * value);
        let share = |square: game::Square| self.visit_shares[square.index()].into();
        error + cross_entropy(outputs, self.choices(), share, slopes)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Round {
    /// All that have been played.
    pub games: u32,
    pub mean_moves: f64,
    pub x_wins: f64,
    pub loss: f64,
    pub divergence: f64,
    pub rate: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub weights: Vec<f32>,
    pub rounds: Vec<Round>,
}

/// All that a round hands on to the next.
#[derive(Serialize, Deserialize)]
pub struct Learner {
    optimiser: Optimiser,
    rate: f32,
    memory: VecDeque<Lesson>,
    pub outcome: Outcome,
}

impl Learner {
    pub fn new(start: &Network) -> Self {
        let outcome = Outcome { weights: start.weights.clone(), rounds: Vec::new() };
        Self { optimiser: Optimiser::default(), rate: FIRST_RATE, memory: VecDeque::new(), outcome }
    }

    fn batch(&self, symmetries: &[Symmetry], random: &mut Stream) -> Vec<Lesson> {
        let draw = |_| {
            let lesson = &self.memory[random.random_range(0..self.memory.len())];
            lesson.image(*symmetries.choose(random).expect("the identity is a symmetry"))
        };
        (0..BATCH).map(draw).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Course {
    pub rules: Rules,
    pub games: u32,
    /// A move; at least 1.
    pub simulations: u32,
    /// Against the starting network, at the end.
    pub test_games: u32,
}

impl Course {
    /// One round of play and of learning. Gives the share of the course that is done.
    pub fn advance(&self, learner: &mut Learner, seed: Seed) -> f64 {
        let played = learner.outcome.rounds.last().map_or(0, |round| round.games);
        if played == self.games {
            return 1.0;
        }
        let before = DESIGN.with_weights(self.rules.into(), learner.outcome.weights.clone());
        let games = self.games.min(played + GAMES_A_ROUND);
        let play = |game: u32| self.play(&before, seed.named("game").nth(game.into()));
        let (lessons, winners): (Vec<_>, Vec<_>) =
            (played..games).into_par_iter().with_max_len(1).map(play).unzip();
        let moves: usize = lessons.iter().map(Vec::len).sum();
        learner.memory.extend(lessons.into_iter().flatten());
        learner.memory.drain(..learner.memory.len().saturating_sub(REMEMBERED));

        let (symmetries, seed) =
            (Symmetry::all(self.rules).collect::<Vec<_>>(), seed.named("learn").nth(played.into()));
        let (mut network, mut random, mut loss, rate) = (before.clone(), seed.stream(), 0.0, learner.rate);
        for _ in 0..STEPS_A_ROUND {
            let batch = learner.batch(&symmetries, &mut random);
            loss += learner.optimiser.step(&mut network, &batch, Update::Adam { rate, l2: L2 }, seed);
        }
        let divergence = divergence([&before, &network], &learner.batch(&symmetries, &mut random));
        let change = (WANTED_DIVERGENCE / divergence.max(f64::MIN_POSITIVE)).sqrt().clamp(0.8, 1.25);
        learner.rate = (rate * change as f32).clamp(FIRST_RATE / 10.0, FIRST_RATE * 2.0);

        let per_game = |count: usize| count as f64 / winners.len() as f64;
        let x_wins = per_game(winners.iter().filter(|&&winner| winner == Some(Player::X)).count());
        let (loss, mean_moves) = (loss / STEPS_A_ROUND as f64, per_game(moves));
        learner.outcome.rounds.push(Round { games, mean_moves, x_wins, loss, divergence, rate });
        learner.outcome.weights = network.weights;
        f64::from(games) / f64::from(self.games)
    }

    fn play(&self, network: &Network, seed: Seed) -> (Vec<Lesson>, Option<Player>) {
        let (mut board, mut searcher) =
            (Board::new(&Position::empty(self.rules)), Searcher::new(network, None));
        let (mut lessons, mut random) = (Vec::new(), seed.stream());
        while !board.is_over() {
            let shares = searcher.search(&mut board, self.simulations, Some(&mut random));
            let mut visit_shares = vec![0.0; self.rules.square_count()];
            shares.iter().for_each(|&(square, share)| visit_shares[square.index()] = share);
            lessons.push(Lesson { planes: planes(&board), visit_shares, result: 0.0 });
            board.place(draw_move(&shares, &mut random));
        }
        if board.winner().is_some() {
            // The winner made the last move.
            for (lesson, result) in lessons.iter_mut().rev().zip([1.0, -1.0].into_iter().cycle()) {
                lesson.result = result;
            }
        }
        (lessons, board.winner())
    }
}

/// The mean Kullback-Leibler divergence of the second network's policy from the first's.
fn divergence(networks: [&Network; 2], lessons: &[Lesson]) -> f64 {
    let of = |lesson: &Lesson| -> f64 {
        let [old, new] = networks.map(|network| {
            let outputs = network.outputs(&[lesson.planes]);
            softmax(lesson.choices(), |square| outputs[square.index()].into())
        });
        old.iter().zip(new).map(|(old, new)| old * (old / new).ln()).sum()
    };
    lessons.par_iter().map(of).collect::<Vec<_>>().iter().sum::<f64>() / lessons.len() as f64
}
