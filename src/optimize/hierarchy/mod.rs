//! Markov chain Monte Carlo for a mixed model whose likelihood has a gradient, and may have several modes in
//! each person.
//!
//! A cell is the data of one person under one row of predictors. Its point has a coordinate on each axis, which
//! is a linear function of that row, with fixed coefficients and the person's random ones. An iteration moves
//! each person by fresh draws from the population and by jumps between modes, and draws the covariance. Hamiltonian
//! Monte Carlo then moves each person, the people's spreads, and the fixed coefficients. Normal approximations, learnt
//! in the warm-up and reviewed now and then, shape these moves. After the warm-up, every move is accepted or refused by the exact posterior.

mod approximation;
mod chain;
mod free;
mod person;
mod problem;
mod saved;
mod scatter;
mod state;
#[cfg(test)]
mod tests;
mod warm_up;

pub use chain::{Chain, Draw, Snapshot};
pub use problem::{Coefficient, Hierarchy, Likelihood, Windows};
