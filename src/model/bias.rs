//! What draws a player to a square before any look ahead.

use crate::{Pattern, centrality, occupancy};
use game::{Line, Position, Square};

/// A measure of each empty square. Those that need a last move are 0 where it is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Minus the log of the distance to the opponent's last move, to one's own, or to the nearest piece.
    NearLast,
    NearOwnLast,
    NearAny,
    /// The mean of the first two.
    NearLastTwo,
    /// 1 beside any piece, also at its corner.
    Touch,
    /// The share of one's own pieces that lie in the square's row, column or diagonals, less than k squares away.
    InLine,
    /// The root of the number of lines that the move blocks, among those in which the opponent's last move made a
    /// pattern.
    Answer,
    /// The root of the number of lines through the square that the opponent has not blocked.
    Room,
    /// Away from the edge, one over the move's number in the game. On the edge, 0.
    OffEdge,
    /// As the centre term.
    Center,
    /// 1 on that one corner of the board.
    Corner {
        is_bottom: bool,
        is_right: bool,
    },
}

impl Cue {
    /// As a model file says them.
    pub const NAMED: [(&str, Self); 10] = [
        ("near-last", Self::NearLast),
        ("near-own-last", Self::NearOwnLast),
        ("near-any", Self::NearAny),
        ("near-last-two", Self::NearLastTwo),
        ("touch", Self::Touch),
        ("in-line", Self::InLine),
        ("answer", Self::Answer),
        ("room", Self::Room),
        ("off-edge", Self::OffEdge),
        ("center", Self::Center),
    ];

    pub fn reads_history(self) -> bool {
        matches!(self, Self::NearLast | Self::NearOwnLast | Self::NearLastTwo | Self::Answer)
    }

    pub fn of(self, position: &Position, square: Square) -> f64 {
        let (rules, mover) = (position.rules(), position.mover());
        let [own, theirs] = [mover, mover.opponent()].map(|player| position.pieces(player));
        let ([own_last, last], (row, col)) = (position.last_moves(), rules.coordinates(square));
        let steps = |other: Square| {
            let (other_row, other_col) = rules.coordinates(other);
            [row.abs_diff(other_row), col.abs_diff(other_col)]
        };
        let nearness = |other: Option<Square>| {
            other
                .map(steps)
                .map_or(0.0, |[down, across]| -((down * down + across * across) as f64).ln() / 2.0)
        };
        let lines = rules.lines().iter().filter(|line| line.squares.contains(square));
        match self {
            Self::NearLast => nearness(last),
            Self::NearOwnLast => nearness(own_last),
            Self::NearAny => (own | theirs).iter().map(Some).map(nearness).reduce(f64::max).unwrap_or(0.0),
            Self::NearLastTwo => nearness(last).midpoint(nearness(own_last)),
            Self::Touch => {
                f64::from((own | theirs).iter().map(steps).any(|[down, across]| down.max(across) == 1))
            }
            Self::InLine => {
                let is_in_line = |&[down, across]: &[usize; 2]| {
                    (down == 0 || across == 0 || down == across) && down.max(across) < rules.k()
                };
                own.iter().map(steps).filter(is_in_line).count() as f64 / own.len().max(1) as f64
            }
            Self::Answer => {
                let is_answered = |line: &&Line| {
                    last.is_some_and(|last| line.squares.contains(last))
                        && (line.squares & own).is_empty()
                        && Pattern::of(occupancy(line, theirs), rules.k()).is_some()
                };
                (lines.filter(is_answered).count() as f64).sqrt()
            }
            Self::Room => (lines.filter(|line| (line.squares & theirs).is_empty()).count() as f64).sqrt(),
            Self::OffEdge => {
                let is_inside = (1..rules.rows() - 1).contains(&row) && (1..rules.cols() - 1).contains(&col);
                f64::from(is_inside) / ((own | theirs).len() + 1) as f64
            }
            Self::Center => centrality(rules, square),
            Self::Corner { is_bottom, is_right } => {
                let last = |is_last: bool, count: usize| if is_last { count - 1 } else { 0 };
                f64::from((row, col) == (last(is_bottom, rules.rows()), last(is_right, rules.cols())))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cue_measures_what_it_says() {
        let start = Position::parse("........./..o....../........./x........", 4, None).unwrap();
        let square = |name| start.rules().parse_square(name).unwrap();
        let position = start.after(square("g1")).after(square("d3"));
        let (near, root) = (|distance: f64| -distance.ln(), f64::sqrt);
        for (cue, names, measures) in [
            (Cue::NearLast, ["e3", "d1", "h3"], [1.0, 2.0, 4.0].map(near)),
            (Cue::NearOwnLast, ["g2", "i1", "c1"], [1.0, 2.0, 4.0].map(near)),
            (Cue::NearAny, ["b1", "c1", "g4"], [1.0, 2.0, 3.0].map(near)),
            (Cue::NearLastTwo, ["d1", "g3", "e2"], [6.0, 6.0, root(10.0)].map(root).map(near)),
            (Cue::Touch, ["b1", "e4", "c1"], [1.0, 1.0, 0.0]),
            (Cue::InLine, ["d1", "c1", "h3"], [1.0, 0.5, 0.0]),
            (Cue::Answer, ["e3", "f3", "d2"], [2.0, 1.0, 0.0].map(root)),
            (Cue::Room, ["i1", "b3", "b2"], [3.0, 2.0, 3.0].map(root)),
            (Cue::OffEdge, ["b2", "a2", "e4"], [0.2, 0.0, 0.0]),
        ] {
            let found = names.map(|name| cue.of(&position, square(name)));
            assert!(found.iter().zip(measures).all(|(a, b)| (a - b).abs() < 1e-12), "{cue:?}: {found:?}");
        }
        for (_, cue) in Cue::NAMED {
            let [knowing, forgetful] = [position, position.with_last_moves([None; 2])];
            assert_eq!(
                cue.of(&knowing, square("f3")) != cue.of(&forgetful, square("f3")),
                cue.reads_history()
            );
        }
    }
}
