//! What R and pandas add to a table as they save it: numbers for names of columns, and names of rows.

use super::cell::{column_key, whole_number};
use super::records::Record;
use std::collections::HashSet;

#[derive(Clone, Copy, Default)]
pub struct Margins {
    made_up_header: Option<u32>,
    /// The first line whose first cell names the row.
    row_names_from: Option<u32>,
}

impl Margins {
    /// `sample` holds the first rows of the `text`, which is empty for a workbook.
    pub fn of(header: &Record, sample: &[Record], text: &str) -> Self {
        let is_unnamed = matches!(header.cell(0), "" | "Unnamed: 0");
        let names = &header.cells[usize::from(is_unnamed).min(header.width())..header.width()];
        let is_made_up = names.len() > 3 && are_numbered(names);
        let has_row_names = (is_made_up && is_unnamed) || lacks_first_name(header, sample, text, is_made_up);
        Self {
            made_up_header: is_made_up.then_some(header.line),
            row_names_from: has_row_names.then_some(header.line + 1),
        }
    }

    pub fn remove_from(self, mut record: Record) -> Option<Record> {
        if self.row_names_from.is_some_and(|line| record.line >= line) && !record.cells.is_empty() {
            record.cells.remove(0);
        }
        (self.made_up_header != Some(record.line) && !record.is_blank()).then_some(record)
    }
}

/// Such as `V1, V2, V3` from R and `0, 1, 2` from pandas.
pub fn are_numbered(names: &[impl AsRef<str>]) -> bool {
    [("", 0), ("", 1), ("V", 1), ("X", 1)].iter().any(|(prefix, first)| {
        names
            .iter()
            .zip(*first..)
            .all(|(name, number)| name.as_ref().strip_prefix(prefix).and_then(whole_number) == Some(number))
    })
}

/// As `write.table` saves it. It might as well be the last name that is missing, so that needs R's quotes
/// around the rows' numbers, or a board that would show the mistake.
fn lacks_first_name(header: &Record, sample: &[Record], text: &str, is_made_up: bool) -> bool {
    let (below, mut seen) =
        (Vec::from_iter(sample.iter().filter(|row| row.line > header.line)), HashSet::new());
    let is_quoted = || text.lines().nth(header.line as usize).is_some_and(|row| row.starts_with('"'));
    // A header that is given apart from its rows has no line, and lacks no name.
    header.line > 0
        && below.iter().any(|row| row.width() > header.cells.len())
        && below.iter().all(|row| whole_number(row.cell(0)).is_some_and(|number| seen.insert(number)))
        && below.iter().all(|row| row.cells.len() > header.cells.len())
        && (is_made_up || is_quoted() || header.filled().any(|name| column_key(name) == "board"))
}
