//! The simulated people for whom a design is made.

use super::Trial;
use crate::metrics::depth::mean_depth;
use crate::recover::draw_from_prior;
use anyhow::{Result, bail, ensure};
use game::{Position, Square};
use infer::Space;
use likelihood::Players;
use model::{Model, Planner, Sampler};
use rayon::prelude::*;
use stats::Seed;
use std::sync::Arc;

/// Of real searches, for one person's depth. Their error is about a fifth of the spread between people.
const DEPTH_SEARCHES: usize = 64;

/// What a design is to tell.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Depth,
    /// By its index in the model.
    Parameter(usize),
    /// Which of two made the moves.
    Model,
}

impl Target {
    pub const DEPTH: &str = "planning_depth";

    pub fn new(name: Option<&str>, models: &[Arc<Model>]) -> Result<Self> {
        let model = match (models, name) {
            ([model], _) => model,
            ([_, _], None) => return Ok(Self::Model),
            ([_, _], Some(_)) => {
                bail!("with two models, the design tells them apart; leave out --target, or name one model")
            }
            _ => bail!("--model names {} models; give one, or two to tell apart", models.len()),
        };
        let names = Vec::from_iter(model.parameters.iter().map(|parameter| &*parameter.name)).join(", ");
        match name.unwrap_or(Self::DEPTH) {
            Self::DEPTH => {
                let has_tree = model.planner(&model.typical_values()).mean_work() > 1.0;
                ensure!(
                    has_tree,
                    "model {} has no planning depth to measure; --target takes {names}",
                    model.name
                );
                Ok(Self::Depth)
            }
            name => match model.index_of(name) {
                Some(index) => Ok(Self::Parameter(index)),
                None => bail!(
                    "--target: model {} has no parameter `{name}`; give {} or one of {names}",
                    model.name,
                    Self::DEPTH
                ),
            },
        }
    }
}

pub struct People {
    /// Those of the first model come first.
    pub planners: Vec<Planner>,
    /// By person: the model's place, and the parameters on the scales on which they are fitted.
    truths: Vec<(usize, Vec<f64>)>,
    /// By model.
    players: Vec<Players>,
}

impl People {
    /// From the weak prior, equally many of each model.
    pub fn draw(models: &[Space], count: usize, seed: Seed) -> Result<Self> {
        let mut people = Self { planners: Vec::new(), truths: Vec::new(), players: Vec::new() };
        for (place, space) in models.iter().enumerate() {
            let (model, seed) = (&space.model, seed.nth(place as u64));
            let vectors = draw_from_prior(space, count / models.len(), seed)?;
            let coordinates = Vec::from_iter(vectors.iter().map(|values| model.coordinates(values)));
            people.planners.extend(vectors.iter().map(|values| model.planner(values)));
            people.players.push(space.likelihood()?.players(&coordinates));
            people.truths.extend(coordinates.into_iter().map(|own| (place, own)));
        }
        Ok(people)
    }

    /// By person. Depth is measured on `probes`.
    pub fn targets(&self, target: Target, probes: &[Position], seed: Seed) -> Vec<f64> {
        let of = |person: usize| match target {
            Target::Depth => {
                mean_depth(probes, &self.planners[person..=person], DEPTH_SEARCHES, seed.nth(person as u64))
                    .value
            }
            Target::Parameter(index) => self.truths[person].1[index],
            Target::Model => self.truths[person].0 as f64,
        };
        (0..self.planners.len()).into_par_iter().map(of).collect()
    }

    /// Each empty square's probabilities, by person.
    pub(super) fn probabilities(&self, position: &Position) -> Vec<(Square, Vec<f32>)> {
        let mut moves = Vec::from_iter(position.empty_squares().iter().map(|square| (square, Vec::new())));
        for players in &self.players {
            moves
                .iter_mut()
                .zip(players(&(*position, position.empty_squares())))
                .for_each(|((_, each), more)| each.extend(more));
        }
        moves
    }
}

/// Each person's answer, from a real search.
pub(super) fn play(planners: &[Planner], trial: &Trial, seed: Seed) -> Vec<Square> {
    /// People who share a sampler.
    const BATCH: usize = 50;
    let batch = |(number, planners): (usize, &[Planner])| {
        Sampler::offering(&trial.position, trial.options, |sampler| {
            let choose = |(at, planner)| sampler.choose(planner, seed.nth(number as u64).nth(at)).0;
            (0..).zip(planners).map(choose).collect::<Vec<_>>()
        })
    };
    planners.par_chunks(BATCH).enumerate().flat_map_iter(batch).collect()
}
