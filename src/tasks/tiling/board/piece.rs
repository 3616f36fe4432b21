//! Pieces, and the pictures of pieces and boards.

use game::{Rules, Square, SquareSet};
use serde::{Deserialize, Serialize};
use std::fmt;

pub const SIDE: usize = 7;
/// Gives the squares their rows and names.
pub const BOARD: Rules = Rules::SEVEN_BY_SEVEN;

/// A shape, pushed into the board's top left corner. An *origin* is where that corner then goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    squares: SquareSet,
    /// Those that keep it on the board.
    origins: SquareSet,
}

/// The rows and the columns of the smallest box around these squares, as first and last.
fn bounds(squares: SquareSet) -> [[usize; 2]; 2] {
    let widen = |[first, last]: [usize; 2], at: usize| [first.min(at), last.max(at)];
    let places = squares.iter().map(|square| BOARD.coordinates(square));
    places.fold([[SIDE, 0]; 2], |[rows, cols], (row, col)| [widen(rows, row), widen(cols, col)])
}

impl Piece {
    /// Of at least one square.
    pub fn covering(squares: SquareSet) -> Self {
        let [[top, bottom], [left, right]] = bounds(squares);
        let has_room = |&origin: &Square| {
            let (row, col) = BOARD.coordinates(origin);
            row + bottom - top < SIDE && col + right - left < SIDE
        };
        Self {
            squares: SquareSet::from_bits(squares.bits() >> (top * SIDE + left)),
            origins: BOARD.squares().iter().filter(has_room).collect(),
        }
    }

    /// Reads a picture such as `xx/x.`.
    pub fn parse(picture: &str) -> Result<Self, String> {
        match parse_picture(picture, 'x')? {
            (squares, _) if squares.is_empty() => Err("it has no `x`".into()),
            (squares, _) => Ok(Self::covering(squares)),
        }
    }

    pub fn size(self) -> usize {
        self.squares.len()
    }

    /// For each of its squares, the origins that put that square on one of `squares`.
    fn origins_by_square(self, squares: SquareSet) -> impl Iterator<Item = SquareSet> {
        self.squares.iter().map(move |own| SquareSet::from_bits(squares.bits() >> own.index()) & self.origins)
    }

    pub(super) fn origins_within(self, free: SquareSet) -> SquareSet {
        self.origins_by_square(free).fold(self.origins, |all, origins| all & origins)
    }

    pub(super) fn origins_overlapping(self, squares: SquareSet) -> SquareSet {
        self.origins_by_square(squares).fold(SquareSet::EMPTY, |any, origins| any | origins)
    }

    /// Every way to lay it on free squares.
    pub fn places(self, free: SquareSet) -> impl Iterator<Item = SquareSet> {
        let origins = self.origins_within(free).iter();
        origins.map(move |origin| SquareSet::from_bits(self.squares.bits() << origin.index()))
    }

    /// The place, if on the board, where the leftmost square of its top row lies on `square`.
    pub fn starting_at(self, square: Square) -> Option<SquareSet> {
        self.places(BOARD.squares()).find(|place| place.iter().next() == Some(square))
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&draw(self.squares, 'x', bounds(self.squares).map(|[_, last]| last + 1)))
    }
}

/// The top left rows and columns of the board, with `/` between rows.
pub fn draw(squares: SquareSet, mark: char, [rows, cols]: [usize; 2]) -> String {
    let cell = |index| if squares.contains(Square::new(index)) { mark } else { '.' };
    let row = |row| String::from_iter((0..cols).map(|col| cell(row * SIDE + col)));
    Vec::from_iter((0..rows).map(row)).join("/")
}

pub fn parse_walls(picture: &str) -> Result<SquareSet, String> {
    match parse_picture(picture, '#')? {
        (walls, [SIDE, SIDE]) => Ok(walls),
        (_, [rows, cols]) => Err(format!("it is {rows} by {cols}; fill it up to {SIDE} by {SIDE} with `#`")),
    }
}

fn parse_picture(picture: &str, mark: char) -> Result<(SquareSet, [usize; 2]), String> {
    let picture = picture.to_ascii_lowercase();
    if let Some(stray) = picture.chars().find(|symbol| ![mark, '.', '/'].contains(symbol)) {
        return Err(format!("it holds {stray:?}; write it with `{mark}` and `.`, and `/` between rows"));
    }
    let rows: Vec<&str> = picture.split('/').collect();
    if rows.iter().any(|row| row.len() != rows[0].len()) {
        return Err("its rows differ in length; fill them up with `.`".into());
    }
    if rows.len().max(rows[0].len()) > SIDE {
        return Err(format!("it is larger than {SIDE} by {SIDE}"));
    }
    let marks = |row: usize| rows[row].match_indices(mark).map(move |(col, _)| Square::new(row * SIDE + col));
    Ok(((0..rows.len()).flat_map(marks).collect(), [rows.len(), rows[0].len()]))
}
