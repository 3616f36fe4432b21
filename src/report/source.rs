//! Reads a run folder. A missing number is NaN.

use anyhow::{Context, Result, anyhow};
use data::units::PARTICIPANT;
use data::{DataError, Origin, Row, Table, is_missing};
use game::{MIN_K, Player, Position, Square};
use run::Manifest;
use serde_json::Value;
use stats::Interval;
use stats::group_by;
use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

pub const REWRITE: &str = "repeat the run's command to write the tables again";

pub struct Run {
    pub folder: PathBuf,
    pub command: String,
    /// All of `run.json`.
    pub record: Value,
}

impl Run {
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        Ok(Self {
            folder: folder.into(),
            record: serde_json::to_value(&manifest)?,
            command: manifest.command,
        })
    }

    pub fn settings(&self) -> &Value {
        &self.record["settings"]
    }

    pub fn has(&self, file: &str) -> bool {
        self.folder.join(file).exists()
    }

    pub fn table(&self, file: &str) -> Result<Results> {
        let table = Table::read(&self.folder.join(file))?;
        let spellings = |(at, name): (usize, &String)| [(name.clone(), at), (name.to_lowercase(), at)];
        Ok(Results { places: table.columns().iter().enumerate().flat_map(spellings).collect(), table })
    }

    /// `None` if the file is absent, or has only a header.
    pub fn optional(&self, file: &str) -> Result<Option<Results>> {
        let has_one_line = File::open(self.folder.join(file)).is_ok_and(|file| {
            let lines: Vec<_> = BufReader::new(file).split(b'\n').take(2).collect();
            matches!(&lines[..], [Ok(header)] if !header.trim_ascii().contains(&b'\r'))
        });
        (self.has(file) && !has_one_line).then(|| self.table(file)).transpose()
    }

    /// Passes on these cells of each row, for tables of millions of rows that a [`Table`] would hold in
    /// memory. A column whose name ends in `?` may be absent, and is then blank.
    pub fn scan<const N: usize>(
        &self,
        file: &str,
        columns: [&str; N],
        mut each: impl FnMut([&str; N]) -> Result<()>,
    ) -> Result<()> {
        let path = self.folder.join(file);
        let origin = Origin::file(&path);
        let mut reader =
            csv::Reader::from_path(&path).with_context(|| format!("{origin}: cannot read it"))?;
        let header = reader.headers().with_context(|| origin.to_string())?.clone();
        let places = columns.map(|name| {
            header.iter().position(|known| known.trim().eq_ignore_ascii_case(name.trim_end_matches('?')))
        });
        if let Some((name, _)) =
            columns.iter().zip(places).find(|(name, at)| at.is_none() && !name.ends_with('?'))
        {
            return Err(anyhow!("{origin}: its first line has no `{name}` between commas; {REWRITE}"));
        }
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record).with_context(|| origin.to_string())? {
            let line = record.position().map_or(0, csv::Position::line);
            each(places.map(|at| at.map_or("", |at| record[at].trim())))
                .with_context(|| format!("{origin}, line {line}"))?;
        }
        Ok(())
    }
}

/// A cell from [`Run::scan`].
pub fn number(cell: &str) -> Result<f64> {
    let finite = cell.parse().ok().filter(|number: &f64| number.is_finite());
    finite
        .or_else(|| is_missing(cell).then_some(f64::NAN))
        .with_context(|| format!("{cell:?} is not a number"))
}

/// From the cells `board`, `k` and `to_move`. Without `k`, the position serves only for drawing.
pub fn position(board: &str, k: &str, to_move: &str) -> Result<Position> {
    let mover =
        [Player::X, Player::O].into_iter().find(|player| player.to_string().eq_ignore_ascii_case(to_move));
    let k = if k.is_empty() { MIN_K } else { number(k)? as usize };
    Ok(Position::parse(board, k, mover)?)
}

/// A table whose cells are found by their column's name.
pub struct Results {
    table: Table,
    places: HashMap<String, usize>,
}

impl Results {
    pub fn columns(&self) -> &[String] {
        self.table.columns()
    }

    pub fn has(&self, column: &str) -> bool {
        self.places.contains_key(column)
    }

    pub fn rows(&self) -> Vec<Record<'_>> {
        self.table.rows().map(|row| Record { results: self, row }).collect()
    }

    /// A table's keys stand before its first own column.
    pub fn keys_before(&self, column: &str) -> Result<&[String]> {
        let end = self.table.require(column)?;
        if self.places.get(PARTICIPANT).is_some_and(|&at| at > end) {
            return Err(DataError::at(
                self.table.origin(),
                format!("its columns have been moved; {REWRITE}"),
            )
            .into());
        }
        Ok(&self.columns()[..end])
    }

    /// The rows by their text in a column, in the order of first appearance.
    pub fn groups(&self, column: &str) -> Result<Vec<(&str, Vec<Record<'_>>)>> {
        let at = self.table.require(column)?;
        Ok(group_by(self.rows(), |record| record.row.text(at)))
    }
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    results: &'a Results,
    row: Row<'a>,
}

impl<'a> Record<'a> {
    fn place(&self, column: &str) -> Result<usize, DataError> {
        self.results.places.get(column).map_or_else(|| self.results.table.require(column), |&at| Ok(at))
    }

    pub fn text(&self, column: &str) -> Result<&'a str> {
        Ok(self.row.text(self.place(column)?))
    }

    /// Blank if there is no such column.
    pub fn label(&self, column: &str) -> &'a str {
        self.results.places.get(column).map_or("", |&at| self.row.text(at))
    }

    pub fn number(&self, column: &str) -> Result<f64> {
        Ok(self.row.number(self.place(column)?)?.unwrap_or(f64::NAN))
    }

    /// NaN if there is no such column.
    pub fn optional_number(&self, column: &str) -> Result<f64> {
        if self.results.has(column) { self.number(column) } else { Ok(f64::NAN) }
    }

    pub fn estimate(&self, value: &str, low: &str, high: &str) -> Result<Interval> {
        Ok(Interval {
            value: self.number(value)?,
            low: self.optional_number(low)?,
            high: self.optional_number(high)?,
        })
    }

    pub fn participant(&self) -> &'a str {
        self.label(PARTICIPANT)
    }

    pub fn labels(&self, keys: &[String]) -> Vec<&'a str> {
        keys.iter().map(|key| self.label(key)).collect()
    }

    /// Such as "7, 2" for participant 7 in session 2.
    pub fn unit(&self, keys: &[String]) -> String {
        let mut labels = self.labels(keys);
        labels.retain(|label| !label.is_empty());
        if labels.is_empty() { "all".into() } else { labels.join(", ") }
    }

    /// `None` for a blank or absent cell.
    pub fn square(&self, column: &str, position: &Position) -> Result<Option<Square>> {
        let name = Some(self.label(column)).filter(|name| !is_missing(name));
        name.map(|name| position.rules().parse_square(name)).transpose().map_err(|error| self.error(error))
    }

    pub fn error(&self, cause: impl Display) -> anyhow::Error {
        DataError::at(self.row.origin(), cause).into()
    }
}

pub fn numbers(rows: &[Record], column: &str) -> Result<Vec<f64>> {
    rows.iter().map(|row| row.number(column)).collect()
}
