//! How many searches each metric gets. Work is counted in iterations, so deep planners get fewer.

use super::Probes;
use super::depth::DRAWS;
use super::entropy::SEARCHES_A_POSITION;
use game::{Position, Rules};
use infer::Effort;
use model::{Limit, Planner};

/// What a search costs before its first iteration.
const OVERHEAD: f64 = 50.0;

#[derive(Clone, Copy)]
pub struct Budget {
    trees: f64,
    entropies: f64,
    interval: f64,
}

impl Budget {
    pub fn new(effort: Effort, probes: &Probes) -> Self {
        let (trees, entropies, interval) = match effort {
            Effort::Quick => (360e3, 160e3, 400e3),
            Effort::Standard => (900e3, 300e3, 700e3),
            Effort::Thorough => (3600e3, 2000e3, 4000e3),
        };
        let positions = probes.positions();
        let price = positions.iter().map(price).sum::<f64>() / positions.len() as f64;
        Self { trees: trees / price, entropies: entropies / price, interval: interval / price }
    }

    /// Searches for depth and the shape of the tree.
    pub fn trees(self, planners: &[Planner]) -> usize {
        searches(self.trees, planners).max(30)
    }

    /// Positions whose entropy is estimated.
    pub fn entropies(self, planners: &[Planner]) -> usize {
        (searches(self.entropies, planners) / SEARCHES_A_POSITION).max(4)
    }

    /// Searches for each parameter vector behind an interval.
    pub fn each_draw(self, planner: &Planner) -> usize {
        searches(self.interval / DRAWS as f64, std::slice::from_ref(planner)).max(8)
    }
}

fn searches(work: f64, planners: &[Planner]) -> usize {
    // A geometric limit exceeds its mean with probability 1/e.
    let mean_work = |planner: &Planner| {
        planner.with_limit(Limit::Fixed(planner.limit.quantile(1.0 / std::f64::consts::E))).mean_work()
    };
    (work / (OVERHEAD + planners.iter().map(mean_work).sum::<f64>() / planners.len() as f64)) as usize
}

/// Roughly, of an iteration here against one on the standard board.
fn price(position: &Position) -> f64 {
    let (rules, standard) = (position.rules(), Rules::FOUR_IN_A_ROW);
    let untuned = if rules.k() == standard.k() { 1.0 } else { 3.0 };
    (rules.square_count() as f64 / standard.square_count() as f64).max(untuned)
}
