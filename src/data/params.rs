//! Parameter files: ours, with a header, and the lab's rows of 10 or 58 numbers.

use super::cell::is_number;
use super::error::DataError;
use super::sheet::{Header, Sheet};
use super::table::{Row, Table};
use std::path::Path;

/// The order of the 10-number form.
const SHORT_FORM: [&str; 10] = [
    "prune_threshold",
    "stop_prob",
    "drop_rate",
    "lapse_rate",
    "passive_scale",
    "w_center",
    "w_2conn",
    "w_2unconn",
    "w_3",
    "w_4",
];
const LONG_FORM_LEN: usize = 58;
/// Where each block of 17 starts: four pattern types in four directions, then the triangle.
const MOVER_WEIGHTS: usize = 7;
const OTHER_WEIGHTS: usize = 24;
const DROP_RATES: usize = 41;
const TRIANGLE: usize = 16;
/// The lab's stable stop when it is not meant to act.
const STABLE_STOP_OFF: f64 = 10_000.0;
/// The lab's files keep five significant digits, and the scale is a ratio of two such numbers.
const ROUNDING: f64 = 5e-4;

/// Reads a parameter file, or the `params.csv` of a folder. Rows without a header get no keys.
pub fn read_params(path: &Path) -> Result<Table, DataError> {
    let sheet = Sheet::read(&if path.is_dir() { path.join("params.csv") } else { path.to_owned() })?;
    let Some(first) = sheet.first_full_row().filter(|row| row.filled().any(is_number)) else {
        return Table::from_sheet(&sheet);
    };
    let under = |names| Table::under(&Header::of_names(&sheet, names, first.line), &sheet);
    let short_names = SHORT_FORM.map(String::from).to_vec();
    match first.width() {
        10 => under(short_names),
        LONG_FORM_LEN => {
            let long = under((1..=LONG_FORM_LEN).map(|place| format!("number {place}")).collect())?;
            let mut rows = Vec::new();
            for (row, (line, _)) in long.rows().zip(&long.rows) {
                let short = shorten(&numbers(row, 0..LONG_FORM_LEN, &long)?).map_err(|cause| {
                    DataError::at(row.origin(), format!("the main model cannot express this row: {cause}"))
                })?;
                rows.push((*line, short.iter().map(f64::to_string).collect()));
            }
            Ok(Table { columns: short_names, rows, decimals: super::cell::Decimals::Point, ..long })
        }
        count => Err(DataError::at(
            sheet.origin(&first),
            format!("a row without a header must hold 10 or 58 numbers, not {count}; or name the columns"),
        )),
    }
}

fn numbers(row: Row, columns: impl Iterator<Item = usize>, table: &Table) -> Result<Vec<f64>, DataError> {
    let missing =
        |column: usize| DataError::at(row.origin(), format!("{} is missing", table.columns[column]));
    columns.map(|column| row.number(column)?.ok_or_else(|| missing(column))).collect()
}

/// The 10-number form of 58 numbers. Exploration is passed over: only Monte Carlo tree search uses it.
fn shorten(long: &[f64]) -> Result<[f64; 10], String> {
    let close = |a: f64, b: f64| (a - b).abs() <= ROUNDING * a.abs().max(b.abs());
    let [mover, other, drops] =
        [MOVER_WEIGHTS, OTHER_WEIGHTS, DROP_RATES].map(|at| &long[at..=at + TRIANGLE]);
    if long[0] < STABLE_STOP_OFF {
        return Err(format!("its stable stop (number 1) is {}, not {STABLE_STOP_OFF} for none", long[0]));
    }
    if long[4] != 1.0 {
        return Err(format!("its opponent scale (number 5) is {}, not 1", long[4]));
    }
    if mover[TRIANGLE] != 0.0 || other[TRIANGLE] != 0.0 {
        return Err("it gives the triangle a weight (numbers 24 and 41)".into());
    }
    if (0..TRIANGLE).any(|at| mover[at] != mover[at % 4]) {
        return Err("its weights (numbers 8 to 23) differ between directions".into());
    }
    if drops[..TRIANGLE].iter().any(|&rate| rate != drops[0]) {
        return Err("its drop rates (numbers 42 to 57) differ between patterns".into());
    }
    let largest = (0..4).fold(0, |best, at| if mover[at].abs() > mover[best].abs() { at } else { best });
    let ratio = if mover[largest] == 0.0 { 1.0 } else { other[largest] / mover[largest] };
    // Twelve digits shed the error of the division.
    let scale = format!("{ratio:.11e}").parse().unwrap_or(ratio);
    if !ratio.is_finite() || (0..TRIANGLE).any(|at| !close(other[at], scale * mover[at])) {
        return Err(
            "the other player's weights (numbers 25 to 40) are not one multiple of the mover's".into()
        );
    }
    Ok([long[1], long[2], drops[0], long[3], scale, long[6], mover[0], mover[1], mover[2], mover[3]])
}
