//! Line search: brackets a minimum, then refines it by safeguarded parabolas.

use super::evaluator::Spend;
use crate::parabola::{Knot, Parabola, index_of_lowest};

/// Refining ends when it promises less than this share of what the line has already shown.
const SATURATION: f64 = 0.01;
/// A new knot keeps this share of a gap away from the gap's ends.
const SAFEGUARD: f64 = 0.1;

pub struct Line {
    pub lower: f64,
    pub upper: f64,
    /// The length of the first step from a lone knot.
    pub first_step: f64,
    pub max_knots: usize,
    /// Gains smaller than this are not worth an evaluation.
    pub noise: f64,
}

impl Line {
    /// Adds to the known knots, of which there must be one, and returns all in rising order of position.
    pub fn search(&self, mut knots: Vec<Knot>, mut value: impl FnMut(f64) -> Spend<f64>) -> Spend<Vec<Knot>> {
        let start_value = knots[0].value;
        knots.sort_by(|a, b| a.at.total_cmp(&b.at));
        while knots.len() < self.max_knots {
            let Some(at) = self.next_position(&knots, start_value) else { break };
            let index = knots.partition_point(|knot| knot.at < at);
            if !at.is_finite() || knots.get(index).is_some_and(|knot| knot.at == at) {
                break;
            }
            knots.insert(index, Knot { at, value: value(at)? });
        }
        Ok(knots)
    }

    fn next_position(&self, knots: &[Knot], start_value: f64) -> Option<f64> {
        let within = |at: f64| at.max(self.lower).min(self.upper);
        let last = knots.len() - 1;
        let index = index_of_lowest(knots.iter().map(|knot| knot.value));
        let best = knots[index];
        if last == 0 {
            let roomier_side = if self.upper - best.at >= best.at - self.lower { 1.0 } else { -1.0 };
            return Some(within(best.at + roomier_side * self.first_step));
        }
        let (left, right) = (knots[index.saturating_sub(1)], knots[(index + 1).min(last)]);
        let width = right.at - left.at;
        let plateau = last >= 2 && left.value == right.value && left.value == best.value;
        let stride = if last == 1 { width } else { 2.0 * width };
        if index == 0 && best.at > self.lower && !plateau {
            return Some(within(best.at - stride));
        }
        if index == last && best.at < self.upper && !plateau {
            return Some(within(best.at + stride));
        }
        if last == 1 {
            return Some(left.at + 0.5 * width);
        }
        let middle = index.clamp(1, last - 1);
        let vertex = Parabola::through(knots[middle], [knots[middle - 1], knots[middle + 1]])
            .lowest(left.at, right.at);
        if best.value - vertex.value <= (SATURATION * (start_value - best.value)).max(0.5 * self.noise) {
            return None;
        }
        let gap = if vertex.at < best.at { left.at - best.at } else { right.at - best.at };
        Some(best.at + gap * ((vertex.at - best.at) / gap).clamp(SAFEGUARD, 1.0 - SAFEGUARD))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lowest(function: fn(f64) -> f64) -> f64 {
        let line = Line { lower: -20.0, upper: 20.0, first_step: 1.0, max_knots: 15, noise: 0.0 };
        let knots = line.search(vec![Knot { at: 0.0, value: function(0.0) }], |at| Ok(function(at))).unwrap();
        knots[index_of_lowest(knots.iter().map(|knot| knot.value))].at
    }

    #[test]
    fn finds_a_minimum_behind_the_start_or_on_a_bound() {
        assert!((lowest(|at| (at + 5.5).powi(2)) + 5.5).abs() < 1e-9);
        assert_eq!(lowest(|at| -at), 20.0);
    }
}
