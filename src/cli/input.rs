//! The flags that say which trials to read.
