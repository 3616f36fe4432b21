//! What is derived from a parameter vector: planning depth, heuristic quality and their kin.

mod rows;

pub use rows::row_names;
