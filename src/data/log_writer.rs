//! Writes trial logs.

use super::error::DataError;
use super::output::{Cell, CsvFile};
use crate::game::{Position, Square};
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
