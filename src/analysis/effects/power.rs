//! Planned studies of two conditions: their people, a quick forecast of their power, and whole simulations.

use super::forecast::{Forecast, USABLE_SHARE};
use super::population::{Population, slope};
use super::sampling::{self, Posterior, Sample, Summary};
use super::surface::Surface;
use crate::lookahead::{HORIZON, TESTED};
use crate::metrics::Probes;
use crate::metrics::depth::mean_depth;
use anyhow::{Context, Result, bail, ensure};
use game::Square;
use infer::engine::hierarchy::{Prepared, Study, played};
use infer::population::design::{Cell, Design};
use infer::population::formula::Formulas;
use infer::population::predictors::Variable;
use infer::population::regression::{PEOPLES_SHARES, PRIOR_PEOPLE, Regression};
use infer::{Effort, Space};
use likelihood::Question;
use nalgebra::{DMatrix, DVector};
use optimize::hierarchy::{Chain, Draw};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use stats::gaussian::invert;
use stats::{Seed, root};

pub const FORMULA: &str = "all ~ condition + (1 | participant)";
pub const CONDITIONS: [&str; 2] = ["A", "B"];

#[derive(Clone, Copy, serde::Serialize)]
pub struct Size {
    pub people: usize,
    /// Of one person in one condition.
    pub moves: usize,
    /// Whether each person is in just one condition.
    pub is_between: bool,
}

impl Size {
    fn cells_a_person(self) -> usize {
        if self.is_between { 1 } else { 2 }
    }

    /// The person and the condition of a trial.
    pub fn place_of(self, trial: usize) -> (usize, usize) {
        (trial / (self.cells_a_person() * self.moves), trial / self.moves % 2)
    }

    pub fn regression(self, space: &Space) -> Regression<'_> {
        let formulas = Formulas::parse(FORMULA, space).expect("it is sound");
        let places = (0..self.people * self.cells_a_person() * self.moves).map(|trial| self.place_of(trial));
        let (people, values): (Vec<_>, _) =
            places.map(|(person, condition)| ((person + 1).to_string(), condition as f64)).unzip();
        let variable = Variable {
            predictor: formulas.predictors().remove(0),
            categories: CONDITIONS.map(String::from).into(),
            values,
        };
        Regression::new(space, Design::new(&formulas, &people, vec![variable]).expect("it is sound"))
    }
}

/// Enough of these questions to stand for them all, in random order.
pub fn boards(mut positions: Vec<Question>, seed: Seed) -> Vec<Question> {
    const MOST: usize = 2000;
    positions.shuffle(&mut seed.named("boards").stream());
    positions.truncate(MOST);
    positions
}

/// The mean and the covariance of people's linear predictors. The weak prior counts as a few more people.
pub fn people(space: &Space, pilot: &[&[f64]]) -> (DVector<f64>, DMatrix<f64>) {
    let weak = space.weak_prior();
    let point = |values: &&[f64]| {
        DVector::from_vec(
            space
                .free()
                .map(|(at, own)| {
                    own.scale.coordinate(values[at].clamp(*own.bounds.start(), *own.bounds.end()))
                })
                .collect(),
        )
    };
    let points = Vec::from_iter(pilot.iter().map(point));
    let mean =
        if points.is_empty() { weak.mean } else { points.iter().sum::<DVector<f64>>() / points.len() as f64 };
    let expected = invert(weak.precision) * PEOPLES_SHARES[0] * PRIOR_PEOPLE;
    let scatter =
        points.iter().map(|own| own - &mean).fold(expected, |sum, gap| sum + &gap * gap.transpose());
    (mean, scatter / (PRIOR_PEOPLE + points.len().saturating_sub(1) as f64))
}

/// The population as it truly is, in a planned study.
pub struct Truth<'a> {
    population: Population<'a>,
    /// Its fixed coefficients are an intercept and a slope for each axis.
    pub draw: Draw,
}

