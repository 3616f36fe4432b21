//! Trial logs and parameter files, in and out.
