//! `selfplay` and `metrics`.

mod measures;
mod selfplay;

use std::path::Path;

/// A folder that holds the example's parameters as `params.csv`.
fn folder_with_players() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(data_file("example-params.csv"), folder.path().join("params.csv")).unwrap();
    folder
}

fn data_file(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data").join(name)
}

/// The standard error of a command that must end with this status.
fn messages(folder: &Path, arguments: &str, status: i32) -> String {
    let outcome = crate::planfit(folder, arguments).assert().code(status);
    String::from_utf8_lossy(&outcome.get_output().stderr).into_owned()
}
