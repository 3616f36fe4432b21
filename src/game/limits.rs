//! The sizes of game that there can be.

pub const MAX_SQUARES: usize = 128;
/// Columns are named by one letter.
pub const MAX_SIDE: usize = 26;
pub const MIN_K: usize = 3;
pub const MAX_K: usize = 6;
