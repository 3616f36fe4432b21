//! The paper's five kinds of random puzzle.

use super::piece::{BOARD, Piece};
use super::puzzle::{Puzzle, State, neighbours};
use game::SquareSet;
use rand::{RngExt, seq::IndexedRandom, seq::SliceRandom};
use serde::Serialize;
use stats::{Seed, Stream};
use std::cmp::Reverse;

/// The paper gives none. This makes walks of ten squares, less those that trap themselves.
pub const DEFAULT_STOP_PROB: f64 = 0.1;
const WALLS: usize = 2;
const SOLVING_PIECES: usize = 5;
const FURTHER_PIECES: usize = 2;
const RESTRICTED_PATHS: u64 = 5000;
/// At a second solution or at extra pieces, before another board is taken.
const TRIES: usize = 200;

data::choice! {
    #[derive(Serialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Kind {
        /// Five pieces that cover the board
        Single = "single",
        /// Two more pieces, which make a second solution
        Multi = "multi",
        /// Two more pieces from random walks
        Extra = "extra",
        /// As multi, with at most 5,000 paths
        MultiRestricted = "multi-restricted",
        /// As extra, with at most 5,000 paths
        ExtraRestricted = "extra-restricted",
    }
}

impl Kind {
    pub const UNRESTRICTED: [Self; 3] = [Self::Single, Self::Multi, Self::Extra];
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Generator {
    /// That a random walk ends after each square.
    pub stop_prob: f64,
}

impl Generator {
    /// One seed gives the unrestricted kinds the same board, where that board allows them all.
    pub fn puzzle(self, kind: Kind, seed: Seed) -> Puzzle {
        let seed = match kind {
            Kind::MultiRestricted => seed.named("multi"),
            Kind::ExtraRestricted => seed.named("extra"),
            _ => seed,
        };
        let attempt = |attempt| {
            let random = &mut seed.nth(attempt).stream();
            let single = self.single(random)?;
            let mut tries = 0..TRIES;
            let further = match kind {
                Kind::Single => Vec::new(),
                Kind::Multi | Kind::MultiRestricted => {
                    tries.find_map(|_| second_solution(&single, random))?
                }
                Kind::Extra | Kind::ExtraRestricted => tries.find_map(|_| self.extras(&single, random))?,
            };
            let mut pieces = single.pieces;
            pieces.extend(further.into_iter().map(Piece::covering));
            // The order must not tell which pieces are spare.
            pieces.shuffle(random);
            pieces.sort_by_key(|piece| Reverse(piece.size()));
            let puzzle = Puzzle { walls: single.walls, pieces };
            (Kind::UNRESTRICTED.contains(&kind) || puzzle.count_paths(RESTRICTED_PATHS).is_some())
                .then_some(puzzle)
        };
        (0..).find_map(attempt).expect("the attempts do not end")
    }

    fn single(self, random: &mut Stream) -> Option<Puzzle> {
        let mut walks = self.walks(BOARD.squares(), WALLS + SOLVING_PIECES + 1, random);
        (walks.len() == WALLS + SOLVING_PIECES).then(|| {
            walks.shuffle(random);
            let pieces = walks.split_off(WALLS).into_iter().map(Piece::covering).collect();
            Puzzle { walls: walks.into_iter().flat_map(SquareSet::iter).collect(), pieces }
        })
    }

    fn extras(self, single: &Puzzle, random: &mut Stream) -> Option<Vec<SquareSet>> {
        let walks = self.walks(single.free_squares(State::default()), FURTHER_PIECES, random);
        (walks.len() == FURTHER_PIECES).then_some(walks)
    }

    /// One after another, until the squares are covered or there are `most`.
    fn walks(self, mut free: SquareSet, most: usize, random: &mut Stream) -> Vec<SquareSet> {
        let mut walks = Vec::new();
        while !free.is_empty() && walks.len() < most {
            let (before, mut onward) = (free, free);
            while !onward.is_empty() {
                let here = SquareSet::EMPTY.with(onward.any(random));
                free = free - here;
                let stops = random.random_bool(self.stop_prob);
                onward = if stops { SquareSet::EMPTY } else { neighbours(here) & free };
            }
            walks.push(before - free);
        }
        walks
    }
}

/// The gaps that random placements leave, if there are as many as further pieces.
fn second_solution(single: &Puzzle, random: &mut Stream) -> Option<Vec<SquareSet>> {
    let mut state = State::default();
    while let Some(&placement) = single.placements(state).choose(random) {
        state = state.after(placement);
    }
    let (mut free, mut gaps) = (single.free_squares(state), Vec::new());
    while let Some(square) = free.iter().next() {
        let grow = |&gap: &SquareSet| Some(gap | (neighbours(gap) & free)).filter(|&grown| grown != gap);
        let gap = std::iter::successors(Some(SquareSet::EMPTY.with(square)), grow).last()?;
        gaps.push(gap);
        free = free - gap;
    }
    (gaps.len() == FURTHER_PIECES).then_some(gaps)
}
