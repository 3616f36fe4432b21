//! `planfit._native`: the library's calls with Python's types. The folder `planfit` is the package around it.

#![cfg(feature = "module")]

mod commands;
mod models;
mod position;
mod tables;
mod worker;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::commands::{call, commands, main, open_run};
    #[pymodule_export]
    use super::models::{Likelihood, Model, forcing_lines, move_values, positions};
    #[pymodule_export]
    use super::position::Position;
    #[pymodule_export]
    use super::tables::{column_key, labels, read_table, write_table};

    #[pymodule_export]
    const PRINTED_TABLE: &str = cli::host::PRINTED_TABLE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