impl<'a> Truth<'a> {
    /// The conditions lie half the `change` in the quantity `name` to each side of the people's mean.
    pub fn new(
        regression: &'a Regression,
        probes: &Probes,
        (mean, covariance): (DVector<f64>, DMatrix<f64>),
        (name, change): (&str, f64),
        seed: Seed,
    ) -> Result<Self> {
        /// The shifts that are tried, in standard deviations of the weak prior.
        const FURTHEST: f64 = 4.0;
        const LABELS: usize = 3000;
        let (space, factor) =
            (regression.space, covariance.cholesky().expect("the weak prior keeps it positive"));
        let (names, spread) = (regression.names(), &regression.hierarchy.spread);
        let limit = space.limit().map(|(axis, _)| axis).filter(|_| name == "planning_depth");
        let direction = match (
            names.iter().position(|own| *own == name).or(limit),
            TESTED.iter().find(|own| own.0 == name),
        ) {
            (Some(axis), _) => DVector::from_fn(names.len(), |at, _| f64::from(at == axis)),
            // The shortest way to another horizon.
            (None, Some(&measure)) if space.model.has_horizon() => {
                DVector::from_fn(names.len(), |axis, _| spread[axis] * slope(space, measure, axis))
                    .normalize()
            }
            (None, Some(_)) => {
                bail!("--change: model {} has no horizon; add --model horizon", space.model.name)
            }
            (None, None) => bail!(
                "--change: `{name}` cannot be changed; give {}, or one of {}",
                if space.model.has_horizon() { HORIZON } else { "planning_depth" },
                names.join(", ")
            ),
        };
        ensure!(direction.max() > 0.0 || direction.min() < 0.0, "--change: no free parameter moves {name}");
        let shifted = |shift: f64| {
            let fixed =
                (0..names.len()).flat_map(|axis| [mean[axis], shift * direction[axis] * spread[axis] + 0.0]);
            Draw { fixed: fixed.collect(), root: factor.l() }
        };
        let labels = sampling::label(
            regression,
            probes,
            &[0.0, 1.0, 2.5].map(shifted),
            &[],
            LABELS,
            seed.named("labels"),
        );
        let mut truth = Self {
            population: Population::new(regression, Surface::all(space, probes, &labels)),
            draw: shifted(0.0),
        };
        let effect = truth.effect(name)?;
        let reached = |shift: f64| truth.population.derive(&shifted(shift), None).effects[effect];
        let most = reached(FURTHEST);
        ensure!(
            change.abs() < most.abs(),
            "--change: in this population, {name} can change by {:.3} at most",
            most.abs()
        );
        let shift = if change == 0.0 {
            0.0
        } else {
            root(|shift| (change - reached(shift)) * most.signum(), -FURTHEST, FURTHEST)
        };
        truth.draw = shifted(shift);
        Ok(truth)
    }

    pub fn effect(&self, name: &str) -> Result<usize> {
        effect_of_condition(&self.population, name)
            .with_context(|| format!("--test: give one of {}", self.population.names().join(", ")))
    }

    fn person(&self, seed: Seed) -> Vec<f64> {
        let mut random = seed.stream();
        (&self.draw.root
            * DVector::from_fn(self.draw.root.nrows(), |_, _| random.sample::<f64, _>(StandardNormal)))
        .data
        .into()
    }

    /// The true effect. That on depth is from fresh searches, so that it can show an error of the surface.
    pub fn size(&self, name: &str, probes: &Probes, seed: Seed) -> Result<f64> {
        const PEOPLE: u64 = 4000;
        const SEARCHES: usize = 10;
        if name != "planning_depth" {
            return Ok(self.population.derive(&self.draw, None).effects[self.effect(name)?]);
        }
        let Regression { hierarchy, .. } = self.population.regression;
        let change = |seed: Seed| {
            let [first, second] = [-0.5, 0.5].map(|condition| {
                let planner = self.population.regression.planner(hierarchy.point(
                    &[1.0, condition],
                    &self.draw.fixed,
                    &self.person(seed),
                ));
                mean_depth(probes.positions(), &[planner], SEARCHES, seed.named("searches")).value
            });
            second - first
        };
        Ok(stats::mean(
            &(0..PEOPLE).into_par_iter().map(|person| change(seed.nth(person))).collect::<Vec<_>>(),
        ))
    }

