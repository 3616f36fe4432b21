//! The one public error.

use std::fmt;

/// Bad input, a run that failed, or one that was cancelled. Its text is the command's message.
#[derive(Debug)]
pub struct Error(anyhow::Error);

impl Error {
    pub(crate) fn new(cause: impl Into<anyhow::Error>) -> Self {
        Self(cause.into())
    }

    /// Whether the [`Observer`](crate::Observer) ended the run.
    pub fn is_cancelled(&self) -> bool {
        self.0.is::<run::Cancelled>()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:#}", self.0)
    }
}

impl std::error::Error for Error {}
