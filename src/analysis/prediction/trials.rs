//! The table of predicted trials, and that of their moves. The second may have many millions of rows, so
//! it keeps only their numbers.

use super::case::{Case, PredictedTrial};
use data::frame::{Exact, SquareName, scan};
use data::{Cell, DataError, Frame, Input, Tables, Tabular, TrialLog};
use game::Square;
use infer::folds::Folds;
use infer::trial_keys::TrialKeys;
use std::collections::HashMap;

data::columns! { pub struct PredictedMove { square: SquareName, probability: Exact, attention: Option<f64> } }

/// As a [`Tabular`], it is the table of moves, with a row for each empty square.
pub struct PredictedTrials {
    pub table: Frame<PredictedTrial>,
    /// By trial, then the square's index.
    pub probabilities: Vec<Vec<f64>>,
    /// By trial, for its empty squares in reading order. Empty for a trial without fixations.
    pub attention: Vec<Vec<f64>>,
    moves_header: Vec<String>,
}

impl PredictedTrials {
    /// The cases and the times run beside the log.
    pub fn new(log: &TrialLog, folds: &Folds, cases: &[Case], predicted_ms: &[Option<f64>]) -> Self {
        let rows = cases.iter().zip(predicted_ms).map(|(case, &time)| (case.trial, vec![case.row(time)]));
        let probabilities = |case: &Case| {
            let mut all = vec![0.0; case.trial.position.rules().square_count()];
            for square in case.offered().iter() {
                all[square.index()] = case.prediction.probability(square);
            }
            all
        };
        let attention = cases.iter().find_map(|case| case.attention?.first().copied());
        let sample = PredictedMove { attention, ..Default::default() };
        let like = cases.iter().take(1).map(|case| (case.trial, vec![sample.clone()]));
        Self {
            table: TrialKeys::table(log, folds, rows),
            probabilities: cases.iter().map(probabilities).collect(),
            attention: cases.iter().map(|case| case.attention.unwrap_or_default().to_vec()).collect(),
            moves_header: TrialKeys::table(log, folds, like).header(),
        }
    }
}

impl Tabular for PredictedTrials {
    fn header(&self) -> Vec<String> {
        self.moves_header.clone()
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
        Box::new(self.table.iter().enumerate().flat_map(move |(at, trial)| {
            let row = move |(place, square): (usize, Square)| {
                let own = [
                    trial.board.0.rules().square_name(square).into(),
                    self.probabilities[at][square.index()].into(),
                    self.attention[at].get(place).copied().map(Cell::rounded).into(),
                ];
                let keys = trial.keys().iter().cloned().map(Cell::Text);
                keys.chain(own).take(self.moves_header.len()).collect()
            };
            trial.board.0.empty_squares().iter().enumerate().map(row)
        }))
    }
}

impl Tables for PredictedTrials {
    fn list<'a>(&'a self, name: &'static str, tables: &mut Vec<(&'static str, &'a dyn Tabular)>) {
        tables.extend([(name, &self.table as &dyn Tabular), ("moves", self)]);
    }

    fn load(name: &str, folder: &Input) -> Result<Self, DataError> {
        let table = Frame::<PredictedTrial>::load(name, folder)?;
        let places: HashMap<&str, usize> = table.iter().map(|trial| trial.key("row")).zip(0..).collect();
        let mut probabilities =
            Vec::from_iter(table.iter().map(|row| vec![0.0; row.board.0.rules().square_count()]));
        let (mut attention, mut moves_header) = (vec![Vec::new(); table.len()], Vec::new());
        scan(&folder.part("moves.csv")?, &mut |saved| {
            if moves_header.is_empty() {
                moves_header = saved.names.to_vec();
            }
            let (row, own): (String, PredictedMove) = (saved.get("row")?, saved.get("")?);
            let at =
                *places.get(&*row).ok_or_else(|| saved.error(format!("{name}.csv has no row {row:?}")))?;
            let square = own.square.on(&table[at].board.0).map_err(|error| saved.error(error))?;
            probabilities[at][square.index()] = own.probability.0;
            attention[at].extend(own.attention);
            Ok(())
        })?;
        let is_whole = |own: &Vec<f64>| (own.iter().sum::<f64>() - 1.0).abs() < 0.01;
        if let Some((line, _)) = (2..).zip(&probabilities).find(|(_, own)| !is_whole(own)) {
            let origin = folder.part(&format!("{name}.csv"))?.origin().at(line);
            return Err(DataError::at(origin, "this trial's probabilities in moves.csv do not add up to 1"));
        }
        Ok(Self { table, probabilities, attention, moves_header })
    }
}
