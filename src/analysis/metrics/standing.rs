//! How far a planning depth can be taken at its word.

use super::budget::Budget;
use super::depth::{Spread, spread_draws};
use super::probes::Probes;
use crate::recover::draw_from_prior;
use infer::{Effort, Space, Warning};
use model::{Model, Parameter};
use stats::Seed;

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

/// The central 90% of depths under the weak prior, unless the bounds hold too little of that.
pub fn prior_interval(space: &Space, probes: &Probes) -> Option<[f64; 2]> {
    const PEOPLE: usize = 2000;
    let (seed, budget) = (Seed::new(0), Budget::new(Effort::Standard, probes));
    let planners =
        Vec::from_iter(draw_from_prior(space, PEOPLE, seed).ok()?.iter().map(|own| space.model.planner(own)));
    Some(
        Spread::of(probes.positions(), &spread_draws(&planners), |own| budget.each_draw(own), seed)
            .interval(),
    )
}

/// The share of the prior's variance that the moves have taken away, as far as the two intervals tell.
pub fn shrinkage([low, high]: [f64; 2], prior: [f64; 2]) -> f64 {
    (1.0 - ((high - low) / (prior[1] - prior[0])).powi(2)).clamp(0.0, 1.0)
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
