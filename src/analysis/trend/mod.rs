//! How metrics change with session or condition, and how they explain playing strength.

pub mod explain;
pub mod provenance;
pub mod scale;
pub mod sources;
pub mod testing;
