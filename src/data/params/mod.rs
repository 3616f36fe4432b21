//! Parameter files: ours, with a header, and the lab's forms.

mod fits;
mod lab_models;
mod lab_names;
mod long_form;

pub(super) use fits::are_in_folder;
pub use lab_models::PUBLISHED_MULTIPLIER;

use super::cell::{Decimals, column_key, is_number};
use super::error::{DataError, Fault};
use super::frame::Cell;
use super::margins::are_numbered;
use super::records::Record;
use super::sheet::{Header, Sheet};
use super::table::{Row, Table};
use lab_models::SHORT_FORM;
use long_form::{LONG_FORM_LEN, lengthen, shorten};
use std::path::Path;

pub struct ParameterTable {
    /// In our names.
    pub table: Table,
    /// Its numbers had no names, and were taken for those of `main`.
    pub assumes_main: bool,
    /// The lab's tools wrote it.
    pub is_from_lab: bool,
}

impl ParameterTable {
    pub fn warning(&self) -> Option<String> {
        let advice = "if they are another model's, name it with --model";
        let doubt = "its numbers have no names, so they are taken for those of the model `main`";
        self.assumes_main.then(|| format!("{}: {doubt}; {advice}", self.table.origin()))
    }
}

/// Reads a parameter file, the `params.csv` of a folder, or a folder of the lab's fits. Numbers without names
/// stand in the lab's order for this `model`.
pub fn read_params(path: &Path, model: Option<&str>) -> Result<ParameterTable, DataError> {
    let own = crate::loan::file_or_within(path, "params.csv");
    let fits = if own.exists() { Vec::new() } else { fits::find(path) };
    if fits.is_empty() { from_sheet(&Sheet::read(&own)?, model) } else { fits::join(path, &fits, model) }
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

/// Gives these columns the names that the lab's order implies, and adds the model where it decided them.
fn name_numbers(
    table: Table,
    bare: std::ops::Range<usize>,
    model: Option<&str>,
) -> Result<ParameterTable, DataError> {
    let is_long = bare.len() == LONG_FORM_LEN;
    let own = model.and_then(lab_models::columns_of);
    // The 58 numbers keep exploration in a place of its own.
    let fits = |own: &Vec<&str>| {
        if is_long { own.len() == SHORT_FORM.len() && model != Some("mcts") } else { own.len() == bare.len() }
    };
    let (names, named_model) = match own.clone().filter(fits) {
        Some(own) => (own, model),
        None if is_long || bare.len() == SHORT_FORM.len() => (SHORT_FORM.to_vec(), None),
        None => {
            let advice = match model.zip(own) {
                Some((model, own)) => format!("those of {model} are {}: {}", own.len(), own.join(", ")),
                None => "name the columns, or give --model for another of the paper's models".into(),
            };
            let cause =
                format!("a row without names must hold 10 or 58 numbers, not {}; {advice}", bare.len());
            return Err(DataError::at(table.origin().at(table.rows[0].0), cause));
        }
    };
    let keys: Vec<usize> = (0..table.columns().len()).filter(|at| !bare.contains(at)).collect();
    let named_model = named_model.filter(|_| table.column("model").is_none());
    let mut rows = Vec::new();
    for (row, (line, _)) in table.rows().zip(&table.rows) {
        let values: Vec<Option<f64>> = if is_long {
            let inexpressible = |Fault(cause)| {
                DataError::at(row.origin(), format!("the main model cannot express this row: {cause}"))
            };
            shorten(&numbers(row, bare.clone(), &table)?).map_err(inexpressible)?.map(Some).to_vec()
        } else {
            // The lab writes NaN for a scale whose weight is 0.
            bare.clone().map(|at| row.number(at)).collect::<Result<_, _>>()?
        };
        let keys = keys.iter().map(|&at| row.key(at).into_owned()).chain(named_model.map(String::from));
        rows.push((
            *line,
            keys.chain(values.into_iter().map(|value| Cell::from(value).to_string())).collect(),
        ));
    }
    let columns = keys.iter().map(|&at| table.columns()[at].as_str()).chain(named_model.map(|_| "model"));
    let columns = columns.chain(names).map(String::from).collect();
    let named = lab_names::translate(Table::new(table.origin(), Decimals::Point, columns, rows))?;
    Ok(ParameterTable { assumes_main: model.is_none(), is_from_lab: true, ..named })
}

fn numbers(row: Row, columns: impl Iterator<Item = usize>, table: &Table) -> Result<Vec<f64>, DataError> {
    let missing = |at: usize| DataError::at(row.origin(), format!("{} is missing", table.columns()[at]));
    columns.map(|at| row.number(at)?.ok_or_else(|| missing(at))).collect()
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
