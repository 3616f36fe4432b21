//! The use cases: tables and options in, and out a result that owns its columns.
