//! The records of planfit's own browser task.
//!
//! One run may be spread over files, and any record may come twice. So all files are read before any trial is made.

mod record;
mod runs;
mod scan;
mod trials;

pub use record::Record;
pub use runs::{Run, Runs};
pub(crate) use scan::holds_records;
pub(crate) use trials::add_trials;

pub(crate) const LAYOUT: &str = "browser task records";
