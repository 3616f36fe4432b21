//! A table of typed rows, each under its keys.

use super::columns::{Columns, REWRITE, Saved};
use crate::cell::{Decimals, column_key, unguard};
use crate::error::DataError;
use crate::input::Input;
use crate::sheet::{Header, Sheet};
use crate::tabular::{Cell, Rows, Tabular};
use crate::units::PARTICIPANT;
use std::io::{Cursor, Read};
use std::ops::Deref;
use std::sync::Arc;

#[derive(Debug)]
struct Labels {
    names: Arc<[String]>,
    cells: Vec<String>,
}

/// A row and its keys, such as the participant and the session. The row's fields can be read on it directly.
#[derive(Clone, Debug)]
pub struct Keyed<R> {
    labels: Arc<Labels>,
    row: R,
}

impl<R> Deref for Keyed<R> {
    type Target = R;

    fn deref(&self) -> &R {
        &self.row
    }
}

impl<R> Keyed<R> {
    /// In the order of [`Frame::key_names`].
    pub fn keys(&self) -> &[String] {
        &self.labels.cells
    }

    /// Blank if there is no such key.
    pub fn key(&self, name: &str) -> &str {
        let place = self.labels.names.iter().position(|known| known.eq_ignore_ascii_case(name));
        place.map_or("", |at| &self.labels.cells[at])
    }

    /// Blank if the table has no participants.
    pub fn participant(&self) -> &str {
        self.key(PARTICIPANT)
    }

    /// Such as "7, 2" for participant 7 in session 2.
    pub fn unit(&self) -> String {
        let keys: Vec<&str> = self.keys().iter().map(String::as_str).filter(|key| !key.is_empty()).collect();
        if keys.is_empty() { "all".into() } else { keys.join(", ") }
    }
}

/// A table: key columns, whose names come from the user's data, and then the columns of `R`. It is a slice
/// of its rows.
#[derive(Clone, Debug, Default)]
pub struct Frame<R> {
    key_names: Arc<[String]>,
    rows: Vec<Keyed<R>>,
}

impl<R> Deref for Frame<R> {
    type Target = [Keyed<R>];

    fn deref(&self) -> &[Keyed<R>] {
        &self.rows
    }
}

impl<R: Columns> Frame<R> {
    pub fn new(key_names: &[impl AsRef<str>]) -> Self {
        Self { key_names: key_names.iter().map(|name| name.as_ref().to_owned()).collect(), rows: Vec::new() }
    }

    /// The names of the key columns.
    pub fn key_names(&self) -> &[String] {
        &self.key_names
    }

    pub fn push(&mut self, keys: &[impl AsRef<str>], mut row: R) {
        row.round();
        self.push_as_it_is(keys, row);
    }

    fn push_as_it_is(&mut self, keys: &[impl AsRef<str>], row: R) {
        assert_eq!(keys.len(), self.key_names.len());
        let keys = || keys.iter().map(AsRef::as_ref);
        let shared =
            self.rows.last().filter(|last| last.keys().iter().eq(keys())).map(|last| last.labels.clone());
        let own = || Labels { names: self.key_names.clone(), cells: keys().map(String::from).collect() };
        self.rows.push(Keyed { labels: shared.unwrap_or_else(|| own().into()), row });
    }

    /// The rows by some value of theirs, in the order of first appearance.
    pub fn groups<'a, K: std::hash::Hash + Eq + Clone>(
        &'a self,
        key: impl Fn(&'a Keyed<R>) -> K,
    ) -> Vec<(K, Vec<&'a Keyed<R>>)> {
        stats::group_by(self.iter(), |row| key(row))
    }

    /// The keys are the columns before the first of `R`'s own.
    pub fn read(input: &Input) -> Result<Self, DataError> {
        // With one column of sentences, a space would be taken for the separator.
        let own = R::names();
        let plain =
            (own.len() == 1).then(|| read_plain(input).ok()).flatten().filter(|rows| rows.header == own);
        let sheet = plain.map_or_else(|| input.sheet(), |rows| Sheet::of_table(&rows, &input.origin()))?;
        let first_row = sheet.first_full_row().ok_or_else(|| sheet.error("it holds no table"))?;
        let header = Header::new(&sheet, &first_row)?;
        let (names, own) = (&header.names, put(&R::default()));
        let first = own.iter().find(|(_, cell)| cell.is_some()).map_or("", |(name, _)| name);
        let start = header.find(&[&column_key(first)]);
        let start = start.ok_or_else(|| sheet.error(format!("it has no column `{first}`; {REWRITE}")))?;
        let is_key = |name: &str| own.iter().all(|(own, _)| own != name);
        if is_key(PARTICIPANT) && header.find(&[PARTICIPANT]).is_some_and(|at| at > start) {
            return Err(sheet.error(format!("its columns have been moved; {REWRITE}")));
        }
        let places = (start..names.len()).map(|at| (column_key(&names[at]), at)).collect();
        let keys: Vec<usize> = (0..start).filter(|&at| !names[at].is_empty()).collect();
        let mut frame = Self::new(&keys.iter().map(|&at| &names[at]).collect::<Vec<_>>());
        let own_names = names[start..].into();
        sheet.require_memory(2 * size_of::<Keyed<R>>() + 16 * names.len())?;
        for record in sheet.records_from(header.first_data_line) {
            let origin = sheet.origin(&record);
            header.check(&record).map_err(|fault| fault.at(origin.clone()))?;
            let (names, cells, decimals) = (&own_names, &record.cells[..], sheet.decimals);
            let row = R::take("", &Saved { names, places: &places, cells, decimals, origin })?;
            frame.push_as_it_is(&keys.iter().map(|&at| record.cell(at)).collect::<Vec<_>>(), row);
        }
        Ok(frame)
    }

