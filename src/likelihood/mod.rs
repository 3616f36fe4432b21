//! Estimators of how probable a model finds the moves that were played.
