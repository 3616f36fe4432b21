//! The two sides.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// Black, who moves first.
    X,
    /// White.
    O,
}

impl Player {
    /// From `x` or `o`, in either letter case.
    pub fn named(mark: &str) -> Option<Self> {
        [Self::X, Self::O].into_iter().find(|player| player.to_string().eq_ignore_ascii_case(mark))
    }

    pub const fn opponent(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::X { "x" } else { "o" })
    }
}
