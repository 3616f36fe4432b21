//! Where a piece of input came from, and what is wrong with it.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

/// A file, or a place in one: `file.csv, line 9`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    file: Arc<str>,
    /// What `number` counts: lines of text, rows of a workbook or games of a JSON file.
    counted_in: &'static str,
    number: Option<u32>,
}

impl Origin {
    pub fn file(path: &Path) -> Self {
        Self::named(&if is_standard_stream(path) { "standard input".into() } else { path.to_string_lossy() })
    }

    /// For input that is no file.
    pub fn named(name: &str) -> Self {
        Self { file: name.replace(char::is_control, " ").into(), counted_in: "line", number: None }
    }

    pub(super) fn counted_in(&self, counted_in: &'static str) -> Self {
        Self { counted_in, ..self.clone() }
    }

    pub(super) fn whole_file(&self) -> Self {
        Self { number: None, ..self.clone() }
    }

    pub fn at(&self, number: u32) -> Self {
        Self { number: Some(number), ..self.clone() }
    }
}

impl Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            Some(number) => write!(out, "{}, {} {number}", self.file, self.counted_in),
            None => out.write_str(&self.file),
        }
    }
}

pub(super) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{origin}: {cause}")]
pub struct DataError {
    origin: Origin,
    cause: String,
}

impl DataError {
    pub fn at(origin: Origin, cause: impl Display) -> Self {
        Self { origin, cause: cause.to_string() }
    }
}

/// Hears of each bad row or file, and ends the reading by giving the error back.
pub type OnInvalid<'a> = &'a mut dyn FnMut(DataError) -> Result<(), DataError>;

/// What is wrong with a row, before its place is attached.
#[derive(Debug, PartialEq)]
pub(super) struct Fault(pub String);

impl<Cause: Display> From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self(cause.to_string())
    }
}

/// Returns a [`Fault`], which is written as for `format!`.
macro_rules! refuse {
    ($($cause:tt)+) => {
        return Err($crate::error::Fault(format!($($cause)+)))
    };
}
pub(super) use refuse;

impl Fault {
    pub fn at(self, origin: Origin) -> DataError {
        DataError { origin, cause: self.0 }
    }
}

/// A user's text inside a message: short, and with no control characters.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
