//! Random streams, moments, intervals and regression: each once.

pub mod gaussian;
mod groups;
mod moments;
mod score;
mod seed;

pub use groups::group_by;
pub use moments::*;
pub use score::{Score, Surface};
pub use seed::{Seed, Stream};
