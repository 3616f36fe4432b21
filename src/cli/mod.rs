//! The command line: one thin file a subcommand.

mod check;
mod common;
mod convert;
mod crossval;
mod elo;
mod fit;
mod input;
mod loglik;
mod output;
mod recover;
mod simulate;
mod solve;
mod trend;

mod table;

use crate::study::run::{Stop, tell};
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
enum Command {
    Fit(fit::Args),
    Crossval(crossval::Args),
    Loglik(loglik::Args),
    Simulate(simulate::Args),
    Recover(recover::Args),
    Convert(convert::Args),
    Check(check::Args),
    Solve(solve::Args),
    Elo(elo::Args),
    Trend(trend::Args),
}

/// Runs the `planfit` command on this process's arguments.
pub fn main() -> ExitCode {
    let mut cli = Cli::parse();
    cli.common.arguments =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let common = cli.common.clone();
    match common.start_threads().and_then(|()| run(cli)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => match error.downcast_ref::<Stop>() {
            Some(stop) => {
                common.note(stop);
                ExitCode::SUCCESS
            }
            None => {
                tell(format_args!("error: {error:#}"));
                ExitCode::FAILURE
            }
        },
    }
}

fn run(Cli { command, common }: Cli) -> anyhow::Result<()> {
    match command {
        Command::Fit(args) => fit::run(args, &common),
        Command::Crossval(args) => crossval::run(args, &common),
        Command::Loglik(args) => loglik::run(args, &common),
        Command::Simulate(args) => simulate::run(args, &common),
        Command::Recover(args) => recover::run(args, &common),
        Command::Convert(args) => convert::run(args, &common),
        Command::Check(args) => check::run(args, &common),
        Command::Solve(args) => solve::run(args, &common),
        Command::Elo(args) => elo::run(args, &common),
        Command::Trend(args) => trend::run(args, &common),
    }
}
