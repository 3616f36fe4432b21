//! The likelihood that samplers and designs use: without noise, with a gradient, exact or emulated.

use crate::chooser::{Chooser, Move};
use crate::emulated::Emulated;
use crate::lapses::{Lapses, Tally, mixed};
use game::{Observation, Position, Square, SquareSet};
use model::Model;
use rayon::prelude::*;
use std::sync::Arc;

/// A position, and the squares among which the player chooses.
pub type Question = (Position, SquareSet);

/// A vector has a coordinate for each of the model's parameters: see [`Model::coordinates`].
pub trait Likelihood: Send + Sync {
    /// `None` if it is exact.
    fn emulated(&self) -> Option<&Emulated>;

    /// Does the work that no vector changes. `report` hears the share that is done.
    fn situations(self: Arc<Self>, questions: &[Question], report: &dyn Fn(f64)) -> Box<dyn Situations>;

    fn players(self: Arc<Self>, vectors: &[Vec<f64>]) -> Players;

    fn moves(self: Arc<Self>, observations: &[Observation], report: &dyn Fn(f64)) -> Box<dyn Moves> {
        let questions = Vec::from_iter(observations.iter().map(Observation::question));
        self.situations(&questions, report).moves(&mut observations.iter().map(|own| own.played).enumerate())
    }
}

/// Gives any question's probabilities: by choice in reading order, then by vector.
pub type Players = Box<dyn Fn(&Question) -> Vec<Vec<f32>> + Send + Sync>;

pub trait Situations: Send + Sync {
    /// Each is the index of a question, and the square that answers it. This takes little time or memory.
    fn moves(&self, played: &mut dyn Iterator<Item = (usize, Square)>) -> Box<dyn Moves>;
}

pub trait Moves: Send + Sync {
    /// By vector, then by move.
    fn log_probabilities(&self, vectors: &[Vec<f64>]) -> Vec<Vec<f32>>;

    /// Those of one vector, and the gradient of their sum.
    fn with_gradient(&self, vector: &[f64]) -> (Vec<f32>, Vec<f64>);

    /// By move, under the average of these vectors.
    fn mean_probabilities(&self, vectors: &[Vec<f64>]) -> Vec<f64> {
        let logs = self.log_probabilities(vectors);
        let mean =
            |at: usize| logs.iter().map(|own| f64::from(own[at].exp())).sum::<f64>() / logs.len() as f64;
        (0..logs[0].len()).map(mean).collect()
    }

    /// By vector.
    fn log_likelihoods(&self, vectors: &[Vec<f64>]) -> Vec<f64> {
        self.log_probabilities(vectors).iter().map(|logs| stats::total(logs)).collect()
    }
}

/// The likelihood of a model that chooses so.
pub fn with_lapses(model: &Model, chooser: impl Chooser) -> Arc<dyn Likelihood> {
    Arc::new(Lapsing { chooser, lapses: Lapses::of(model) })
}

struct Lapsing<C> {
    chooser: C,
    lapses: Lapses,
}

impl<C: Chooser> Lapsing<C> {
    fn ready(&self, vectors: &[Vec<f64>]) -> (C::Players, Vec<f32>) {
        (self.chooser.players(vectors), vectors.iter().map(|vector| self.lapses.rate(vector)).collect())
    }
}

impl<C: Chooser> Likelihood for Lapsing<C> {
    fn emulated(&self) -> Option<&Emulated> {
        (&self.chooser as &dyn std::any::Any).downcast_ref()
    }

    fn situations(self: Arc<Self>, questions: &[Question], report: &dyn Fn(f64)) -> Box<dyn Situations> {
        const BATCH: usize = 256;
        let (prepare, mut all) = (
            |(position, choices): &Question| {
                (Arc::new(self.chooser.situation(position, *choices)), choices.len())
            },
            Vec::new(),
        );
        for batch in questions.chunks(BATCH) {
            all.par_extend(batch.par_iter().with_max_len(8).map(prepare));
            report(all.len() as f64 / questions.len() as f64);
        }
        Box::new(Prepared { likelihood: self, all })
    }

    fn players(self: Arc<Self>, vectors: &[Vec<f64>]) -> Players {
        let (players, rates) = self.ready(vectors);
        Box::new(move |(position, choices)| {
            let situation = self.chooser.situation(position, *choices);
            let shares = self.chooser.shares(&situation, &players);
            let of_square = |square| {
                let own = shares[C::row(&situation, square) * rates.len()..].iter().zip(&rates);
                own.map(|(&share, &rate)| mixed(share, rate, choices.len())).collect()
            };
            choices.iter().map(of_square).collect()
        })
    }
}

/// Situations, or moves.
struct Prepared<C: Chooser, Each> {
    likelihood: Arc<Lapsing<C>>,
    all: Vec<Each>,
}

impl<C: Chooser> Situations for Prepared<C, (Arc<C::Situation>, usize)> {
    fn moves(&self, played: &mut dyn Iterator<Item = (usize, Square)>) -> Box<dyn Moves> {
        let answer = |(question, square): (usize, Square)| {
            let (situation, choices) = self.all[question].clone();
            Move::<C> { row: C::row(&situation, square), situation, choices }
        };
        Box::new(Prepared { likelihood: self.likelihood.clone(), all: played.map(answer).collect() })
    }
}

impl<C: Chooser> Moves for Prepared<C, Move<C>> {
    fn log_probabilities(&self, vectors: &[Vec<f64>]) -> Vec<Vec<f32>> {
        let (players, rates) = self.likelihood.ready(vectors);
        let shares = self.likelihood.chooser.played_shares(&self.all, &players);
        let of_vector = |(at, &rate): (usize, &f32)| {
            let own = self.all.iter().zip(shares.chunks(rates.len()));
            own.map(|(played, shares)| mixed(shares[at], rate, played.choices).ln()).collect()
        };
        rates.iter().enumerate().map(of_vector).collect()
    }

    fn with_gradient(&self, vector: &[f64]) -> (Vec<f32>, Vec<f64>) {
        let Lapsing { chooser, lapses } = &*self.likelihood;
        let mut tally = Tally::new(lapses.rate(vector), self.all.len());
        let mut gradient = chooser.gradient(&self.all, vector, &mut tally);
        lapses.add_slope(vector, &tally, &mut gradient);
        (tally.logs, gradient)
    }
}
