//! The moves that agents make at a board's start, and how their past changes them.

use super::{Agent, Line};
use crate::sandbox::{puzzle::Puzzle, values::Values, values::entropy};
use game::{Position, Square};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::{Estimate, Seed};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prediction {
    /// For the empty squares, in reading order.
    pub probabilities: Vec<f64>,
    /// `None` if the probabilities are exact.
    pub samples: Option<usize>,
}

impl Prediction {
    /// The mean of these agents at the board's start.
    pub fn first(agents: &[Agent], puzzle: &Puzzle, samples: u32, seed: Seed) -> Self {
        Self::after(agents, &puzzle.start, &[], samples, seed.named("first"))
    }

    /// The same at a truncated board's start, for agents who began on the full board.
    pub fn continued(agents: &[Agent], puzzle: &Puzzle, samples: u32, seed: Seed) -> Option<Self> {
        let (start, moves) = puzzle.full_start().zip(puzzle.last_moves)?;
        Some(Self::after(agents, &start, &moves, samples, seed.named("continued")))
    }

    /// An agent thinks before each of the `moves` as it always does, and is then made to play it.
    fn after(agents: &[Agent], start: &Position, moves: &[Square], samples: u32, seed: Seed) -> Self {
        let empty = moves.iter().fold(*start, |position, &square| position.after(square)).empty_squares();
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
