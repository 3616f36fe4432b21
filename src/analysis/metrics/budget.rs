//! How many searches each metric gets. Work is counted in iterations, so deep planners get fewer.

use super::Probes;
use super::entropy::SEARCHES_A_POSITION;
use crate::recover::Depths;
use game::{Position, Rules};
use infer::Effort;
use model::{Limit, Planner};

/// What a search costs before its first iteration.
const OVERHEAD: f64 = 50.0;

#[derive(Clone, Copy)]
pub struct Budget {
    trees: f64,
    entropies: f64,
    interval: Option<f64>,
}

impl Budget {
    pub fn new(effort: Effort, probes: &Probes) -> Self {
        let (trees, entropies, interval) = match effort {
            // An interval from so few searches would be mostly noise.
            Effort::Quick => (360e3, 160e3, None),
            Effort::Standard => (900e3, 500e3, Some(1000e3)),
            Effort::Thorough => (3600e3, 2000e3, Some(4000e3)),
        };
        let positions = probes.positions();
        let price = positions.iter().map(price).sum::<f64>() / positions.len() as f64;
        Self {
            trees: trees / price,
            entropies: entropies / price,
            interval: interval.map(|work| work / price),
        }
    }

    /// Searches for depth and the shape of the tree.
    pub fn trees(self, planner: &Planner) -> usize {
        searches(self.trees, planner).max(30)
    }

    /// Positions whose entropy is estimated.
    pub fn entropies(self, planner: &Planner) -> usize {
        (searches(self.entropies, planner) / SEARCHES_A_POSITION).max(4)
    }

    /// Searches for each parameter vector behind an interval.
    pub fn each_draw(self) -> Option<impl Fn(&Planner) -> usize> {
        let work = self.interval? / Depths::DRAWS as f64;
        Some(move |planner: &Planner| searches(work, planner).max(8))
    }
}

fn searches(work: f64, planner: &Planner) -> usize {
    // A geometric limit exceeds its mean with probability 1/e.
    let mean_limit = Limit::Fixed(planner.limit.quantile(1.0 / std::f64::consts::E));
    (work / (OVERHEAD + planner.with_limit(mean_limit).mean_work())) as usize
}

/// Roughly, of an iteration here against one on the standard board.
fn price(position: &Position) -> f64 {
    let (rules, standard) = (position.rules(), Rules::FOUR_IN_A_ROW);
    let untuned = if rules.k() == standard.k() { 1.0 } else { 3.0 };
    (rules.square_count() as f64 / standard.square_count() as f64).max(untuned)
}
