//! What a position asks of the mover.

use game::{ForcingLines, Position, SquareSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TacticKind {
    Win,
    Avoid,
}

impl TacticKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Avoid => "avoid",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tactic {
    /// A loss is to be avoided only where no move wins.
    pub kind: TacticKind,
    /// Of the shortest line by which a move wins, or else loses.
    pub length: usize,
    /// The moves that win by a line of any length, or else those that lose by none.
    pub right: SquareSet,
}

impl Tactic {
    /// `None` if no move wins, and either none loses or all do.
    pub fn of(position: &Position, offered: Option<SquareSet>) -> Option<Self> {
        let (lines, choices) = (ForcingLines::of(position), offered.unwrap_or(position.empty_squares()));
        if let Some(length) = choices.iter().filter_map(|square| lines.win_in(square)).min() {
            let right = choices & lines.wins_within(ForcingLines::LONGEST);
            return Some(Self { kind: TacticKind::Win, length, right });
        }
        let length = choices.iter().filter_map(|square| lines.loss_in(square)).min()?;
        let right = choices - lines.losses_within(ForcingLines::LONGEST);
        (!right.is_empty()).then_some(Self { kind: TacticKind::Avoid, length, right })
    }
}
