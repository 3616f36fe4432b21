//! Simulated people: a strategy alone, or a search in the head before each placement.

mod line;
pub(super) mod mcts;
pub mod roster;

pub use line::{Agent, InternalSearch};

use super::{log::Attempt, puzzle::Puzzle, values::Values, values::entropy};
use game::{Player, Position, Square};
use line::Line;
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::{Estimate, Seed};

/// A simulated attempt. Squares are given by index.
#[derive(Serialize, Deserialize)]
pub struct Play {
    /// A reset stands between one line and the next.
    pub lines: Vec<Vec<usize>>,
    /// The first move of most of the lines that X won, or else of most lines.
    pub answer: usize,
}

impl Agent {
    /// Plays lines until the game ends or X's moves are used up, for at least one placement in all.
    pub fn attempt(&self, puzzle: &Puzzle, placements: usize, seed: Seed) -> Play {
        let longest = puzzle.moves_to_win.map_or(usize::MAX, |moves| 2 * moves - 1);
        let (mut random, mut left) = (seed.stream(), placements.max(1));
        let (mut lines, mut support) = (Vec::new(), vec![(0, 0); puzzle.rules().square_count()]);
        while left > 0 {
            let (mut line, mut squares) = (Line::new(self, &puzzle.start), Vec::new());
            while squares.len() < longest.min(left) && !line.board.is_over() {
                let lapses = random.random::<f64>() < self.parameters.lapse;
                let empty = line.board.empty_squares();
                let square = if lapses { empty.any(&mut random) } else { line.think(&mut random) };
                line.play(square);
                squares.push(square.index());
            }
            let (wins, tries) = &mut support[squares[0]];
            *wins += usize::from(line.board.has_won(Player::X));
            *tries += 1_usize;
            left -= squares.len();
            lines.push(squares);
        }
        let answer = lines.iter().map(|line| line[0]).max_by_key(|&first| support[first]);
        Play { answer: answer.expect("there is a line"), lines }
    }

    /// For each of a person's placements, the share of `samples` searches that choose it too. The agent has
    /// thought before each earlier mark of that line. After a win all squares are equally likely.
    pub(super) fn agreement(&self, attempt: &Attempt, samples: u32, seed: Seed) -> Vec<f64> {
        let Some(start) = attempt.placements.first().map(|first| first.position) else { return Vec::new() };
        let (mut line, mut hits) = (Line::new(self, &start), vec![0.0; attempt.placements.len()]);
        for sample in 0..samples {
            let mut random = seed.nth(sample.into()).stream();
            let mut follow = |line: &mut Line, square| {
                let chance = (line.board.empty_squares().len() as f64).recip();
                let hit =
                    if line.board.is_over() { chance } else { (line.think(&mut random) == square).into() };
                line.play(square);
                hit
            };
            let mut stack = Vec::new();
            line.restart(&start);
            for (hits, (depth, placement)) in hits.iter_mut().zip(attempt.with_depths()) {
                if depth < stack.len() {
                    stack.truncate(depth);
                    line.restart(&start);
                    for &square in &stack {
                        follow(&mut line, square);
                    }
                }
                *hits += follow(&mut line, placement.square);
                stack.push(placement.square);
            }
        }
        hits.into_iter().map(|hits| hits / f64::from(samples)).collect()
    }
}

/// The moves that agents make in one position.
#[derive(Serialize, Deserialize)]
pub struct Prediction {
    /// For the empty squares, in reading order.
    pub probabilities: Vec<f64>,
    /// `None` if the probabilities are exact.
    pub samples: Option<usize>,
}

impl Prediction {
    /// The mean of these agents. Each thinks before each of the `moves` as it always does, and is then made
    /// to play it.
    pub fn after(agents: &[Agent], start: &Position, moves: &[Square], samples: u32, seed: Seed) -> Self {
        let empty = moves.iter().copied().fold(*start, Position::after).empty_squares();
        let mut probabilities = vec![0.0; empty.len()];
        for (index, agent) in agents.iter().enumerate() {
            let own = if agent.search.is_some() {
                let sample = |sample: u32| {
                    let mut random = seed.nth(index as u64).nth(sample.into()).stream();
                    let mut line = Line::new(agent, start);
                    for &square in moves {
                        line.think(&mut random);
                        line.play(square);
                    }
                    line.think(&mut random)
                };
                let mut counts = Values::ZERO;
                for square in (0..samples).into_par_iter().map(sample).collect::<Vec<_>>() {
                    counts[square] += 1.0;
                }
                counts.normalise(empty);
                counts.add_lapse(empty, agent.parameters.lapse);
                counts
            } else {
                let mut line = Line::new(agent, start);
                moves.iter().for_each(|&square| line.play(square));
                line.policy.probabilities(&line.board, agent.parameters)
            };
            for (mean, square) in probabilities.iter_mut().zip(empty.iter()) {
                *mean += own[square] / agents.len() as f64;
            }
        }
        let is_sampled = agents.iter().any(|agent| agent.search.is_some());
        Self { probabilities, samples: is_sampled.then_some(samples as usize * agents.len()) }
    }

    /// The entropy, and its Monte Carlo error by the delta method.
    pub fn entropy(&self) -> Estimate {
        let entropy = entropy(&self.probabilities);
        let possible = self.probabilities.iter().filter(|&&share| share > 0.0);
        let variance: f64 = possible.map(|share| share * (share.ln() + entropy).powi(2)).sum();
        let se = self.samples.map_or(0.0, |samples| (variance / samples as f64).sqrt());
        Estimate { value: entropy, se }
    }
}
