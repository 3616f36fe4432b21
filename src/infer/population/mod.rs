//! How people differ: formulas, their designs, and the priors of a population.

pub mod design;
pub mod formula;
pub(crate) mod pooling;
pub mod predictors;
pub mod regression;
mod terms;
