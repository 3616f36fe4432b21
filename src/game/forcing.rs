//! Forcing lines: wins by unbroken threats, each of which leaves the other player one reply.
//!
//! A move wins in 1 if it completes a line. It wins in n if it leaves the opponent no win in 1, and either
//! threatens two squares (n = 2), or threatens one, after whose block some move wins in n - 1. A move loses
//! in n if the opponent then has a move that wins in n.

use super::{Line, Player, Position, Square, SquareSet};

/// The most moves that are tried in one position. Lines of 1 and 2 need fewer on every board.
const MOST_WORK: u32 = 200_000;

/// The moves of one position that win or lose by a forcing line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForcingLines {
    /// By the length of the move's shortest line, from 1.
    wins: [SquareSet; Self::LONGEST],
    losses: [SquareSet; Self::LONGEST],
    searched_to: usize,
}

impl ForcingLines {
    /// In the winner's own moves.
    pub const LONGEST: usize = 7;

    /// The position must be in play.
    pub fn of(position: &Position) -> Self {
        Self::within_work(position, MOST_WORK)
    }

    fn within_work(position: &Position, work_left: u32) -> Self {
        let none = [SquareSet::EMPTY; Self::LONGEST];
        let mut lines = Self { wins: none, losses: none, searched_to: Self::LONGEST };
        let mut search = Search { through: position.rules().lines_by_square(), work_left };
        let [own, other] = [position.mover(), position.mover().opponent()].map(|at| Side::of(position, at));
        let (mut may_win, mut may_lose) = (own.candidates(&other), position.empty_squares());
        if !own.winning.is_empty() {
            may_win = position.empty_squares();
        }
        let mut after_a_pass = Answer::Longer;
        for length in 1..=Self::LONGEST {
            let wins = sift(&mut may_win, |square| search.move_wins(&own, &other, square, length));
            may_lose = may_lose - wins;
            // A further piece never hurts its owner, so no move loses sooner than passing would.
            if after_a_pass == Answer::Longer {
                after_a_pass = search.side_wins(&other, &own, length);
            }
            let losses = sift(&mut may_lose, |square| match after_a_pass {
                Answer::Yes => {
                    let own = search.placing(&own, &other, square);
                    search.side_wins(&other.losing(square), &own, length)
                }
                otherwise => otherwise,
            });
            if search.work_left == 0 {
                lines.searched_to = length - 1;
                break;
            }
            (lines.wins[length - 1], lines.losses[length - 1]) = (wins, losses);
        }
        lines
    }

    /// [`Self::LONGEST`], unless the bound on work was hit. Then all lines up to this length are given, and
    /// no longer one is.
    pub fn searched_to(&self) -> usize {
        self.searched_to
    }

    pub fn win_in(&self, square: Square) -> Option<usize> {
        Some(1 + self.wins.iter().position(|moves| moves.contains(square))?)
    }

    pub fn loss_in(&self, square: Square) -> Option<usize> {
        Some(1 + self.losses.iter().position(|moves| moves.contains(square))?)
    }

    /// The moves that win in `length` or fewer.
    pub fn wins_within(&self, length: usize) -> SquareSet {
        self.wins.iter().take(length).fold(SquareSet::EMPTY, |all, &moves| all | moves)
    }

    /// The moves that lose in `length` or fewer.
    pub fn losses_within(&self, length: usize) -> SquareSet {
        self.losses.iter().take(length).fold(SquareSet::EMPTY, |all, &moves| all | moves)
    }
}

/// Whether there is a line within some length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    /// Nor of any other length.
    Never,
    /// No, but there may be a longer one.
    Longer,
    Yes,
}

/// Returns the moves that get a yes, and leaves those that are still open.
fn sift(open: &mut SquareSet, mut ask: impl FnMut(Square) -> Answer) -> SquareSet {
    let mut found = SquareSet::EMPTY;
    for square in std::mem::take(open).iter() {
        match ask(square) {
            Answer::Yes => found = found.with(square),
            Answer::Longer => *open = open.with(square),
            Answer::Never => {}
        }
    }
    found
}

