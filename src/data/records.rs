//! Splits text into rows of cells.
//!
//! The `csv` crate is too lenient for this: after a stray quote it takes the following rows for one
//! cell, and trials would vanish without a word.

use super::cell::{trim, unguard};
use super::decode::{MAX_LINE_BYTES, line_too_long};
use super::error::Fault;
use std::borrow::Cow;

const MAX_COLUMNS: usize = 20_000;

/// A row that is not blank. Its cells are trimmed, and free of the guard against formulas.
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
}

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

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\u{feff}']);
    }

    fn skip_line(&mut self) {
        self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
        self.line += 1;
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
            self.skip_spaces();
            cells.push(if self.rest.starts_with('"') { self.quoted_cell()? } else { self.plain_cell() });
            if size - self.rest.len() > MAX_LINE_BYTES {
                return Err(line_too_long());
            }
            if cells.len() > MAX_COLUMNS {
                return Err(format!("the row has more than the limit of {MAX_COLUMNS} cells").into());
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
            self.skip_line();
            let is_code_fence = record.cells.len() == 1 && record.cell(0).starts_with("```");
            if record.fault.is_some() || (record.width() > 0 && !is_code_fence) {
                return Some(record);
            }
        }
        None
    }
}
