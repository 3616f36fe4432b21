//! Reads a saved table that may be too large for memory, a row at a time.

use super::columns::Saved;
use crate::cell::{Decimals, column_key, unguard};
use crate::error::{DataError, Origin};
use std::path::Path;

/// It must still be the plain CSV that was written.
pub fn scan(path: &Path, each: &mut dyn FnMut(&Saved) -> Result<(), DataError>) -> Result<(), DataError> {
    let file = Origin::file(path);
    let unreadable = |error| DataError::at(file.clone(), format!("cannot read it: {error}"));
    let mut reader = csv::Reader::from_path(path).map_err(unreadable)?;
    let header = reader.headers().map_err(unreadable)?;
    let names: Vec<String> = header.iter().map(|name| unguard(name).into()).collect();
    let places = (0..names.len()).rev().map(|at| (column_key(&names[at]), at)).collect();
    for record in reader.records() {
        let record = record.map_err(unreadable)?;
        let origin = file.at(record.position().map_or(0, csv::Position::line) as u32);
        let cells: Vec<_> = record.iter().map(|cell| unguard(cell.trim()).into()).collect();
        each(&Saved { names: &names, places: &places, cells: &cells, decimals: Decimals::Point, origin })?;
    }
    Ok(())
}