    /// By trial, its board and the true model's move. Each person begins elsewhere in the boards.
    fn play(
        &self,
        regression: &Regression,
        Setting { boards, .. }: Setting,
        seed: Seed,
    ) -> Vec<(usize, Square)> {
        let mut asked = Vec::new();
        for cell in &regression.design.cells {
            let start = seed.named("start").nth(asked.len() as u64).bits() as usize % boards.len();
            asked.extend((0..boards.len()).cycle().skip(start).take(cell.trials.len()));
        }
        let played = played(
            regression,
            |trial| boards[asked[trial]],
            |cell| self.point(cell, seed),
            seed.named("moves"),
        );
        asked.into_iter().zip(played).collect()
    }

    fn point(&self, cell: &Cell, seed: Seed) -> Vec<f64> {
        let (hierarchy, person) = (
            &self.population.regression.hierarchy,
            self.person(seed.named("people").nth(cell.person as u64)),
        );
        hierarchy.point(&[1.0, cell.raw[1] - 0.5], &self.draw.fixed, &person)
    }

    /// Plays a whole study and analyses it as `effects --effort quick` would, with two chains.
    pub fn simulate(
        &self,
        size: Size,
        tested: &str,
        setting: Setting,
        seed: Seed,
    ) -> (Vec<(usize, Square)>, Summary) {
        let regression = size.regression(self.population.regression.space);
        let moves = self.play(&regression, setting, seed);
        let study = Study::new(&regression, setting.prepared, |trial| moves[trial]);
        let samples = [0, 1].map(|number| {
            let seed = seed.named("chain").nth(number);
            let mut chain = Chain::new(&regression.hierarchy, seed);
            while study.advance(&mut chain, Effort::Quick, seed) < 1.0 {}
            Sample::of(chain, &regression, setting.probes, seed)
        });
        let posterior = Posterior::new(&regression, setting.probes, samples.iter().collect(), seed);
        let summary =
            posterior.summary(effect_of_condition(&posterior.population, tested).expect("the truth has it"));
        (moves, summary)
    }

    /// `effect` is the one that is tested.
    pub fn forecast(&self, effect: usize, setting: Setting, seed: Seed) -> Forecast {
        const SIZE: Size = Size { people: 100, moves: 300, is_between: false };
        const NUDGE: f64 = 0.02;
        let regression = SIZE.regression(self.population.regression.space);
        let (moves, axes) = (self.play(&regression, setting, seed), regression.links.len());
        let information = |cell: &Cell| {
            let (point, mut score, mut sum) =
                (self.point(cell, seed), DVector::zeros(axes), DMatrix::zeros(axes, axes));
            for &trial in &cell.trials {
                let one = setting.prepared.moves([moves[trial]].into_iter());
                regression.evaluate(&*one, &point, score.as_mut_slice());
                sum.ger(1.0 / SIZE.moves as f64, &score, &score, 1.0);
            }
            sum.data.into()
        };
        let at = |fixed: Vec<f64>| {
            self.population.derive(&Draw { fixed, root: self.draw.root.clone() }, None).effects[effect]
        };
        // The intercepts only scale an effect. Whether it is 0 hangs on the slopes.
        let slope = |coefficient: usize| {
            let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
                let mut fixed = self.draw.fixed.clone();
                fixed[coefficient] += nudge;
                if coefficient % 2 == 1 { at(fixed) } else { 0.0 }
            });
            (above - below) / (2.0 * NUDGE)
        };
        Forecast {
            informations: regression.design.cells.par_iter().map(information).collect(),
            gradient: (0..2 * axes).map(slope).collect(),
        }
    }

    /// The power of a study, and the width of its interval.
    pub fn power(&self, forecast: &Forecast, size: Size) -> [f64; 2] {
        forecast.at(
            &self.population.regression.hierarchy,
            &self.draw,
            [size.people, size.cells_a_person(), size.moves],
            self.population.regression.space.emulator().map_or(1.0, |_| USABLE_SHARE),
        )
    }
}

fn effect_of_condition(population: &Population, name: &str) -> Option<usize> {
    let names = population.names();
    population.effects.iter().position(|own| names[own.quantity] == name && own.column == 1)
}

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// Where people move.
    pub boards: &'a [Question],
    pub prepared: &'a Prepared,
    pub probes: &'a Probes,
}
