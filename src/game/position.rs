//! A position in play, and what makes one valid.

use super::{BoardError, MoveError, Player, Rules, Square, SquareSet};
use std::fmt;
use std::hash::{Hash, Hasher};

/// Positions are equal whatever moves led to them.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Position {
    pieces: [SquareSet; 2],
    rules: Rules,
    mover: Player,
    /// By player, where known.
    last_moves: [Option<Square>; 2],
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        (self.pieces, self.rules, self.mover) == (other.pieces, other.rules, other.mover)
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.pieces, self.rules, self.mover).hash(hasher);
    }
}

impl Position {
    pub const fn empty(rules: Rules) -> Self {
        Self { pieces: [SquareSet::EMPTY; 2], rules, mover: Player::X, last_moves: [None; 2] }
    }

    /// Without a stated `mover`, the piece counts must tell. The game may be over: see
    /// [`Self::check_in_play`].
    pub fn new(rules: Rules, x: SquareSet, o: SquareSet, mover: Option<Player>) -> Result<Self, BoardError> {
        if !rules.squares().contains_all(x | o) {
            return Err(BoardError::OffBoard);
        }
        if let Some(square) = (x & o).iter().next() {
            return Err(BoardError::SharedSquare(rules.square_name(square)));
        }
        let mover = match (mover, x.len().checked_sub(o.len())) {
            (Some(stated), _) => stated,
            (None, Some(0)) => Player::X,
            (None, Some(1)) => Player::O,
            (None, _) => return Err(BoardError::PieceCounts { x: x.len(), o: o.len() }),
        };
        Ok(Self { pieces: [x, o], rules, mover, last_moves: [None; 2] })
    }

    /// Reads a picture such as `x../.o./...`, top row first, in either letter case.
    pub fn parse(board: &str, k: usize, mover: Option<Player>) -> Result<Self, BoardError> {
        if let Some(stray) = board.chars().find(|mark| !matches!(mark, 'x' | 'X' | 'o' | 'O' | '.' | '/')) {
            return Err(BoardError::Character(stray));
        }
        let cols = board.find('/').unwrap_or(board.len());
        if board.split('/').any(|row| row.len() != cols) {
            return Err(BoardError::Ragged);
        }
        let rules = Rules::new(board.split('/').count(), cols, k)?;
        let marks = board.replace('/', "").to_ascii_lowercase();
        let squares_marked = |mark| marks.match_indices(mark).map(|(index, _)| Square::new(index)).collect();
        Self::new(rules, squares_marked('x'), squares_marked('o'), mover)
    }

    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub const fn mover(&self) -> Player {
        self.mover
    }

    pub const fn pieces(&self, player: Player) -> SquareSet {
        self.pieces[player as usize]
    }

    /// The mover's own last move, then the opponent's, where they are known.
    pub fn last_moves(&self) -> [Option<Square>; 2] {
        [self.mover, self.mover.opponent()].map(|player| self.last_moves[player as usize])
    }

    /// In the order of [`Self::last_moves`]. Each must hold a piece of its player.
    pub fn with_last_moves(mut self, [own, other]: [Option<Square>; 2]) -> Self {
        self.last_moves = if self.mover == Player::X { [own, other] } else { [other, own] };
        self
    }

    pub fn last_move(&self, player: Player) -> Option<Square> {
        self.last_moves[player as usize]
    }

    /// The square must hold a piece of this player.
    pub fn with_last_move(mut self, player: Player, square: Square) -> Self {
        self.last_moves[player as usize] = Some(square);
        self
    }

    #[inline]
    pub fn empty_squares(&self) -> SquareSet {
        self.rules.squares() - self.pieces[0] - self.pieces[1]
    }

    pub fn winner(&self) -> Option<Player> {
        [Player::X, Player::O].into_iter().find(|&player| self.rules.is_win(self.pieces(player)))
    }

    /// Models choose moves only in positions that pass this check.
    pub fn check_in_play(&self) -> Result<(), BoardError> {
        match self.winner() {
            Some(winner) => Err(BoardError::Won(winner)),
            None if self.empty_squares().is_empty() => Err(BoardError::Full),
            None => Ok(()),
        }
    }

    pub fn check_move(&self, square: Square) -> Result<(), MoveError> {
        let is_empty = self.empty_squares().contains(square);
        if is_empty { Ok(()) } else { Err(MoveError::Occupied(self.rules.square_name(square))) }
    }

    /// The position after a move, unchecked: input goes through [`Self::check_move`] first.
    #[inline]
    pub fn after(mut self, square: Square) -> Self {
        debug_assert!(self.empty_squares().contains(square));
        self.pieces[self.mover as usize] = self.pieces(self.mover).with(square);
        self.last_moves[self.mover as usize] = Some(square);
        self.mover = self.mover.opponent();
        self
    }
}

/// The picture that [`Position::parse`] reads.
impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for square in self.rules.squares().iter() {
            if square.index() > 0 && square.index() % self.rules.cols() == 0 {
                out.write_str("/")?;
            }
            out.write_str(match self.pieces.map(|pieces| pieces.contains(square)) {
                [true, _] => "x",
                [_, true] => "o",
                _ => ".",
            })?;
        }
        Ok(())
    }
}

/// A position, and the move that was made in it.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub position: Position,
    pub played: Square,
    /// The squares on offer, unless the move was free.
    pub offered: Option<SquareSet>,
}

impl Observation {
    /// The position, and the squares that could be chosen.
    pub fn question(&self) -> (Position, SquareSet) {
        (self.position, self.offered.unwrap_or(self.position.empty_squares()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finished_games(position: Position) -> u32 {
        if position.check_in_play().is_err() {
            return 1;
        }
        position.empty_squares().iter().map(|square| finished_games(position.after(square))).sum()
    }

    #[test]
    fn tic_tac_toe_has_the_known_number_of_games() {
        assert_eq!(finished_games(Position::empty(Rules::new(3, 3, 3).unwrap())), 255_168);
    }

    #[test]
    fn a_picture_reads_back_and_tells_the_mover() {
        let picture = "........./..o....../......x../x........";
        let position = Position::parse(picture, 4, None).unwrap();
        assert_eq!(position.to_string(), picture);
        assert_eq!(position.mover(), Player::O);
    }

    #[test]
    fn a_run_does_not_wrap_around_the_edge() {
        let wrapped = Position::parse(".......xx/xx......./ooo....../.........", 4, None).unwrap();
        assert_eq!(wrapped.winner(), None);
        let diagonal = Position::parse("...x...../..x....../.x......./xooo.....", 4, None).unwrap();
        assert_eq!(diagonal.check_in_play(), Err(BoardError::Won(Player::X)));
    }

    #[test]
    fn bad_pictures_name_their_fault() {
        let fault = |board| Position::parse(board, 3, None).unwrap_err();
        assert_eq!(fault("xx./.../..."), BoardError::PieceCounts { x: 2, o: 0 });
        assert_eq!(fault("o../.../..."), BoardError::PieceCounts { x: 0, o: 1 });
        assert_eq!(fault("x../../..."), BoardError::Ragged);
        assert_eq!(fault("x../.b./..."), BoardError::Character('b'));
        assert!(Position::parse("xx./.../...", 3, Some(Player::X)).is_ok());
    }
}
