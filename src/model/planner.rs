//! Everything that decides how a move is chosen.

use super::feature::Feature;
use super::heuristic::{Heuristic, PatternTable};
use super::horizon::{Horizon, Setting, SharedSituation};
use super::policy::Policy;
use game::{Position, Rules, Square, SquareSet};
use nn::Network;
use std::sync::Arc;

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

#[derive(Clone, Debug, PartialEq)]
pub enum Algorithm {
    BestFirst,
    /// Minimax over this many plies; the fractional part is the chance of one more.
    FixedDepth(f64),
    /// Plain UCT tries every move once before any twice, and plays the best mean, not the most visits.
    MonteCarlo {
        exploration: f64,
        is_plain_uct: bool,
    },
    /// No search.
    Direct(Policy),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Planner {
    pub algorithm: Algorithm,
    pub lapse_rate: f64,
    pub limit: Limit,
    /// Stop once the choice has stood for this many further iterations.
    pub stable_stop: Option<u32>,
    /// Stop once the best move leads the second best by more than this.
    pub stop_gap: Option<f64>,
    /// Children this far below the best, or further, are cut.
    pub prune_threshold: f64,
    /// The most children that are kept; the fractional part is the chance of one more.
    pub branching: Option<f64>,
    /// The chance that an expansion overlooks a square.
    pub tile_drop_rate: f64,
    /// The standard deviation of the draw added to each child's value.
    pub noise: f64,
    pub drop_rates: PatternTable,
    pub feature_drop_rate: f64,
    /// The chance, for each line, that a search does not see that filling it ends the game.
    pub overlook_rate: f64,
    pub heuristic: Heuristic,
    /// Features that count only for the root's moves, with their weights.
    pub biases: Vec<(Arc<Feature>, f64)>,
}

impl Planner {
    /// What is left where a model has no parameter: one noisy look at a board without features.
    pub const BARE: Self = Self {
        algorithm: Algorithm::BestFirst,
        lapse_rate: 0.0,
        limit: Limit::Fixed(1),
        stable_stop: None,
        stop_gap: None,
        prune_threshold: f64::INFINITY,
        branching: None,
        tile_drop_rate: 0.0,
        noise: 1.0,
        drop_rates: PatternTable::filled(0.0),
        feature_drop_rate: 0.0,
        overlook_rate: 0.0,
        heuristic: Heuristic::BLANK,
        biases: Vec::new(),
    };

    pub fn of_network(network: Arc<Network>) -> Self {
        Self { algorithm: Algorithm::Direct(Policy::Network(network)), ..Self::BARE }
    }

    pub fn with_limit(&self, limit: Limit) -> Self {
        Self { limit, ..self.clone() }
    }

    /// Without noise, and dropping nothing.
    pub fn without_chance(self) -> Self {
        let drop_rates = PatternTable::filled(0.0);
        Self {
            noise: 0.0,
            drop_rates,
            feature_drop_rate: 0.0,
            tile_drop_rate: 0.0,
            overlook_rate: 0.0,
            ..self
        }
    }

    /// As [`Self::without_chance`], but each weight is only as large as it is on average after the drops.
    pub fn on_average(mut self) -> Self {
        self.heuristic.weights.keep_shares(&self.drop_rates);
        let dropped = self.heuristic.features.iter_mut().filter(|(feature, _)| feature.is_dropped());
        dropped.for_each(|(_, weight)| *weight *= 1.0 - self.feature_drop_rate);
        self.without_chance()
    }

    /// Whether it treats all mirror images of a position alike. Without noise, ties go to the first square.
    pub(super) fn is_symmetric(&self, rules: Rules) -> bool {
        let features = self.heuristic.features.iter().chain(&self.biases);
        let is_upright =
            [self.heuristic.weights, self.drop_rates].iter().any(PatternTable::tells_rows_from_columns);
        self.noise > 0.0
            && !(is_upright && rules.rows() == rules.cols())
            && features.into_iter().all(|(feature, _)| feature.is_symmetric(rules))
    }

    /// The same player, but seeing no forcing line: the heuristic alone. Other kinds of planner stay as they are.
    pub fn without_horizon(mut self) -> Self {
        if let Some(horizon) = self.horizon_mut() {
            horizon.set(Setting::NoticeOdds, 0.0);
        }
        self
    }

    pub(super) fn horizon(&self) -> Option<&Horizon> {
        if let Algorithm::Direct(Policy::Horizon(horizon)) = &self.algorithm { Some(horizon) } else { None }
    }

    pub(super) fn horizon_mut(&mut self) -> Option<&mut Horizon> {
        if let Algorithm::Direct(Policy::Horizon(horizon)) = &mut self.algorithm {
            Some(horizon)
        } else {
            None
        }
    }

