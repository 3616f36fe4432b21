//! What `effects` would find in a planned study if each person's likelihood were normal.

use super::plan::Size;
use super::study::{FEWEST_DRAWS, Setting};
use super::truth::{DEPTH, Truth, effect_on};
use crate::effects::sampling::Summary;
use infer::population::design::Cell;
use infer::population::regression::SPREADS_WORTH;
use nalgebra::{DMatrix, DVector};
use optimize::hierarchy::{Coefficient, Draw};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};
use stats::gaussian::invert;
use stats::{Seed, Z_95, mean, root, standard_deviation};

#[derive(Serialize, Deserialize)]
pub struct Forecast {
    /// The Fisher information of one move, by cell of the simulated people.
    informations: Vec<Vec<f64>>,
    /// Of the effect, by the fixed coefficients.
    gradient: Vec<f64>,
    /// The share of that information which counts.
    #[serde(default = "share_of_version_1")]
    pub usable: f64,
    #[serde(default)]
    pub calibration: Option<Calibration>,
}

/// What else whole studies have shown.
#[derive(Serialize, Deserialize)]
pub struct Calibration {
    pub studies: usize,
    /// The standard error of their mean width, as a share of it.
    pub error: f64,
    /// The size of an effect is less certain than the slopes alone make it, since it hangs on where people stand.
    widening: f64,
}

fn share_of_version_1() -> f64 {
    0.55
}

