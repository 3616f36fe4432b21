//! A file, or a table in memory, as rows and columns: its delimiter, its decimal mark and its header.

use super::cell::{Decimals, column_key, is_number};
use super::error::{DataError, Fault, Origin, quoted, refuse};
use super::levels::Levels;
use super::margins::Margins;
use super::records::{Cells, Record, Records};
use super::tabular::{Cell, Tabular};
use super::{decode, workbook};
use either::Either;
use std::collections::HashSet;

/// The rows from which a file's form is judged.
const SAMPLE_ROWS: usize = 200;
/// Commas come late, because they may be decimal marks.
const DELIMITERS: [u8; 5] = *b"\t;,| ";

/// The line of a header that is given apart from its rows, which then count from 1.
const GIVEN_HEADER: u32 = 0;

pub struct Sheet {
    pub source: Origin,
    pub decimals: Decimals,
    /// A guess that the user should hear of.
    pub remark: Option<String>,
    /// At least the number of records.
    pub row_count: usize,
    content: Content,
    margins: Margins,
    /// By column. Only a table in memory declares any.
    levels: Vec<Option<Levels>>,
}

enum Content {
    Text { text: String, delimiter: u8 },
    Workbook(Cells),
    Given(Cells),
}

impl Sheet {
    pub fn parse(bytes: Vec<u8>, source: &Origin) -> Result<Self, DataError> {
        let sheet = decode::unpack(bytes).and_then(|bytes| {
            if workbook::is_workbook(&bytes) {
                let (cells, remark) = workbook::read(&bytes)?;
                return Self::new(
                    source.counted_in("row"),
                    cells.records().count(),
                    Content::Workbook(cells),
                    remark,
                );
            }
            let (mut text, remark) = decode::to_text(bytes)?;
            let rows = decode::count_filled_lines(&mut text)?;
            Self::new(source.clone(), rows, Content::Text { delimiter: find_delimiter(&text), text }, remark)
        });
        sheet.map_err(|fault| fault.at(source.clone()))
    }

    /// Errors count its rows from 1.
    pub fn of_table(table: &dyn Tabular, source: &Origin) -> Result<Self, DataError> {
        let (source, header, mut cells) = (source.counted_in("row"), table.header(), Cells::default());
        (0..).zip(&header).for_each(|(at, name)| cells.push(GIVEN_HEADER, at, name));
        if cells.records().all(|header| header.is_blank()) {
            return Err(DataError::at(source, "its columns have no names"));
        }
        for (line, row) in (GIVEN_HEADER + 1..).zip(table.rows()) {
            (0..).zip(row).for_each(|(at, cell)| cells.push(line, at, &cell.to_string()));
        }
        let sheet = Self::new(source.clone(), cells.records().count(), Content::Given(cells), None);
        let sheet = sheet.map_err(|fault| fault.at(source))?;
        let spelled = |level: &Cell| sheet.decimals.label(&level.to_string());
        let levels = |at| Some(Levels(table.levels(at)?.iter().map(spelled).collect()));
        Ok(Self { levels: (0..header.len()).map(levels).collect(), ..sheet })
    }

    pub fn levels(&self, column: usize) -> Option<&Levels> {
        self.levels.get(column)?.as_ref()
    }

    fn new(
        source: Origin,
        row_count: usize,
        content: Content,
        remark: Option<String>,
    ) -> Result<Self, Fault> {
        let mut sheet = Self {
            source,
            decimals: Decimals::Point,
            remark,
            row_count,
            content,
            margins: Margins::default(),
            levels: Vec::new(),
        };
        let sample = sheet.sample();
        if sample.is_empty() {
            refuse!("the file is empty");
        }
        let has_semicolons = matches!(sheet.content, Content::Text { delimiter: b';', .. });
        let margins = sheet.first_full_row().map(|header| Margins::of(&header, &sample, sheet.text()));
        sheet.decimals = Decimals::shown_by(sample.iter().flat_map(Record::filled), has_semicolons);
        sheet.margins = margins.unwrap_or_default();
        Ok(sheet)
    }

