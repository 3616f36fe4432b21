//! What a fit says of its weighted draws, parameter by parameter.

use super::sides::Weighted;
use crate::{Space, Warning};
use model::Parameter;
use nalgebra::DMatrix;
use stats::weighted_quantiles;

/// A posterior piles up at a bound if this share lies within a quarter of its standard deviation of it. A
/// normal one does that when its peak lies a standard deviation beyond the bound.
const PILED_SHARE: f64 = 0.17;

fn ends(parameter: &Parameter) -> [f64; 2] {
    [*parameter.bounds.start(), *parameter.bounds.end()]
}

/// Of its marginal weak prior, within its bounds.
fn prior_variance(parameter: &Parameter) -> f64 {
    const STEPS: usize = 400;
    let (centre, [low, high]) = (
        parameter.scale.coordinate(parameter.prior_median),
        ends(parameter).map(|end| parameter.scale.coordinate(end)),
    );
    let gaps = (0..STEPS).map(|step| low + (high - low) * (step as f64 + 0.5) / STEPS as f64 - centre);
    let moment = |power| {
        gaps.clone()
            .map(|gap| gap.powi(power) * (-(gap / parameter.prior_sd).powi(2) / 2.0).exp())
            .sum::<f64>()
    };
    moment(2) / moment(0) - (moment(1) / moment(0)).powi(2)
}

pub struct Marginals {
    /// Both are by parameter of the model, and missing for one that is fixed.
    pub intervals: Vec<Option<[f64; 2]>>,
    pub shrinkage: Vec<f64>,
    pub at_bound: Option<Warning>,
}

pub fn marginals(space: &Space, sample: &Weighted, covariance: &DMatrix<f64>) -> Marginals {
    let count = space.model.parameters.len();
    let (mut intervals, mut shrinkage, mut piled) = (vec![None; count], vec![f64::NAN; count], Vec::new());
    for (axis, (index, parameter)) in space.free().enumerate() {
        let (coordinates, variance) = (sample.along(axis), covariance[(axis, axis)]);
        let central = weighted_quantiles(&coordinates, &sample.weights, [0.05, 0.95]);
        intervals[index] = Some(central.map(|end| parameter.bounded_value(end)));
        shrinkage[index] = 1.0 - variance / prior_variance(parameter);
        // The spread towards a far mode says nothing of how the near one meets its bound.
        let [inner, outer] = weighted_quantiles(&coordinates, &sample.weights, [0.25, 0.75]);
        let reach = variance.sqrt().min(outer - inner).min(parameter.prior_sd / 2.0) / 4.0;
        let is_piled = |end: f64| {
            let near = coordinates
                .iter()
                .zip(&sample.weights)
                .filter(|(at, _)| (*at - parameter.scale.coordinate(end)).abs() < reach);
            // Nothing lies beyond a rate of 0 or 1.
            ![parameter.valid.start(), parameter.valid.end()].contains(&&end)
                && !parameter.levels_off_at(end)
                && near.map(|(_, weight)| weight).sum::<f64>() > PILED_SHARE
        };
        piled.extend(ends(parameter).into_iter().any(is_piled).then(|| parameter.name.to_string()));
    }
    Marginals { intervals, shrinkage, at_bound: (!piled.is_empty()).then_some(Warning::PiledAtBound(piled)) }
}
