//! The size of a board, its lines, and the names of its squares.

use super::limits::{MAX_K, MAX_SIDE, MAX_SQUARES, MIN_K};
use super::{BoardError, MoveError, Square, SquareSet};
use std::sync::OnceLock;

const KS: usize = MAX_K - MIN_K + 1;
const SIZES: usize = MAX_SIDE * MAX_SIDE * KS;

/// A board of `rows` by `cols` squares on which `k` in a row wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    rows: u8,
    cols: u8,
    k: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Horizontal,
    Vertical,
    /// Down and to the right.
    Diagonal,
    /// Down and to the left.
    Antidiagonal,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Horizontal, Self::Vertical, Self::Diagonal, Self::Antidiagonal];
}

/// `k` consecutive squares. Reading order runs from one end of a line to the other.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub squares: SquareSet,
    pub direction: Direction,
}

impl Rules {
    pub const FOUR_IN_A_ROW: Self = Self { rows: 4, cols: 9, k: 4 };
    /// For the tiling puzzle, which has no use for `k`.
    pub const SEVEN_BY_SEVEN: Self = Self { rows: 7, cols: 7, k: MIN_K as u8 };

    pub fn new(rows: usize, cols: usize, k: usize) -> Result<Self, BoardError> {
        let sides = 2..=MAX_SIDE;
        if !sides.contains(&rows) || !sides.contains(&cols) || rows * cols > MAX_SQUARES {
            return Err(BoardError::Size { rows, cols });
        }
        if !(MIN_K..=MAX_K).contains(&k) {
            return Err(BoardError::RunLength { k });
        }
        if k > rows.max(cols) {
            return Err(BoardError::NoRoomToWin { rows, cols, k });
        }
        Ok(Self { rows: rows as u8, cols: cols as u8, k: k as u8 })
    }

    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    pub const fn cols(self) -> usize {
        self.cols as usize
    }

    pub const fn k(self) -> usize {
        self.k as usize
    }

    #[inline]
    pub const fn square_count(self) -> usize {
        self.rows() * self.cols()
    }

    #[inline]
    pub const fn squares(self) -> SquareSet {
        SquareSet::from_bits(u128::MAX >> (MAX_SQUARES - self.square_count()))
    }

    /// The square at a row from the top and a column from the left, if that is on the board.
    pub fn square_at(self, row: isize, col: isize) -> Option<Square> {
        let on_board = (0..self.rows.into()).contains(&row) && (0..self.cols.into()).contains(&col);
        on_board.then(|| Square::new(row as usize * self.cols() + col as usize))
    }

    /// The row from the top and the column from the left, both from 0.
    #[inline]
    pub const fn coordinates(self, square: Square) -> (usize, usize) {
        (square.index() / self.cols(), square.index() % self.cols())
    }

    /// A column letter and a row number from the bottom, such as `c3`.
    pub fn square_name(self, square: Square) -> String {
        let (row, col) = self.coordinates(square);
        format!("{}{}", char::from(b'a' + col as u8), self.rows() - row)
    }

    /// The inverse of [`Self::square_name`], in either letter case.
    pub fn parse_square(self, name: &str) -> Result<Square, MoveError> {
        let find = || {
            let (letter, digits) = name.as_bytes().split_first()?;
            if !letter.is_ascii_alphabetic() || !digits.iter().all(u8::is_ascii_digit) {
                return None;
            }
            let from_bottom: u8 = name[1..].parse().ok()?;
            let row = isize::from(self.rows) - isize::from(from_bottom);
            self.square_at(row, (letter.to_ascii_lowercase() - b'a').into())
        };
        let last = || self.square_name(Square::new(self.cols() - 1));
        find().ok_or_else(|| MoveError::NoSuchSquare { name: name.to_owned(), last: last() })
    }

    /// A number for each size of game, below [`SIZES`].
    fn size(self) -> usize {
        ((self.rows() - 1) * MAX_SIDE + self.cols() - 1) * KS + self.k() - MIN_K
    }

    /// Every line, built once for each size of game.
    pub fn lines(self) -> &'static [Line] {
        static LINES: [OnceLock<Vec<Line>>; SIZES] = [const { OnceLock::new() }; SIZES];
        LINES[self.size()].get_or_init(|| {
            let from_each_square =
                |direction| self.squares().iter().filter_map(move |start| self.line_from(start, direction));
            Direction::ALL.into_iter().flat_map(from_each_square).collect()
        })
    }

    /// By square: the lines through it.
    pub fn lines_by_square(self) -> &'static [Vec<Line>] {
        static LINES: [OnceLock<Vec<Vec<Line>>>; SIZES] = [const { OnceLock::new() }; SIZES];
        LINES[self.size()].get_or_init(|| {
            let through =
                |square| self.lines().iter().copied().filter(move |line| line.squares.contains(square));
            self.squares().iter().map(|square| through(square).collect()).collect()
        })
    }

    fn line_from(self, start: Square, direction: Direction) -> Option<Line> {
        let (row, col) = self.coordinates(start);
        let (down, right) = match direction {
            Direction::Horizontal => (0, 1),
            Direction::Vertical => (1, 0),
            Direction::Diagonal => (1, 1),
            Direction::Antidiagonal => (1, -1),
        };
        let squares = (0..isize::from(self.k))
            .map(|step| self.square_at(row as isize + step * down, col as isize + step * right))
            .collect::<Option<_>>()?;
        Some(Line { squares, direction })
    }

    /// Whether these pieces fill a line.
    pub fn is_win(self, pieces: SquareSet) -> bool {
        self.lines().iter().any(|line| pieces.contains_all(line.squares))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_have_the_known_number_of_lines() {
        let known = [(4, 9, 4, 45), (3, 3, 3, 8), (6, 6, 4, 54), (10, 10, 5, 192), (6, 7, 4, 69)];
        for (rows, cols, k, lines) in known {
            assert_eq!(Rules::new(rows, cols, k).unwrap().lines().len(), lines);
        }
    }

    #[test]
    fn rows_are_numbered_from_the_bottom() {
        let rules = Rules::FOUR_IN_A_ROW;
        assert_eq!(rules.parse_square("a4"), Ok(Square::new(0)));
        assert_eq!(rules.parse_square("G2"), Ok(Square::new(24)));
        for square in rules.squares().iter() {
            assert_eq!(rules.parse_square(&rules.square_name(square)), Ok(square));
        }
        for name in ["", "a", "a0", "a5", "j1", "a+1", "é1", "11"] {
            assert!(rules.parse_square(name).is_err(), "{name}");
        }
    }

    #[test]
    fn sizes_beyond_the_limits_are_refused() {
        assert!(Rules::new(8, 16, 6).is_ok());
        for (rows, cols, k) in [(12, 11, 4), (2, 27, 4), (1, 9, 4), (4, 9, 2), (9, 9, 7), (3, 3, 4)] {
            assert!(Rules::new(rows, cols, k).is_err(), "{rows}x{cols}x{k}");
        }
    }
}
