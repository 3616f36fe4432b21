//! A small table with a header: parameters, metrics, results.

use super::cell::{Decimals, column_key, has_exponent, is_missing, is_missing_id, is_number, whole_number};
use super::error::{DataError, Origin, quoted};
use super::ids::PARTICIPANT_NAMES;
use super::sheet::{Header, Sheet, Texts};
use super::units::PARTICIPANT;
use std::borrow::Cow;
use std::path::Path;

#[derive(Clone, Debug)]
pub struct Table {
    pub(super) origin: Origin,
    pub(super) decimals: Decimals,
    pub(super) columns: Vec<String>,
    /// Each row's line and cells.
    pub(super) rows: Vec<(u32, Vec<String>)>,
}

impl Table {
    /// A table has at least one row.
    pub fn read(path: &Path) -> Result<Self, DataError> {
        Self::from_sheet(&Sheet::read(path)?)
    }

    /// As [`Self::read`], from memory. Errors give `name`, and count the rows from 1.
    pub fn from_rows(
        name: &str,
        columns: impl Texts,
        rows: impl IntoIterator<Item: Texts>,
    ) -> Result<Self, DataError> {
        Self::from_sheet(&Sheet::from_rows(name, columns, rows)?)
    }

    pub(super) fn from_sheet(sheet: &Sheet) -> Result<Self, DataError> {
        let first = sheet.first_full_row().ok_or_else(|| sheet.error("it holds no table"))?;
        if first.filled().all(is_number) {
            return Err(DataError::at(sheet.origin(&first), "the first row must name the columns"));
        }
        Self::under(&Header::new(sheet, &first)?, sheet)
    }

    pub(super) fn under(header: &Header, sheet: &Sheet) -> Result<Self, DataError> {
        let named: Vec<usize> = (0..header.names.len()).filter(|&at| !header.names[at].is_empty()).collect();
        let mut rows = Vec::new();
        for record in sheet.records_from(header.first_data_line) {
            header.check(&record).map_err(|fault| fault.at(sheet.origin(&record)))?;
            rows.push((record.line, named.iter().map(|&at| record.cell(at).to_owned()).collect()));
        }
        if rows.is_empty() {
            return Err(sheet.error("it has a header, but no rows"));
        }
        let participant = header.find(PARTICIPANT_NAMES);
        let name =
            |&at: &usize| if Some(at) == participant { PARTICIPANT.into() } else { header.names[at].clone() };
        let columns = named.iter().map(name).collect();
        Ok(Self { origin: sheet.source.clone(), decimals: sheet.decimals, columns, rows })
    }

    /// The file as a whole.
    pub fn origin(&self) -> Origin {
        self.origin.clone()
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Ignores letter case, and takes spaces for underscores.
    pub fn column(&self, name: &str) -> Option<usize> {
        let key = column_key(name);
        self.columns.iter().position(|column| column_key(column) == key)
    }

    pub fn require(&self, name: &str) -> Result<usize, DataError> {
        self.column(name).ok_or_else(|| {
            let columns: Vec<String> = self.columns.iter().take(30).map(|column| quoted(column)).collect();
            DataError::at(self.origin(), format!("it has no column `{name}`; it has {}", columns.join(", ")))
        })
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.rows.iter().map(|(line, cells)| Row { table: self, line: *line, cells })
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    line: u32,
    cells: &'a [String],
}

impl<'a> Row<'a> {
    pub fn origin(&self) -> Origin {
        self.table.origin.at(self.line)
    }

    pub fn text(&self, column: usize) -> &'a str {
        &self.cells[column]
    }

    /// The cell as an id, spelled as [`super::TrialLog::label`] spells it: `3.0` is `3`, `007` stays.
    pub fn key(&self, column: usize) -> Cow<'a, str> {
        self.table.decimals.key(self.text(column))
    }

    /// A finite number, or `None` for a blank or NA.
    pub fn number(&self, column: usize) -> Result<Option<f64>, DataError> {
        let number = self.table.decimals.number(self.text(column), &self.table.columns[column]);
        number.map_err(|fault| fault.at(self.origin()))
    }

    /// A [`Self::key`] that must be there, and that no spreadsheet has spoilt.
    pub fn id(&self, column: usize) -> Result<Cow<'a, str>, DataError> {
        match self.key(column) {
            id if is_missing_id(&id) => Err(self.fault(column, "marks a missing value")),
            id if has_exponent(&id) => {
                Err(self.fault(column, "a spreadsheet has rounded; go back to the original file"))
            }
            id => Ok(id),
        }
    }

    /// A whole number from 0, or `None` for a blank or NA.
    pub fn whole(&self, column: usize) -> Result<Option<usize>, DataError> {
        match whole_number(self.text(column)).and_then(|number| number.try_into().ok()) {
            None if !is_missing(self.text(column)) => Err(self.fault(column, "is not a plain whole number")),
            number => Ok(number),
        }
    }

    /// 1 or 0, true or false, yes or no; `None` for a blank or NA.
    pub fn flag(&self, column: usize) -> Result<Option<bool>, DataError> {
        match self.key(column).to_ascii_lowercase().as_str() {
            "1" | "true" | "yes" => Ok(Some(true)),
            "0" | "false" | "no" => Ok(Some(false)),
            text if is_missing(text) => Ok(None),
            _ => Err(self.fault(column, "is not 1, 0, true or false")),
        }
    }

    fn fault(&self, column: usize, which: &str) -> DataError {
        let (name, text) = (&self.table.columns[column], quoted(self.text(column)));
        DataError::at(self.origin(), format!("{name} is {text}, which {which}"))
    }
}
