//! What the benchmarks in `benches/` need from inside the crate. It is no stable interface.

mod networks;
mod search;

pub use networks::Training;
pub use search::{Runner, Workload};
