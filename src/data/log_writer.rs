//! Writes trial logs: ours, and the lab's seven columns.

use super::error::DataError;
use super::frame::Cell;
use super::log::{ColumnId, Trial, TrialLog};
use super::output::CsvFile;
use game::{Player, Position, Rules, Square};
use std::path::Path;

/// Writes `participant,board,move` and further columns, a row at a time.
///
/// A board does not show its `k`: a log of games other than four in a row needs that column.
pub struct TrialWriter(CsvFile);

impl TrialWriter {
    pub fn create(
        path: &Path,
        further: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, DataError> {
        let mut header = ["participant", "board", "move"].map(String::from).to_vec();
        header.extend(further.into_iter().map(|name| name.as_ref().to_owned()));
        CsvFile::create(path, header).map(Self)
    }

    pub fn row(
        &mut self,
        participant: &str,
        position: &Position,
        played: Square,
        further: impl IntoIterator<Item = Cell>,
    ) -> Result<(), DataError> {
        let first =
            [participant.into(), position.to_string().into(), position.rules().square_name(played).into()];
        self.0.row(first.into_iter().chain(further))
    }

    pub fn finish(self) -> Result<(), DataError> {
        self.0.finish()
    }
}

/// One column of a log that is written back whole.
enum Field {
    Board,
    Move,
    Time,
    K,
    Label(ColumnId),
}

/// Writes our trial log, with the columns that this log has.
pub fn write_log(log: &TrialLog, path: &Path) -> Result<(), DataError> {
    let any = |test: fn(&Trial) -> bool| log.trials().iter().any(test);
    let label = |name: &str| log.column(name).map(Field::Label);
    let needs_k =
        log.column("k").is_some() || any(|trial| trial.position.rules().k() != Rules::FOUR_IN_A_ROW.k());
    let mut fields = vec![
        ("participant", label("participant")),
        ("board", Some(Field::Board)),
        ("move", any(|trial| trial.played.is_some()).then_some(Field::Move)),
        ("rt_ms", any(|trial| trial.rt_ms.is_some()).then_some(Field::Time)),
        ("fold", label("fold")),
        ("k", needs_k.then_some(Field::K)),
    ];
    for name in log.label_columns() {
        if fields.iter().all(|(placed, _)| placed != name) {
            fields.push((name, label(name)));
        }
    }
    let fields: Vec<(&str, Field)> =
        fields.into_iter().filter_map(|(name, field)| Some((name, field?))).collect();
    let mut file = CsvFile::create(path, fields.iter().map(|(name, _)| name))?;
    for trial in log.trials() {
        let rules = trial.position.rules();
        file.row(fields.iter().map(|(_, field)| match field {
            Field::Board => trial.position.to_string().into(),
            Field::Move => trial.played.map(|square| rules.square_name(square)).into(),
            Field::Time => trial.rt_ms.into(),
            Field::K => rules.k().into(),
            Field::Label(column) => log.label(trial, *column).into(),
        }))?;
    }
    file.finish()
}

/// Writes black, white, colour, move, time, the fold if there is one, and participant.
///
/// The lab's tools want a number for each time, so a missing one is 0.
pub fn write_lab_log(log: &TrialLog, path: &Path) -> Result<(), DataError> {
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
    let mut file = CsvFile::without_header(path, b'\t')?;
    for trial in log.trials() {
        let bitfield = |player| Cell::from(trial.position.pieces(player).bits() as u64);
        let first = [
            bitfield(Player::X),
            bitfield(Player::O),
            if trial.position.mover() == Player::X { "Black" } else { "White" }.into(),
            trial.played.map(|square| 1_u64 << square.index()).into(),
            trial.rt_ms.unwrap_or(0.0).into(),
        ];
        let id = participant.map(|column| log.label(trial, column));
        file.row(first.into_iter().chain(trial.fold.map(Cell::from)).chain([id.into()]))?;
    }
    file.finish()
}
