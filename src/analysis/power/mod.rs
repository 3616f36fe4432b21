//! Planned studies: the truth behind them, a quick forecast of their power, and whole simulations.

mod forecast;
mod plan;
mod study;
mod truth;

pub use forecast::Forecast;
pub use plan::{Plan, Predictor, Size, boards};
pub use study::Setting;
pub use truth::{Change, Truth};
