//! Moments, intervals and regression: each once.

mod bootstrap;
mod chains;
mod estimate;
pub mod gaussian;
mod groups;
mod moments;
pub mod regression;
mod root;
mod score;
mod sparse;
mod weights;

pub use bootstrap::Bootstrap;
pub use chains::{effective_sample_size, r_hat};
pub use estimate::{Estimate, Interval, Z_90, Z_95};
pub use groups::group_by;
pub use moments::*;
pub use root::root;
pub use score::{Score, Surface};
pub use seed::{Seed, Stream};
pub use sparse::SparsePrecision;
pub use weights::{effective_count, log_sum_exp, shares_of_logs, weighted_quantiles};
