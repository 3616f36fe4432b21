//! Fit models of human planning to game logs.
//!
//! The product is the `planfit` command. Each module uses only those listed before it.

mod seed;

mod gaussian;

mod game;

mod data;

mod nn;

mod model;

mod likelihood;

mod optimize;

mod study;

mod analysis;

mod sandbox;

mod tiling;

mod report;

mod cli;

#[doc(hidden)]
pub mod bench;

#[cfg(test)]
mod reference_data;

pub use cli::main;
