//! Parameter files: ours, with a header, and the lab's forms.

mod bare;
mod fits;
mod lab_models;
mod lab_names;
mod long_form;
mod table;

pub(super) use fits::are_in_folder;
pub use lab_models::PUBLISHED_MULTIPLIER;
pub use table::ParameterTable;

use super::cell::{column_key, is_number};
use super::error::{DataError, Origin};
use super::files::folder_name;
use super::input::Input;
use super::margins::are_numbered;
use super::records::Record;
use super::sheet::{Header, Sheet};
use super::table::{Row, Table};
use super::tabular::Cell;
use bare::{name_numbers, numbers};
use lab_models::SHORT_FORM;
use long_form::{LONG_FORM_LEN, lengthen};
use std::path::{Path, PathBuf};

/// Reads a parameter file, the `params.csv` of a folder, or a folder of the lab's fits. Numbers without names
/// stand in the lab's order for this `model`.
pub fn read_params(input: impl Into<Input>, model: Option<&str>) -> Result<ParameterTable, DataError> {
    let input = input.into();
    let of_lab = input.path().filter(|_| input.find("params.csv").is_none());
    match of_lab.map(|folder| (folder, fits::find(folder))) {
        Some((folder, fits)) if !fits.is_empty() => join(folder, &fits, model),
        _ => from_sheet(&input.or_part("params.csv")?.sheet()?, model),
    }
}

/// The folder names the participant, and the file the fold that was held out.
fn join(folder: &Path, files: &[PathBuf], model: Option<&str>) -> Result<ParameterTable, DataError> {
    let counts_from_0 = files.iter().any(|file| fits::number(file) == Some(0));
    let (mut tables, mut assumes_main) = (Vec::new(), false);
    for file in files {
        let mut fit = from_sheet(&Input::from(file).sheet()?, model)?;
        if let Some(number) = fits::number(file) {
            fit.table.add_key("fold", &(u32::from(number) + u32::from(counts_from_0)).to_string());
        }
        fit.table.add_key("participant", &folder_name(file.parent().unwrap_or(folder)));
        assumes_main |= fit.assumes_main;
        tables.push(fit.table);
    }
    let table = Table::join(Origin::file(folder).counted_in("fit"), &tables);
    Ok(ParameterTable { table, assumes_main, is_from_lab: true })
}

pub(super) fn are_in(sheet: &Sheet) -> bool {
    let is_params = |row: Record| {
        let numbers = row.filled().filter(|cell| is_number(cell)).count();
        let is_bare = numbers > 8 || (numbers > 4 && numbers == row.width());
        is_bare || row.filled().any(|name| SHORT_FORM.contains(&column_key(name).as_str()))
    };
    let is_json = crate::cell::trim(sheet.text()).starts_with('{');
    if is_json { fits::is_result(sheet.text()) } else { sheet.first_full_row().is_some_and(is_params) }
}

pub(super) fn from_sheet(sheet: &Sheet, model: Option<&str>) -> Result<ParameterTable, DataError> {
    if fits::is_result(sheet.text()) {
        return fits::from_result(sheet, model);
    }
    let first = sheet.first_full_row().ok_or_else(|| sheet.error("it holds no table"))?;
    let names = Vec::from_iter(first.cells[..first.width()].iter().map(|name| name.to_string()));
    let numbered = (0..names.len()).find_map(|start| {
        let count =
            (5..=LONG_FORM_LEN).take_while(|count| names[start..].get(..*count).is_some_and(are_numbered));
        Some(start..start + count.last()?)
    });
    if let Some(numbered) = numbered {
        let table = Table::under(&Header::new(sheet, &first)?, sheet)?;
        let start = table.require(&names[numbered.start])?;
        return name_numbers(table, start..start + numbered.len(), model);
    }
    if !first.filled().any(is_number) {
        return lab_names::translate(Table::from_sheet(sheet)?);
    }
    let places = (1..=names.len()).map(|place| format!("number {place}")).collect();
    name_numbers(Table::under(&Header::of_names(sheet, places, first.line), sheet)?, 0..names.len(), model)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LabForm {
    Short,
    Long,
}

/// The main model's rows, as the lab's tools read them.
pub fn lab_params(table: &Table, form: LabForm) -> Result<Vec<Vec<Cell>>, DataError> {
    let model = table.column("model");
    let is_main = |row: &Row| model.is_none_or(|model| row.text(model).eq_ignore_ascii_case("main"));
    if !table.rows().any(|row| is_main(&row)) {
        let cause = "it has no row of the model `main`, which the lab's forms hold";
        return Err(DataError::at(table.origin(), cause));
    }
    let columns: Vec<usize> = SHORT_FORM.iter().map(|name| table.require(name)).collect::<Result<_, _>>()?;
    let cells = |row| {
        let short = numbers(row, columns.iter().copied(), table)?;
        Ok(if form == LabForm::Long { lengthen(&short) } else { short }.into_iter().map(Cell::from).collect())
    };
    table.rows().filter(is_main).map(cells).collect()
}
