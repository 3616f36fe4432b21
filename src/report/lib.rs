//! Results in, page out. A report holds no date and no folder name, so equal runs have equal reports.

pub mod explanation;
mod kinds;
mod methods;
mod sections;

pub use kinds::{Report, of_folder};
