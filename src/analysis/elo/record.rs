//! The record of one game: who played, and how it ended.

use data::Origin;
use game::Player;

data::choice! {
    pub enum Score { Win = "win", Draw = "draw", Loss = "loss", }
}

impl Score {
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Draw => Self::Draw,
            Self::Loss => Self::Win,
        }
    }
}

/// Who sat at one side of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    pub id: String,
    /// The values of the further key columns, such as `session`. An opponent who is only named has none.
    pub keys: Option<Vec<String>>,
}

/// One game, from the participant's point of view.
#[derive(Clone, Debug)]
pub struct Game {
    pub origin: Origin,
    pub participant: Seat,
    /// Unknown only if the game is unfinished.
    pub opponent: Option<Seat>,
    pub side: Option<Player>,
    /// `None` if the game is unfinished.
    pub score: Option<Score>,
}

impl Game {
    pub fn seats(&self) -> impl Iterator<Item = &Seat> {
        [&self.participant].into_iter().chain(&self.opponent)
    }
}
