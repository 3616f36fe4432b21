//! Parameter files: ours, with a header, and the lab's rows of 10 or 58 numbers.

use super::cell::{Decimals, column_key, is_number};
use super::error::{DataError, Fault, refuse};
use super::frame::Cell;
use super::layouts;
use super::records::Record;
use super::sheet::{Header, Sheet};
use super::table::{Row, Table};
use super::text::rounded;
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
/// So that a product or ratio of short decimals is short again.
const DIGITS: usize = 12;

/// Reads a parameter file, or the `params.csv` of a folder. Rows without a header get no keys.
pub fn read_params(path: &Path) -> Result<Table, DataError> {
    from_sheet(&Sheet::read(&if path.is_dir() { path.join("params.csv") } else { path.to_owned() })?)
}

/// Whether this is a parameter file or a run's folder, and not a log. A pipe is left unread.
pub fn holds_params(path: &Path) -> bool {
    const LARGEST: u64 = 10_000_000;
    if path.is_dir() {
        return path.join("params.csv").is_file() && path.join("run.json").is_file();
    }
    let has_params = |sheet: Sheet| {
        let is_params = |row: Record| {
            let is_bare = row.filled().filter(|cell| is_number(cell)).count() > 8;
            is_bare || row.filled().any(|name| SHORT_FORM.contains(&column_key(name).as_str()))
        };
        layouts::recognise(&sheet).is_err() && sheet.first_full_row().is_some_and(is_params)
    };
    path.metadata().is_ok_and(|file| file.is_file() && file.len() < LARGEST)
        && Sheet::read(path).is_ok_and(has_params)
}

pub(super) fn from_sheet(sheet: &Sheet) -> Result<Table, DataError> {
    let Some(first) = sheet.first_full_row().filter(|row| row.filled().any(is_number)) else {
        return Table::from_sheet(sheet);
    };
    let under = |names| Table::under(&Header::of_names(sheet, names, first.line), sheet);
    let short_names = SHORT_FORM.map(String::from).to_vec();
    match first.width() {
        10 => {
            let short = under(short_names)?;
            short.rows().try_for_each(|row| numbers(row, 0..SHORT_FORM.len(), &short).map(drop))?;
            Ok(short)
        }
        LONG_FORM_LEN => {
            let long = under((1..=LONG_FORM_LEN).map(|place| format!("number {place}")).collect())?;
            let mut rows = Vec::new();
            for (row, (line, _)) in long.rows().zip(&long.rows) {
                let short = shorten(&numbers(row, 0..LONG_FORM_LEN, &long)?).map_err(|Fault(cause)| {
                    DataError::at(row.origin(), format!("the main model cannot express this row: {cause}"))
                })?;
                rows.push((*line, short.iter().map(f64::to_string).collect()));
            }
            Ok(Table { columns: short_names, rows, decimals: Decimals::Point, ..long })
        }
        count => Err(DataError::at(
            sheet.origin(&first),
            format!("a row without a header must hold 10 or 58 numbers, not {count}; or name the columns"),
        )),
    }
}

fn numbers(row: Row, columns: impl Iterator<Item = usize>, table: &Table) -> Result<Vec<f64>, DataError> {
    let missing = |at: usize| DataError::at(row.origin(), format!("{} is missing", table.columns[at]));
    columns.map(|at| row.number(at)?.ok_or_else(|| missing(at))).collect()
}

/// The 10-number form of 58 numbers. Exploration is passed over: only Monte Carlo tree search uses it.
fn shorten(long: &[f64]) -> Result<[f64; 10], Fault> {
    let close = |a: f64, b: f64| (a - b).abs() <= ROUNDING * a.abs().max(b.abs());
    let [mover, other, drops] =
        [MOVER_WEIGHTS, OTHER_WEIGHTS, DROP_RATES].map(|at| &long[at..=at + TRIANGLE]);
    if long[0] < STABLE_STOP_OFF {
        refuse!("its stable stop (number 1) is {}, not {STABLE_STOP_OFF} for none", long[0]);
    }
    if long[4] != 1.0 {
        refuse!("its opponent scale (number 5) is {}, not 1", long[4]);
    }
    if mover[TRIANGLE] != 0.0 || other[TRIANGLE] != 0.0 {
        refuse!("it gives the triangle a weight (numbers 24 and 41)");
    }
    if (0..TRIANGLE).any(|at| mover[at] != mover[at % 4]) {
        refuse!("its weights (numbers 8 to 23) differ between directions");
    }
    if drops[..TRIANGLE].iter().any(|&rate| rate != drops[0]) {
        refuse!("its drop rates (numbers 42 to 57) differ between patterns");
    }
    let largest = (0..4).fold(0, |best, at| if mover[at].abs() > mover[best].abs() { at } else { best });
    let ratio = if mover[largest] == 0.0 { 1.0 } else { other[largest] / mover[largest] };
    let scale = rounded(ratio, DIGITS);
    if !ratio.is_finite() || (0..TRIANGLE).any(|at| !close(other[at], scale * mover[at])) {
        refuse!("the other player's weights (numbers 25 to 40) are not one multiple of the mover's");
    }
    Ok([long[1], long[2], drops[0], long[3], scale, long[6], mover[0], mover[1], mover[2], mover[3]])
}

/// The 58-number form of ten numbers.
fn lengthen(short: &[f64]) -> Vec<f64> {
    const EXPLORATION: f64 = 1.0;
    const OPPONENT_SCALE: f64 = 1.0;
    let (prune_threshold, stop_prob, drop_rate, lapse_rate) = (short[0], short[1], short[2], short[3]);
    let (passive_scale, w_center, weights) = (short[4], short[5], &short[6..]);
    let mut long =
        vec![STABLE_STOP_OFF, prune_threshold, stop_prob, lapse_rate, OPPONENT_SCALE, EXPLORATION, w_center];
    for block in [weights.to_vec(), weights.iter().map(|w| rounded(w * passive_scale, DIGITS)).collect()] {
        long.extend(block.iter().cycle().take(TRIANGLE).chain(&[0.0]));
    }
    long.resize(LONG_FORM_LEN, drop_rate);
    long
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