    /// Refuses at once a sheet whose rows would not fit, at so many bytes each.
    pub fn require_memory(&self, per_row: usize) -> Result<(), DataError> {
        decode::require_memory(self.row_count.saturating_mul(per_row)).map_err(|fault| self.error(fault))
    }

    pub fn error(&self, cause: impl Into<Fault>) -> DataError {
        cause.into().at(self.source.clone())
    }

    pub fn origin(&self, record: &Record) -> Origin {
        if record.line == GIVEN_HEADER { self.source.clone() } else { self.source.at(record.line) }
    }

    /// Empty unless the sheet is a text file.
    pub fn text(&self) -> &str {
        if let Content::Text { text, .. } = &self.content { text } else { "" }
    }

    /// The rows that are not blank.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        let records = match &self.content {
            Content::Text { text, delimiter } => Either::Left(Records::new(text, *delimiter)),
            Content::Workbook(cells) | Content::Given(cells) => {
                Either::Right(cells.records().filter(|row| !row.is_blank()))
            }
        };
        records.filter_map(|record| self.margins.remove_from(record))
    }

    pub fn records_from(&self, line: u32) -> impl Iterator<Item = Record<'_>> + Clone {
        self.records().skip_while(move |record| record.line < line)
    }

    pub fn sample(&self) -> Vec<Record<'_>> {
        self.records().take(SAMPLE_ROWS).collect()
    }

    /// The first row that has a cell with one of the names of each list.
    pub fn find_header(&self, required: &[&[&str]]) -> Option<Record<'_>> {
        let candidates = if matches!(self.content, Content::Given(_)) { 1 } else { SAMPLE_ROWS };
        self.records().take(candidates).find(|row| {
            required.iter().all(|names| row.filled().any(|cell| names.contains(&column_key(cell).as_str())))
        })
    }

    /// The first row that is no title: it fills most of the width of the rows below it.
    pub fn first_full_row(&self) -> Option<Record<'_>> {
        let sample = self.sample();
        let mut counts: Vec<usize> = later_half(&sample).iter().map(|row| row.filled().count()).collect();
        counts.sort_unstable();
        let usual = *counts.get(counts.len() / 2)?;
        sample.into_iter().find(|row| {
            let is_remark = row.cell(0).starts_with("sep=") || row.cell(0).starts_with("# ");
            // A damaged first row must be reported, not taken for a title.
            let numbers = row.filled().filter(|cell| is_number(cell)).count();
            let is_data = row.fault.is_some() || numbers > 2 || (numbers == 2 && row.width() == 2);
            // pandas and R give their column of row numbers no name.
            let filled = row.filled().count() + usize::from(row.cell(0).is_empty() && row.width() > 2);
            let is_full = filled >= usual || (filled > 2 && 3 * filled > 2 * usual);
            row.line == GIVEN_HEADER || (!is_remark && (is_data || is_full))
        })
    }
}

/// Titles stand at the top, so the later rows show the table's form.
fn later_half<T>(rows: &[T]) -> &[T] {
    &rows[rows.len() / 2..]
}

fn find_delimiter(text: &str) -> u8 {
    let mut candidates = DELIMITERS.into_iter().filter_map(|delimiter| {
        let rows = Records::new(text, delimiter).take(SAMPLE_ROWS);
        let widths: Vec<usize> = rows.map(|row| row.cells.len()).collect();
        let later = later_half(&widths);
        let splits_most = 2 * later.iter().filter(|&&width| width > 1).count() >= later.len().max(1);
        let is_even = widths.iter().all(|&width| width == widths[0]);
        splits_most.then(|| (delimiter, is_even, later[0]))
    });
    match candidates.next() {
        None => b',',
        Some((delimiter, true, _)) => delimiter,
        // It may only be a mark inside one column's text.
        Some((delimiter, false, width)) => candidates
            .filter(|&(other, is_even, _)| other != b' ' && is_even)
            .find(|&(other, _, other_width)| other_width > width || starts_with_plain_names(text, other))
            .map_or(delimiter, |(other, ..)| other),
    }
}

