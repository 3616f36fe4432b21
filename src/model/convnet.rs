//! The convolutional network of van Opheusden et al. (2016) and Galbiati (2016), which predicts a move
//! from the board alone.

use game::{Position, SquareSet};
use nn::{Design, Grid, Layers, Planes};

/// Its outputs are a preference for each square.
pub const DESIGN: Design = Design {
    kind: "convnet",
    made_by: "planfit fit --model convnet",
    layers: |Grid { rows, cols, .. }| {
        // The papers do not say whether a filter may reach over the edge.
        Layers::reading(rows, cols, 2).convolution(32, 4, 3).dropout(0.75).output(rows * cols)
    },
};

/// The mover's pieces, then the opponent's.
pub fn planes(position: &Position) -> Planes {
    [position.pieces(position.mover()), position.pieces(position.mover().opponent()), SquareSet::EMPTY]
}
