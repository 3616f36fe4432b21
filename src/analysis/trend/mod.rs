//! How metrics change with session or condition, how they explain playing strength, and how reliable they are.

mod coding;
pub mod correlations;
pub mod explain;
pub mod provenance;
pub mod reliability;
pub mod scale;
pub mod shrinkage;
pub mod single_fit;
pub mod sources;
pub mod testing;
