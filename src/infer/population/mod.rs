//! How people differ: formulas, their designs, and the priors of a population.

mod curve;
pub mod design;
pub mod formula;
pub mod levels;
mod modes;
pub mod people;
pub(crate) mod pooling;
pub mod predictors;
pub mod regression;
mod terms;
