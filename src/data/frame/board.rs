//! Positions and squares as columns.

use super::columns::{Columns, Saved, Sink};
use crate::error::{DataError, quoted};
use game::{MoveError, Player, Position, Rules, Square};

/// The columns that give the square of each player's last move.
pub const LAST_MOVES: [(&str, Player); 2] = [("last_x", Player::X), ("last_o", Player::O)];

/// The columns `board`, `k`, `to_move` and [`LAST_MOVES`]. As in a log, all but the first may be absent.
#[derive(Clone, Copy, Debug)]
pub struct Board(pub Position);

impl Default for Board {
    fn default() -> Self {
        Self(Position::empty(Rules::FOUR_IN_A_ROW))
    }
}

impl Columns for Board {
    fn put(&self, _: &str, out: Sink) {
        self.0.to_string().put("board", out);
        self.0.rules().k().put("k", out);
        self.0.mover().to_string().put("to_move", out);
        for (name, player) in LAST_MOVES {
            self.0.last_move(player).map(|square| SquareName::of(&self.0, square)).put(name, out);
        }
    }

    fn take(_: &str, saved: &Saved) -> Result<Self, DataError> {
        let k = saved.get::<Option<usize>>("k")?.unwrap_or(Rules::FOUR_IN_A_ROW.k());
        let mover = saved.get::<Option<String>>("to_move")?.and_then(|mark| Player::named(&mark));
        let picture: String = saved.get("board")?;
        let position = Position::parse(&picture, k, mover).map_err(|error| saved.error(error))?;
        LAST_MOVES.into_iter().try_fold(Self(position), |Self(position), (name, player)| {
            let square = saved.get::<Option<String>>(name)?.unwrap_or_default();
            with_last_move(position, (name, player), &square).map(Self).map_err(|cause| saved.error(cause))
        })
    }
}

/// `text` is a cell of one of [`LAST_MOVES`]. A blank one changes nothing.
pub fn with_last_move(
    position: Position,
    (column, player): (&str, Player),
    text: &str,
) -> Result<Position, String> {
    if crate::cell::is_missing(text) {
        return Ok(position);
    }
    let square =
        position.rules().parse_square(text).ok().filter(|&own| position.pieces(player).contains(own));
    square.map(|square| position.with_last_move(player, square)).ok_or_else(|| {
        format!("{column} is {}, but {player} has no piece there; give the square of its last move, or leave it blank", quoted(text))
    })
}

/// Such as `c3`, in few bytes: tables with a row for each square are long.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SquareName([u8; 3]);

impl SquareName {
    fn new(text: &str) -> Option<Self> {
        let mut bytes = [0; 3];
        bytes.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        Some(Self(bytes))
    }

    pub fn of(position: &Position, square: Square) -> Self {
        Self::new(&position.rules().square_name(square)).expect("a letter and at most two digits")
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.0).expect("it was text").trim_end_matches('\0')
    }

    /// The empty square of this name.
    pub fn on(self, position: &Position) -> Result<Square, MoveError> {
        let square = position.rules().parse_square(self.text())?;
        position.check_move(square).map(|()| square)
    }
}

impl Columns for SquareName {
    fn put(&self, name: &str, out: Sink) {
        out(name, "", Some(self.text().into()));
    }

    fn take(name: &str, saved: &Saved) -> Result<Self, DataError> {
        let text: String = saved.get(name)?;
        Self::new(&text)
            .ok_or_else(|| saved.error(format!("{name} is {}, which is no square", quoted(&text))))
    }
}
