//! The population as it truly is, in a planned study.

use super::plan::Plan;
use crate::effects::population::{Population, slope};
use crate::effects::sampling;
use crate::effects::surface::Surface;
use crate::lookahead::{HORIZON, TESTED};
use crate::metrics::Probes;
use crate::metrics::depth::mean_depth;
use anyhow::{Context, Result, bail, ensure};
use infer::population::people::People;
use infer::population::regression::Regression;
use nalgebra::{DMatrix, DVector};
use optimize::hierarchy::Draw;
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use stats::{Seed, covariance, mean, root, standard_deviation};

pub(super) const DEPTH: &str = "planning_depth";
const QUALITY: &str = "heuristic_quality";

/// What a measure does along the predictor.
#[derive(Clone, Copy)]
pub enum Change {
    /// Its mean rises by so much for one unit.
    By(f64),
    /// People's true values correlate with the predictor.
    Correlation(f64),
}

pub struct Truth<'a> {
    pub(super) plan: &'a Plan,
    /// Of the plan's smallest size. Its rows are those of the `draw`.
    pub(super) population: Population<'a>,
    /// Its fixed coefficients are an intercept and a slope for each axis.
    pub(super) draw: Draw,
}

/// The shortest way to another value of the quantity, in standard deviations of the weak prior.
fn direction(
    regression: &Regression,
    probes: &Probes,
    centre: &DVector<f64>,
    name: &str,
) -> Result<DVector<f64>> {
    const NUDGE: f64 = 0.1;
    let (space, names, spread) = (regression.space, regression.names(), &regression.hierarchy.spread);
    let limit = space.limit().map(|(axis, _)| axis).filter(|_| name == DEPTH);
    let of_quality = |axis: usize| {
        let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
            let mut point = centre.clone();
            point[axis] += nudge;
            probes.heuristic_quality(&regression.planner(point.data.into())).unwrap_or(0.0)
        });
        (above - below) / (2.0 * NUDGE)
    };
    let steepest =
        |slope: &dyn Fn(usize) -> f64| DVector::from_fn(names.len(), |at, _| spread[at] * slope(at));
    let way = match (
        names.iter().position(|own| *own == name).or(limit),
        TESTED.iter().find(|own| own.0 == name),
    ) {
        (Some(axis), _) => DVector::from_fn(names.len(), |at, _| f64::from(at == axis)),
        (None, Some(&measure)) if space.model.has_horizon() => steepest(&|axis| slope(space, measure, axis)),
        (None, Some(_)) => bail!("model {} has no horizon; add --model horizon", space.model.name),
        (None, None) if name == QUALITY && space.model.searches() => steepest(&of_quality),
        (None, None) => bail!(
            "`{name}` cannot be changed; give {}, or one of {}",
            if space.model.has_horizon() { HORIZON.into() } else { format!("{DEPTH}, {QUALITY}") },
            names.join(", ")
        ),
    };
    way.try_normalize(0.0).with_context(|| format!("no free parameter moves {name}"))
}

impl<'a> Truth<'a> {
    /// The `people` are those at the mean of the predictor.
    pub fn new(
        (plan, regression): (&'a Plan, &'a Regression),
        probes: &Probes,
        people: &People,
        (name, change): (&str, Change),
        seed: Seed,
    ) -> Result<Self> {
        /// The shifts that are tried, in standard deviations of the weak prior.
        const FURTHEST: f64 = 4.0;
        const LABELS: usize = 3000;
        let (way, hierarchy) = (direction(regression, probes, &people.mean, name)?, &regression.hierarchy);
        let by_column = [&people.covariance, &people.slope_covariance];
        let covariance = DMatrix::from_fn(hierarchy.random.len(), hierarchy.random.len(), |first, second| {
            let (first, second) = (hierarchy.random[first], hierarchy.random[second]);
            f64::from(first.column == second.column) * by_column[first.column][(first.axis, second.axis)]
        });
        let factor = covariance.cholesky().context("the pilot's covariances have been changed")?.l();
        let shifted = |shift: f64| {
            let each =
                (0..way.len()).flat_map(|at| [people.mean[at], shift * way[at] * hierarchy.spread[at] + 0.0]);
            Draw { fixed: each.collect(), root: factor.clone() }
        };
        let labels = sampling::label(
            regression,
            probes,
            &[0.0, 1.0, 2.5].map(shifted),
            &[],
            LABELS,
            seed.named("labels"),
        );
        let population = Population::new(regression, Surface::all(regression.space, probes, &labels));
        let mut truth = Self { plan, population, draw: shifted(0.0) };
        let effect = truth.effect(name)?;
        truth.draw = match change {
            Change::By(0.0) => shifted(0.0),
            Change::By(change) => {
                let reached = |shift: f64| truth.population.derive(&shifted(shift), None).effects[effect];
                let most = reached(FURTHEST);
                ensure!(
                    change.abs() < most.abs(),
                    "in this population, {name} can change by {:.3} at most",
                    most.abs()
                );
                shifted(root(|shift| (change - reached(shift)) * most.signum(), -FURTHEST, FURTHEST))
            }
            Change::Correlation(wanted) => {
                truth.correlated(truth.population.effects[effect].quantity, wanted)?
            }
        };
        Ok(truth)
    }

