//! An .xlsx workbook as tab-separated text, one line a row.

use super::decode::{MAX_FILE_BYTES, too_large};
use super::error::{Fault, quoted};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use std::io::Cursor;

/// Excel's own limits.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;

/// The one visible sheet that holds a table, and a remark that names it if there are others.
pub fn as_text(bytes: Vec<u8>) -> Result<(String, Option<String>), Fault> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| {
        format!("it is a zip archive, but no .xlsx workbook ({error}); unpack it, or save it as CSV")
    })?;
    let visible = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    for name in &names {
        sheets.push((quoted(name), sheet_as_text(&mut workbook, name)?));
    }
    sheets.retain(|(_, text)| !text.is_empty());
    if sheets.iter().any(|(_, text)| is_table(text)) {
        sheets.retain(|(_, text)| is_table(text));
    }
    if sheets.len() > 1 {
        let names: Vec<_> = sheets.into_iter().map(|(name, _)| name).collect();
        let names = names.join(", ");
        return Err(
            format!("several sheets hold data ({names}); hide all but one, or save each as CSV").into()
        );
    }
    let (name, text) = sheets.pop().unwrap_or_default();
    Ok((text, (names.len() > 1).then(|| format!("sheet {name}"))))
}

/// Unlike a sheet of notes, which has one column.
fn is_table(text: &str) -> bool {
    text.lines().filter(|line| line.contains("\"\t")).nth(1).is_some()
}

fn sheet_as_text(workbook: &mut Xlsx<Cursor<Vec<u8>>>, name: &str) -> Result<String, Fault> {
    let damaged = |error| format!("the workbook is damaged: {error}");
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut text = String::new();
    let (mut last_row, mut last_column) = (0, 0);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let value = cell_text(cell.get_value());
        if value.is_empty() {
            continue;
        }
        let (row, column) = cell.get_position();
        let in_order = text.is_empty() || (row, column) > (last_row, last_column);
        if !in_order || row >= MAX_ROWS || column >= MAX_COLUMNS {
            return Err("the workbook is damaged: its cells are out of order".into());
        }
        if row > last_row {
            text.extend((last_row..row).map(|_| '\n'));
            last_column = 0;
        }
        text.extend((last_column..column).map(|_| '\t'));
        text.extend(["\"", &value.replace('"', "\"\"").replace(['\n', '\r'], " "), "\""]);
        (last_row, last_column) = (row, column);
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(too_large());
        }
    }
    Ok(without_left_margin(&text))
}

/// A table need not start in column A.
fn without_left_margin(text: &str) -> String {
    let margin = text.lines().filter_map(|line| line.find('"')).min().unwrap_or(0);
    text.lines().flat_map(|line| [line.get(margin..).unwrap_or(""), "\n"]).collect()
}

fn cell_text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        // A spreadsheet keeps 15 digits: show that a longer number is not exact.
        DataRef::Float(number) if number.abs() >= 1e15 => format!("{number:.14E}").replace('E', "E+"),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            match (hour, minute, second) {
                (0, 0, 0) => date,
                _ => format!("{date} {hour:02}:{minute:02}:{second:02}"),
            }
        }
    }
}
