//! Lets the many planners that meet one position share its preparation.

use super::player::Player;
use super::settings::{Horizon, Weighed};
use super::situation::Situation;
use game::{Position, Square, SquareSet};
use simd::VectorPath;

pub struct SharedSituation<'a> {
    position: &'a Position,
    choices: SquareSet,
    /// For the latest planner, with the things that it weighs.
    prepared: Option<(Vec<Weighed>, Situation)>,
}

impl<'a> SharedSituation<'a> {
    /// It does no work until it is asked.
    pub fn new(position: &'a Position, choices: SquareSet) -> Self {
        Self { position, choices, prepared: None }
    }

    /// Of each choice, without lapses.
    pub fn probabilities(&mut self, horizon: &Horizon) -> impl Iterator<Item = (Square, f64)> + use<> {
        let weighed = || horizon.weights.iter().map(|(weighed, _)| weighed);
        self.prepared.take_if(|(known, _)| !known.iter().eq(weighed()));
        let (_, situation) = self.prepared.get_or_insert_with(|| {
            (weighed().cloned().collect(), Situation::for_any_weights(horizon, self.position, self.choices))
        });
        let shares = Player::probabilities(VectorPath::fastest(), &[Player::of(horizon)], situation);
        // In double precision their sum is not quite 1.
        let scale = shares.iter().copied().map(f64::from).sum::<f64>().recip();
        self.choices.iter().zip(shares).map(move |(square, share)| (square, scale * f64::from(share)))
    }
}
