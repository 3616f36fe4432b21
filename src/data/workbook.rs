//! The cells of an .xlsx workbook.

use super::decode::{MAX_FILE_BYTES, require_memory, too_large};
use super::error::{Fault, quoted, refuse};
use super::records::Cells;
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use std::io::Cursor;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const OLD_EXCEL_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
/// Excel's own limits.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_MAGIC) || bytes.starts_with(OLD_EXCEL_MAGIC)
}

/// The one visible sheet that holds a table, and a remark that names it if there are others.
pub fn read(bytes: &[u8]) -> Result<(Cells, Option<String>), Fault> {
    if bytes.starts_with(OLD_EXCEL_MAGIC) {
        refuse!("it is an .xls workbook, or has a password; save it as plain .xlsx or CSV");
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| {
        format!("it is a zip archive, but no .xlsx workbook ({error}); unpack it, or save it as CSV")
    })?;
    let all = workbook.sheets_metadata().iter();
    let visible = all.filter(|one| one.visible == SheetVisible::Visible && one.typ == SheetType::WorkSheet);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    for name in &names {
        sheets.push((quoted(name), read_sheet(&mut workbook, name)?));
    }
    let has_table = sheets.iter().any(|(_, cells)| is_table(cells));
    sheets.retain(|(_, cells)| if has_table { is_table(cells) } else { cells.bytes() > 0 });
    if sheets.len() > 1 {
        let names = sheets.into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
        refuse!("several sheets hold data ({names}); hide all but one, or save each as CSV");
    }
    let (name, cells) = sheets.pop().unwrap_or_default();
    Ok((cells, (names.len() > 1).then(|| format!("sheet {name}"))))
}

/// Unlike a sheet of notes, which has one column.
fn is_table(cells: &Cells) -> bool {
    cells.records().filter(|row| row.filled().count() > 1).nth(1).is_some()
}

fn read_sheet(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Cells, Fault> {
    let damaged = |error| format!("the workbook is damaged: {error}");
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut cells, mut last, mut checked) = (Cells::default(), None, 0);
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let (text, (row, column)) = (cell_text(&cell.value), cell.pos);
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            refuse!(
                "row {} holds a formula that was never calculated, as when a script writes the workbook; \
                 open it in a spreadsheet and save it again",
                u64::from(row) + 1
            );
        }
        if text.is_empty() {
            continue;
        }
        if last.replace((row, column)) >= Some((row, column)) || row >= MAX_ROWS || column >= MAX_COLUMNS {
            refuse!("the workbook is damaged: its cells are out of order");
        }
        cells.push(row + 1, column, &text.replace(['\n', '\r'], " "));
        if cells.bytes() as u64 > MAX_FILE_BYTES {
            return Err(too_large());
        }
        if cells.bytes() > 2 * checked {
            checked = cells.bytes();
            require_memory(3 * checked)?;
        }
    }
    cells.drop_left_margin();
    Ok(cells)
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
