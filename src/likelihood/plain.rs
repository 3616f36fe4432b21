//! The chooser of any model that gives its probabilities outright. Its gradient is by differences.

use crate::chooser::{Chooser, Move};
use crate::interface::Question;
use crate::lapses::Tally;
use game::{Position, Square, SquareSet};
use model::{Model, Planner};
use std::sync::Arc;

pub struct Plain(pub Arc<Model>);

impl Plain {
    fn planner(&self, vector: &[f64]) -> Planner {
        Planner { lapse_rate: 0.0, ..self.0.planner(&self.0.values(vector)) }
    }
}

fn by_square(planner: &Planner, (position, choices): &Question) -> Vec<f64> {
    planner.exact_probabilities(position, Some(*choices)).expect("the model does not search")
}

impl Chooser for Plain {
    type Situation = Question;
    type Players = Vec<Planner>;

    fn situation(&self, position: &Position, choices: SquareSet) -> Question {
        (*position, choices)
    }

    fn row(_: &Question, square: Square) -> usize {
        square.index()
    }

    fn players(&self, vectors: &[Vec<f64>]) -> Vec<Planner> {
        vectors.iter().map(|vector| self.planner(vector)).collect()
    }

    fn shares(&self, question: &Question, planners: &Vec<Planner>) -> Vec<f32> {
        let each =
            Vec::from_iter(planners.iter().flat_map(|own| by_square(own, question)).map(|own| own as f32));
        nn::dense::transposed(&each, question.0.rules().square_count())
    }

    fn played_shares(&self, moves: &[Move<Self>], planners: &Vec<Planner>) -> Vec<f32> {
        let each = moves
            .iter()
            .flat_map(|own| planners.iter().map(|planner| by_square(planner, &own.situation)[own.row]));
        each.map(|share| share as f32).collect()
    }

    fn gradient(&self, moves: &[Move<Self>], vector: &[f64], tally: &mut Tally) -> Vec<f64> {
        const NUDGE: f64 = 1e-5;
        let shares = |axis: usize, nudge: f64| {
            let mut nudged = vector.to_vec();
            nudged[axis] += nudge;
            let planner = self.planner(&nudged);
            moves.iter().map(move |own| by_square(&planner, &own.situation)[own.row])
        };
        let weigh = |(own, share): (&Move<Self>, f64)| {
            f64::from(tally.add(share as f32, own.choices)) / share.max(f64::MIN_POSITIVE)
        };
        let weights = Vec::from_iter(moves.iter().zip(shares(0, 0.0)).map(weigh));
        let slope = |axis| {
            let changes = shares(axis, NUDGE).zip(shares(axis, -NUDGE)).map(|(above, below)| above - below);
            changes.zip(&weights).map(|(change, weight)| weight * change / (2.0 * NUDGE)).sum()
        };
        (0..vector.len()).map(slope).collect()
    }
}