    /// What the biases add to a move from the root.
    pub fn bias(&self, root: &Position, square: Square) -> f64 {
        self.biases.iter().map(|(feature, weight)| weight * feature.pull(root, square)).sum()
    }

    /// [`Self::overlook_rate`], which only best-first search knows.
    pub(super) fn overlooking(&self) -> f64 {
        if matches!(self.algorithm, Algorithm::BestFirst) { self.overlook_rate } else { 0.0 }
    }

    /// What an iteration is charged against a budget, in iterations of best-first search.
    pub fn iteration_work(&self) -> f64 {
        match self.algorithm {
            Algorithm::BestFirst | Algorithm::FixedDepth(_) | Algorithm::Direct(_) => 1.0,
            // Less than a rollout costs, or too few searches would be left to fit with.
            Algorithm::MonteCarlo { .. } => 4.0,
        }
    }

    /// Roughly what a search is charged, unless it ends early.
    pub fn mean_work(&self) -> f64 {
        const GROWTH_A_PLY: f64 = 4.0;
        let iterations = match (&self.algorithm, self.limit) {
            (Algorithm::FixedDepth(depth), _) => GROWTH_A_PLY.powf(depth - 1.0),
            (_, Limit::Geometric(stop_prob)) => stop_prob.recip(),
            (_, Limit::Fixed(iterations)) => iterations.into(),
        };
        iterations * self.iteration_work()
    }

    /// False if it gives its probabilities outright.
    pub fn searches(&self) -> bool {
        !matches!(self.algorithm, Algorithm::Direct(_))
    }

    /// Whether some move has no chance but a lapse.
    pub fn needs_lapses(&self) -> bool {
        !matches!(self.algorithm, Algorithm::Direct(Policy::Softmax(_) | Policy::Network(_)))
    }

    /// By square, lapses included; `None` for a search, whose probabilities must be sampled.
    pub fn exact_probabilities(&self, position: &Position, offered: Option<SquareSet>) -> Option<Vec<f64>> {
        let Algorithm::Direct(policy) = &self.algorithm else { return None };
        let choices = offered.unwrap_or(position.empty_squares());
        let mut probabilities = policy.probabilities(position, choices);
        for square in choices.iter() {
            let probability = &mut probabilities[square.index()];
            *probability += self.lapse_rate * ((choices.len() as f64).recip() - *probability);
        }
        Some(probabilities)
    }

    /// The mean of [`Self::exact_probabilities`]. Planners with a horizon share their work, in single precision.
    pub fn mean_probabilities(
        planners: &[Self],
        position: &Position,
        offered: Option<SquareSet>,
    ) -> Option<Vec<f64>> {
        let choices = offered.unwrap_or(position.empty_squares());
        let (mut shared, mut sums) =
            (SharedSituation::new(position, choices), vec![0.0; position.rules().square_count()]);
        for planner in planners {
            if let Some(horizon) = planner.horizon() {
                let (rate, uniform) = (planner.lapse_rate, (choices.len() as f64).recip());
                for (square, share) in shared.probabilities(horizon) {
                    sums[square.index()] += share + rate * (uniform - share);
                }
            } else {
                let own = planner.exact_probabilities(position, offered)?;
                sums.iter_mut().zip(own).for_each(|(sum, probability)| *sum += probability);
            }
        }
        Some(sums.into_iter().map(|sum| sum / planners.len() as f64).collect())
    }

    /// With the settings that nothing reads reset, so that a comparison shows only real differences.
    pub(super) fn in_effect(mut self) -> Self {
        if !self.heuristic.features.iter().any(|(feature, _)| feature.is_dropped()) {
            self.feature_drop_rate = 0.0;
        }
        if self.algorithm != Algorithm::BestFirst {
            (self.stop_gap, self.branching, self.tile_drop_rate) = (None, None, 0.0);
            (self.overlook_rate, self.biases) = (0.0, Vec::new());
        }
        match self.algorithm {
            Algorithm::BestFirst => self,
            Algorithm::FixedDepth(_) => Self { limit: Limit::Fixed(1), ..self },
            Algorithm::MonteCarlo { .. } => Self { prune_threshold: f64::INFINITY, ..self },
            Algorithm::Direct(_) => {
                Self { algorithm: self.algorithm, lapse_rate: self.lapse_rate, ..Self::BARE }
            }
        }
    }
}

/// The whole part of `mean`, and one more with the chance of its fractional part.
#[inline(always)]
pub fn round_at_random(mean: f64, uniform: f64) -> usize {
    (mean + uniform) as usize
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
