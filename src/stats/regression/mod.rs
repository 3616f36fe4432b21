//! Linear regression, plain and with random effects for each person.

mod deviance;
mod mixed;
mod simplex;

pub use mixed::{Coefficient, MixedFit, Observation, RandomEffects, fit_mixed};