#[derive(Clone, Copy, Default)]
struct Side {
    pieces: SquareSet,
    /// The empty squares that complete a line.
    winning: SquareSet,
    /// The squares that make a threat, and perhaps some that no longer do.
    threatening: SquareSet,
}

impl Side {
    fn of(position: &Position, player: Player) -> Self {
        let side = Self { pieces: position.pieces(player), ..Self::default() };
        side.noting(position.rules().lines(), position.pieces(player.opponent()))
    }

    fn noting(mut self, lines: &[Line], opposing: SquareSet) -> Self {
        for line in lines.iter().filter(|line| (line.squares & opposing).is_empty()) {
            let lacking = line.squares - self.pieces;
            match lacking.len() {
                1 => self.winning = self.winning | lacking,
                2 => self.threatening = self.threatening | lacking,
                _ => {}
            }
        }
        self
    }

    /// Once the other side has taken a square.
    fn losing(&self, square: Square) -> Self {
        Self { winning: self.winning - SquareSet::EMPTY.with(square), ..*self }
    }

    /// The moves that can begin a line, for a side that has no win in 1.
    fn candidates(&self, other: &Self) -> SquareSet {
        let threats = self.threatening - self.pieces - other.pieces;
        if other.winning.is_empty() { threats } else { threats & other.winning }
    }
}

struct Search {
    through: &'static [Vec<Line>],
    work_left: u32,
}

impl Search {
    fn placing(&self, side: &Side, other: &Side, square: Square) -> Side {
        let side = Side { pieces: side.pieces.with(square), ..*side };
        side.noting(&self.through[square.index()], other.pieces)
    }

    fn side_wins(&mut self, attacker: &Side, defender: &Side, length: usize) -> Answer {
        if !attacker.winning.is_empty() {
            return Answer::Yes;
        }
        let mut best = Answer::Never;
        for square in attacker.candidates(defender).iter() {
            best = best.max(self.move_wins(attacker, defender, square, length));
            if best == Answer::Yes {
                break;
            }
        }
        best
    }

