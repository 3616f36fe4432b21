//! How far a measure from a fit can be taken at its word.

use super::budget::Budget;
use super::depth::{Spread, spread_draws};
use super::probes::Probes;
use crate::lookahead::{TESTED, measures, summary};
use crate::recover::draw_from_prior;
use infer::{Effort, Space, Warning};
use model::Planner;
use model::{Model, Parameter};
use stats::{Interval, Seed, Z_90, mean, standard_deviation};

/// A search that makes one look has a depth of 1.
const HARDLY: f64 = 1.5;

pub const HARDLY_SEARCHES: &str = "hardly searches";
pub const AT_LEAST: &str = "at least";
pub const AT_MOST: &str = "at most";

/// The words that go with a `depth`, if its fit hardly searches or rests on a bound.
pub fn note(depth: f64, model: &Model, values: &[f64], warnings: &[Warning]) -> Option<&'static str> {
    let limit = |name: &&str| {
        let at = model
            .index_of(name)
            .filter(|_| warnings.iter().any(|own| own.mark() == "!" && own.concerns(name)))?;
        let Parameter { scale, bounds, .. } = &model.parameters[at];
        let is_low = scale.coordinate(values[at])
            < scale.coordinate(*bounds.start()).midpoint(scale.coordinate(*bounds.end()));
        // A rarer stop and harder pruning both deepen the search.
        Some(if is_low == ["stop_prob", "prune_threshold"].contains(name) { AT_LEAST } else { AT_MOST })
    };
    if depth < HARDLY {
        return Some(HARDLY_SEARCHES);
    }
    Parameter::SEARCH_LIMITS.iter().chain(&["prune_threshold"]).find_map(limit)
}

/// The mean and the central 90% of each measure under the weak prior.
#[derive(Clone, Copy)]
pub struct UnderPrior {
    pub depth: Interval,
    pub quality: Option<Interval>,
}

/// `None` if the bounds hold too little of the prior.
fn people_of_prior(space: &Space) -> Option<Vec<Planner>> {
    const PEOPLE: usize = 2000;
    Some(
        draw_from_prior(space, PEOPLE, Seed::new(0))
            .ok()?
            .iter()
            .map(|own| space.model.planner(own))
            .collect(),
    )
}

impl UnderPrior {
    pub fn of(space: &Space, probes: &Probes) -> Option<Self> {
        const HEURISTICS: usize = 200;
        let (planners, budget) = (people_of_prior(space)?, Budget::new(Effort::Standard, probes));
        let depths = Spread::of(
            probes.positions(),
            &spread_draws(&planners),
            |own| budget.each_draw(own),
            Seed::new(0),
        );
        let qualities = probes.heuristic_qualities(&planners[..HEURISTICS]);
        let quality = qualities.map(|own| Interval::around(mean(&own), Z_90 * standard_deviation(&own)));
        Some(Self { depth: Interval::new(mean(&depths.0), depths.interval()), quality })
    }

    /// The same of the [`TESTED`] measures of a model with a horizon.
    pub fn horizons(space: &Space) -> Option<Vec<Interval>> {
        let draws = measures(&people_of_prior(space)?);
        Some(TESTED.iter().map(|&measure| summary(&draws, measure)).collect())
    }
}

/// The share of the prior's variance that the moves have taken away, as far as the two intervals tell.
pub fn shrinkage(own: Interval, prior: Interval) -> f64 {
    (1.0 - ((own.high - own.low) / (prior.high - prior.low)).powi(2)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_makes_a_limit_in_its_own_direction() {
        let main = Model::main();
        let noted = |depth, name: &str, value| {
            let mut values = main.typical_values();
            values[main.index_of(name).unwrap()] = value;
            note(depth, &main, &values, &[Warning::PiledAtBound(vec![name.into()])])
        };
        assert_eq!(noted(9.0, "stop_prob", 0.0011), Some(AT_LEAST));
        assert_eq!(noted(4.0, "prune_threshold", 9.8), Some(AT_MOST));
        assert_eq!(noted(1.1, "prune_threshold", 9.8), Some(HARDLY_SEARCHES));
        assert_eq!(noted(4.0, "w_3", 9.8), None);
    }
}
