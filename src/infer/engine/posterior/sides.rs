//! The posterior of one set of moves, sampled apart on each side of the boundary between a deep and a
//! shallow search. Each side keeps some draws, however little of the posterior it holds.

use crate::Space;
use nalgebra::DVector;
use optimize::importance::Sampler;
use optimize::{Target, probit};
use stats::gaussian::Gaussian;
use stats::{Seed, effective_count, shares_of_logs, weighted_quantiles};

/// Draws in a round of adaptation, and the least that a side gets afterwards.
const ROUND: usize = 600;
/// The draws that stand for one depth lie about so near it, in standard deviations of the weak prior.
const NEARNESS: f64 = 0.45;

pub struct Weighted {
    pub points: Vec<DVector<f64>>,
    /// They add up to 1.
    pub weights: Vec<f64>,
}

impl Weighted {
    pub fn along(&self, axis: usize) -> Vec<f64> {
        self.points.iter().map(|point| point[axis]).collect()
    }

    fn mean_by(&self, weight: impl Fn(&DVector<f64>) -> f64) -> DVector<f64> {
        let (mut sum, mut whole) = (&self.points[0] * 0.0, 0.0);
        for (point, weight) in
            self.points.iter().zip(&self.weights).map(|(point, own)| (point, own * weight(point)))
        {
            sum.axpy(weight, point, 1.0);
            whole += weight;
        }
        sum / whole
    }

    pub fn moments(&self) -> (DVector<f64>, nalgebra::DMatrix<f64>) {
        let mean = self.mean_by(|_| 1.0);
        let mut covariance = &mean * mean.transpose() * 0.0;
        for (gap, &weight) in self.points.iter().map(|point| point - &mean).zip(&self.weights) {
            covariance.ger(weight, &gap, &gap, 1.0);
        }
        (mean, covariance)
    }

    /// One vector that plays like the person: the median limit of the search, with the mean of the draws that
    /// search about as far. A plain mean could fall between two modes, and mix their weights.
    pub fn typical(&self, space: &Space) -> DVector<f64> {
        let Some((axis, parameter)) = space.limit() else { return self.mean_by(|_| 1.0) };
        let [median] = weighted_quantiles(&self.along(axis), &self.weights, [0.5]);
        let mut point = self.mean_by(|point| {
            (-((point[axis] - median) / (NEARNESS * parameter.prior_sd)).powi(2) / 2.0).exp()
        });
        point[axis] = median;
        point
    }
}

/// The typical vector of the deep side, and that of the shallow one.
pub struct Modes {
    pub points: [DVector<f64>; 2],
    axis: usize,
    /// From 0 where they coincide to 1 where they lie as far apart as people's modes do.
    pub separation: f64,
}

/// What is added to the log-likelihood of the deep mode, and the standard deviation of the doubt about it.
#[derive(Clone, Copy, Default)]
pub struct Correction {
    pub shift: f64,
    pub doubt: f64,
}

pub struct Sides<'a> {
    /// One, or the deep and the shallow.
    samplers: Vec<Sampler<'a>>,
    pub modes: Option<Modes>,
}

