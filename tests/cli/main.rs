//! Tests of the real binary, one file a subject.

#[path = "../../src/reference_data.rs"]
mod reference_data;
