//! The flags that say where results go.
