//! The simulations of one trial in one round of a survey.

use super::Family;
use crate::likelihood::Observation;
use crate::model::{Limit, Planner, Sampler, Search};
use crate::seed::Seed;

/// A block is one search at the point itself, and this many pairs around it.
const PAIRS_A_BLOCK: usize = 2;
pub const SEARCHES_A_BLOCK: f64 = 1.0 + 2.0 * PAIRS_A_BLOCK as f64;
/// The cost of starting a search, in iterations.
pub const SETUP_WORK: f64 = 5.0;

/// How each coordinate acts on the planner near one point.
pub struct Probe<'a> {
    family: &'a Family<'a>,
    point: &'a [f64],
    pub centre: Planner,
    /// By coordinate; zero where it acts only through the lapse rate or the stop probability, whose
    /// derivatives need no second search.
    steps: Vec<f64>,
    pub lapse_slopes: Vec<f64>,
    stop_slopes: Vec<f64>,
}

fn stop_prob(planner: &Planner) -> f64 {
    match planner.limit {
        Limit::Geometric(stop_prob) => stop_prob,
        Limit::Fixed(_) => 0.0,
    }
}

impl<'a> Probe<'a> {
    /// Nearer to 1, second iterations become too rare to show what they would change.
    const HIGHEST_STOP_PROB: f64 = 0.9;

    pub fn new(family: &'a Family<'a>, point: &'a [f64]) -> Self {
        const NUDGE: f64 = 1e-6;
        let mut centre = (family.planner)(point);
        let (mut steps, mut lapse_slopes, mut stop_slopes) = (Vec::new(), Vec::new(), Vec::new());
        for (axis, &step) in family.steps.iter().enumerate() {
            let [below, above] = [-NUDGE, NUDGE].map(|nudge| {
                let mut nudged = point.to_vec();
                nudged[axis] += nudge;
                (family.planner)(&nudged)
            });
            lapse_slopes.push((above.lapse_rate - below.lapse_rate) / (2.0 * NUDGE));
            stop_slopes.push((stop_prob(&above) - stop_prob(&below)) / (2.0 * NUDGE));
            let acts_otherwise =
                Planner { lapse_rate: below.lapse_rate, limit: below.limit, ..above } != below;
            steps.push(if acts_otherwise { step } else { 0.0 });
        }
        if let Limit::Geometric(stop_prob) = &mut centre.limit {
            *stop_prob = stop_prob.min(Self::HIGHEST_STOP_PROB);
        }
        Self { family, point, centre, steps, lapse_slopes, stop_slopes }
    }

    pub fn run(&self, observation: &Observation, blocks: usize, seed: Seed) -> Batch {
        let position = &observation.position;
        let mut batch = Batch::new(position.rules().square_count(), self.point.len(), blocks);
        let pairs = blocks * PAIRS_A_BLOCK;
        // Limits are drawn one from each slice of their distribution.
        let limit = |index: usize, count: usize, seed: Seed| {
            Limit::Fixed(self.centre.limit.quantile((index as f64 + seed.uniform()) / count as f64))
        };
        let mut shifted = self.point.to_vec();
        Sampler::at(position, |sampler| {
            for block in 0..blocks {
                let seed = seed.nth(0).nth(block as u64);
                let search = sampler
                    .search(&Planner { limit: limit(block, blocks, seed), ..self.centre }, seed.nth(0));
                batch.moves[search.square().index()].at_centre += 1.0;
                self.note(search, &mut batch);
                self.close_group(&mut batch);
            }
            for pair in 0..pairs {
                let seed = seed.nth(1).nth(pair as u64);
                let sign = |axis: usize| if seed.nth(1).bits() >> (axis % 64) & 1 == 1 { 1.0 } else { -1.0 };
                let limit = limit(pair, pairs, seed);
                // The two share their random draws, so they differ only where the shift matters.
                let [above, below] = [1.0, -1.0].map(|side| {
                    for (axis, shifted) in shifted.iter_mut().enumerate() {
                        *shifted = self.point[axis] + side * sign(axis) * self.steps[axis];
                    }
                    let search =
                        sampler.search(&Planner { limit, ..(self.family.planner)(&shifted) }, seed.nth(0));
                    batch.moves[search.square().index()].around += 1.0;
                    self.note(search, &mut batch);
                    search.square().index()
                });
                self.close_group(&mut batch);
                for (axis, &step) in
                    self.steps.iter().enumerate().filter(|&(_, &step)| step > 0.0 && above != below)
                {
                    let change = sign(axis) / (2.0 * step * pairs as f64);
                    batch.add_slope(above, axis, change);
                    batch.add_slope(below, axis, -change);
                }
            }
        });
        batch
    }

    /// A change of mind at iteration t happens only if the limit reaches t, and the logarithm of that
    /// chance falls by (t - 1) / (1 - p) for each unit of stop probability p.
    fn note(&self, search: &Search, batch: &mut Batch) {
        batch.iterations += f64::from(search.iterations);
        for change in search.preferences.windows(2) {
            let weight = f64::from(change[1].since - 1) / (1.0 - stop_prob(&self.centre));
            batch.stop_changes.push((change[0].square.index(), weight));
            batch.stop_changes.push((change[1].square.index(), -weight));
        }
    }

    /// Adds up searches that share their draws first, so that the variance counts them as one.
    fn close_group(&self, batch: &mut Batch) {
        let mut changes = std::mem::take(&mut batch.stop_changes);
        changes.sort_by_key(|&(square, _)| square);
        for group in changes.chunk_by(|a, b| a.0 == b.0) {
            let change = group.iter().map(|(_, weight)| weight).sum::<f64>()
                / (batch.blocks as f64 * SEARCHES_A_BLOCK);
            for (axis, &slope) in self.stop_slopes.iter().enumerate().filter(|&(_, &slope)| slope != 0.0) {
                batch.add_slope(group[0].0, axis, change * slope);
            }
        }
        changes.clear();
        batch.stop_changes = changes;
    }
}

/// Searches that ended on one square.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub at_centre: f64,
    pub around: f64,
}

/// The derivative of one square's probability along one coordinate.
#[derive(Clone, Copy, Default)]
pub struct Derivative {
    pub mean: f32,
    /// Of the mean.
    pub variance: f32,
}

pub struct Batch {
    pub blocks: usize,
    pub iterations: f64,
    /// By square.
    pub moves: Vec<Counts>,
    /// By square and coordinate.
    pub derivatives: Vec<Derivative>,
    axes: usize,
    stop_changes: Vec<(usize, f64)>,
}

impl Batch {
    fn new(squares: usize, axes: usize, blocks: usize) -> Self {
        let (moves, derivatives) =
            (vec![Counts::default(); squares], vec![Derivative::default(); squares * axes]);
        Self { blocks, iterations: 0.0, moves, derivatives, axes, stop_changes: Vec::new() }
    }

    fn add_slope(&mut self, square: usize, axis: usize, term: f64) {
        let derivative = &mut self.derivatives[square * self.axes + axis];
        derivative.mean += term as f32;
        derivative.variance += (term * term) as f32;
    }
}
