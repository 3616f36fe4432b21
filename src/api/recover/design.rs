//! The simulated people of a recovery study.

use analysis::recover::{draw_from_prior, draw_truths, play, trials};
use anyhow::{Result, ensure};
use infer::FitOptions;
use model::{Model, Planner};
use std::ops::RangeInclusive;
use std::sync::Arc;

pub struct Options {
    /// With several, each simulates its own people and all are fitted to each.
    pub models: Vec<Arc<Model>>,
    pub people: u32,
    /// By default, as many as the log's participants made.
    pub moves: Option<u32>,
    /// Where a parameter's true values lie, in place of its plausible range.
    pub ranges: Vec<(String, [f64; 2])>,
    /// Draws the true values from the weak prior instead, for simulation-based calibration.
    pub from_prior: bool,
    pub fit: FitOptions,
}

impl Options {
    pub(super) fn takes_choices(&self) -> bool {
        !self.models.iter().any(|model| model.searches())
    }

    /// By parameter of `model`. Each --range must concern one of `models`.
    pub(super) fn ranges(&self, model: &Model, models: &[Arc<Model>]) -> Result<Vec<RangeInclusive<f64>>> {
        let mut ranges: Vec<_> =
            model.parameters.iter().map(|parameter| parameter.plausible.clone()).collect();
        for (name, [low, high]) in &self.ranges {
            let is_known = models.iter().any(|model| model.index_of(name).is_some());
            ensure!(is_known, "--range: model {} has no parameter `{name}`", model.name);
            let Some(index) = model.index_of(name) else { continue };
            let bounds = &model.parameters[index].bounds;
            ensure!(
                bounds.contains(low) && bounds.contains(high),
                "--range: {name} must lie within the bounds of the fit, {} to {}",
                bounds.start(),
                bounds.end()
            );
            ranges[index] = *low..=*high;
        }
        Ok(ranges)
    }
}

pub(super) struct Study<'a> {
    pub run: &'a run::Run,
    pub units: &'a [data::units::Unit<'a>],
    /// By model, then by parameter.
    pub ranges: &'a [Vec<RangeInclusive<f64>>],
    pub options: &'a Options,
    pub method: infer::Method,
    pub seed: stats::Seed,
}

impl Study<'_> {
    /// `model` is the place of the space's model.
    pub fn truths(&self, space: &infer::Space, model: usize, seed: stats::Seed) -> Result<Vec<Vec<f64>>> {
        let (people, seed) = (self.options.people as usize, seed.named("truths"));
        if self.options.from_prior {
            draw_from_prior(space, people, seed)
        } else {
            Ok(draw_truths(space, &self.ranges[model], people, seed))
        }
    }

    /// The moves of the `person`-th, who plays as this planner does.
    pub fn play(&self, person: usize, planner: &Planner, seed: stats::Seed) -> Vec<game::Observation> {
        let trials = trials(self.units, person, self.options.moves.map(|moves| moves as usize));
        play(&trials, self.options.takes_choices(), planner, seed)
    }
}