impl Truth<'_> {
    pub fn forecast(&self, tested: &str, setting: Setting, seed: Seed) -> Forecast {
        const MOVES: usize = 300;
        const NUDGE: f64 = 0.02;
        let (space, people) =
            (self.population.regression.space, 200_usize.div_ceil(self.plan.cells_a_person()).max(40));
        let regression = self.plan.regression(Size { people, moves: MOVES }, space);
        let (moves, axes) = (self.play(&regression, setting, seed), regression.links.len());
        let information = |cell: &Cell| {
            let (point, mut score, mut sum) =
                (self.point_of(cell, seed), DVector::zeros(axes), DMatrix::zeros(axes, axes));
            for &trial in &cell.trials {
                let one = setting.prepared.moves([moves[trial]].into_iter());
                regression.evaluate(&*one, &point, score.as_mut_slice());
                sum.ger(1.0 / MOVES as f64, &score, &score, 1.0);
            }
            sum.data.into()
        };
        let effect = effect_on(&self.population, tested).expect("the truth has it");
        let at = |fixed| {
            self.population.derive(&Draw { fixed, root: self.draw.root.clone() }, None).effects[effect]
        };
        // The intercepts only scale an effect. Whether it is 0 hangs on the slopes, and is decided between 0 and the
        // truth. At the truth itself, a large effect may have levelled off.
        let halfway =
            Vec::from_iter(self.draw.fixed.iter().zip([1.0, 0.5].iter().cycle()).map(|(a, b)| a * b));
        let slope = |coefficient: usize| {
            let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
                let mut fixed = halfway.clone();
                fixed[coefficient] += nudge;
                if coefficient % 2 == 1 { at(fixed) } else { 0.0 }
            });
            (above - below) / (2.0 * NUDGE)
        };
        let mut forecast = Forecast {
            informations: regression.design.cells.par_iter().map(information).collect(),
            gradient: (0..2 * axes).map(slope).collect(),
            usable: 1.0,
            calibration: None,
        };
        if space.model.searches() {
            self.calibrate(&mut forecast, tested, setting, seed.named("calibration"));
        }
        forecast
    }

    /// A person's own search is too uncertain for their likelihood to be normal, so less of the information counts. The
    /// share is that which gives the precision of some whole studies.
    fn calibrate(&self, forecast: &mut Forecast, tested: &str, setting: Setting, seed: Seed) {
        let (space, cells) = (self.population.regression.space, self.plan.cells_a_person());
        let of_search = [space.limit().map(|(axis, _)| axis), space.pruning()];
        let axis = self.population.regression.names().iter().position(|&own| own == tested);
        // Only a few people of a study stand where a change in their search shows, so its precision is a matter of luck.
        let studies = if tested == DEPTH || axis.is_some() && of_search.contains(&axis) { 24 } else { 4 };
        let size = Size { people: 32_usize.div_ceil(cells).max(16), moves: 280 / cells.max(2) };
        let regression = self.plan.regression(size, space);
        let unit = regression.design.columns[1].unit / self.population.regression.design.columns[1].unit;
        let along =
            |draw: &Draw| unit * draw.fixed.iter().zip(&forecast.gradient).map(|(a, b)| a * b).sum::<f64>();
        let widths = |study: usize| {
            let (_, draws, Summary { interval, .. }) =
                self.analyse(&regression, (tested, FEWEST_DRAWS), setting, seed.nth(study as u64));
            (
                2.0 * Z_95 * standard_deviation(&Vec::from_iter(draws.iter().map(along))),
                interval.high - interval.low,
            )
        };
        let (by_slopes, whole): (Vec<_>, Vec<_>) =
            (0..studies).into_par_iter().with_max_len(1).map(widths).unzip();
        let width = mean(&by_slopes);
        let error = standard_deviation(&by_slopes) / (studies as f64).sqrt() / width;
        forecast.usable = root(|usable| self.power_with(forecast, usable, size)[1] - width, 0.05, 1.0);
        forecast.calibration = Some(Calibration { studies, error, widening: mean(&whole) / width });
    }

    /// How often the 95% interval would exclude 0, and how wide it would be.
    pub fn power(&self, forecast: &Forecast, size: Size) -> [f64; 2] {
        let [power, width] = self.power_with(forecast, forecast.usable, size);
        [power, width * forecast.calibration.as_ref().map_or(1.0, |own| own.widening)]
    }

    fn power_with(&self, forecast: &Forecast, usable: f64, Size { people, moves }: Size) -> [f64; 2] {
        let (hierarchy, truth) = (&self.population.regression.hierarchy, &self.draw);
        let (axes, prior, cells) = (hierarchy.spread.len(), &hierarchy.prior, self.plan.cells_a_person());
        // The analysis does not know how much people differ, and a few people teach it little.
        let (covariance, share) =
            (&truth.root * truth.root.transpose(), people as f64 / (people as f64 + SPREADS_WORTH));
        let assumed = invert(&covariance * share + &hierarchy.expected_covariance * (1.0 - share));
        // The variance of the score equals the information only where that assumption is right.
        let [mut information, mut variance] = [(); 2].map(|_| DMatrix::zeros(2 * axes, 2 * axes));
        let simulated = forecast.informations.len() / cells;
        let (values, count) = (self.plan.values(simulated), people as f64 / simulated as f64);
        for (own, values) in forecast.informations.chunks(cells).zip(values.chunks(cells)) {
            let (mut fixed, mut cross, mut random) =
                (&information * 0.0, DMatrix::zeros(assumed.nrows(), 2 * axes), assumed.clone());
            for (of_move, &value) in own.iter().zip(values) {
                let (of_cell, row) = (
                    DMatrix::from_column_slice(axes, axes, of_move) * (usable * moves as f64),
                    self.row(value),
                );
                let between = |firsts: &[Coefficient], seconds: &[Coefficient]| {
                    DMatrix::from_fn(firsts.len(), seconds.len(), |first, second| {
                        let (first, second) = (firsts[first], seconds[second]);
                        of_cell[(first.axis, second.axis)] * row[first.column] * row[second.column]
                    })
                };
                fixed += between(&hierarchy.fixed, &hierarchy.fixed);
                cross += between(&hierarchy.random, &hierarchy.fixed);
                random += between(&hierarchy.random, &hierarchy.random);
            }
            let following = random.cholesky().expect("the population keeps it positive").solve(&cross);
            let (own, pulled) = (fixed - cross.tr_mul(&following), &assumed * &following);
            variance += (&own + pulled.tr_mul(&(&covariance * &pulled - following))) * count;
            information += own * count;
        }
        let gradient = DVector::from_column_slice(&forecast.gradient);
        let weights = invert(&information + &prior.precision) * &gradient;
        let expected = weights
            .dot(&(&information * DVector::from_column_slice(&truth.fixed) + &prior.precision * &prior.mean));
        let (reach, scatter) =
            (Z_95 * weights.dot(&gradient).sqrt(), weights.dot(&(variance * &weights)).sqrt());
        let beyond = |sign: f64| Normal::standard().cdf((sign * expected - reach) / scatter);
        [beyond(1.0) + beyond(-1.0), 2.0 * reach]
    }

    /// The fewest people that give this `power`, if any likely number does.
    pub fn people_needed(&self, forecast: &Forecast, moves: usize, power: f64) -> Option<usize> {
        const MOST: usize = 10_000;
        let step = 1 + usize::from(self.plan.is_between);
        let counts = Vec::from_iter((2 * step..=MOST).step_by(step));
        counts
            .get(counts.partition_point(|&people| self.power(forecast, Size { people, moves })[0] < power))
            .copied()
    }
}
