//! The command line: one thin file a subcommand.

mod common;
mod table;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Fit models of human planning to game logs.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: common::Common,
}

#[derive(Subcommand)]
enum Command {}

/// Runs the `planfit` command on this process's arguments.
pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(Cli { command, common }: Cli) -> anyhow::Result<()> {
    common.start_threads()?;
    match command {}
}
