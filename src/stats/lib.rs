//! Random streams, moments, intervals and regression: each once.

mod bootstrap;
mod estimate;
pub mod gaussian;
mod groups;
mod moments;
pub mod regression;
mod root;
mod score;
mod seed;

pub use bootstrap::Bootstrap;
pub use estimate::{Estimate, Interval, Z_90, Z_95};
pub use groups::group_by;
pub use moments::*;
pub use root::root;
pub use score::{Score, Surface};
pub use seed::{Seed, Stream};
