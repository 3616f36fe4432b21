//! The trials of `simulate`, as the figures use them.

use analysis::prediction::case::PredictedTrial;
use analysis::prediction::trials::PredictedTrials;
use anyhow::{Context, Result};
use data::Keyed;
use game::{Position, Square};

pub struct Trial<'a> {
    pub row: &'a Keyed<PredictedTrial>,
    pub position: Position,
    pub played: Option<Square>,
    /// Between two moves, so that the other squares could not be played.
    pub is_choice: bool,
    /// By the index of the square.
    probabilities: &'a [f64],
}

impl Trial<'_> {
    pub fn probability(&self, square: Square) -> f64 {
        self.probabilities[square.index()]
    }

    pub fn heat(&self) -> Vec<(Square, f64)> {
        self.position.empty_squares().iter().map(|square| (square, self.probability(square))).collect()
    }
}

pub fn of(trials: &PredictedTrials) -> Result<Vec<Trial<'_>>> {
    let each = trials.table.iter().zip(&trials.probabilities).map(|(row, probabilities)| {
        let (position, is_choice) = (row.board.0, !row.key("option_1").is_empty());
        let played = row.r#move.map(|name| name.on(&position)).transpose();
        let played = played.with_context(|| format!("trials.csv, row {}", row.key("row")))?;
        Ok(Trial { row, position, played, is_choice, probabilities })
    });
    each.collect()
}
