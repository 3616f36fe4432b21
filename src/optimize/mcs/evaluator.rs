//! The only way to the objective: it keeps the bounds, the budget and the best point.

use super::problem::{Axis, Options, Outcome};
use crate::parabola::Knot;
use std::collections::HashMap;

/// Stands in for infinite and undefined values, so that interpolating them stays finite.
const HUGE: f64 = 1e100;

#[derive(Debug)]
pub struct BudgetSpent;

/// The result of work that the budget may cut short.
pub type Spend<T> = Result<T, BudgetSpent>;

/// A point and the objective's value there.
#[derive(Clone, Debug)]
pub struct Sample {
    pub point: Vec<f64>,
    pub value: f64,
}

/// A point's identity, for maps and sets.
pub fn fingerprint(point: &[f64]) -> Vec<u64> {
    // Adding zero turns -0 into +0.
    point.iter().map(|position| (position + 0.0).to_bits()).collect()
}

pub struct Evaluator<'a> {
    pub axes: &'a [Axis],
    pub options: Options,
    objective: &'a mut dyn FnMut(&[f64]) -> f64,
    /// Neighbouring boxes often ask for the same point.
    known: HashMap<Vec<u64>, f64>,
    best: Sample,
}

impl<'a> Evaluator<'a> {
    pub fn new(axes: &'a [Axis], options: Options, objective: &'a mut dyn FnMut(&[f64]) -> f64) -> Self {
        let best = Sample { point: axes.iter().map(|axis| axis.initial[1]).collect(), value: f64::INFINITY };
        Self { axes, options, objective, known: HashMap::new(), best }
    }

    /// Evaluates a point, after moving it back inside if rounding took it over a bound.
    pub fn sample(&mut self, mut point: Vec<f64>) -> Spend<Sample> {
        if !point.iter().all(|position| position.is_finite()) {
            // An extrapolation overflowed.
            return Ok(Sample { point: self.best.point.clone(), value: HUGE });
        }
        for (position, axis) in point.iter_mut().zip(self.axes) {
            *position = axis.clamp(*position);
        }
        let key = fingerprint(&point);
        if let Some(&value) = self.known.get(&key) {
            return Ok(Sample { point, value });
        }
        if self.known.len() >= self.options.max_evaluations {
            return Err(BudgetSpent);
        }
        let value = (self.objective)(&point);
        if value < self.best.value {
            self.best = Sample { point: point.clone(), value };
        }
        let value = if value.is_nan() { HUGE } else { value.clamp(-HUGE, HUGE) };
        self.known.insert(key, value);
        Ok(Sample { point, value })
    }

    /// Evaluates `point` with one coordinate changed.
    pub fn sample_along(&mut self, point: &[f64], coordinate: usize, position: f64) -> Spend<Sample> {
        let mut point = point.to_vec();
        point[coordinate] = position;
        self.sample(point)
    }

    /// The same at several positions, in their order.
    pub fn knots<const N: usize>(&mut self, point: &[f64], axis: usize, at: [f64; N]) -> Spend<[Knot; N]> {
        let mut knots = at.map(|at| Knot { at, value: 0.0 });
        for knot in &mut knots {
            knot.value = self.sample_along(point, axis, knot.at)?.value;
        }
        Ok(knots)
    }

    pub fn best_value(&self) -> f64 {
        self.best.value.clamp(-HUGE, HUGE)
    }

    pub fn into_outcome(self) -> Outcome {
        Outcome { best: self.best.point, value: self.best.value, evaluations: self.known.len() }
    }
}
