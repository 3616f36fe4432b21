//! What `fit`, `crossval` and `recover` share.

mod args;
mod results;

pub use args::{FitArgs, UnitArgs};
pub use results::{FitRow, FitTable};
