//! Linear regression, plain and with random effects for each person.

mod deviance;
mod mixed;

pub use mixed::{Coefficient, MixedFit, Observation, RandomEffects, fit_mixed};

/// The mean of at least one value.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation of at least two values.
pub fn standard_deviation(values: &[f64]) -> f64 {
    let mean = mean(values);
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64).sqrt()
}