    /// The predictor explains a part of how people differ, along the way on which that goes most with the quantity.
    fn correlated(&self, quantity: usize, wanted: f64) -> Result<Draw> {
        const PEOPLE: u64 = 20_000;
        let (Draw { fixed, root }, regression) = (&self.draw, self.population.regression);
        let scores = Vec::from_iter((0..PEOPLE).map(|person| self.normals(Seed::new(0).nth(person))));
        let value = |scores: &DVector<f64>| {
            let point = regression.hierarchy.point(&[1.0, 0.0], fixed, (root * scores).as_slice());
            self.population.quantities(point, &self.population.surfaces)[quantity]
        };
        let values = Vec::from_iter(scores.iter().map(value));
        let along = |at: usize, _| covariance(&values, &Vec::from_iter(scores.iter().map(|own| own[at])));
        let way = DVector::from_fn(root.nrows(), along);
        let most = (way.norm() / standard_deviation(&values)).min(1.0);
        ensure!(
            wanted.abs() < 0.95 * most,
            "in this population, it can correlate by {:.2} at most",
            0.95 * most
        );
        let slopes = root * way.normalize() * (wanted / most);
        let rest = (root * root.transpose() - &slopes * slopes.transpose()).cholesky().expect("some is left");
        let unit = regression.design.columns[1].unit;
        let fixed = fixed.chunks(2).zip(&slopes).flat_map(|(own, slope)| [own[0], slope / unit]);
        Ok(Draw { fixed: fixed.collect(), root: rest.l() })
    }

    pub fn effect(&self, name: &str) -> Result<usize> {
        let names = self.population.names();
        effect_on(&self.population, name).with_context(|| format!("give one of {}", names.join(", ")))
    }

    fn normals(&self, seed: Seed) -> DVector<f64> {
        let mut random = seed.stream();
        DVector::from_fn(self.draw.root.nrows(), |_, _| random.sample::<f64, _>(StandardNormal))
    }

    /// Of the draw, at any value of the predictor.
    pub(super) fn row(&self, value: f64) -> Vec<f64> {
        let design = &self.population.regression.design;
        let [_, row] = design.rows_at(&design.shown[0], value);
        row
    }

    /// The linear predictors of the `person` of this seed.
    pub(super) fn point(&self, value: f64, person: Seed) -> Vec<f64> {
        let own = &self.draw.root * self.normals(person);
        self.population.regression.hierarchy.point(&self.row(value), &self.draw.fixed, own.as_slice())
    }

    /// The true effect. That on depth is from fresh searches, so that it can show an error of the surface.
    pub fn size(&self, name: &str, probes: &Probes, seed: Seed) -> Result<f64> {
        const CELLS: usize = 8000;
        const SEARCHES: usize = 10;
        if name != DEPTH {
            return Ok(self.population.derive(&self.draw, None).effects[self.effect(name)?]);
        }
        let values =
            self.plan.values(if self.plan.is_between { self.plan.smallest().people.min(20) } else { 1 });
        let slope = |person: Seed| {
            let depth = |&value: &f64| {
                let planner = self.population.regression.planner(self.point(value, person));
                mean_depth(probes.positions(), &[planner], SEARCHES, person.named("searches")).value
            };
            stats::slope(&values, &Vec::from_iter(values.iter().map(depth)))
        };
        let people = (0..(CELLS / values.len()) as u64).into_par_iter();
        Ok(mean(&people.map(|person| slope(seed.nth(person))).collect::<Vec<_>>()))
    }
}

/// That of the predictor.
pub(super) fn effect_on(population: &Population, name: &str) -> Option<usize> {
    let names = population.names();
    population.effects.iter().position(|own| names[own.quantity] == name && own.column == 1)
}
