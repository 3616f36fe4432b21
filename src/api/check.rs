//! What a trial log holds, and what would keep it from being fitted.

pub use data::summary::{Counts, Summary, summarise as check};
