//! Rows of numbers without names, in the lab's order.

use super::lab_models::{self, SHORT_FORM};
use super::lab_names;
use super::long_form::{LONG_FORM_LEN, shorten};
use super::table::ParameterTable;
use crate::cell::Decimals;
use crate::error::{DataError, Fault};
use crate::table::{Row, Table};
use crate::tabular::Cell;

/// Gives these columns the names that the lab's order implies, and adds the model where it decided them.
pub fn name_numbers(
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

pub fn numbers(row: Row, columns: impl Iterator<Item = usize>, table: &Table) -> Result<Vec<f64>, DataError> {
    let missing = |at: usize| DataError::at(row.origin(), format!("{} is missing", table.columns()[at]));
    columns.map(|at| row.number(at)?.ok_or_else(|| missing(at))).collect()
}
