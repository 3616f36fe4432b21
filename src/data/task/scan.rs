//! Finds the records in a file: one a line, or within the JSON or CSV that jsPsych writes.

use super::Record;
use crate::cell::trim;
use crate::error::Fault;
use crate::sheet::Sheet;
use crate::text::counted;
use serde_json::{Deserializer, Value};

/// Where the plugin puts them.
const COLUMN: &str = "planfit_records";
/// How every record begins, as the page writes it.
const OPENING: &str = "{\"planfit\":";
const KEY: &str = "\"planfit\":";

pub fn holds_records(sheet: &Sheet) -> bool {
    /// JATOS's plain text may begin with the data of other components.
    const SEARCHED_BYTES: usize = 4_000_000;
    let start = String::from_utf8_lossy(&sheet.text().as_bytes()[..sheet.text().len().min(SEARCHED_BYTES)]);
    (start.contains(KEY) && start.contains("\"seq\":")) || is_only_a_torn_line(sheet) || is_table(sheet)
}

fn is_table(sheet: &Sheet) -> bool {
    sheet.find_header(&[&[COLUMN]]).is_some_and(|row| row.fault.is_none() && !sheet.text().contains(KEY))
}

fn is_only_a_torn_line(sheet: &Sheet) -> bool {
    let text = sheet.text();
    sheet.row_count == 1 && text.starts_with("{\"") && is_start_of_one_record(text)
}

/// With its line.
pub type Found = (u32, Result<Record, Fault>);

/// What was found, and any warnings.
pub fn scan(sheet: &Sheet) -> (Vec<Found>, Vec<String>) {
    let mut found = Vec::new();
    if !is_table(sheet) {
        let warnings = scan_text(sheet.text(), &mut found);
        return (found, warnings);
    }
    for row in sheet.records() {
        found.extend(row.check_split().err().map(|fault| (row.line, Err(fault))));
        for cell in row.filled().filter(|cell| cell.contains(KEY)) {
            match serde_json::from_str(cell) {
                Ok(value) => gather(&value, row.line, &mut found),
                Err(_) => {
                    let cause =
                        "the records are cut short, as by a spreadsheet; go back to the original file";
                    found.push((row.line, Err(cause.into())));
                }
            }
        }
    }
    (found, Vec::new())
}

fn scan_text(mut rest: &str, found: &mut Vec<Found>) -> Vec<String> {
    let (mut line, mut warnings, mut foreign) = (1, Vec::new(), Vec::new());
    while !rest.is_empty() {
        let (own, is_last) = rest.split_once('\n').map_or((rest, true), |(own, _)| (own, false));
        let mut used = own.len() + usize::from(!is_last);
        if !trim(own).is_empty() {
            let json = rest.trim_start_matches('\u{feff}');
            let mut values = Deserializer::from_str(json).into_iter::<Value>();
            match values.next() {
                Some(Ok(value @ (Value::Object(_) | Value::Array(_)))) => {
                    gather(&value, line, found);
                    used = rest.len() - json.len() + values.byte_offset();
                }
                // A server that was stopped while it wrote has not confirmed the line, so the page sent it again.
                _ if is_last && is_start_of_one_record(own) => {
                    warnings.push(format!("left out line {line}, the last, which is cut short"));
                }
                _ if own.contains(KEY) => {
                    found.push((line, Err("the record is damaged; go back to the original file".into())));
                }
                _ => foreign.push(line),
            }
        }
        line += rest[..used].matches('\n').count() as u32;
        rest = &rest[used..];
    }
    warnings.extend(foreign.first().map(|first| {
        format!("left out {} without a record (the first is line {first})", counted(foreign.len(), "line"))
    }));
    warnings
}

fn is_start_of_one_record(line: &str) -> bool {
    OPENING.starts_with(line) || line.strip_prefix(OPENING).is_some_and(|rest| !rest.contains(KEY))
}

fn gather(value: &Value, line: u32, found: &mut Vec<Found>) {
    match value {
        Value::Object(fields) if fields.contains_key("planfit") => {
            found.push((line, Record::of(value).map_err(Fault)));
        }
        Value::Object(fields) => fields.values().for_each(|inner| gather(inner, line, found)),
        Value::Array(list) => list.iter().for_each(|inner| gather(inner, line, found)),
        _ => {}
    }
}
