//! Tells whether a run's `params.csv` was edited. Its draws make the predictions, so an edit would be ignored.

use super::EDITED;
use anyhow::{Result, ensure};
use data::text::rounded;
use data::{DataError, Input, Row, Table, is_missing};
use run::{Fingerprint, Manifest};
use std::collections::BTreeMap;

/// Of a row's parameters, as they are written. The letter keeps spreadsheets from taking it for a number.
pub fn checksum<'a>(values: impl Iterator<Item = (&'a str, f64)>) -> String {
    let values = BTreeMap::from_iter(values.map(|(name, value)| (name, rounded(value, 6) + 0.0)));
    format!("c{}", &Fingerprint::of(&values).to_string()[..7])
}

pub(super) fn edited(row: Row) -> DataError {
    DataError::at(row.origin(), format!("this row was edited, so it does not go with draws.csv; {EDITED}"))
}

/// Refuses a folder or result that is unfinished, or whose parameters were edited.
pub fn check_result(run: &Input) -> Result<()> {
    Manifest::require_finished(run)?;
    let Some(params) = run.find("draws.csv").and(run.find("params.csv")) else { return Ok(()) };
    let table = Table::read(params)?;
    let Some(saved) = table.column("checksum") else { return Ok(()) };
    let names = table.columns().iter().filter_map(|name| name.strip_suffix("_lo"));
    let columns = Vec::from_iter(names.filter_map(|name| Some((name, table.column(name)?))));
    for row in table.rows().filter(|row| !is_missing(row.text(saved))) {
        let values = columns.iter().filter_map(|&(name, at)| Some((name, row.number(at).ok()??)));
        ensure!(checksum(values) == row.text(saved), edited(row));
    }
    Ok(())
}

/// A row without a checksum, as before version 0.2.0, still shows an edit that goes beyond its draws.
pub(super) fn is_beyond(value: f64, draws: impl Iterator<Item = f64> + Clone) -> bool {
    let margin = 0.01 * value.abs();
    value + margin < draws.clone().fold(f64::NAN, f64::min) || value - margin > draws.fold(f64::NAN, f64::max)
}
