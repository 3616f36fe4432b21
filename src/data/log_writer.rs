//! Writes trial logs: ours, and the lab's seven columns.

use super::error::DataError;
use super::log::{Trial, TrialLog};
use super::output::CsvFile;
use super::tabular::{Cell, Tabular};
use game::{Player, Position, Rules};
use std::path::Path;

/// Our trial log, with the columns that this log has.
impl Tabular for TrialLog {
    fn header(&self) -> Vec<String> {
        const FIRST: [&str; 6] = ["participant", "board", "move", "rt_ms", "fold", "k"];
        let any = |test: fn(&Trial) -> bool| self.trials().iter().any(test);
        let first = FIRST.into_iter().filter(|&name| match name {
            "board" => true,
            "move" => any(|trial| trial.played.is_some()),
            "rt_ms" => any(|trial| trial.rt_ms.is_some()),
            "k" if any(|trial| trial.position.rules().k() != Rules::FOUR_IN_A_ROW.k()) => true,
            label => self.column(label).is_some(),
        });
        let rest = self.label_columns().iter().filter(|name| !FIRST.contains(&name.as_str()));
        first.map(String::from).chain(rest.cloned()).collect()
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
        let columns: Vec<_> = self.header().into_iter().map(|name| (self.column(&name), name)).collect();
        Box::new(self.trials().iter().map(move |trial| {
            let cells = columns.iter().map(|(label, name)| match name.as_str() {
                "board" => trial.position.to_string().into(),
                "move" => trial.played.map(|square| trial.position.rules().square_name(square)).into(),
                "rt_ms" => trial.rt_ms.into(),
                "k" => trial.position.rules().k().into(),
                _ => label.map(|column| self.label(trial, column)).into(),
            });
            cells.collect()
        }))
    }
}

/// Black, white, colour, move, time, the fold if there is one, and participant.
///
/// The lab's tools want a number for each time, so a missing one is 0.
pub fn lab_log(log: &TrialLog) -> Result<impl Iterator<Item = Vec<Cell>>, DataError> {
    log.require_free_moves("the lab's layout")?;
    let (participant, has_folds) = (log.column("participant"), log.column("fold").is_some());
    for trial in log.trials() {
        let position = trial.position;
        let by_counts =
            Position::new(position.rules(), position.pieces(Player::X), position.pieces(Player::O), None);
        let lack = match trial {
            _ if position.rules() != Rules::FOUR_IN_A_ROW => "holds only four in a row on 4 by 9 squares",
            _ if by_counts != Ok(position) => "holds only positions whose piece counts tell the mover",
            Trial { played: None, .. } => "needs a move in every row",
            Trial { fold: None, .. } if has_folds => "needs a fold in every row, or in none",
            _ => continue,
        };
        return Err(DataError::at(log.origin(trial), format!("the lab's layout {lack}")));
    }
    Ok(log.trials().iter().map(move |trial| {
        let bitfield = |player| Cell::from(trial.position.pieces(player).bits() as u64);
        let first = [
            bitfield(Player::X),
            bitfield(Player::O),
            if trial.position.mover() == Player::X { "Black" } else { "White" }.into(),
            trial.played.map(|square| 1_u64 << square.index()).into(),
            trial.rt_ms.unwrap_or(0.0).into(),
        ];
        let id = participant.map(|column| log.label(trial, column));
        first.into_iter().chain(trial.fold.map(Cell::from)).chain([id.into()]).collect()
    }))
}

/// With tabs and no header, as the lab's tools read them. The path `-` is standard output.
pub fn write_lab_rows(rows: impl IntoIterator<Item = Vec<Cell>>, path: &Path) -> Result<(), DataError> {
    let mut file = CsvFile::without_header(path, b'\t')?;
    rows.into_iter().try_for_each(|row| file.row(row))?;
    file.finish()
}
