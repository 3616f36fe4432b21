//! The trials of `simulate`, each joined with its moves.

use analysis::prediction::case::PredictedTrial;
use anyhow::{Context, Result, ensure};
use api::simulate::Predictions;
use data::{Keyed, Origin};
use draw::numbers::by_key;
use game::{Position, Square};
use run::Finished;

pub struct Trial<'a> {
    pub row: &'a Keyed<PredictedTrial>,
    pub position: Position,
    pub played: Option<Square>,
    /// Between two moves, so that the other squares could not be played.
    pub is_choice: bool,
    /// By the index of the square.
    probabilities: Vec<f64>,
}

impl Trial<'_> {
    pub fn probability(&self, square: Square) -> f64 {
        self.probabilities[square.index()]
    }

    pub fn heat(&self) -> Vec<(Square, f64)> {
        self.position.empty_squares().iter().map(|square| (square, self.probability(square))).collect()
    }
}

pub fn join<'a>(run: &'a Finished<Predictions>) -> Result<Vec<Trial<'a>>> {
    let by_trial = run.moves.chunk_by(|a, b| a.keys() == b.keys());
    let moves = by_key(by_trial.map(|rows| (rows[0].key("row"), rows)));
    let trial = |row: &'a Keyed<PredictedTrial>| {
        let position = row.board.0;
        let mut probabilities = vec![0.0; position.rules().square_count()];
        for own in moves.get(row.key("row")).into_iter().flatten().copied().flatten() {
            probabilities[own.square.on(&position)?.index()] = own.probability.0;
        }
        let is_whole = (probabilities.iter().sum::<f64>() - 1.0).abs() < 0.01;
        ensure!(is_whole, "this trial's probabilities in moves.csv do not add up to 1");
        let played = row.r#move.map(|name| name.on(&position)).transpose()?;
        Ok(Trial { row, position, played, is_choice: !row.key("option_1").is_empty(), probabilities })
    };
    let file = Origin::file(&run.record.path("trials.csv"));
    run.trials.iter().zip(2..).map(|(row, line)| trial(row).with_context(|| file.at(line))).collect()
}
