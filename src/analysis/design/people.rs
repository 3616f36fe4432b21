//! The simulated people for whom a design is made.

use crate::lookahead::{HORIZON, MEASURES};
use crate::metrics::depth::mean_depth;
use crate::recover::draw_from_prior;
use anyhow::{Result, bail, ensure};
use game::{Position, Square, SquareSet};
use infer::Space;
use likelihood::Players;
use model::horizon::Measures;
use model::{Model, Planner, Sampler};
use rayon::prelude::*;
use stats::Seed;
use std::sync::Arc;

/// Of real searches, for one person's depth. Their error is about a fifth of the spread between people.
const DEPTH_SEARCHES: usize = 64;

#[derive(Clone, Copy)]
pub struct Trial {
    pub position: Position,
    /// Without them, the move is free.
    pub options: Option<SquareSet>,
}

/// What a design is to tell.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Depth,
    /// By its index among the measures of the horizon.
    Horizon(usize),
    /// By its index in the model.
    Parameter(usize),
    /// Which of two made the moves.
    Model,
}

impl Target {
    const DEPTH: &str = "planning_depth";

    /// The name of the model's own measure of looking ahead.
    pub fn usual(model: &Model) -> &'static str {
        if model.has_horizon() { HORIZON } else { Self::DEPTH }
    }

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
        let usual = Self::usual(model);
        if let Some(index) = MEASURES.iter().position(|own| own.0 == name.unwrap_or(usual)) {
            ensure!(
                model.has_horizon(),
                "--target: model {} has no horizon; add --model horizon",
                model.name
            );
            return Ok(Self::Horizon(index));
        }
        match name.unwrap_or(usual) {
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
                    "--target: model {} has no parameter `{name}`; give {usual} or one of {names}",
                    model.name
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
            Target::Horizon(index) => {
                Measures::of(&self.planners[person]).as_ref().map_or(0.0, MEASURES[index].1)
            }
            Target::Parameter(index) => self.truths[person].1[index],
            Target::Model => self.truths[person].0 as f64,
        };
        (0..self.planners.len()).into_par_iter().map(of).collect()
    }

    /// Each answer's probabilities, by person. Only people who do not search have those of a choice.
    pub(super) fn probabilities(&self, &Trial { position, options }: &Trial) -> Vec<(Square, Vec<f32>)> {
        let choices = options.unwrap_or(position.empty_squares());
        let mut moves = Vec::from_iter(choices.iter().map(|square| (square, Vec::new())));
        for players in &self.players {
            moves
                .iter_mut()
                .zip(players(&(position, choices)))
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
