//! Anything that picks a move.
