//! `planfit sandbox`: the commands for k-in-a-row puzzles.

mod args;
mod example;
mod generate;
mod network;
mod people;
mod search;
mod simulate;

use super::common::{Common, Ending};

/// Study how people search k-in-a-row puzzles on a sandbox board
///
/// The methods of Amir, Tyomkin and Hart (2022): scoring strategies, the shutter, alpha-beta search and AlphaZero.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox example study
  planfit sandbox fit study/actions.csv --boards study/boards.csv --out fits
  planfit sandbox fit --help")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

crate::output::subcommands! {
    Fit(people::FitArgs, Jobs) => people::fit,
    Stats(people::StatsArgs, Folder) => people::stats,
    Simulate(simulate::Args, Jobs) => simulate::run,
    Search(search::Args, Jobs) => search::run,
    Generate(generate::Args, Jobs) => generate::run,
    Train(network::TrainArgs, Jobs) => network::train,
    Match(network::MatchArgs, Jobs) => network::contest,
    Export(people::ExportArgs, Nothing) => people::export,
    Example(example::Args, Nothing) => example::run,
}

pub fn run(args: Args, common: &Common) -> Ending {
    args.command.run(common)
}
