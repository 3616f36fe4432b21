//! The quadratic model, built from three positions on each coordinate, moving to better points as it goes.

use super::evaluator::{Evaluator, Sample, Spend};
use super::line::Line;
use super::problem::Axis;
use crate::parabola::{Knot, Parabola, index_of_lowest};
use nalgebra::{DMatrix, DVector};

/// The most points on each line of a coordinate search.
const COORDINATE_KNOTS: usize = 6;
/// The first step on such a line, as a share of the axis's scale.
const FIRST_STEP: f64 = 0.1;
/// The cube root of the machine precision: the best spacing for differences of exact values.
const FINE_SPACING: f64 = 6e-6;
/// Noisy values are taken so far apart that the curvature should lift them by this many deviations.
const SIGNAL_TO_NOISE: f64 = 4.0;
/// The least and greatest such spacing, as shares of the axis's scale.
const NOISY_SPACING: (f64, f64) = (0.1, 1.0);

pub struct Quadratic {
    pub center: Sample,
    pub gradient: DVector<f64>,
    /// Symmetric, and possibly indefinite.
    pub hessian: DMatrix<f64>,
}

impl Quadratic {
    fn flat(center: Sample) -> Self {
        let dimension = center.point.len();
        Self { center, gradient: DVector::zeros(dimension), hessian: DMatrix::zeros(dimension, dimension) }
    }

    /// The model along one coordinate through the centre.
    fn section(&self, coordinate: usize) -> Parabola {
        Parabola {
            origin: Knot { at: self.center.point[coordinate], value: self.center.value },
            slope: self.gradient[coordinate],
            curvature: self.hessian[(coordinate, coordinate)],
        }
    }

    pub fn recenter(&mut self, center: Sample) {
        let step = DVector::from_column_slice(&center.point) - DVector::from_column_slice(&self.center.point);
        self.gradient += &self.hessian * step;
        self.center = center;
    }
}

/// How much of the model a triple search estimates afresh.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Full,
    /// The mixed second derivatives are kept.
    Diagonal,
}

/// A coordinate and its three positions, of which the centre has one.
type Triple = (usize, [f64; 3]);

/// The first model of a local search, whose triples come from a line search along each coordinate.
pub fn coordinate_search(evaluator: &mut Evaluator, start: Sample) -> Spend<Quadratic> {
    let mut model = Quadratic::flat(start);
    let mut triples = Vec::new();
    for coordinate in 0..evaluator.axes.len() {
        let knots = search_along(evaluator, &model.center, coordinate)?;
        let best = knots[index_of_lowest(knots.iter().map(|knot| knot.value))];
        // The centre must be in the triple, for the earlier coordinates were measured there.
        let mut others: Vec<Knot> =
            knots.into_iter().filter(|knot| knot.at != model.center.point[coordinate]).collect();
        others.sort_by(|a, b| (a.at - best.at).abs().total_cmp(&(b.at - best.at).abs()));
        if let [first, second, ..] = others[..] {
            let triple = fit_coordinate(evaluator, &mut model, coordinate, [first, second], &triples)?;
            triples.push(triple);
        }
    }
    Ok(model)
}

/// A line search from `start` along one coordinate.
pub fn search_along(evaluator: &mut Evaluator, start: &Sample, coordinate: usize) -> Spend<Vec<Knot>> {
    let (axis, noise) = (evaluator.axes[coordinate], evaluator.options.noise);
    let first_step = axis.scale() * if noise > 0.0 { 0.5 * NOISY_SPACING.1 } else { FIRST_STEP };
    let line = Line { lower: axis.lower, upper: axis.upper, first_step, max_knots: COORDINATE_KNOTS, noise };
    let known = vec![Knot { at: start.point[coordinate], value: start.value }];
    line.search(known, |at| Ok(evaluator.sample_along(&start.point, coordinate, at)?.value))
}