impl<'a> Sides<'a> {
    pub fn adapt(space: &Space, terms: optimize::Terms<'a>, prior: &'a Gaussian, seed: Seed) -> Self {
        let problem = space.problem(prior.clone());
        let (whole, usual) =
            (Target { terms, prior, lower: problem.lower, upper: problem.upper }, space.starts(2));
        let (axis, mut boxes) = (space.limit().map_or(0, |(axis, _)| axis), vec![whole.clone()]);
        let [deep, shallow] = space
            .limit()
            .map_or([f64::NAN; 2], |(_, limit)| limit.mode_starts.map(|value| limit.scale.coordinate(value)));
        let boundary = deep.midpoint(shallow);
        if whole.lower[axis] < boundary && boundary < whole.upper[axis] {
            boxes.push(whole);
            let below = usize::from(deep > shallow);
            (boxes[below].upper[axis], boxes[1 - below].lower[axis]) = (boundary, boundary);
        }
        let sample = |(side, target): (usize, Target<'a>)| {
            let start = |(from, share): (&DVector<f64>, f64)| {
                let mut start = from.clone();
                start[axis] = target.lower[axis] + share * (target.upper[axis] - target.lower[axis]);
                start
            };
            let mut starts = [(&usual[side], 0.25), (&usual[1], 0.75)].map(start).to_vec();
            // A deep search of very few lines can be a mode of its own.
            starts.extend(space.pruning().filter(|_| side == 0).map(|pruning| {
                let mut narrow = starts[0].clone();
                narrow[pruning] = 0.75 * target.lower[pruning] + 0.25 * target.upper[pruning];
                narrow
            }));
            let mut sampler = Sampler::adapt(target, &starts, axis, ROUND, seed.nth(side as u64));
            sampler.draw(ROUND);
            sampler
        };
        let samplers: Vec<_> = boxes.into_iter().enumerate().map(sample).collect();
        let modes = <&[Sampler; 2]>::try_from(&samplers[..]).ok().map(|sides| {
            let own = |side: &Sampler| Weighted {
                points: side.points.clone(),
                weights: shares_of_logs(&side.log_weights()),
            };
            let points = sides.each_ref().map(|side| own(side).typical(space));
            Modes {
                separation: ((points[0][axis] - points[1][axis]) / (deep - shallow)).min(1.0),
                points,
                axis,
            }
        });
        Self { samplers, modes }
    }

    /// The mean of the posteriors under each of many equally likely corrections. A correction grows evenly
    /// from the shallow mode to the deep one.
    fn weights(&self, Correction { shift, doubt }: Correction) -> Vec<f64> {
        const CORRECTIONS: usize = 41;
        let logs: Vec<f64> = self.samplers.iter().flat_map(Sampler::log_weights).collect();
        let Some(Modes { points: [deep, shallow], axis, .. }) = &self.modes else {
            return shares_of_logs(&logs);
        };
        let points = self.samplers.iter().flat_map(|side| &side.points);
        let depth = |point: &DVector<f64>| {
            ((point[*axis] - shallow[*axis]) / (deep[*axis] - shallow[*axis])).clamp(0.0, 1.0)
        };
        let (depths, mut weights) = (Vec::from_iter(points.map(depth)), vec![0.0; logs.len()]);
        for number in 0..CORRECTIONS {
            let correction = shift + doubt * probit((number as f64 + 0.5) / CORRECTIONS as f64);
            let shares = shares_of_logs(&Vec::from_iter(
                logs.iter().zip(&depths).map(|(log, depth)| log + correction * depth),
            ));
            weights.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share / CORRECTIONS as f64);
        }
        weights
    }

    /// Draws until the weights are worth `wanted` equal ones, or the work runs out. Also gives each side's share.
    pub fn finish(mut self, correction: Correction, wanted: usize) -> (Weighted, Vec<f64>) {
        const MOST_DRAWS_AN_EFFECTIVE_ONE: usize = 12;
        /// Of the variance that the weights bring.
        const MOST_SHARE_OF_ONE_DRAW: f64 = 0.05;
        loop {
            let weights = self.weights(correction);
            let (first, second) = weights.split_at(self.samplers[0].points.len());
            let (worth, room) = (effective_count(&weights), MOST_DRAWS_AN_EFFECTIVE_ONE * wanted);
            if worth >= wanted as f64 || weights.len() >= room {
                let shares =
                    [first, second][..self.samplers.len()].iter().map(|side| side.iter().sum()).collect();
                let points = self.samplers.into_iter().flat_map(|side| side.points).collect();
                return (Weighted { points, weights }, shares);
            }
            let heaviest = (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0);
            if weights[heaviest].powi(2) * worth > MOST_SHARE_OF_ONE_DRAW {
                let side = usize::from(heaviest >= first.len());
                self.samplers[side].draw_around(heaviest - side * first.len(), ROUND / 2);
                continue;
            }
            // These numbers of draws would give the least variance, if the weights kept their spread.
            let spreads = [first, second].map(|side| {
                (side.len() as f64 * side.iter().map(|weight| weight * weight).sum::<f64>()).sqrt()
            });
            let factor = (1.1 * wanted as f64 * (spreads[0] + spreads[1]))
                .min(1.01 * room as f64 / (spreads[0] + spreads[1]));
            for (side, spread) in self.samplers.iter_mut().zip(spreads) {
                side.draw(((factor * spread) as usize).saturating_sub(side.points.len()).max(32));
            }
        }
    }
}
