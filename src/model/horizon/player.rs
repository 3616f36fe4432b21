//! All that the fast path needs of one player, whatever the position.

use super::FURTHEST;
use super::settings::Horizon;
use super::situation::{Reason, Shortlist, Situation};
use super::terms::Purpose;

/// None of its probabilities includes lapses.
pub struct Player {
    /// For each column of a situation: its weight in the two states.
    pub(super) weights: Vec<([f32; 2], Purpose)>,
    pub(super) state_shares: [f32; 2],
    /// As [`Horizon::sees`].
    pub(super) sees: [[f32; FURTHEST + 2]; 2],
    pub(super) dawdle_chance: f32,
}

impl Player {
    /// For [`Situation::for_any_weights`].
    pub(crate) fn of(horizon: &Horizon) -> Self {
        Self::with_varying(horizon, std::iter::repeat(true))
    }

    pub(super) fn with_varying(horizon: &Horizon, is_varying: impl IntoIterator<Item = bool>) -> Self {
        let mut weights = Vec::with_capacity(horizon.weights.len());
        for ((weighed, weight), _) in horizon.weights.iter().zip(is_varying).filter(|&(_, is)| is) {
            weights.push((weighed.purpose().gains().map(|gain| (gain * weight) as f32), weighed.purpose()));
        }
        Self {
            weights,
            state_shares: [horizon.attack_share as f32, (1.0 - horizon.attack_share) as f32],
            sees: horizon.sees().map(|sees| sees.map(|chance| chance as f32)),
            dawdle_chance: horizon.dawdle_chance() as f32,
        }
    }

    /// The chance of choosing from a list is the product of that of its horizons and that of its reason.
    #[inline(always)]
    pub(super) fn chances(&self, situation: &Situation, list: &Shortlist) -> [f32; 2] {
        let sees = &self.sees[usize::from(list.reason == Reason::Defence)];
        let of_reason = match list.reason {
            Reason::QuickestWin => 1.0 - self.dawdle_chance,
            Reason::AnyWin => self.dawdle_chance,
            Reason::Defence => 1.0 - self.sees[0][situation.first_win],
        };
        [sees[usize::from(list.from)] - sees[usize::from(list.until)], of_reason]
    }
}