    fn move_wins(&mut self, attacker: &Side, defender: &Side, square: Square, length: usize) -> Answer {
        if attacker.winning.contains(square) {
            return Answer::Yes;
        }
        if length == 1 || self.work_left == 0 {
            return Answer::Longer;
        }
        self.work_left -= 1;
        let (attacker, defender) = (self.placing(attacker, defender, square), defender.losing(square));
        let mut threats = attacker.winning.iter();
        match (threats.next(), threats.next()) {
            _ if !defender.winning.is_empty() => Answer::Never,
            (None, _) => Answer::Never,
            (Some(_), Some(_)) => Answer::Yes,
            (Some(_), None) if length == 2 => Answer::Longer,
            (Some(block), None) => {
                let defender = self.placing(&defender, &attacker, block);
                self.side_wins(&attacker.losing(block), &defender, length - 1)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{GameValue, MAX_SQUARES, Rules, Solver, SolverLimits};
    use stats::{Seed, Stream};
    use std::collections::HashMap;

    /// Random play that seldom leaves a win in 1 on the board, since that would hide the longer lines.
    fn random_position(rules: Rules, pieces: usize, random: &mut Stream) -> Position {
        let mut position = Position::empty(rules);
        for turn in 1..=pieces {
            let lines = |square| ForcingLines::of(&position.after(square));
            let tries = std::iter::repeat_with(|| position.empty_squares().any(random)).take(20);
            let mut in_play = tries.filter(|&square| position.after(square).check_in_play().is_ok());
            let is_quiet = |&square: &Square| turn + 1 >= pieces || lines(square).losses_within(1).is_empty();
            position = in_play.find(is_quiet).map_or(position, |square| position.after(square));
        }
        position
    }

    /// The definition, word for word.
    fn wins_within(position: &Position, square: Square, length: usize) -> bool {
        let (rules, after) = (position.rules(), position.after(square));
        let winning = |player| -> Vec<Square> {
            after.empty_squares().iter().filter(|&at| rules.is_win(after.pieces(player).with(at))).collect()
        };
        if after.winner().is_some() || length == 1 {
            return after.winner().is_some();
        }
        match winning(position.mover())[..] {
            [] => false,
            _ if !winning(after.mover()).is_empty() => false,
            [block] => has_win_within(&after.after(block), length - 1),
            _ => true,
        }
    }

    fn has_win_within(position: &Position, length: usize) -> bool {
        position.empty_squares().iter().any(|square| wins_within(position, square, length))
    }

    #[test]
    fn lengths_follow_the_definition_and_the_solver_confirms_them_on_boards_of_many_sizes() {
        let (mut random, mut seen) = (Seed::new(1).stream(), HashMap::new());
        let solver = Solver::new(SolverLimits::DEFAULT);
        let boards =
            [(3, 3, 3, 2), (3, 5, 3, 2), (4, 9, 4, 10), (6, 6, 4, 9), (7, 7, 5, 22), (10, 10, 5, 24)];
        for (rows, cols, k, pieces) in boards.into_iter().chain([(8, 16, 6, 50)]) {
            for case in 0..if rows * cols > 50 { 4 } else { 30 } {
                let rules = Rules::new(rows, cols, k).unwrap();
                let position = random_position(rules, pieces + case % 5, &mut random);
                let lines = ForcingLines::of(&position);
                for square in position.empty_squares().iter() {
                    let (after, found) =
                        (position.after(square), [lines.win_in(square), lines.loss_in(square)]);
                    let win = (1..=4).find(|&length| wins_within(&position, square, length));
                    let loss = (1..=3).find(|&length| win.is_none() && has_win_within(&after, length));
                    let short =
                        [found[0].filter(|&length| length <= 4), found[1].filter(|&length| length <= 3)];
                    assert_eq!(short, [win, loss], "{position}, {square:?}");
                    for (length, value) in found.into_iter().zip([GameValue::Loss, GameValue::Win]) {
                        let Some(length) = length else { continue };
                        assert_eq!(solver.value(&after), Some(value), "{position}, {square:?}");
                        *seen.entry((value, length)).or_insert(0) += 1;
                    }
                }
            }
        }
        for length in 1..=5 {
            assert!(
                [GameValue::Loss, GameValue::Win].iter().all(|&value| seen.contains_key(&(value, length)))
            );
        }
    }

    #[test]
    fn a_bound_on_work_drops_the_longest_lines_and_changes_no_other() {
        let (mut random, mut cut_short) = (Seed::new(2).stream(), 0);
        for work in (1..60).map(|step| step * step) {
            let position = random_position(Rules::new(6, 6, 4).unwrap(), 12, &mut random);
            let (whole, bounded) = (ForcingLines::of(&position), ForcingLines::within_work(&position, work));
            for length in 1..=ForcingLines::LONGEST {
                let known = length.min(bounded.searched_to());
                assert_eq!(bounded.wins_within(length), whole.wins_within(known));
                assert_eq!(bounded.losses_within(length), whole.losses_within(known));
            }
            cut_short += usize::from(bounded.wins != whole.wins || bounded.losses != whole.losses);
        }
        assert!(cut_short >= 5, "{cut_short}");
        const { assert!(MOST_WORK as usize > MAX_SQUARES * (MAX_SQUARES + 2), "lines of 2 are always complete") };
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn lengths_are_those_of_the_reference() {
        let file = crate::reference_data::four_in_a_row("reference/forcing-lines.csv");
        let text = std::fs::read_to_string(file).unwrap();
        let boards = stats::group_by(text.lines().skip(1), |row| row.split(',').next().unwrap());
        assert!(boards.len() > 200);
        for (board, mut theirs) in boards {
            let position = Position::parse(board, 4, None).unwrap();
            let lines = ForcingLines::of(&position);
            let row = |square| {
                let [win, loss] =
                    [lines.win_in(square), lines.loss_in(square)].map(Option::unwrap_or_default);
                (win + loss > 0)
                    .then(|| format!("{board},{},{win},{loss}", position.rules().square_name(square)))
            };
            let mut ours: Vec<String> = position.empty_squares().iter().filter_map(row).collect();
            ours.sort();
            theirs.sort();
            theirs.retain(|row| !row.ends_with(",0,0"));
            assert_eq!(ours, theirs);
        }
    }
}
