//! The AlphaZero player of Amir et al. (2022): a policy-value network that guides a tree search.

pub mod contest;
mod search;
pub mod training;

use super::board::Board;
use game::{Player, SquareSet};
use nn::{Design, Grid, Layers, Planes};

/// Its outputs are a preference for each square, and then the mover's value before a tanh.
pub const DESIGN: Design = Design {
    kind: "policy-value",
    made_by: "planfit sandbox train",
    layers: |Grid { rows, cols, .. }| {
        let body =
            Layers::reading(rows, cols, 3).convolution(32, 3, 1).convolution(64, 3, 1).convolution(128, 3, 1);
        let with_policy = body.convolution(4, 1, 0).output(rows * cols);
        with_policy.branch_after(3).convolution(2, 1, 0).dense(64).output(1)
    },
};

/// X's marks, O's marks, and all squares if X is to move.
fn planes(board: &Board) -> Planes {
    let turn = if board.mover() == Player::X { board.paths().rules.squares() } else { SquareSet::EMPTY };
    [board.pieces(Player::X), board.pieces(Player::O), turn]
}
