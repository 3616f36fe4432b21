//! A small table with a header: parameters, metrics, results.

use super::cell::{Decimals, column_key, has_exponent, is_missing, is_missing_id, is_number, whole_number};
use super::error::{DataError, Origin, quoted};
use super::ids::PARTICIPANT_NAMES;
use super::input::Input;
use super::levels::Levels;
use super::predictor::tidy;
use super::sheet::{Header, Sheet};
use super::tabular::Rows;
use super::units::PARTICIPANT;
use std::borrow::Cow;
use std::collections::HashMap;

/// In a table, and as much again for what a command makes of it.
const BYTES_PER_CELL: usize = 2 * 64;

#[derive(Clone, Debug)]
pub struct Table {
    origin: Origin,
    decimals: Decimals,
    columns: Vec<String>,
    /// By [`column_key`].
    places: HashMap<String, usize>,
    /// By [`column_key`].
    levels: HashMap<String, Levels>,
    /// Each row's line and cells.
    pub(super) rows: Vec<(u32, Vec<String>)>,
}

impl Table {
    pub(super) fn new(
        origin: Origin,
        decimals: Decimals,
        columns: Vec<String>,
        rows: Vec<(u32, Vec<String>)>,
    ) -> Self {
        let places = columns.iter().enumerate().rev().map(|(at, name)| (column_key(name), at)).collect();
        Self { origin, decimals, columns, places, levels: HashMap::new(), rows }
    }

    /// The rows of all, counted anew, and blank in the columns that their own table lacks.
    pub fn join(origin: Origin, tables: &[Self]) -> Self {
        let names = stats::group_by(tables.iter().flat_map(Self::columns), |name| column_key(name));
        let columns: Vec<String> = names.iter().map(|(_, spellings)| spellings[0].clone()).collect();
        let mut rows = Vec::new();
        for table in tables {
            let places: Vec<_> = columns.iter().map(|name| table.column(name)).collect();
            let cells = |row: Row| {
                places.iter().map(|at| at.map(|at| row.key(at).into()).unwrap_or_default()).collect()
            };
            rows.extend(table.rows().map(cells));
        }
        Self::new(origin, Decimals::Point, columns, (1..).zip(rows).collect())
    }

    /// Puts a column of one value first, unless the table has that column.
    pub fn add_key(&mut self, name: &str, value: &str) {
        if self.column(name).is_none() {
            self.places.values_mut().for_each(|at| *at += 1);
            self.places.insert(column_key(name), 0);
            self.columns.insert(0, name.into());
            self.rows.iter_mut().for_each(|(_, cells)| cells.insert(0, value.into()));
        }
    }

    /// Does nothing if there is no such column, or another has the new name.
    pub(super) fn rename(&mut self, old: &str, new: &str) {
        if let Some(at) = self.column(old).filter(|&at| self.column(new).is_none_or(|other| other == at)) {
            self.places.remove(&column_key(old));
            self.places.insert(column_key(new), at);
            self.columns[at] = new.into();
        }
    }

    /// Takes this column for that of the participants.
    pub fn take_ids_from(&mut self, name: &str) -> Result<(), DataError> {
        let name = if PARTICIPANT_NAMES.contains(&&*column_key(name)) { PARTICIPANT } else { name };
        if Some(self.require(name)?) != self.column(PARTICIPANT) {
            self.rename(PARTICIPANT, "unused_participant");
        }
        self.rename(name, PARTICIPANT);
        Ok(())
    }

    /// A table has at least one row.
    pub fn read(input: impl Into<Input>) -> Result<Self, DataError> {
        Self::from_sheet(&input.into().sheet()?)
    }

    /// The table itself, or that of this file in a folder or a result.
    pub fn read_or_part(input: &Input, file: &str) -> Result<Self, DataError> {
        Self::read(input.or_part(file)?)
    }

    /// Other rows that were made from this table's. Its columns keep their levels.
    pub fn reshaped(&self, rows: &Rows) -> Result<Self, DataError> {
        Ok(Self { levels: self.levels.clone(), ..Self::from_sheet(&Sheet::of_table(rows, &self.origin)?)? })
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
        sheet.require_memory(
            (named.len() + 1) * BYTES_PER_CELL + sheet.text().len() / sheet.row_count.max(1),
        )?;
        let mut rows = Vec::with_capacity(sheet.row_count);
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
        let columns = named.iter().map(&name).collect();
        let levels = named.iter().filter_map(|at| Some((column_key(&name(at)), sheet.levels(*at)?.clone())));
        Ok(Self {
            levels: levels.collect(),
            ..Self::new(sheet.source.clone(), sheet.decimals, columns, rows)
        })
    }

    /// Whether nothing tells if `1.200` is a decimal.
    pub fn hides_decimal_mark(&self) -> bool {
        self.decimals == Decimals::Either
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
        self.places.get(&column_key(name)).copied()
    }

    /// Those that the column of this name was declared to have.
    pub fn levels(&self, name: &str) -> Option<&Levels> {
        self.levels.get(&column_key(name))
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

    /// The cell as the value of a predictor.
    pub fn value(&self, column: usize) -> Cow<'a, str> {
        tidy(self.table.decimals.value(self.text(column)))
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
