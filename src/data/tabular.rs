//! Tables in memory, and their values.

use crate::cell::needs_guard;
use std::fmt;

/// One value of a table. It prints as it stands in a CSV file.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    /// A missing value.
    #[default]
    Blank,
    /// An id, a name or a message.
    Text(String),
    /// A count.
    Whole(u64),
    /// Never NaN.
    Number(f64),
    /// True or false.
    Flag(bool),
}

impl Cell {
    /// Six significant digits.
    pub fn rounded(number: f64) -> Self {
        crate::text::rounded(number, 6).into()
    }

    /// An apostrophe goes before text that a spreadsheet would run. Our readers take it off again.
    pub(crate) fn into_csv(self) -> String {
        match self {
            Self::Text(text) if needs_guard(&text) => format!("'{text}"),
            Self::Text(text) => text,
            other => other.to_string(),
        }
    }
}

/// A number gets the shortest text that reads back exactly.
impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Text(text) => out.write_str(text),
            Self::Whole(number) => write!(out, "{number}"),
            Self::Flag(truth) => write!(out, "{truth}"),
            Self::Number(0.0) => out.write_str("0"),
            Self::Number(number) if (1e-5..1e16).contains(&number.abs()) => write!(out, "{number}"),
            Self::Number(number) => write!(out, "{number:e}"),
        }
    }
}

macro_rules! cells_from {
    ($($type:ty: $value:ident => $cell:expr;)*) => {$(
        impl From<$type> for Cell {
            fn from($value: $type) -> Self {
                $cell
            }
        }
    )*};
}

cells_from! {
    &str: text => Self::Text(text.into());
    String: text => Self::Text(text);
    f64: number => if number.is_nan() { Self::Blank } else { Self::Number(number) };
    usize: number => Self::Whole(number as u64);
    u64: number => Self::Whole(number);
    u32: number => Self::Whole(number.into());
    bool: truth => Self::Flag(truth);
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Blank, T::into)
    }
}

/// Any table in memory: a result, or a user's data frame.
pub trait Tabular {
    /// The names of the columns.
    fn header(&self) -> Vec<String>;

    /// Each has a cell for every column.
    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_>;

    /// Those of a column that is declared to hold categories, in their order.
    fn levels(&self, _column: usize) -> Option<Vec<Cell>> {
        None
    }
}

/// A table that is no more than its cells.
pub struct Rows {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Rows {
    pub fn of_texts(
        header: impl IntoIterator<Item: AsRef<str>>,
        rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    ) -> Self {
        Self {
            header: header.into_iter().map(|name| name.as_ref().into()).collect(),
            rows: rows
                .into_iter()
                .map(|row| row.into_iter().map(|text| text.as_ref().into()).collect())
                .collect(),
        }
    }
}

impl Tabular for Rows {
    fn header(&self) -> Vec<String> {
        self.header.clone()
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
        Box::new(self.rows.iter().cloned())
    }
}
