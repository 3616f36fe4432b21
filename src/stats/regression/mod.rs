//! Linear regression, plain and with random effects for each person.

mod deviance;
mod mixed;
mod satterthwaite;
mod simplex;
#[cfg(test)]
mod tests;

pub use mixed::{Coefficient, FTest, MixedFit, Observation, RandomEffects, fit_controlled, fit_mixed};
