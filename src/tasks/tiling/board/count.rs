//! Exact counts of a puzzle's paths and solutions.

use super::piece::Piece;
use super::puzzle::{Puzzle, State};
use game::SquareSet;
use std::cmp::Reverse;

/// Far more than any generated puzzle needs; a few seconds.
const MOST_NODES: u64 = 100_000_000;

impl Puzzle {
    /// The sequences of placements that go on until no piece fits. `None` if there are more than
    /// `at_most`, or too many to count.
    pub fn count_paths(&self, at_most: u64) -> Option<u64> {
        let mut pieces = self.pieces.clone();
        pieces.sort_by_key(|piece| Reverse(piece.size()));
        let mut count = PathCount { paths: 0, at_most, nodes_left: MOST_NODES, skipped: Vec::new() };
        count.extend(&pieces, self.free_squares(State::default()), 0)?;
        Some(count.paths)
    }

    /// The ways to cover the board. Swapping two pieces of one shape makes no new one. `None` if there
    /// are too many to count.
    pub fn count_solutions(&self) -> Option<u64> {
        let mut nodes_left = MOST_NODES / 10;
        self.solutions_from(State::default(), &mut nodes_left)
    }

    fn solutions_from(&self, state: State, nodes_left: &mut u64) -> Option<u64> {
        *nodes_left = nodes_left.checked_sub(1)?;
        let Some(first) = self.free_squares(state).iter().next() else { return Some(1) };
        let mut covers = self.placements(state);
        covers.retain(|placement| placement.squares.contains(first));
        covers.sort_by_key(|placement| placement.squares.bits());
        covers.dedup_by_key(|placement| placement.squares);
        covers.into_iter().map(|placement| self.solutions_from(state.after(placement), nodes_left)).sum()
    }
}

/// Pieces that fit together can be placed in any order. So this visits each arrangement once, and one
/// of n pieces to which nothing can be added stands for n! paths.
struct PathCount {
    paths: u64,
    at_most: u64,
    nodes_left: u64,
    /// The pieces that this arrangement leaves out.
    skipped: Vec<Piece>,
}

impl PathCount {
    fn extend(&mut self, pieces: &[Piece], free: SquareSet, placed: u64) -> Option<()> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let Some((&piece, rest)) = pieces.split_first() else {
            let is_end = self.skipped.iter().all(|piece| piece.origins_within(free).is_empty());
            return self.add(is_end.into(), placed);
        };
        if rest.is_empty() {
            self.add(self.ending_origins(piece, free).len() as u64, placed + 1)?;
        } else {
            piece.places(free).try_for_each(|squares| self.extend(rest, free - squares, placed + 1))?;
        }
        self.skipped.push(piece);
        self.extend(rest, free, placed)?;
        self.skipped.pop();
        Some(())
    }

    /// Where the last piece takes every place that a skipped one still has.
    fn ending_origins(&self, last: Piece, free: SquareSet) -> SquareSet {
        let mut origins = last.origins_within(free);
        for place in self.skipped.iter().rev().flat_map(|piece| piece.places(free)) {
            origins = origins & last.origins_overlapping(place);
            if origins.is_empty() {
                break;
            }
        }
        origins
    }

    fn add(&mut self, arrangements: u64, pieces: u64) -> Option<()> {
        self.paths = self.paths.checked_add(arrangements * (1..=pieces).product::<u64>())?;
        (self.paths <= self.at_most).then_some(())
    }
}
