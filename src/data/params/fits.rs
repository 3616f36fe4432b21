//! What the lab's fitting tools write: `params1.csv` to `params5.csv` in a folder a person, or ninarow's JSON.

use super::bare::name_numbers;
use super::lab_names::{NINAROW, translate};
use super::table::ParameterTable;
use crate::cell::{Decimals, column_key, is_digits, trim};
use crate::error::{DataError, quoted};
use crate::files::{entries, extension, stem};
use crate::input::Input;
use crate::sheet::Sheet;
use crate::table::Table;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub fn is_result(text: &str) -> bool {
    trim(text).starts_with('{') && text.contains("\"params\"") && !text.contains("\"free_play\"")
}

#[derive(Deserialize)]
struct Fit {
    params: Value,
    /// From 0.
    held_out_index: Option<u16>,
}

pub fn from_result(sheet: &Sheet, model: Option<&str>) -> Result<ParameterTable, DataError> {
    let unknown =
        |error| sheet.error(format!("it is not a result of ninarow, with numbers in `params`: {error}"));
    let Fit { params, held_out_index } = serde_json::from_str(trim(sheet.text())).map_err(unknown)?;
    let mut cells = Vec::from_iter(held_out_index.map(|index| ("fold".to_owned(), f64::from(index) + 1.0)));
    let keys = cells.len();
    if params.is_object() {
        let mut named = BTreeMap::<String, f64>::deserialize(&params).map_err(unknown)?;
        for (theirs, ours) in NINAROW {
            cells.extend(named.remove(*theirs).map(|value| (ours.to_string(), value)));
        }
        if let Some(name) = named.keys().next() {
            return Err(
                sheet.error(format!("planfit's models have nothing like its parameter {}", quoted(name)))
            );
        }
    } else {
        let values = Vec::<f64>::deserialize(&params).map_err(unknown)?;
        cells.extend(values.into_iter().zip(1..).map(|(value, place)| (format!("number {place}"), value)));
    }
    let bare = keys..cells.len();
    let (columns, row) = cells.into_iter().map(|(name, value)| (name, value.to_string())).unzip();
    let table = Table::new(sheet.source.counted_in("fit"), Decimals::Point, columns, vec![(1, row)]);
    if params.is_object() { translate(table) } else { name_numbers(table, bare, model) }
}

/// The 3 of `params3.csv`.
pub fn number(file: &Path) -> Option<u16> {
    column_key(&stem(file)).strip_prefix("params")?.trim_start_matches('_').parse().ok()
}

/// The fits in this folder and in those right below it.
pub fn find(folder: &Path) -> Vec<PathBuf> {
    let list = |folder: &Path| entries(folder).unwrap_or_default();
    let is_fit = |file: &PathBuf| match extension(file).as_str() {
        "csv" | "txt" | "tsv" => number(file).is_some(),
        "json" => std::fs::read_to_string(file).is_ok_and(|text| text.contains("\"held_out_index\"")),
        _ => false,
    };
    let files =
        list(folder).into_iter().flat_map(|entry| if entry.is_dir() { list(&entry) } else { vec![entry] });
    files.filter(is_fit).collect()
}

/// Whether it is a run's folder with parameters, or holds the lab's fits and not its folds.
pub fn are_in_folder(folder: &Input) -> bool {
    let is_fold = |file: &PathBuf| extension(file) == "csv" && is_digits(&stem(file));
    let has_folds =
        |fit: &PathBuf| entries(fit.parent().unwrap_or(fit)).is_ok_and(|all| all.iter().any(is_fold));
    ["params.csv", "run.json"].iter().all(|name| folder.find(name).is_some())
        || folder.path().is_some_and(|path| find(path).first().is_some_and(|fit| !has_folds(fit)))
}