/// Estimates the model again close to its centre, along the `free` coordinates.
pub fn triple_search(
    evaluator: &mut Evaluator,
    model: &mut Quadratic,
    free: &[usize],
    extent: Extent,
) -> Spend<()> {
    let mut triples = Vec::new();
    for &coordinate in free {
        let positions =
            flanks(&evaluator.axes[coordinate], model.section(coordinate), evaluator.options.noise);
        let others = evaluator.knots(&model.center.point, coordinate, positions)?;
        let triple = fit_coordinate(evaluator, model, coordinate, others, &triples)?;
        if extent == Extent::Full {
            triples.push(triple);
        }
    }
    Ok(())
}

/// Two positions near the section's origin: one on each side, unless a bound is in the way.
fn flanks(axis: &Axis, section: Parabola, noise: f64) -> [f64; 2] {
    let at = section.origin.at;
    let spacing = if noise > 0.0 {
        let visible = (2.0 * SIGNAL_TO_NOISE * noise / section.curvature.abs()).sqrt();
        visible.min(NOISY_SPACING.1 * axis.scale()).max(NOISY_SPACING.0 * axis.scale())
    } else {
        FINE_SPACING * axis.scale().max(at.abs())
    };
    let (below, above) = (axis.clamp(at - spacing), axis.clamp(at + spacing));
    if at - below < 0.25 * (above - at) {
        [0.5 * (at + above), above]
    } else if above - at < 0.25 * (at - below) {
        [below, 0.5 * (below + at)]
    } else {
        [below, above]
    }
}

/// Fits one coordinate's derivatives to two more knots, and its mixed derivatives with the `earlier`
/// coordinates to one new point each. Then the best point seen becomes the centre.
fn fit_coordinate(
    evaluator: &mut Evaluator,
    model: &mut Quadratic,
    coordinate: usize,
    others: [Knot; 2],
    earlier: &[Triple],
) -> Spend<Triple> {
    let origin = model.section(coordinate).origin;
    let section = Parabola::through(origin, others);
    model.gradient[coordinate] = section.slope;
    model.hessian[(coordinate, coordinate)] = section.curvature;

    let better = others[index_of_lowest(others.map(|knot| knot.value))];
    let shifted = evaluator.sample_along(&model.center.point, coordinate, better.at)?;
    let mut best = shifted.clone();
    for &(partner, positions) in earlier {
        let across = model.section(partner);
        let choices = positions.into_iter().filter(|&at| at != across.origin.at).map(|at| across.knot(at));
        let Some(choice) = choices.min_by(|a, b| a.value.total_cmp(&b.value)) else { continue };
        let corner = evaluator.sample_along(&shifted.point, partner, choice.at)?;
        let interaction = (corner.value - better.value) - (choice.value - origin.value);
        let mixed = interaction / ((better.at - origin.at) * (choice.at - across.origin.at));
        let mixed = if mixed.is_finite() { mixed } else { 0.0 };
        model.hessian[(coordinate, partner)] = mixed;
        model.hessian[(partner, coordinate)] = mixed;
        if corner.value < best.value {
            best = corner;
        }
    }
    if best.value < model.center.value {
        model.recenter(best);
    }
    Ok((coordinate, [origin.at, others[0].at, others[1].at]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_of_a_quadratic_is_exact_although_its_centre_moves() {
        let hessian = DMatrix::from_row_slice(3, 3, &[4.0, 1.0, -1.0, 1.0, 3.0, 0.5, -1.0, 0.5, 2.0]);
        let mut objective = |point: &[f64]| {
            let point = DVector::from_column_slice(point);
            0.5 * point.dot(&(&hessian * &point))
        };
        let axes = [Axis { lower: -9.0, upper: 9.0, initial: [-1.0, 2.0, 4.0] }; 3];
        let mut evaluator =
            Evaluator::new(&axes, crate::mcs::problem::Options::for_dimension(3), &mut objective);
        let start = evaluator.sample(vec![2.0; 3]).unwrap();
        let model = coordinate_search(&mut evaluator, start.clone()).unwrap();
        assert!(model.center.value < start.value);
        assert!((&model.hessian - &hessian).norm() < 1e-9);
        assert!((model.gradient - &hessian * DVector::from_vec(model.center.point)).norm() < 1e-9);
    }
}
