//! `planfit._native`: the library's calls with Python's types. The folder `planfit` is the package around it.

#![cfg(feature = "module")]

mod commands;
mod models;
mod position;
mod worker;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::commands::{call, commands, main, report};
    #[pymodule_export]
    use super::models::{Likelihood, Model, move_values};
    #[pymodule_export]
    use super::position::Position;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
