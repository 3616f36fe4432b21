//! Rows of cells, split from text or gathered from single cells.
//!
//! The `csv` crate is too lenient to split them: after a stray quote it takes the following rows for one
//! cell, and trials would vanish without a word.

use super::cell::{trim, unguard};
use super::decode::{MAX_LINE_BYTES, line_too_long};
use super::error::{Fault, refuse};
use std::borrow::Cow;
use std::ops::Range;

const MAX_COLUMNS: usize = 20_000;

/// A row. Its cells are trimmed, and free of the guard against formulas.
#[derive(Debug)]
pub struct Record<'a> {
    pub line: u32,
    pub cells: Vec<Cow<'a, str>>,
    /// Why the row could not be split to its end.
    pub fault: Option<Fault>,
}

impl Record<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// The number of cells up to the last that is filled.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    pub fn check_split(&self) -> Result<(), Fault> {
        self.fault.as_ref().map_or(Ok(()), |Fault(cause)| Err(cause.into()))
    }

    pub fn is_blank(&self) -> bool {
        let is_code_fence = self.cells.len() == 1 && self.cell(0).starts_with("```");
        self.fault.is_none() && (self.width() == 0 || is_code_fence)
    }
}

/// Cells that need no splitting. A workbook may be sparse, so each has its place.
#[derive(Default)]
pub struct Cells {
    text: String,
    places: Vec<Place>,
}

struct Place {
    row: u32,
    column: u32,
    span: Range<usize>,
}

impl Cells {
    /// Cells must come in reading order.
    pub fn push(&mut self, row: u32, column: u32, text: &str) {
        let start = self.text.len();
        self.text.push_str(unguard(trim(text)));
        self.places.push(Place { row, column, span: start..self.text.len() });
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.places[..])
    }

    /// A table need not start in a workbook's column A.
    pub fn drop_left_margin(&mut self) {
        let margin = self.places.iter().map(|place| place.column).min().unwrap_or(0);
        self.places.iter_mut().for_each(|place| place.column -= margin);
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.places.chunk_by(|a, b| a.row == b.row).map(|row| {
            let mut cells = Vec::new();
            for place in row {
                cells.resize(place.column as usize, "".into());
                cells.push(self.text[place.span.clone()].into());
            }
            Record { line: row[0].row, cells, fault: None }
        })
    }
}

/// The rows of a text that are not blank.
#[derive(Clone)]
pub struct Records<'a> {
    rest: &'a str,
    line: u32,
    /// A space stands for any run of spaces.
    delimiter: u8,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        Self { rest: text, line: 1, delimiter }
    }

    fn plain_cell(&mut self) -> Cow<'a, str> {
        let end = self.rest.bytes().position(|byte| byte == self.delimiter || byte == b'\n');
        let (cell, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        unguard(trim(cell)).into()
    }

    fn quoted_cell(&mut self) -> Result<Cow<'a, str>, Fault> {
        const UNCLOSED: &str = "a quote (\") opens a cell and is not closed at the cell's end";
        let inside = &self.rest[1..];
        let mut end = inside.find('"').ok_or(UNCLOSED)?;
        while inside[end + 1..].starts_with('"') {
            end += 2 + inside[end + 2..].find('"').ok_or(UNCLOSED)?;
        }
        let (cell, mut rest) = (&inside[..end], &inside[end + 1..]);
        if self.delimiter != b' ' {
            rest = rest.trim_start_matches(' ');
        }
        if rest.bytes().next().is_some_and(|next| next != self.delimiter && next != b'\n') {
            return Err(UNCLOSED.into());
        }
        self.rest = rest;
        self.line += cell.matches('\n').count() as u32;
        let cell = unguard(trim(cell));
        Ok(if cell.contains('"') { cell.replace("\"\"", "\"").into() } else { cell.into() })
    }

    /// Stops at the line's end.
    fn split_row(&mut self, cells: &mut Vec<Cow<'a, str>>) -> Result<(), Fault> {
        let size = self.rest.len();
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\u{feff}']);
            cells.push(if self.rest.starts_with('"') { self.quoted_cell()? } else { self.plain_cell() });
            if size - self.rest.len() > MAX_LINE_BYTES {
                return Err(line_too_long());
            }
            if cells.len() > MAX_COLUMNS {
                refuse!("the row has more than the limit of {MAX_COLUMNS} cells");
            }
            match self.rest.strip_prefix(char::from(self.delimiter)) {
                Some(rest) => self.rest = rest,
                None => return Ok(()),
            }
        }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        while !self.rest.is_empty() {
            let mut record = Record { line: self.line, cells: Vec::with_capacity(12), fault: None };
            record.fault = self.split_row(&mut record.cells).err();
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
            self.line += 1;
            if !record.is_blank() {
                return Some(record);
            }
        }
        None
    }
}