/// Such as `participant,w_3`, and unlike a title with a comma in it.
fn starts_with_plain_names(text: &str, delimiter: u8) -> bool {
    let is_name =
        |cell: &str| !is_number(cell) && cell.chars().all(|mark| mark.is_alphanumeric() || mark == '_');
    text.lines().next().is_some_and(|line| line.split(char::from(delimiter)).all(is_name))
}

/// Whether two rows have their numbers and boards in the same places.
fn are_alike(one: &Record, other: &Record) -> bool {
    let kinds = |row: &Record| -> Vec<(bool, bool)> {
        let is_board = |cell: &str| cell.contains('/') && cell.chars().all(|mark| "xoXO./".contains(mark));
        row.cells[..row.width()].iter().map(|cell| (is_number(cell), is_board(cell))).collect()
    };
    let own = kinds(one);
    own.iter().any(|&(number, board)| number || board) && own == kinds(other)
}

/// The names of the columns, and the shape that they ask of each row.
pub struct Header {
    /// Empty for a column without a name, such as one of row numbers.
    pub names: Vec<String>,
    pub first_data_line: u32,
    /// Rows must reach this far. A workbook stores no blank cells, so there it is 0.
    least_cells: usize,
}

impl Header {
    pub fn new(sheet: &Sheet, record: &Record) -> Result<Self, DataError> {
        record.check_split().map_err(|fault| fault.at(sheet.origin(record)))?;
        let mut seen = HashSet::new();
        if let Some(twice) = record.filled().find(|name| !seen.insert(column_key(name))) {
            let cause = format!("two columns are named {}; rename one", quoted(twice));
            return Err(DataError::at(sheet.origin(record), cause));
        }
        let sample = sheet.sample();
        let (above, below): (Vec<_>, Vec<_>) =
            sample.iter().filter(|row| row.line != record.line).partition(|row| row.line < record.line);
        let is_all_the_data = |row: &&&Record| below.is_empty() && row.width() == record.width();
        if let Some(stray) =
            above.iter().find(|title| is_all_the_data(title) || below.iter().any(|row| are_alike(title, row)))
        {
            let cause = "a row of data stands above the header, as after sorting; move the header to the top";
            return Err(DataError::at(sheet.origin(stray), cause));
        }
        // A last column without a name counts only if every row fills it. Else it is a stray separator.
        let is_filled =
            |at: &usize| below.iter().all(|row| row.cells.len() == record.cells.len() && row.width() > *at);
        let width = record.width() + (record.width()..record.cells.len()).take_while(is_filled).count();
        let name = |cell: &str| if cell.starts_with("Unnamed: ") { String::new() } else { cell.to_owned() };
        let names = record.cells[..width].iter().map(|cell| name(cell)).collect();
        Ok(Self::of_names(sheet, names, record.line + 1))
    }

    pub fn of_names(sheet: &Sheet, names: Vec<String>, first_data_line: u32) -> Self {
        let least_cells = if matches!(sheet.content, Content::Workbook(_)) { 0 } else { names.len() };
        Self { names, first_data_line, least_cells }
    }

    /// The column of the first of these names that there is.
    pub fn find(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().find_map(|key| self.names.iter().position(|name| column_key(name) == *key))
    }

    pub fn check(&self, record: &Record) -> Result<(), Fault> {
        record.check_split()?;
        let (columns, cells) = (self.names.len(), record.cells.len());
        if record.width() > columns {
            let advice = "a cell that holds the separator needs quotes, and each column a name";
            refuse!("the row has {} cells, but the table has {columns} columns; {advice}", record.width());
        }
        if cells < self.least_cells {
            refuse!("the row has only {cells} of the table's {columns} cells");
        }
        Ok(())
    }
}
