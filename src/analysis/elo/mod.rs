//! Playing strength: games from logs or tables, and Elo ratings from games.

mod rating;
mod replay;
mod results;
mod standings;

pub use rating::Estimate;
pub use replay::games_in_log;
pub use results::games_in_table;
pub use standings::{Standings, Steady};

use data::Origin;
use game::Player;

/// The columns of a table of games, besides the keys.
pub const GAME_COLUMNS: [&str; 4] = ["participant", "opponent", "side", "result"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Win,
    Draw,
    Loss,
}

impl Score {
    fn reversed(self) -> Self {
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

    pub fn result_name(&self) -> &'static str {
        match self.score {
            Some(Score::Win) => "win",
            Some(Score::Draw) => "draw",
            Some(Score::Loss) => "loss",
            None => "unfinished",
        }
    }
}
