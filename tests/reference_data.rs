//! Finds the authors' data for the tests that need it. It is not ours to ship.

use std::io::Write;
use std::path::PathBuf;

const VARIABLE: &str = "PLANFIT_REFERENCE_DATA";

/// The path of a four-in-a-row reference file, or `None` after saying that the test is skipped.
pub fn four_in_a_row(file: &str) -> Option<PathBuf> {
    find("four-in-a-row", file)
}

/// The same for the k-in-a-row puzzles.
pub fn k_in_a_row(file: &str) -> Option<PathBuf> {
    find("k-in-a-row", file)
}

fn find(study: &str, file: &str) -> Option<PathBuf> {
    let Some(folder) = std::env::var_os(VARIABLE) else {
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        // Unlike `eprintln!`, a direct write is not captured by the test runner.
        let _ = writeln!(std::io::stderr(), "skipped {test}: {VARIABLE} is not set");
        return None;
    };
    let path = PathBuf::from(folder).join(study).join(file);
    assert!(path.exists(), "{VARIABLE} is set, but {} is missing", path.display());
    Some(path)
}
