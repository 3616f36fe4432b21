//! The command line: one thin file a subcommand.

mod check;
mod common;
mod completions;
mod convert;
mod crossval;
mod elo;
mod example;
mod explain;
mod fit;
mod fitting;
mod input;
mod loglik;
mod merge;
mod metrics;
mod models;
mod output;
mod parameters;
mod play;
mod player;
mod recover;
mod report;
mod sandbox;
mod selfplay;
mod simulate;
mod slurm;
mod solve;
mod stats;
mod terminal;
mod tiling;
mod trend;

mod table;

use clap::{Parser, Subcommand};
use common::Ending;
use run::{Outcome, Pause, Role};
use std::process::ExitCode;

/// Fit models of human planning to game logs.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(after_help = "Examples:
  planfit example > example.csv
  planfit fit example.csv --effort quick
  planfit fit --help")]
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
    Models(models::Args),
    Loglik(loglik::Args),
    Simulate(simulate::Args),
    Stats(stats::Args),
    Selfplay(selfplay::Args),
    Metrics(metrics::Args),
    Recover(recover::Args),
    Convert(convert::Args),
    Check(check::Args),
    Solve(solve::Args),
    Elo(elo::Args),
    Trend(trend::Args),
    Report(report::Args),
    Sandbox(sandbox::Args),
    Tiling(tiling::Args),
    Explain(explain::Args),
    Play(play::Args),
    Merge(merge::Args),
    Slurm(slurm::Args),
    Example(example::Args),
    Completions(completions::Args),
}

impl Cli {
    /// Parses the words that would follow `planfit`.
    fn from_arguments(arguments: Vec<String>) -> Result<Self, clap::Error> {
        let mut cli =
            Self::try_parse_from(["planfit"].into_iter().chain(arguments.iter().map(String::as_str)))?;
        cli.common.arguments = arguments;
        Ok(cli)
    }
}

/// Runs the `planfit` command on this process's arguments.
pub fn main() -> ExitCode {
    let mut cli = Cli::parse();
    cli.common.arguments =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let common = cli.common.clone();
    match common.start_threads().and_then(|()| run(cli)) {
        Ok(Outcome::Done(())) => ExitCode::SUCCESS,
        Ok(Outcome::Paused(_)) => {
            common.note("this shard is done; when all are, `planfit merge` writes the tables");
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Runs a command on behalf of `merge` or `slurm`.
fn run_within(mut cli: Cli, outer: &common::Common, role: Role) -> Ending {
    let nested = matches!(cli.command, Command::Merge(_) | Command::Slurm(_));
    anyhow::ensure!(!nested, "`merge` and `slurm` work on commands such as `fit`, not on each other");
    cli.common.quiet |= outer.quiet;
    cli.common.role = role;
    run(cli)
}

trait Old {
    fn ending(self) -> Ending;
}
impl Old for Ending {
    fn ending(self) -> Ending {
        self
    }
}
impl Old for anyhow::Result<()> {
    fn ending(self) -> Ending {
        self.map(Outcome::Done).or_else(|error| error.downcast::<Pause>().map(Outcome::Paused))
    }
}

fn run(Cli { command, common }: Cli) -> Ending {
    match command {
        Command::Fit(args) => fit::run(args, &common).ending(),
        Command::Crossval(args) => crossval::run(args, &common).ending(),
        Command::Models(args) => models::run(args, &common).ending(),
        Command::Loglik(args) => loglik::run(args, &common).ending(),
        Command::Simulate(args) => simulate::run(args, &common).ending(),
        Command::Stats(args) => stats::run(args, &common).ending(),
        Command::Selfplay(args) => selfplay::run(args, &common).ending(),
        Command::Metrics(args) => metrics::run(args, &common).ending(),
        Command::Recover(args) => recover::run(args, &common).ending(),
        Command::Convert(args) => convert::run(args, &common).ending(),
        Command::Check(args) => check::run(args, &common).ending(),
        Command::Solve(args) => solve::run(args, &common).ending(),
        Command::Elo(args) => elo::run(args, &common).ending(),
        Command::Trend(args) => trend::run(args, &common).ending(),
        Command::Report(args) => report::run(args, &common).ending(),
        Command::Sandbox(args) => sandbox::run(args, &common).ending(),
        Command::Tiling(args) => tiling::run(args, &common).ending(),
        Command::Explain(args) => explain::run(args, &common).ending(),
        Command::Play(args) => play::run(args, &common).ending(),
        Command::Merge(args) => merge::run(args, &common).ending(),
        Command::Slurm(args) => slurm::run(args, &common).ending(),
        Command::Example(args) => example::run(args, &common).ending(),
        Command::Completions(args) => completions::run(args, &common).ending(),
    }
}
