//! The side experiments, each whole: rules, models, logs, use cases and figures.

pub mod gaze;
pub mod memory;
pub mod network;
pub mod sandbox;
pub mod tiling;
pub mod turing;

use data::{DataError, Row};

pub type Ended<T> = anyhow::Result<run::Outcome<run::Finished<T>>>;

fn fault(row: Row, cause: impl std::fmt::Display) -> DataError {
    DataError::at(row.origin(), cause)
}

fn required_number(row: Row, column: usize, name: &str) -> Result<f64, DataError> {
    row.number(column)?.ok_or_else(|| fault(row, format!("{name} is missing; fill it in, or remove the row")))
}

use run::all_of;

#[cfg(test)]
#[path = "../../tests/reference_data.rs"]
#[expect(dead_code)]
mod reference_data;
