//! Positions and squares as columns.

use super::columns::{Columns, Saved, Sink};
use crate::error::{DataError, quoted};
use game::{MoveError, Player, Position, Rules, Square};

/// The columns `board`, `k` and `to_move`. As in a log, the last two may be absent.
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
    }

    fn take(_: &str, saved: &Saved) -> Result<Self, DataError> {
        let k = saved.get::<Option<usize>>("k")?.unwrap_or(Rules::FOUR_IN_A_ROW.k());
        let mover = saved.get::<Option<String>>("to_move")?.and_then(|mark| Player::named(&mark));
        let picture: String = saved.get("board")?;
        Position::parse(&picture, k, mover).map(Self).map_err(|error| saved.error(error))
    }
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
