//! The shopping basket: the local minima found so far, kept so that no valley is searched twice.

use super::evaluator::{Evaluator, Sample, Spend, fingerprint};
use super::local;
use super::problem::Axis;
use std::collections::HashSet;

#[derive(Default)]
pub struct Basket {
    minima: Vec<Sample>,
    /// One point is the base of many boxes, and is considered only once.
    considered: HashSet<Vec<u64>>,
}

impl Basket {
    /// Starts a local search from each candidate that seems to lie in a new valley, best first.
    pub fn consider(&mut self, evaluator: &mut Evaluator, mut candidates: Vec<Sample>) -> Spend<()> {
        candidates.sort_by(|a, b| a.value.total_cmp(&b.value));
        for candidate in candidates {
            if !self.considered.insert(fingerprint(&candidate.point)) {
                continue;
            }
            let Some(start) = self.screen(evaluator, candidate)? else { continue };
            let minimum = local::search(evaluator, start)?;
            if let Some(minimum) = self.screen(evaluator, minimum)? {
                self.minima.push(minimum);
            }
        }
        Ok(())
    }

    /// `None` if the objective falls steadily from the candidate to a known minimum. Otherwise the
    /// candidate, or a better point met on the way.
    fn screen(&self, evaluator: &mut Evaluator, mut candidate: Sample) -> Spend<Option<Sample>> {
        let mut nearest_first: Vec<&Sample> = self.minima.iter().collect();
        let distance = |minimum: &Sample| squared_distance(evaluator.axes, &minimum.point, &candidate.point);
        nearest_first.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        // A smaller difference between two noisy values is no evidence of a ridge or a dip.
        let margin = 2.0 * evaluator.options.noise;
        for minimum in nearest_first {
            if minimum.value > candidate.value {
                continue;
            }
            let ends = candidate.point.iter().zip(&minimum.point);
            let toward = |share: f64| ends.clone().map(|(from, to)| from + share * (to - from)).collect();
            let near = evaluator.sample(toward(1.0 / 3.0))?;
            if near.value > candidate.value + margin {
                continue;
            }
            let far = evaluator.sample(toward(2.0 / 3.0))?;
            if far.value > near.value.max(minimum.value) + margin {
                if near.value < candidate.value {
                    candidate = near;
                }
            } else if near.value.min(far.value) < minimum.value - margin {
                candidate = if near.value < far.value { near } else { far };
            } else {
                return Ok(None);
            }
        }
        Ok(Some(candidate))
    }
}

fn squared_distance(axes: &[Axis], first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).zip(axes).map(|((a, b), axis)| ((a - b) / axis.scale()).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_candidate_beyond_a_ridge_passes() {
        let axes = [Axis { lower: -3.0, upper: 3.0, initial: [-3.0, 0.0, 3.0] }];
        let mut two_valleys = |point: &[f64]| (point[0] * point[0] - 1.0).powi(2);
        let mut evaluator =
            Evaluator::new(&axes, crate::mcs::problem::Options::for_dimension(1), &mut two_valleys);
        let basket = Basket { minima: vec![Sample { point: vec![1.0], value: 0.0 }], ..Basket::default() };
        let mut passes = |position: f64| {
            let candidate = evaluator.sample(vec![position]).unwrap();
            basket.screen(&mut evaluator, candidate).unwrap().is_some()
        };
        assert!(!passes(2.0));
        assert!(passes(-1.1));
    }
}