    /// By column of `R`: its name, and whether any row has it.
    fn own_columns(&self) -> Vec<(String, bool)> {
        let first = self.rows.first().map_or_else(|| put(&R::default()), |first| put(&first.row));
        let mut columns: Vec<_> = first.into_iter().map(|(name, cell)| (name, cell.is_some())).collect();
        for row in &self.rows {
            if columns.iter().all(|(_, is_there)| *is_there) {
                break;
            }
            let mut each = columns.iter_mut();
            row.put("", &mut |_, _, cell| each.next().expect("rows agree").1 |= cell.is_some());
        }
        columns
    }
}

/// Reads a saved table that may be too large for memory, a row at a time. It must still be the plain CSV
/// that was written.
pub fn scan(input: &Input, each: &mut dyn FnMut(&Saved) -> Result<(), DataError>) -> Result<(), DataError> {
    let (file, mut reader) = (input.origin(), plain_reader(input)?);
    let header = reader.headers().map_err(unreadable(input))?;
    let names: Arc<[String]> = header.iter().map(|name| unguard(name).into()).collect();
    let places = (0..names.len()).rev().map(|at| (column_key(&names[at]), at)).collect();
    for record in reader.records() {
        let record = record.map_err(unreadable(input))?;
        let origin = file.at(record.position().map_or(0, csv::Position::line) as u32);
        let cells: Vec<_> = record.iter().map(|cell| unguard(cell.trim()).into()).collect();
        each(&Saved { names: &names, places: &places, cells: &cells, decimals: Decimals::Point, origin })?;
    }
    Ok(())
}

/// The texts of a saved table of any kind, which must still be the plain CSV that was written.
pub fn read_plain(input: &Input) -> Result<Rows, DataError> {
    let mut reader = plain_reader(input)?;
    let header =
        reader.headers().map_err(unreadable(input))?.iter().map(|name| unguard(name).into()).collect();
    let cells = |record: csv::StringRecord| record.iter().map(|text| unguard(text).into()).collect();
    let rows = reader.records().map(|record| record.map(cells)).collect::<Result<_, _>>();
    Ok(Rows { header, rows: rows.map_err(unreadable(input))? })
}

fn plain_reader(input: &Input) -> Result<csv::Reader<Box<dyn Read>>, DataError> {
    Ok(csv::Reader::from_reader(match input.path() {
        Some(path) => Box::new(std::fs::File::open(path).map_err(unreadable(input))?),
        None => Box::new(Cursor::new(input.bytes()?)),
    }))
}

fn unreadable<Cause: std::fmt::Display>(input: &Input) -> impl Fn(Cause) -> DataError {
    move |cause| DataError::at(input.origin(), format!("cannot read it: {cause}"))
}

fn put(row: &impl Columns) -> Vec<(String, Option<Cell>)> {
    let mut cells = Vec::new();
    row.put("", &mut |name, suffix, cell| cells.push(([name, suffix].concat(), cell)));
    cells
}

/// A table without keys.
impl<R: Columns> FromIterator<R> for Frame<R> {
    fn from_iter<All: IntoIterator<Item = R>>(rows: All) -> Self {
        let mut frame = Self::default();
        frame.extend(rows);
        frame
    }
}

impl<R: Columns> Extend<R> for Frame<R> {
    fn extend<All: IntoIterator<Item = R>>(&mut self, rows: All) {
        rows.into_iter().for_each(|row| self.push(&[""; 0], row));
    }
}

impl<R: Columns> Tabular for Frame<R> {
    fn header(&self) -> Vec<String> {
        let own = self.own_columns().into_iter().filter_map(|(name, is_there)| is_there.then_some(name));
        self.key_names.iter().cloned().chain(own).collect()
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
        let columns = self.own_columns();
        Box::new(self.rows.iter().map(move |row| {
            let mut cells: Vec<Cell> = row.keys().iter().cloned().map(Cell::Text).collect();
            let mut each = columns.iter();
            row.put("", &mut |_, _, cell| {
                cells.extend(each.next().filter(|(_, is_there)| *is_there).map(|_| cell.unwrap_or_default()));
            });
            cells
        }))
    }
}
