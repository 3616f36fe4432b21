//! How far a player looks ahead.

use super::FURTHEST;
use crate::Planner;

/// Lengths are in the winner's moves, and chances are means over attack and defence. Lapses are left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    /// The mean of `attack` and `defence`, and so the sum of `sees`.
    pub horizon: f64,
    /// The chance of seeing a line of 1.
    pub noticing: f64,
    /// The chance that a player who sees lines of 1 also sees those of 2.
    pub going_on: f64,
    /// The chance of seeing a line of each length, from 1.
    pub sees: [f64; FURTHEST],
    /// The mean horizon for one's own lines.
    pub attack: f64,
    /// The mean horizon for the opponent's.
    pub defence: f64,
}

impl Measures {
    /// `None` for a planner of another kind.
    pub fn of(planner: &Planner) -> Option<Self> {
        let by_side = planner.horizon()?.sees();
        let [attack, defence]: [f64; 2] = by_side.map(|sees| sees[1..].iter().sum());
        let sees: [f64; FURTHEST] = std::array::from_fn(|at| by_side[0][at + 1].midpoint(by_side[1][at + 1]));
        let going_on = if sees[0] > 0.0 { sees[1] / sees[0] } else { 0.0 };
        Some(Self { horizon: attack.midpoint(defence), noticing: sees[0], going_on, sees, attack, defence })
    }
}
