//! Local search: minimise a quadratic model over a trust box, search along that step, and model again.

use super::evaluator::{Evaluator, Sample, Spend};
use super::line::Line;
use super::triple::{Extent, Quadratic, coordinate_search, search_along, triple_search};
use crate::box_step::{BoxStep, room};
use crate::parabola::{Knot, index_of_lowest};

/// The first trust box reaches this share of each axis's scale to either side.
const FIRST_RADIUS: f64 = 0.25;
/// The most points on the line along a model's step.
const STEP_KNOTS: usize = 15;
/// A round that gains less than this share of the whole descent has converged.
const TOLERANCE: f64 = 1e-8;
/// A model is trusted while the gain it predicts is right to within this share.
const GOOD_PREDICTION: f64 = 0.25;

/// Descends from `start` to a local minimum.
pub fn search(evaluator: &mut Evaluator, start: Sample) -> Spend<Sample> {
    let (axes, is_noisy) = (evaluator.axes, evaluator.options.noise > 0.0);
    let start_value = start.value;
    let mut model = coordinate_search(evaluator, start)?;
    let mut free: Vec<usize> = (0..axes.len()).collect();
    let mut radius = FIRST_RADIUS;
    let mut extent = Extent::Full;
    let mut previous_value = f64::INFINITY;
    for remaining in (0..evaluator.options.local_steps).rev() {
        let agreement = follow_model(evaluator, &mut model, &free, radius)?;
        if remaining == 0 {
            break;
        }
        let negligible = TOLERANCE * (start_value - model.center.value);
        let stalled = previous_value - model.center.value <= negligible;
        if stalled && extent == Extent::Full && !leave_bounds(evaluator, &mut model)? {
            break;
        }
        previous_value = model.center.value;

        let trusted = !stalled && (agreement - 1.0).abs() <= GOOD_PREDICTION;
        extent = if trusted { Extent::Diagonal } else { Extent::Full };
        if agreement < GOOD_PREDICTION {
            radius /= 2.0;
        } else if agreement > 1.0 - GOOD_PREDICTION {
            radius *= 2.0;
        }
        // Noise alone can put a coordinate on its bound, so there it is not taken as settled.
        free = (0..axes.len()).filter(|&i| is_noisy || !axes[i].is_bound(model.center.point[i])).collect();
        triple_search(evaluator, &mut model, &free, extent)?;
    }
    Ok(model.center)
}

/// Searches along the model's best step, and returns the gain found as a share of the gain predicted.
fn follow_model(evaluator: &mut Evaluator, model: &mut Quadratic, free: &[usize], radius: f64) -> Spend<f64> {
    let noise = evaluator.options.noise;
    let Sample { point: center, value: center_value } = model.center.clone();
    let to_bounds: Vec<(f64, f64)> =
        evaluator.axes.iter().zip(&center).map(|(axis, at)| (axis.lower - at, axis.upper - at)).collect();
    let mut limits = vec![(0.0, 0.0); center.len()];
    for &i in free {
        let reach = radius * evaluator.axes[i].scale();
        limits[i] = (to_bounds[i].0.max(-reach), to_bounds[i].1.min(reach));
    }
    let within = BoxStep { gradient: &model.gradient, hessian: &model.hessian, limits: &limits };
    let step = within.to_local_minimum();
    let predicted = within.change(&step);
    if predicted >= 0.0 || predicted.is_nan() {
        return Ok(0.0);
    }

    let mut sample_at = |share: f64| {
        evaluator.sample(center.iter().zip(step.iter()).map(|(at, along)| at + share * along).collect())
    };
    let longest = |sign: f64| {
        let rooms =
            to_bounds.iter().zip(step.iter()).map(|(&(low, high), along)| room(low, high, sign * along));
        rooms.fold(f64::INFINITY, f64::min)
    };
    let line =
        Line { lower: -longest(-1.0), upper: longest(1.0), first_step: 1.0, max_knots: STEP_KNOTS, noise };
    let known = vec![Knot { at: 0.0, value: center_value }, Knot { at: 1.0, value: sample_at(1.0)?.value }];
    let knots = line.search(known, |share| Ok(sample_at(share)?.value))?;
    let best = knots[index_of_lowest(knots.iter().map(|knot| knot.value))];
    if best.value < center_value {
        model.recenter(sample_at(best.at)?);
    }
    Ok((best.value - center_value) / predicted)
}

/// Searches inward along each coordinate that sits on a bound, and tells whether that helped.
fn leave_bounds(evaluator: &mut Evaluator, model: &mut Quadratic) -> Spend<bool> {
    let before = model.center.value;
    for (coordinate, axis) in evaluator.axes.iter().enumerate() {
        if axis.is_bound(model.center.point[coordinate]) {
            let knots = search_along(evaluator, &model.center, coordinate)?;
            let best = knots[index_of_lowest(knots.iter().map(|knot| knot.value))];
            if best.value < model.center.value {
                model.recenter(evaluator.sample_along(&model.center.point, coordinate, best.at)?);
            }
        }
    }
    Ok(model.center.value < before)
}
