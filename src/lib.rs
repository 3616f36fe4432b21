//! Fit models of human planning to game logs.

pub use cli::main;
