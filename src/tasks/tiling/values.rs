//! The network's value of a placement, and a look-ahead over those values.

use crate::tiling::board::{Placement, Puzzle, SIDE, State};
use nn::{Design, Grid, Layers, Network, Planes};

pub const GRID: Grid = Grid { rows: SIDE, cols: SIDE, k: None };

/// The paper names two convolutions and three dense layers, but not their sizes.
pub const DESIGN: Design = Design {
    kind: "tiling",
    made_by: "planfit tiling train",
    layers: |Grid { rows, cols, .. }| {
        let body = Layers::reading(rows, cols, 3).convolution(32, 3, 1).convolution(32, 3, 0);
        body.dense(64).dense(32).output(1)
    },
};

/// The network does not see which pieces are left.
pub fn planes(puzzle: &Puzzle, before: State, placement: Placement) -> Planes {
    [placement.squares, before.covered, puzzle.walls]
}

#[derive(Clone, Copy)]
pub struct Lookahead<'a> {
    pub network: &'a Network,
    /// Placements in a line. At 1 it is the paper's agent, which only recognises.
    pub depth: u8,
    /// How many of the best-looking placements are followed at each step.
    pub width: usize,
}

impl Lookahead<'_> {
    /// The placements that it weighs, with their values. Of pieces with one shape, the first stands for all.
    pub fn weigh(self, puzzle: &Puzzle, state: State) -> Vec<(Placement, f32)> {
        let mut placements = puzzle.placements(state);
        placements.sort_by_key(|placement| placement.squares.bits());
        placements.dedup_by_key(|placement| placement.squares);
        let inputs = Vec::from_iter(placements.iter().map(|&placement| planes(puzzle, state, placement)));
        let mut weighed: Vec<_> = placements.into_iter().zip(self.network.outputs(&inputs)).collect();
        if self.depth > 1 {
            weighed.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            weighed.truncate(self.width);
            for (placement, value) in &mut weighed {
                *value = Self { depth: self.depth - 1, ..self }.value(puzzle, state.after(*placement));
            }
        }
        weighed
    }

    /// Of the best placement, or if there is none the final reward on the network's scale.
    pub fn value(self, puzzle: &Puzzle, state: State) -> f32 {
        let values = self.weigh(puzzle, state).into_iter().map(|(_, value)| value);
        values.reduce(f32::max).unwrap_or_else(|| (puzzle.reward(state) / 100.0) as f32)
    }
}
