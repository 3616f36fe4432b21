//! Finds the authors' data for the tests that need it. It is not ours to ship, so those tests are ignored
//! unless they are asked for.

use std::path::PathBuf;

pub fn four_in_a_row(file: &str) -> PathBuf {
    find("four-in-a-row", file)
}

pub fn k_in_a_row(file: &str) -> PathBuf {
    find("k-in-a-row", file)
}

fn find(study: &str, file: &str) -> PathBuf {
    let folder =
        std::env::var_os("PLANFIT_REFERENCE_DATA").expect("PLANFIT_REFERENCE_DATA names the data's folder");
    let path = PathBuf::from(folder).join(study).join(file);
    assert!(path.exists(), "{} is missing", path.display());
    path
}
