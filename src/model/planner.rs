//! Everything that decides how a move is chosen.

use super::heuristic::{Heuristic, PatternTable};

/// How many iterations a search may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// Stop after each iteration with this probability.
    Geometric(f64),
    Fixed(u32),
}

impl Limit {
    /// The limit that a share `survival` of all draws exceed or equal.
    pub fn quantile(self, survival: f64) -> u32 {
        match self {
            Self::Geometric(stop_prob) => ((survival.ln() / (-stop_prob).ln_1p()) as u32).saturating_add(1),
            Self::Fixed(iterations) => iterations,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planner {
    pub lapse_rate: f64,
    pub limit: Limit,
    /// Stop once the choice has stood for this many further iterations.
    pub stable_stop: Option<u32>,
    /// Children this far below the best, or further, are cut.
    pub prune_threshold: f64,
    /// The standard deviation of the draw added to each child's value.
    pub noise: f64,
    pub drop_rates: PatternTable,
    pub heuristic: Heuristic,
}

impl Planner {
    /// What is left where a model has no parameter: one noisy look at a board without features.
    pub const BARE: Self = Self {
        lapse_rate: 0.0,
        limit: Limit::Fixed(1),
        stable_stop: None,
        prune_threshold: f64::INFINITY,
        noise: 1.0,
        drop_rates: PatternTable::filled(0.0),
        heuristic: Heuristic { center_weight: 0.0, weights: PatternTable::filled(0.0), passive_scale: 1.0 },
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_geometric_limit_starts_at_one() {
        assert_eq!([0.9, 0.4, 0.2].map(|survival| Limit::Geometric(0.5).quantile(survival)), [1, 2, 3]);
        assert_eq!(Limit::Geometric(1.0).quantile(1e-15), 1);
    }
}
