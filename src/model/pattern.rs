//! The patterns within a line, and how central a square is.

use super::Name;
use game::{Line, Rules, Square, SquareSet};

/// Named for k = 4. At any k, `Four` fills a line, `Three` lacks one piece and the twos lack two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    ConnectedTwo,
    UnconnectedTwo,
    Three,
    Four,
}

/// Which squares of a line hold a piece: bit `i` is its `i`-th square.
pub type Occupancy = u8;

impl Pattern {
    pub const ALL: [Self; 4] = [Self::ConnectedTwo, Self::UnconnectedTwo, Self::Three, Self::Four];

    /// The parameter that weighs it.
    pub const fn weight_name(self) -> Name {
        const NAMES: [Name; 4] =
            [Name::new("w_2conn"), Name::new("w_2unconn"), Name::new("w_3"), Name::new("w_4")];
        NAMES[self as usize]
    }

    /// The pattern that one colour makes in an otherwise empty line. A lone piece makes none.
    #[inline(always)]
    pub const fn of(occupancy: Occupancy, k: usize) -> Option<Self> {
        let pieces = occupancy.count_ones();
        if pieces < 2 {
            return None;
        }
        let connected = occupancy >> occupancy.trailing_zeros() == (1 << pieces) - 1;
        match k as u32 - pieces {
            0 => Some(Self::Four),
            1 => Some(Self::Three),
            2 if connected => Some(Self::ConnectedTwo),
            2 => Some(Self::UnconnectedTwo),
            _ => None,
        }
    }
}

pub fn occupancy(line: &Line, pieces: SquareSet) -> Occupancy {
    line.squares.iter().enumerate().map(|(index, square)| u8::from(pieces.contains(square)) << index).sum()
}

/// One over the distance to the board's centre point. A square on that point counts as half a
/// square away, the least distance on any other board.
pub fn centrality(rules: Rules, square: Square) -> f64 {
    let (row, col) = rules.coordinates(square);
    let down = row as f64 - (rules.rows() - 1) as f64 / 2.0;
    let across = col as f64 - (rules.cols() - 1) as f64 / 2.0;
    1.0 / (down * down + across * across).sqrt().max(0.5)
}
