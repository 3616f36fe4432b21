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

#[derive(clap::Subcommand)]
enum Command {
    Fit(people::FitArgs),
    Stats(people::StatsArgs),
    Simulate(simulate::Args),
    Search(search::Args),
    Generate(generate::Args),
    Train(network::TrainArgs),
    Match(network::MatchArgs),
    Export(people::ExportArgs),
    Example(example::Args),
}

pub fn run(args: Args, common: &Common) -> Ending {
    match args.command {
        Command::Fit(args) => people::fit(args, common),
        Command::Stats(args) => people::stats(args, common),
        Command::Simulate(args) => simulate::run(args, common),
        Command::Search(args) => search::run(args, common),
        Command::Generate(args) => generate::run(args, common),
        Command::Train(args) => network::train(args, common),
        Command::Match(args) => network::contest(args, common),
        Command::Export(args) => people::export(args, common).map(run::Outcome::Done),
        Command::Example(args) => example::run(args, common).map(run::Outcome::Done),
    }
}
