//! A position as text, in the columns of a trial log.

use anyhow::Result;
use game::{Player, Position};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Board {
    board: String,
    to_move: String,
    last_x: Option<String>,
    last_o: Option<String>,
}

impl Board {
    pub fn of(position: &Position) -> Self {
        let last = |player| position.last_move(player).map(|square| position.rules().square_name(square));
        Self {
            board: position.to_string(),
            to_move: position.mover().to_string(),
            last_x: last(Player::X),
            last_o: last(Player::O),
        }
    }

    pub fn position(&self, k: usize) -> Result<Position> {
        let mut position = Position::parse(&self.board, k, Player::named(&self.to_move))?;
        for (player, last) in [(Player::X, &self.last_x), (Player::O, &self.last_o)] {
            if let Some(name) = last {
                position = position.with_last_move(player, position.rules().parse_square(name)?);
            }
        }
        Ok(position)
    }
}
