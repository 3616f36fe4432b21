//! Holds today's binary to what each release accepted and wrote. README.md says how the files were made.

mod corrected;
mod flags;
mod library;
mod release;
mod results;
mod runs;
mod table;

use std::path::Path;

/// The binary, started in `folder` with arguments that are split at spaces.
fn planfit(folder: &Path, arguments: &str) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_planfit"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

/// Checks the exit status, and gives standard output and standard error.
#[track_caller]
fn exits_with(status: i32, folder: &Path, arguments: &str) -> [String; 2] {
    let output = planfit(folder, arguments).assert().code(status).get_output().clone();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}
